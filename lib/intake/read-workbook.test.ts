import { buffer } from "node:stream/consumers";
import { CFB, utils, write } from "@e965/xlsx";
import { describe, expect, test } from "vitest";
import { ZipFile } from "yazl";
import { fileLoader } from "@/test/load-file";

const { load, refusal } = fileLoader();

function createZip(parts: Record<string, string>) {
  const zip = new ZipFile();
  for (const [name, xml] of Object.entries(parts)) zip.addBuffer(Buffer.from(xml), name);
  zip.end();
  return buffer(zip.outputStream);
}

const createRelationships = (targets: Record<string, string>) =>
  `<Relationships>${Object.entries(targets)
    .map(([type, target]) => `<Relationship Id="${type}" Type="x/${type}" Target="${target}"/>`)
    .join("")}</Relationships>`;

/** A workbook with the column `v`. Each of `cells` is the XML that follows the cell's reference. */
function createXlsx(cells: string[], { settings = "", format = "General", part = "workbook.xml" } = {}) {
  const rows = [' t="inlineStr"><is><t>v</t></is>', ...cells].map(
    (cell, index) => `<row r="${index + 1}"><c r="A${index + 1}"${cell}</c></row>`,
  );
  return createZip({
    "_rels/.rels": createRelationships({ officeDocument: `xl/${part}` }),
    [`xl/_rels/${part}.rels`]: createRelationships({ worksheet: "sheet.xml", styles: "styles.xml" }),
    [`xl/${part}`]: `<workbook><sheets><sheet name="Data" r:id="worksheet"/></sheets>${settings}</workbook>`,
    "xl/styles.xml": `<styleSheet><numFmt numFmtId="164" formatCode='${format.replaceAll("<", "&lt;")}'/><cellXfs><xf numFmtId="164"/></cellXfs></styleSheet>`,
    "xl/sheet.xml": `<worksheet><sheetData>${rows.join("")}</sheetData></worksheet>`,
  });
}

const loadTexts = async (file) => (await load(await file, { v: "string" })).values.flat();

test("a formula's 0 is a placeholder only under fullCalcOnLoad", async () => {
  const cells = [
    "><f>3*4</f><v>0</v>",
    "><f>3*4</f><v>12</v>",
    "><v>0</v>",
    '><f t="array" ref="A5:A6">B1:B2</f><v>0</v>',
    "><v>0</v>",
    "><v>0</v>",
  ];
  const settings = '<calcPr fullCalcOnLoad="1"/>';
  expect(await loadTexts(createXlsx(cells, { settings }))).toEqual(["=3*4", "12", "0", "=B1:B2", "=B1:B2", "0"]);
  expect(await loadTexts(createXlsx(cells))).toEqual(["0", "12", "0", "0", "0", "0"]);
});

test("an inline string is not joined to a stored value", async () => {
  const cells = ["<v>1</v><is><t>1.</t></is>", "<is><r><t>a</t></r><r><t>b</t></r></is><v>7</v>", "<v>x</v>"];
  expect(await loadTexts(createXlsx(cells.map((cell) => ` t="inlineStr">${cell}`)))).toEqual(["1.", "ab", "x"]);
});

test.each([
  ["00000-0000", 12345678, "012345678"],
  ["000\\-00\\-0000", 12345678, "012345678"],
  ["[<=99999]00000;00000\\-0000", 1234, "01234"],
  ["[<=99999]00000;00000\\-0000", 12345678, "012345678"],
  ['0#" "##" "##" "##" "##', 612345678, "0612345678"],
  ["000\\.000\\.000\\-00", 1234567890, "01234567890"],
  ['"0"#', 7911, "07911"],
  ["[$-409]00000", 501, "00501"],
  ["00000;;", 501, "00501"],
  ["#,##0", 5, "5"],
  ["0.00", 5, "5"],
  ["0E+00", 5, "5"],
])("the format %s reads %i as %s", async (format, value, expected) => {
  expect(await loadTexts(createXlsx([`><v>${value}</v>`], { format }))).toEqual([expected]);
});

test("a renamed workbook part is found, and another Office document is refused", async () => {
  expect(await loadTexts(createXlsx(["><v>1</v>"], { part: "book2.xml" }))).toEqual(["1"]);
  const document = await createZip({
    "_rels/.rels": createRelationships({ officeDocument: "d.xml" }),
    "d.xml": "<document/>",
  });
  expect((await refusal(document, {})).message).toMatch(/not an .xlsx/);
});

function writeWorkbook(bookType, date1904 = false) {
  const serialOffset = date1904 ? 1462 : 0;
  const rows = [
    ["Orders"],
    [],
    ["zip", "name", "price", "day", "at", "paid"],
    [
      { t: "n", v: 1067, z: "00000" },
      "Zoë 東京",
      0.1 + 0.2,
      { t: "n", v: 46248 - serialOffset, z: "yyyy-mm-dd" },
      { t: "n", v: 46248.75 - serialOffset, z: "yyyy-mm-dd hh:mm" },
      true,
    ],
  ];
  const book = utils.book_new();
  book.Workbook = { WBProps: { date1904 } };
  utils.book_append_sheet(book, utils.aoa_to_sheet([["notes"]]), "Notes");
  utils.book_append_sheet(book, utils.aoa_to_sheet(rows), "Data");
  return write(book, { bookType, type: "buffer" });
}

describe(".xls and .ods", () => {
  test.each([
    ["xls", false],
    ["xls", true],
    ["ods", false],
  ])("%s (1904: %s) has the sheet, header and cell logic of .xlsx", async (bookType, date1904) => {
    const declared = {
      zip: "string",
      name: "string",
      price: "decimal",
      day: "date",
      at: "timestamp",
      paid: "boolean",
    } as const;
    const { values, reading } = await load(writeWorkbook(bookType, date1904), declared);
    expect(values).toEqual([["01067", "Zoë 東京", "0.30", "2026-08-14", "2026-08-14T18:00:00Z", "true"]]);
    expect(reading.settled).toMatchObject({ sheet: "Data", header_row: 3 });
  });

  const createManifest = (content = "") =>
    `<manifest:manifest><manifest:file-entry manifest:full-path="/" manifest:media-type="application/vnd.oasis.opendocument.spreadsheet"/>${content}</manifest:manifest>`;

  test("an .ods cell with no paragraph keeps its value", async () => {
    const rows = [
      'office:value-type="string"><text:p>v</text:p></table:table-cell>',
      'office:value-type="float" office:value="1.5"/>',
      'office:value-type="date" office:date-value="2026-08-14"/>',
      'office:value-type="date" office:date-value="1899-05-01"/>',
      'office:value-type="boolean" office:boolean-value="false"/>',
      'office:value-type="string" office:string-value="Zoë"></table:table-cell>',
      'table:formula="of:=1+2"/>',
    ].map((cell) => `<table:table-row><table:table-cell ${cell}</table:table-row>`);
    const file = createZip({
      "META-INF/manifest.xml": createManifest(),
      "styles.xml": "<office:document-styles></office:document-styles>",
      "content.xml": `<office:document-content><table:table table:name="Data">${rows.join("")}</table:table></office:document-content>`,
    });
    expect(await loadTexts(file)).toEqual(["1.5", "2026-08-14", "1899-05-01", "FALSE", "Zoë", "=1+2"]);
  });

  test("an .ods past the size limit is refused", async () => {
    const file = await createZip({ "META-INF/manifest.xml": createManifest(), "content.xml": " ".repeat(2 ** 26) });
    expect((await refusal(file, {})).message).toMatch(/limit of 64 MB/);
  });

  test("a password, .xlsb and truncation each have their own message", async () => {
    const container = CFB.utils.cfb_new();
    CFB.utils.cfb_add(container, "/EncryptedPackage", Buffer.alloc(16));
    const encryptedOds = await createZip({ "META-INF/manifest.xml": createManifest("<manifest:encryption-data/>") });
    for (const file of [CFB.write(container, { type: "buffer" }), encryptedOds])
      expect((await refusal(file, {})).message).toMatch(/password-protected/);
    expect((await refusal(writeWorkbook("xlsb"), {})).message).toMatch(/\.xlsb workbook/);
    expect((await refusal(writeWorkbook("xls").subarray(0, 700), {})).message).toMatch(/damaged/);
  });
});

import { readFile, stat } from "node:fs/promises";
import type { CellObject, WorkBook } from "@e965/xlsx";
import { invalid, messageOf } from "@/lib/errors";
import { type GridRow, isBlankRow } from "./grid";
import { checkSize } from "./limits";
import { CELL_KINDS, type Intake } from "./source";
import type { WorkbookArchive } from "./workbook-archive";
import { dateText, numberCell, numberStyle } from "./workbook-cells";
import type { SheetSource } from "./workbook-sheet";

/** The serial number of 0001-01-01. */
const MIN_DATE_SERIAL = -693_594;
const MANIFEST_PART = "META-INF/manifest.xml";
/** The stream that holds a password-protected .xlsx in an OLE compound file. */
const ENCRYPTED_STREAM = Buffer.from("EncryptedPackage", "utf16le");

const createPasswordError = (fileName: string): Error =>
  invalid(`${fileName} is a password-protected workbook. Save it without a password.`);

/** Whether the archive is an .ods file. Throws for one that is encrypted. */
export async function isOpenDocumentSpreadsheet(archive: WorkbookArchive): Promise<boolean> {
  if (archive.sizeOf(MANIFEST_PART) === undefined) return false;
  let isSpreadsheet = false;
  await archive.read(MANIFEST_PART, {
    open(name, attributes) {
      if (name === "encryption-data") throw createPasswordError(archive.fileName);
      if (attributes["manifest:full-path"] !== "/") return;
      isSpreadsheet = attributes["manifest:media-type"]?.includes("opendocument.spreadsheet") ?? false;
    },
  });
  return isSpreadsheet;
}

const CHILDLESS_CELL = /<table:table-cell(\s[^<>]*?)(?:\/>|><\/table:table-cell>)/g;

/** SheetJS skips an .ods cell that has a value or a formula but no paragraph, as scripts write them. */
function addMissingParagraphs(xml: string): string {
  return xml.replace(CHILDLESS_CELL, (cell, attributes: string) => {
    const hasValue = /\soffice:(?:\w+-)?value=/.test(attributes);
    const formula = /\stable:formula="(?:\w+:)?([^"]*)"/.exec(attributes)?.[1];
    if (hasValue) return `<table:table-cell${attributes}><text:p></text:p></table:table-cell>`;
    if (!formula || attributes.includes('value-type="string"')) return cell;
    return `<table:table-cell${attributes.replace(/\soffice:value-type="\w+"/, "")}><text:p>${formula}</text:p></table:table-cell>`;
  });
}

async function parseWorkbook({ path, name }: Intake): Promise<WorkBook> {
  checkSize(name, (await stat(path)).size, "inMemoryWorkbookBytes");
  const [bytes, { CFB, read }] = await Promise.all([readFile(path), import("@e965/xlsx")]);
  try {
    const options = { dense: true, cellNF: true };
    if (bytes.toString("latin1", 0, 2) !== "PK") return read(bytes, options);
    const zip = CFB.read(bytes, { type: "buffer" });
    const part: { content: Uint8Array } = CFB.find(zip, "/content.xml");
    part.content = Buffer.from(addMissingParagraphs(Buffer.from(part.content).toString()));
    return read(CFB.write(zip, { type: "buffer", fileType: "zip" }), options);
  } catch (error) {
    if (bytes.includes(ENCRYPTED_STREAM) || /password|encrypt/i.test(messageOf(error))) throw createPasswordError(name);
    throw invalid(`${name} is a damaged or incomplete workbook, or another kind of Office file: ${messageOf(error)}`);
  }
}

function convertCell(cell: CellObject | undefined, from1904: boolean): GridRow[number] {
  if (!cell) return undefined;
  const kind = CELL_KINDS.text;
  if (cell.t === "e") return { text: cell.w ?? "#VALUE!", kind };
  if (cell.t === "b") return { text: cell.v ? "TRUE" : "FALSE", kind };
  if (cell.t === "n" && Number.isFinite(cell.v)) {
    const style = numberStyle(0, cell.z === undefined ? undefined : String(cell.z));
    const serial = Number(cell.v);
    // An .ods file can hold dates before 1900, for which SheetJS gives a negative serial number.
    if (style === "date" && !from1904 && serial < 0 && serial >= MIN_DATE_SERIAL)
      return { text: dateText(serial), kind: CELL_KINDS.date };
    return numberCell(String(cell.v), style, from1904);
  }
  const text = cell.t === "s" && cell.v !== undefined ? String(cell.v) : cell.f ? `=${cell.f}` : cell.w;
  return text ? { text, kind } : undefined;
}

/** The sheets of an .xls or .ods file, which SheetJS parses in memory. */
export async function readLibrarySheets(intake: Intake): Promise<SheetSource[]> {
  const workbook = await parseWorkbook(intake);
  const from1904 = Boolean(workbook.Workbook?.WBProps?.date1904);
  return workbook.SheetNames.map((name, sheetIndex) => ({
    name,
    from1904,
    hidden: Boolean(workbook.Workbook?.Sheets?.[sheetIndex]?.Hidden),
    async readRows(take, done) {
      const rows: (CellObject[] | undefined)[] = workbook.Sheets[name]?.["!data"] ?? [];
      for (const [rowIndex, cells = []] of rows.entries()) {
        if (done?.()) return;
        const row = cells.map((cell) => convertCell(cell, from1904));
        if (!isBlankRow(row)) take(row.slice(0, row.findLastIndex(Boolean) + 1), rowIndex + 1);
      }
    },
  }));
}

import ExcelJS from "exceljs";
import { describe, expect, test } from "vitest";
import { fileLoader, lines } from "@/test/load-file";
import { PROBED_BYTES } from "./plain-csv";

const { load, refusal } = fileLoader();
const columns = { name: "string", note: "string" } as const;
const readValues = async (...records: string[]) => (await load(lines(...records), columns)).values;

test("UTF-8 under a single-byte encoding stops the run, in part of a file too", async () => {
  const utf8 = Buffer.from(lines("name,note", "Zoë,x"));
  const read = { encoding: "windows-1252" };
  expect((await refusal(utf8, columns, read)).message).toMatch(/is UTF-8.*read\.encoding, windows-1252/);
  const mixed = Buffer.concat([utf8, Buffer.from("René,y\n", "latin1")]);
  expect((await refusal(mixed, columns, read)).message).toMatch(/lines in UTF-8.*read\.encoding/);
  expect((await load(Buffer.from("name,note\nSÃO,é\n", "latin1"), columns, read)).values).toEqual([["SÃO", "é"]]);
});

test("a space after a pinned delimiter is not part of the cell", async () => {
  expect((await load(lines("name; note", "a; b"), columns, { delimiter: ";" })).values).toEqual([["a", "b"]]);
});

test("a stray quote in two columns fails, and a multi-line address does not", async () => {
  expect(await readValues("name,note", 'a,"one\nb,two"', 'c,"1 Mill Rd\nBath, UK"')).toEqual([
    'a,"one\nb,two"',
    ["c", "1 Mill Rd\nBath, UK"],
  ]);
});

describe.each([0, 600])("records that are not data, between blocks of %i rows", (rowCount) => {
  const block = Array(rowCount).fill(`${"x".repeat(2000)},y`);
  const readFailures = async (...records: string[]) =>
    (await load(["name,note", ...block, ...records, ...block].join("\n"), columns)).rows.flatMap(
      (row) => row.malformed ?? [],
    );

  test.each(["name,note", "\ufeffNAME,Note", "----,----", "===,===", "Subtotal,12"])("%j fails", async (record) => {
    expect(await readFailures("a,b", record, "c,d")).toEqual([record.trim()]);
  });

  test("rows below a reordered header fail until the first order returns", async () => {
    expect(await readFailures("note,name", "b,a", "name,note", "c,d")).toEqual(["note,name", "b,a", "name,note"]);
  });
});

test.each([
  ["Total,,30.5", true],
  ['Summe,EUR,"30.50"', true],
  ["Total:,,99", true],
  [",Total,99", true],
  ["Total,2 rows,", true],
  ["Total records,,2", true],
  ["Total,France,30.5", false],
  ["Total,,99", false],
  ["Total Energies,,7", false],
  ["-,-,-", false],
])("whether %j is a total: %s", async (record, isTotal) => {
  const { rows } = await load(lines("name,note,amount", "Eni,Italy,10", "BP,Britain,20.5", record), columns);
  expect(rows.map((row) => row.malformed)).toEqual([null, null, isTotal ? record : null]);
});

test("a workbook's total and repeated header fail too", async () => {
  const book = new ExcelJS.Workbook();
  const rows = [
    ["name", "note"],
    ["Total", 4],
    ["Eni", 5],
    ["Total", 9],
    ["note", "name"],
    [6, "BP"],
  ];
  book.addWorksheet("Data").addRows(rows);
  const { values } = await load(Buffer.from(await book.xlsx.writeBuffer()), columns);
  expect(values).toEqual([["Total", "4"], ["Eni", "5"], "Total,9", "note,name", "6,BP"]);
});

test("a company called Total is a row among numbered names, and a total among codes", async () => {
  expect((await readValues("name,note", "Firm 1,5", "Firm 2,6", "Total,40")).at(-1)).toEqual(["Total", "40"]);
  expect((await readValues("name,note", "A-1,5", "A-2,6", "Total,40")).at(-1)).toBe("Total,40");
});

test("backslash escapes are read, and a path that ends in a backslash is no escape", async () => {
  expect(await readValues("name,note", 'a,"9\\" nail, \\\\"', "b,x\\, y")).toEqual([
    ["a", '9" nail, \\'],
    ["b", "x, y"],
  ]);
  expect(await readValues("name,note", 'a,"C:\\tmp\\"')).toEqual([["a", "C:\\tmp\\"]]);
});

test("quotes in TSV are text, unless they enclose cells", async () => {
  expect(await readValues("name\tnote", 'a\t"open', 'b\tclose"', 'c\t"Hi" there')).toEqual([
    ["a", '"open'],
    ["b", 'close"'],
    ["c", '"Hi" there'],
  ]);
  expect(await readValues("name\tnote", 'a\t"x ""y"""', 'b\t"open')).toEqual([["a", 'x "y"'], 'b\t"open']);
});

test("a formula wrapper is removed in any column type", async () => {
  const file = lines('="code",count,day', '="007",="12","=""2026-02-03"""');
  const { values } = await load(file, { code: "string", count: "integer", day: "date" });
  expect(values).toEqual([["007", "12", "2026-02-03"]]);
});

test("headers match in any Unicode form and with invisible characters", async () => {
  expect(await readValues("\u200eｎａｍｅ,no\u00adte\u200b", "a,b")).toEqual([["a", "b"]]);
});

test.each(["End of report", "Exported,today"])("only the footer %j fails below trailing separators", async (footer) => {
  expect(await readValues("name,note", "a,b,", "c,d,", footer)).toEqual([["a", "b"], ["c", "d"], footer]);
});

test.each([
  ["HTML", "<!DOCTYPE html>\n<html></html>"],
  ["HTML", Buffer.from("\ufeff<table><tr><td>1</td></tr></table>", "utf16le")],
  ["XML", '<?xml version="1.0"?>\n<rows/>'],
  ["XML", "<rows>\n <row>1</row>\n</rows>"],
  ["PDF", "%PDF-1.7\n1 0 obj"],
  ["GIF", "GIF89a\x01\0\x01\0\0\0\0"],
  ["RAR", "Rar!\x1a\x07\x01\0\0\0\0\0"],
  ["fixed-width", lines("name    note", "Ada     first", "Edsger  second")],
])("%s is refused by name", async (format, content) => {
  for (const declared of [columns, {}]) expect((await refusal(content, declared)).message).toContain(format);
});

test("a text wrapper is removed where the file's first quote is past the probed bytes", async () => {
  const padding = Array.from({ length: PROBED_BYTES / 64 }, () => `a,${"x".repeat(70)}`);
  const { values } = await load(["name,note", ...padding, 'b,="007"', "c,d", ""].join("\n"), columns);
  expect(values.at(-2)).toEqual(["b", "007"]);
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import ExcelJS from "exceljs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { fileLoader, lines } from "@/test/load-file";
import { draftContract } from "./draft-contract";

const { scratch, load } = fileLoader();

async function draftFile(content, pins = []) {
  const path = join(scratch, "upload");
  writeFileSync(path, content);
  const draft = await draftContract({ path, name: "data.csv" }, { scratch, pins });
  return { ...draft, contract: parse(draft.text) };
}

async function readNextFile(firstContent, nextContent, pins = []) {
  const { contract } = await draftFile(firstContent, pins);
  return (await load(nextContent, contract.columns, contract.read)).values;
}

const listTypes = ({ columns }) => Object.values(columns).map((column) => column.type ?? column);

const DAY_FIRST = lines("Sales", "day,price", "13/08/2026,1.25", "14/08/2026,2.50");

test.each([
  ["an ambiguous date", lines("day,price", "03/09/2026,7.25")],
  ["semicolons and decimal commas", lines("day;price", "03.09.2026;7,25")],
  ["other title rows and a byte-order mark", lines("\ufeffSales", "September", "", "day\tprice", "03/09/26\t7.25")],
  ["Excel serial dates", lines("day,price", "46268,7.25")],
  ["ISO dates", lines("day,price", "2026-09-03,7.25")],
])("a drafted contract reads a later file with %s", async (_, content) => {
  expect(await readNextFile(DAY_FIRST, content)).toEqual([["2026-09-03", "7.25"]]);
});

test("the cells of a later file override a preference", async () => {
  const values = await readNextFile(DAY_FIRST, lines("day,price", "09/03/2026,1", "09/13/2026,1"));
  expect(values.map(([day]) => day)).toEqual(["2026-09-03", "2026-09-13"]);
});

test("a column whose format changed overrides the preference of another, and an unchanged one does not", async () => {
  const nextFile = lines("start,end", "08/13/2026,09/03/2026");
  expect(await readNextFile(lines("start,end", "13/08/2026,14/08/2026"), nextFile)).toEqual([
    ["2026-08-13", "2026-09-03"],
  ]);
  expect(await readNextFile(lines("start,end", "08/13/2026,14/08/2026"), nextFile)).toEqual([
    ["2026-08-13", "2026-03-09"],
  ]);
});

test("a preferred decimal mark applies only with the preferred delimiter", async () => {
  const nextFile = lines("item;mass", "a;1,250");
  expect(await readNextFile(lines("item;mass", "a;1,5"), nextFile)).toEqual([["a", "1.25"]]);
  await expect(readNextFile(lines("item,mass", "a,1.5"), nextFile)).rejects.toThrow("two ways");
});

test("options are written as pins and stay enforced", async () => {
  const pins = [
    { path: ["read", "decimal"], value: "." },
    { path: ["columns", "day", "format"], value: "%d/%m/%Y" },
  ];
  expect(await readNextFile(DAY_FIRST, lines("day;price", "09/13/2026;7,25"), pins)).toEqual([[null, null]]);
});

const ROWS = ["13.08.2026;rent;-1,50", "14.08.2026;food;-2,75", "15.08.2026;fuel;-3,00", "16.08.2026;pay;4,10"];

test.each([
  ["a wide title", ["Statement;Account: 111;August 2026"]],
  ["a title with a comma", ["Statement, August"]],
  [
    "a summary of keys and values",
    ["Account;111", "Owner;A, B", "From;01.08.2026", "To;31.08.2026", "Balance;1.000,00", "Currency;EUR"],
  ],
  ["a summary table", ["Account;Opening;Closing", "Giro;1,00;2,00", ""]],
  ["a summary table of three rows", ["Account;Balance", "01.08.2026;1,00", "02.08.2026;2,00", "03.08.2026;3,00"]],
  ["comments", ["# exported by the ledger; do not edit; ever", "# one, two, three, four"]],
  ["a logger's banner", ["TOA5;Station7;CR1000;4711;CR1000.Std.22;Table1"]],
])("the header and delimiter are found below %s", async (_, preamble) => {
  const { contract, total } = await draftFile(lines(...preamble, "day;text;amount", ...ROWS));
  expect([Object.keys(contract.columns), listTypes(contract), total]).toEqual([
    ["day", "text", "amount"],
    ["date", "string", "decimal"],
    4,
  ]);
});

test.each([
  [
    ["Name, first;Sum, net", "Ames, Jo;1,5", "Bell, Al;2,5"],
    ["Name, first", "Sum, net"],
  ],
  [
    ["n,tags", "1,a;b;c", "2,d;e;f"],
    ["n", "tags"],
  ],
  [["mass", "1,5", "2,25"], ["mass"]],
  [
    ["time,temp,pressure", "s,°C,hPa", "1,20.5,1000", "2,20.6,1001"],
    ["time", "temp", "pressure"],
  ],
  [
    ["Population,by year", "land,2024,2025", "Peru,31,32", "Chad,17,18"],
    ["2024", "2025", "land"],
  ],
  [
    ["# list of staff, by town", "name,town", "Jo,Leeds", "Al,York"],
    ["name", "town"],
  ],
  [
    ["name,town", "Jo,Leeds", "Al,York"],
    ["name", "town"],
  ],
  [
    ["item,qty", "pear,many", "fig,2", "plum,3", "lime,4"],
    ["item", "qty"],
  ],
  [
    ["Name,Age", "Jo,twenty", "Al,2", "Bo,3", "Cy,4"],
    ["Name", "Age"],
  ],
  [
    ["Staff list,Printed 2026-08-14", "name,town", "Jo,Leeds", "Al,York"],
    ["name", "town"],
  ],
])("the columns of %j are %j", async (rows, expected) => {
  expect(Object.keys((await draftFile(lines(...rows))).contract.columns)).toEqual(expected);
});

test("an uncertain header is reported with the first rows, unless it is pinned", async () => {
  const content = lines("Sales,North,Final", "day,text,amount", "2026-08-13,a,1", "2026-08-14,b,2");
  const draft = await draftFile(content);
  expect(draft.text).toMatch(/row 2 was taken.*--header-row/);
  expect(draft.uncertain_header.rows[0]).toEqual({ line: 1, cells: ["Sales", "North", "Final"] });
  expect((await draftFile(content, [{ path: ["read", "header_row"], value: 2 }])).uncertain_header).toBeUndefined();
  expect((await draftFile(DAY_FIRST)).uncertain_header).toBeUndefined();
});

test.each([
  ["contact", ["+441130000010", "+4930123456"], "string"],
  ["v", ["+5", "+12000000", "-3"], "integer"],
  ["v", ["1.1", "1.2", "1.10"], "string"],
  ["v", ["1.9", "1.10", "1.11"], "string"],
  ["release", ["1.10", "1.11"], "string"],
  ["v", ["1.10", "2.25", "1.20"], "decimal"],
  ["v", ["1.10", "1.1", "19.99"], "number"],
  ["price", ["1.10", "1.1"], "decimal"],
  ["v", ["1250.00", "100.50-", "75.25"], "decimal"],
  ["v", ["1,250.00", "(100.50)", "(2,000.00)"], "decimal"],
  ["v", ["1.183,23 €", "18,89 €", "-4,00 €"], "decimal"],
  ["v", ["$12", "($7)", "$30"], "integer"],
  ["v", ["$12", "€7", "£30"], "string"],
  ["v", ["'00123", "'00456"], "string"],
  ["v", ['="00123"', '="04567"'], "string"],
  ["v", ['="123"', '="4567"'], "integer"],
  ["v", ["46248", "46249"], "integer"],
  ["day", ["46248", "46249"], "integer"],
])("a column %s of %j has the type %s", async (name, cells, expected) => {
  const draft = await draftFile(lines(`item;${name}`, ...cells.map((cell) => `a;${cell}`)));
  expect([listTypes(draft.contract)[1], draft.quarantined]).toEqual([expected, 0]);
});

test.each([
  ["padded labels in a date column", ["North;;", ROWS[0], ROWS[1], "South;;", ROWS[2], ROWS[3], "Total;;-3,15"], 3],
  ["short labels", ["North", ROWS[0], ROWS[1], "South", ROWS[2], ROWS[3], "End of report"], 3],
  ["labels in a text column", [";North;", ROWS[0], ROWS[1], ";South;", ROWS[2], ROWS[3]], 2],
  ["footers", [...ROWS, "Closing balance;;7,00", "Printed by;Jo;page one"], 2],
])("%s are quarantined and do not change the types", async (_, rows, expected) => {
  const draft = await draftFile(lines("day;text;amount", ...rows));
  expect([listTypes(draft.contract), draft.total - draft.quarantined, draft.quarantined]).toEqual([
    ["date", "string", "decimal"],
    4,
    expected,
  ]);
});

test.each([
  [["item,count", "North", "A1,5", "A2,6", "South", "A3,7", "A4,8"], 2],
  [["item,count,mass", "pear,5,1.5", "plum,6,2.5", "fig,7,3.5", "lime,8,4.5", "Rows exported,4,", "Printed by,Jo,"], 2],
])("labels and footers in the first text column of %j are quarantined", async (rows, expected) => {
  const { contract, quarantined } = await draftFile(lines(...rows));
  expect([contract.columns.count.type, quarantined]).toEqual(["integer", expected]);
});

test("a workbook's header is found below a wide title, and the drafted sheet breaks a later tie", async () => {
  const createWorkbook = async (state) => {
    const workbook = new ExcelJS.Workbook();
    workbook.addWorksheet("Old", { state }).addRows([
      ["code", "count"],
      ["B1", 9],
    ]);
    workbook.addWorksheet("New").addRows([
      ["Report: stock", "Printed 2026-08-14"],
      ["code", "count"],
      ["A1", 5],
      ["A2", 6],
    ]);
    return Buffer.from(await workbook.xlsx.writeBuffer());
  };
  expect(await readNextFile(await createWorkbook("hidden"), await createWorkbook("visible"))).toEqual([
    ["A1", "5"],
    ["A2", "6"],
  ]);
});

import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ExcelJs from "exceljs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkFile } from "@/lib/run/check-file";
import { runsWithRows } from "@/lib/run/run";
import { actor, openSite } from "@/test/site";
import { withExport } from "./export-rows";
import { MOST_WORKBOOK_ROWS } from "./export-schema";

function open(contract) {
  const site = openSite(contract);
  const save = (runs, request) =>
    withExport(site.workspace, [runs].flat(), request, async (path, exported) => {
      const file = join(site.folder, `out.${request.format}`);
      copyFileSync(path, file);
      return { ...exported, file, text: readFileSync(file, "utf8") };
    });
  const rows = async (runs, which, filter?) =>
    (await save(runs, { rows: which, format: "jsonl", filter })).text
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return { ...site, save, rows };
}

const TYPES =
  "columns: { s: string, i: integer, n: number, d: { type: decimal, scale: 3 }, b: boolean, day: date, at: timestamp }\ntimezone: Europe/Berlin";
const AWKWARD = [
  "s,i,n,d,b,day,at",
  '" 007 ",9223372036854775807,0.1,12345678901234567890.125,true,1899-12-31,2026-08-14T10:05:00.000001',
  '"a\u0001_x0041_\nü<&",-5,1e300,-0.5,false,2026-08-14,2026-01-01T00:00:00Z',
  ",1,,,,,",
];

test("JSON Lines are exact", async () => {
  const site = open(TYPES);
  const { text } = await site.save((await site.check(AWKWARD)).run, { rows: "accepted", format: "jsonl" });
  expect(text.split("\n")[0]).toBe(
    '{"s":" 007 ","i":9223372036854775807,"n":0.1,"d":"12345678901234567890.125","b":true,"day":"1899-12-31","at":"2026-08-14T08:05:00.000001Z"}',
  );
});

test.each(["csv", "xlsx", "jsonl", "parquet"])("a .%s file reads back as the same values", async (format) => {
  const [site, reader] = [open(TYPES), open(TYPES)];
  const { run } = await site.check(AWKWARD);
  const { file } = await site.save(run, { rows: "clean", format });
  const again = await checkFile(reader.workspace, {
    file: { path: file, name: `out.${format}` },
    contract: await reader.source(),
    actor,
  });
  const request = { rows: "accepted", format: "jsonl" };
  expect((await reader.save(again.run, request)).text).toBe((await site.save(run, request)).text);
});

test("CSV guards formulas, in headers too, and leaves numbers alone", async () => {
  const site = open("columns: { '=a': string, q: { type: integer, gt: 0 } }");
  const { run } = await site.check(["=a,q", "=1+1,1", " @x,2", "-2+3,3", "-1.5,4", "-,5", "+x,-5"]);
  expect(await site.save(run, { rows: "accepted", format: "csv" })).toMatchObject({
    text: "'=a,q\n'=1+1,1\n' @x,2\n'-2+3,3\n-1.5,4\n-,5\n",
    guarded: 4,
  });
  expect((await site.save(run, { rows: "open", format: "csv" })).text).toContain(`\n'+x,-5,${run},6,`);
  expect(await site.save(run, { rows: "accepted", format: "csv", raw: true })).toMatchObject({
    text: expect.stringMatching(/^=a,q\n=1\+1/),
    guarded: 0,
  });
});

test("a workbook has text as text and numbers as numbers", async () => {
  const site = open("columns: { s: string, i: integer, d: decimal }");
  const { run } = await site.check(["s,i,d", "=1+1,-5,1.50", "1,1000000000000001,1234567890123456.78"]);
  const workbook = await new ExcelJs.Workbook().xlsx.readFile(
    (await site.save(run, { rows: "accepted", format: "xlsx" })).file,
  );
  const values = (row) =>
    [1, 2, 3]
      .map((at) => workbook.worksheets[0].getCell(row, at))
      .map((cell) => (typeof cell.value === "number" ? cell.value : cell.text));
  expect([values(2), values(3)]).toEqual([
    ["=1+1", -5, 1.5],
    ["1", "1000000000000001", "1234567890123456.78"],
  ]);
});

test("what a sheet cannot hold is refused with the way out", async () => {
  const site = open("columns: { s: string }");
  const request = { rows: "accepted", format: "xlsx" };
  await expect(site.save((await site.check(["s", "x".repeat(32_768)])).run, request)).rejects.toThrow(
    /32,767 characters.*\.csv/,
  );
  const { run } = await site.check(["s", "x\n".repeat(MOST_WORKBOOK_ROWS + 1)]);
  await expect(site.save(run, request)).rejects.toThrow(/1,048,575 rows.*\.csv/);
});

test("open and rejected rows are as they arrived, with what was wrong", async () => {
  const site = open("columns: { id: { type: string, unique: true }, q: { type: integer, gt: 0 } }");
  const { run } = await site.check(["id,q", "a, 5 pcs", "a,0", "b,1,2", "c,-01"]);
  await site.set(run, [1], { q: "5" });
  await site.decide("release", run, "q.gt");
  await site.decide("reject", run, [3], { reason: "Cut off" });
  expect(await site.rows(run, "open")).toMatchObject([
    {
      id: "a",
      q: " 5 pcs",
      _row: 1,
      _failures: ["id.unique", "q.type"],
      _details: [expect.stringContaining("2 rows"), expect.stringContaining("5 pcs")],
    },
    { id: "a", q: "0", _row: 2, _failures: ["id.unique"] },
  ]);
  expect(await site.rows(run, "rejected")).toMatchObject([
    { id: null, _row: 3, _failures: ["structure"], _raw: "b,1,2", _reason: "Cut off" },
  ]);
});

test("a cause is exported over all of a dataset's runs", async () => {
  const site = open("columns: { q: { type: integer, gt: 0 } }");
  const first = await site.check(["q", "0", "-1"]);
  const second = await site.check(["note,q", "x,1", "y,0"]);
  const rows = await site.rows(runsWithRows(site.workspace, "d", "open"), "open", { check: "q.gt", cause: "value:0" });
  expect(rows).toMatchObject([
    { q: "0", note: null, _run: first.run, _row: 1 },
    { q: "0", note: "y", _run: second.run, _row: 2 },
  ]);
});

test("accepted rows of a blocked or replaced run do not leave, and its open rows do", async () => {
  const site = open("columns: { q: { type: integer, gt: 0 } }\nchecks: [{ row_count: { min: 3 } }]");
  const { run } = await site.check(["q", "1", "0"]);
  for (const which of ["accepted", "clean"]) await expect(site.rows(run, which)).rejects.toThrow("blocked");
  expect(await site.rows(run, "open")).toHaveLength(1);
  const resend = await site.check(["q", "1", "2", "3"], { replaces: run });
  await expect(site.rows(run, "accepted")).rejects.toThrow(`replaced by ${resend.run}`);
});

test("any text comes back from a workbook as it went in", async () => {
  const pieces = fc.constantFrom(
    "a",
    " ",
    "\t",
    "\n",
    "\r",
    "&",
    "<",
    "]]>",
    '"',
    ",",
    "_",
    "x0041",
    "\u0001",
    "\u0085",
    "\uffff",
    "😀",
  );
  const texts = fc
    .sample(fc.string({ unit: pieces, maxLength: 6 }), { seed: 4, numRuns: 2000 })
    .filter((text) => text.trim());
  const [site, reader] = [open("columns: { s: string }"), open("columns: { s: string }")];
  const { run } = await site.check(["s", ...texts.map((text) => `"${text.replaceAll('"', '""')}"`)]);
  const { file } = await site.save(run, { rows: "clean", format: "xlsx" });
  const contract = await reader.source();
  const again = await checkFile(reader.workspace, { file: { path: file, name: "out.xlsx" }, contract, actor });
  expect((await reader.rows(again.run, "clean")).map(({ s }) => s)).toEqual(texts);
});

test("a filter on rejected rows exports those that Review shows, also by a failure that was waived", async () => {
  const site = open("columns: { n: { type: integer, gt: 0 }, s: { type: string, required: true } }");
  const { run } = await site.check(["n,s", "-1,", "1,"]);
  await site.decide("release", run, "n.gt");
  expect(await site.rows(run, "open", { check: "n.gt" })).toEqual([]);
  await site.decide("reject", run, [1, 2]);
  expect(await site.rows(run, "rejected", { check: "n.gt" })).toMatchObject([{ _row: 1 }]);
});

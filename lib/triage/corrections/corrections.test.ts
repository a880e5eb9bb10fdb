import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { withExport } from "@/lib/delivery/export-rows";
import { withDuckDb } from "@/lib/engine/duckdb";
import { actor, grounds, openSite } from "@/test/site";
import { decisionLog } from "../log";
import { undo } from "../undo";
import { importCorrections, previewCorrections } from "./import-corrections";

const ORDERS = "key: id\ncolumns: { id: { type: string, unique: true }, q: { type: integer, gt: 0 }, note: string }";

async function createRun(contract, lines) {
  const site = openSite(contract);
  const { run } = await site.check(lines);
  const buildSource = (name, scope = { run }) => ({ scope, file: { path: join(site.folder, name), name } });
  const writeLines = (fileLines) => site.write("reply.csv", `${fileLines.join("\n").replaceAll("RUN", run)}\n`);
  return {
    site,
    run,
    async exportRows(format, runs = [run]) {
      const path = join(site.folder, `open.${format}`);
      await withExport(site.workspace, runs, { rows: "open", format }, async (from) => copyFileSync(from, path));
      return path;
    },
    previewFile: (name, scope?) => previewCorrections(site.workspace, buildSource(name, scope)),
    importFile: (name, scope?) => importCorrections(site.workspace, { ...buildSource(name, scope), ...grounds }, actor),
    previewLines(fileLines) {
      writeLines(fileLines);
      return previewCorrections(site.workspace, buildSource("reply.csv"));
    },
    importLines(fileLines, options = {}) {
      writeLines(fileLines);
      return importCorrections(site.workspace, { ...buildSource("reply.csv"), ...grounds, ...options }, actor);
    },
  };
}

const listChanges = ({ samples }) => samples.map(({ row, column, after }) => `${row} ${column}=${after}`).sort();
const listSkips = ({ skipped_rows }) => skipped_rows.map(({ row, cause }) => `${row} ${cause}`);

test("importCorrections records one fix, lists refused rows, and is reversed by undo", async () => {
  const fixture = await createRun(ORDERS, ["id,q,note", "a,1,x", "b,-7,x", "c,-8,x", "d,-9,x"]);
  const { site, run } = fixture;
  const exported = readFileSync(await fixture.exportRows("csv"), "utf8");
  site.write("reply.csv", exported.replace("b,-7", "b,7").replace("c,-8", "c,0"));
  await expect(site.check(exported.trim().split("\n"))).rejects.toThrow("fix RUN --from FILE");

  const result = await fixture.importFile("reply.csv");
  expect(result).toMatchObject({ count: 1, corrections: { records: 3, accepted: 1, unchanged: 1, skipped: 1 } });
  expect(result.corrections.skipped_rows).toMatchObject([
    { record: 2, row: 3, cause: "refused", message: expect.stringContaining("q=0") },
  ]);
  expect(decisionLog(site.workspace, run)).toMatchObject([
    { action: "fix", changes: [{ row: 2, before: "-7", after: "7" }] },
  ]);
  await expect(fixture.importFile("reply.csv")).rejects.toThrow("1 already applied");
  await undo(site.workspace, result.decision, grounds, { actor });
  expect(await site.states(run)).toEqual({ 2: "open", 3: "open", 4: "open" });
});

test.each([
  ["columns: { born: date }", "23/10/54", "24/11/55", "1955-11-24"],
  ["columns: { born: date }", "46248", "46250", "2026-08-16"],
  ["read: { locale: de }\ncolumns: { born: date }", "14. März 2026", "2. Okt. 2026", "2026-10-02"],
  ["columns: { born: { type: date, format: ['%Y-%m-%d', '%m/%d/%y'] } }", "1/22/20", "4/2/20", "2020-04-02"],
  ["columns: { born: { type: timestamp, format: unix_seconds } }", "1", "1786700000", "2026-08-14T09:33:20Z"],
])("a correction is read as the run's dates were (%#)", async (contract, cell, correction, expected) => {
  const fixture = await createRun(contract, ["n,born", `1,${cell}`, `2,${cell}`, "3,unknown"]);
  const exported = readFileSync(await fixture.exportRows("csv"), "utf8");
  fixture.site.write("reply.csv", exported.replace("unknown,3", `${correction},3`));
  expect(listChanges(await fixture.previewFile("reply.csv"))).toEqual([`3 born=${expected}`]);
});

test("check accepts _failures and _details if the contract declares one of them", async () => {
  const site = openSite("columns: { _failures: integer }");
  expect((await site.check(["_failures,_details", "1,x"])).counts.clean).toBe(1);
});

test.each(["csv", "xlsx", "jsonl", "parquet"])("an untouched %s export has no changes", async (format) => {
  const fixture = await createRun(
    "read: { missing: [NA] }\ncolumns: { q: { type: integer, gt: 0 }, price: decimal, day: date }",
    [
      "q;price;day;=note;_row",
      '0;1.234,50;25.03.2026;"=1+1\r\nü";007',
      "x;NA;03.04.2026;'=a; ",
      "1;2;3;4;5;6",
      "-1;2,5;no;@b;1E5",
    ],
  );
  await fixture.exportRows(format);
  expect(await fixture.previewFile(`open.${format}`)).toMatchObject({ records: 4, unchanged: 4, ignored_columns: [] });
});

test.each(["json", "parquet"])("natively typed %s values are compared by value", async (format) => {
  const fixture = await createRun(
    "columns: { q: { type: integer, gt: 0 }, price: decimal, day: date, paid: boolean }",
    ["q;price;day;paid", "0;2,50;25.03.2026;true", "0;3,10;03.04.2026;false"],
  );
  const rows = `SELECT *, '${fixture.run}' AS _run FROM (VALUES (2.0, 4, 3.15, DATE '2026-04-03', false), (1.0, 0, 2.5, DATE '2026-03-25', true)) AS t(_row, q, price, day, paid)`;
  await withDuckDb((db) => db.run(`COPY (${rows}) TO '${join(fixture.site.folder, "reply")}' (FORMAT ${format})`));
  expect(listChanges(await fixture.previewFile("reply"))).toEqual(["2 price=3.15", "2 q=4"]);
});

/** Each cell is [exported, imported, expected]: null for no change, a pattern of the skip message, or the new value. */
const CELL_CASES = [
  [
    "decimals with a point",
    "decimal",
    ",",
    [
      ["2.50", "2.5", null],
      ["1234.50", "1,234.5", null],
      ["2.50", "2.51", "2.51"],
      ["1.00", "1.005", /places/],
      ["3.00", "", "(empty)"],
    ],
  ],
  [
    "decimal commas",
    "decimal",
    ";",
    [
      ["2.50", "2,5", null],
      ["1234.50", "1.234,50", null],
      ["2.50", "3,75", "3.75"],
      ["1.00", "1.234", "1234.00"],
    ],
  ],
  [
    "grouping shown by another cell",
    "integer",
    ",",
    [
      ["1234", "1,234", null],
      ["1", "2,345", "2345"],
    ],
  ],
  [
    "a decimal point in a whole number",
    "number",
    ",",
    [
      ["1234", "1.234", "1.234"],
      ["5", "5,678", /decimals or thousands/],
    ],
  ],
  [
    "long integers",
    "integer",
    ",",
    [
      ["1234567890123456", "1.23457E+15", null],
      ["1234567890123456", "1234567890123450", null],
      ["1234567890123456", "1234567890123457", "1234567890123457"],
      ["1234567890123456", "2.23457E+15", /last digits/],
      ["1234567890123456", "2234567890123450", /last digits/],
      ["007", "7", null],
    ],
  ],
  [
    "accounting formats",
    "decimal",
    ",",
    [
      ["-3.00", "(3.00)", null],
      ["-3.00", "4-", "-4.00"],
      ["1234.50", "1,234.50", null],
      ["1.00", "1,500", "1500.00"],
    ],
  ],
  [
    "a timestamp as a count of days",
    "timestamp",
    ",",
    [
      ["2026-02-11 09:30:00", "46064.3958333333", null],
      ["2026-02-11 09:30:00", "46065.3958333333", /not a date/],
    ],
  ],
  [
    "padded or decomposed text",
    "string",
    ",",
    [
      ["Oslo", " Oslo ", null],
      ["Zürich", "Zu\u0308rich", null],
    ],
  ],
  [
    "an emptied column",
    "string",
    ",",
    [
      ["a", "", /whole column/],
      ["b", "", /whole column/],
    ],
  ],
  ["a long integer that may be truncated", "integer", ",", [["1234567890123456", "2234567890123450", /last digits/]]],
  [
    "long integers that kept their digits",
    "integer",
    ",",
    [
      ["1", "2234567890123450", "2234567890123450"],
      ["1", "2234567890123451", "2234567890123451"],
    ],
  ],
  [
    "long fractions",
    "number",
    ",",
    [
      ["0.123456789012", "0.123456789", null],
      ["0.30000000000000004", "0.3", null],
      ["0.00000001", "1E-08", null],
      ["2.54", "2.5", "2.5"],
    ],
  ],
  [
    "numbers that failed",
    "{ type: decimal, max: 10 }",
    ",",
    [
      ["20.50", "20.5", null],
      ["1.0050", "1.005", null],
      ["3 pcs", "3", "3.00"],
      ["20.50", "2.05", "2.05"],
    ],
  ],
  [
    "month-first dates",
    "date",
    ",",
    [
      ["2026-03-25", "3/25/2026", null],
      ["2026-03-04", "3/4/2026", null],
      ["2026-03-04", "5/6/2026", "2026-05-06"],
      ["1925-03-04", "3/4/25", null],
      ["2026-03-04", "4-Mar-26", null],
      ["2026-03-04", "46085", null],
      ["2026-03-04", "5/6/45", /century/],
    ],
  ],
  [
    "day-first dates",
    "date",
    ";",
    [
      ["2026-03-04", "04.03.2026", null],
      ["2026-03-04", "05.06.2026", "2026-06-05"],
      ["2026-03-04", "04.03.2026 00:00", null],
    ],
  ],
  [
    "dates in an unknown order",
    "date",
    ",",
    [
      ["2026-03-03", "3/3/2026", null],
      ["2026-03-04", "5/6/2026", /day or the month/],
    ],
  ],
  [
    "a day and month swapped on purpose",
    "{ type: date, max: 2026-06-30 }",
    ",",
    [
      ["2026-01-02", "1/2/2026", null],
      ["2026-12-03", "3/12/2026", "2026-03-12"],
    ],
  ],
  [
    "a failed date that may be swapped",
    "{ type: date, max: 2026-06-30 }",
    ",",
    [["2026-12-03", "3/12/2026", /day or the month/]],
  ],
  [
    "dates in the feed's format",
    '{ type: date, format: "%d/%m/%Y" }',
    ",",
    [
      ["31/02/2026", "01/03/2026", "2026-03-01"],
      ["31/02/2026", "31/2/2026", null],
    ],
  ],
  [
    "dates parsed in another locale",
    '{ type: date, format: "%d/%m/%Y" }',
    ",",
    [
      ["03/04/2026", "2026-03-04", null],
      ["05/06/2026", "2026-05-06", null],
      ["05/06/2026", "2026-07-08", /swapped/],
    ],
  ],
  [
    "timestamps",
    "timestamp",
    ",",
    [
      ["2026-03-25 10:15:30", "3/25/2026 10:15", null],
      ["2026-03-04 22:15:30.250", "3/4/2026 10:15:30 PM", null],
      ["2026-03-04 10:15:30", "3/4/2026 10:16", "2026-03-04T10:16:00Z"],
      ["2026-03-04 10:15:30", "2026-03-04 10:15:00", "2026-03-04T10:15:00Z"],
      ["2026-03-04 10:15:30", "3/4/2026", /time of day/],
      ["2026-03-04T10:15:30+02:00", "3/4/2026 10:15", /offset/],
    ],
  ],
  [
    "booleans",
    "boolean",
    ";",
    [
      ["true", "TRUE", null],
      ["false", "FALSCH", null],
      ["true", "1", null],
      ["true", "FALSE", "false"],
      ["yes", "WAHR", "true"],
    ],
  ],
  [
    "reformatted text",
    "string",
    ",",
    [
      ["00123", "123", null],
      ["2.50", "2.5", null],
      ["true", "TRUE", null],
      ["+4930123", "4930123", null],
      ["12345678901234567890", "1.23457E+19", null],
      ["2026-03-25", "3/25/2026", null],
      ["09:30:00", "9:30", null],
      ["=A1", "'=A1", null],
      ["Müller ß", "MÃ¼ller ÃŸ", null],
      ["Łódź", "?ód?", null],
      ["a\r\nb", "a\nb", null],
    ],
  ],
  [
    "edited text",
    "string",
    ",",
    [
      ["7", "007", "007"],
      ["1.1", "1.10", "1.10"],
      ["Oslo ", "Oslo", "Oslo"],
      ["oslo", "Oslo", "Oslo"],
      ["=A1", "'=B2", "=B2"],
      ["4930123", "+4930123", "+4930123"],
      ["01/02/2026", "02/01/2026", "02/01/2026"],
      ["Muller", "Müller", "Müller"],
    ],
  ],
  [
    "damaged text",
    "string",
    ",",
    [
      ["00123", "123", null],
      ["00124", "125", /leading zeros/],
      ["-abc", "#NAME?", /error value/],
      ["3-4", "4-Mar", /conversion to a date/],
      ["Muller", "MÃ¼ller", /encoding/],
      ["=1+1", "2", /formula|leading zeros/],
    ],
  ],
  ["zeros removed from a cell that failed", "{ type: string, pattern: '[0-9]{3}' }", ",", [["00123", "123", "123"]]],
  [
    "zeros removed from the whole column",
    "{ type: string, pattern: '[0-9]{3}' }",
    ",",
    [
      ["012", "12", null],
      ["00123", "123", /reformatting/],
    ],
  ],
];

describe("previewCorrections tells edits from a spreadsheet's changes", () => {
  test.each(CELL_CASES)("%s", async (_title, column, delimiter, cells) => {
    const fixture = await createRun(`columns: { q: { type: integer, gt: 0 }, value: ${column} }`, [
      "q,value",
      ...cells.map(([exported]) => `0,"${exported}"`),
    ]);
    const preview = await fixture.previewLines([
      `\ufeff${["value", "_row", "_run"].join(delimiter)}`,
      ...cells.map(([, imported], index) => [`"${imported}"`, index + 1, "RUN"].join(delimiter)).reverse(),
    ]);
    const actual = cells.map((_, index) => {
      const change = preview.samples.find(({ row }) => row === index + 1);
      const message = preview.skipped_rows.find(({ row }) => row === index + 1)?.message;
      return change ? (change.after ?? "(empty)") : (message ?? null);
    });
    expect(actual).toEqual(
      cells.map(([, , expected]) => (expected instanceof RegExp ? expect.stringMatching(expected) : expected)),
    );
  });
});

test("records without _run and _row match by key, also after a spreadsheet reformatted it", async () => {
  const fixture = await createRun("key: [id, day]\ncolumns: { id: string, day: date, q: { type: integer, gt: 0 } }", [
    "id,day,q",
    "007,2026-03-04,0",
    "007,2026-04-03,0",
    "b,2026-03-25,0",
    "c,2026-03-25,0",
    "c,2026-03-25,0",
  ]);
  const preview = await fixture.previewLines([
    "q,day,id,comment",
    "3,3/25/2026,b,ok",
    "1,3/4/2026,7,",
    "4,3/25/2026,c,",
    "5,3/25/2026,z,",
  ]);
  expect(listChanges(preview)).toEqual(["1 q=1", "3 q=3"]);
  expect(listSkips(preview)).toEqual(["null ambiguous", "null unmatched"]);
  expect(preview.ignored_columns).toEqual(["comment"]);
  await expect(fixture.previewLines(["q,id", "1,b"])).rejects.toThrow("_run and _row, or the key (id and day)");
});

test("records that are repeated, clean, unsplittable, of another run or misaligned are listed", async () => {
  const fixture = await createRun(ORDERS, ["id,q,note", "a,0,x", "b,0,x", "c,1,x", "d,0,x", "e,0,x", "f,0,x"]);
  const header = "id,q,_run,_row";
  const preview = await fixture.previewLines([
    header,
    "a,1,RUN,1",
    "a,1,RUN,1",
    "b,1,RUN,2",
    "b,2,RUN,2",
    "c,2,RUN,3",
    "e,1,RUN,4",
    "d,2,RUN,5",
    "f,1,r_other,6",
    "f,1,5,RUN,6",
  ]);
  expect(listChanges(preview)).toEqual(["1 q=1"]);
  expect(listSkips(preview)).toEqual([
    "2 duplicate",
    "2 duplicate",
    "null unmatched",
    "4 ambiguous",
    "5 ambiguous",
    "null other_run",
    "null malformed",
  ]);
  await expect(fixture.importLines([header, "a,1,r_other,1"])).rejects.toThrow("belong to run r_other");
});

test("a malformed row is fixed by filling in its columns, not by editing _raw", async () => {
  const fixture = await createRun(ORDERS, ["id,q,note", "z,1,x", "a,1,x,y", "b,1,x,y", "c,1,x,y"]);
  const lines = ["id,q,note,_run,_row,_raw", 'a,1,,RUN,2,"a,1,x,y"', ',,,RUN,3,"b,1,x"', ',,,RUN,4,"c,1,x,y"'];
  const { corrections } = await fixture.importLines(lines);
  expect(listSkips(corrections)).toEqual(["3 malformed"]);
  expect(await fixture.site.states(fixture.run)).toEqual({ 2: "fixed", 3: "open", 4: "open" });
  expect(await fixture.previewLines(lines)).toMatchObject({ already_applied: 1, unchanged: 1, skipped: 1 });
});

test("a colleague's decisions since the export are kept, and conflicts are listed", async () => {
  const fixture = await createRun(ORDERS, ["id,q,note", "a,0,x", "b,0,x", "c,0,x", "d,0,x"]);
  const { site, run } = fixture;
  await site.decide("reject", run, [1]);
  await site.set(run, [2, 3, 4], { note: "ours" });
  const { corrections } = await fixture.importLines(["id,q,note", "a,1,x", "b,1,x", "c,1,theirs", "d,1,ours"]);
  expect(corrections.skipped_rows.map(({ message }) => message)).toEqual([
    expect.stringMatching(/already rejected .* by night-shift/),
    expect.stringMatching(/"theirs", but it was already edited to "ours"/),
  ]);
  expect(await site.query(run, "SELECT _row, _v2 AS note FROM held WHERE _state = 'fixed' ORDER BY _row")).toEqual([
    { _row: 2, note: "ours" },
    { _row: 4, note: "ours" },
  ]);
});

test("importCorrections is refused if a previewed row changed, but not if another row did", async () => {
  const fixture = await createRun(ORDERS, ["id,q,note", "a,0,x", "b,0,x", "c,0,x"]);
  const lines = ["id,q", "a,1", "b,1"];
  const stale = await fixture.previewLines(lines);
  await fixture.site.set(fixture.run, [2], { note: "y" });
  await expect(fixture.importLines(lines, { expect: stale.digest })).rejects.toThrow("after the preview");
  const { digest } = await fixture.previewLines(lines);
  await fixture.site.decide("reject", fixture.run, [3]);
  expect((await fixture.importLines(lines, { expect: digest })).count).toBe(2);
});

test("corrections that give two rows the same unique key are refused", async () => {
  const fixture = await createRun(ORDERS, ["id,q,note", "a,1,x", "a,1,x", "b,1,x", "b,1,x", "c,1,x", "c,1,x"]);
  const { corrections } = await fixture.importLines(["id,_run,_row", "n,RUN,2", "n,RUN,4", "m,RUN,6"]);
  expect([listChanges(corrections), listSkips(corrections)]).toEqual([["6 id=m"], ["2 refused", "4 refused"]]);
});

test("an export of several runs is one decision in the dataset's scope", async () => {
  const fixture = await createRun(ORDERS, ["id,q,note", "a,-1,x"]);
  const { site } = fixture;
  const second = await site.check(["id,q,note,extra", "b,-2,x,007"]);
  const exported = readFileSync(await fixture.exportRows("csv", [fixture.run, second.run]), "utf8");
  site.write("reply.csv", exported.replace("a,-1", "a,1").replace("b,-2", "b,2"));
  expect(listSkips(await fixture.previewFile("reply.csv"))).toEqual(["null other_run"]);
  expect((await fixture.importFile("reply.csv", { dataset: "d" })).counts).toMatchObject({ fixed: 2, open: 0 });
});

test("importCorrections applies 100,000 corrected rows", { timeout: 180_000 }, async () => {
  const indexes = Array.from({ length: 100_000 }, (_, index) => index + 1);
  const fixture = await createRun(
    "key: id\ncolumns: { id: { type: string, unique: true }, q: { type: integer, gt: 0 }, price: decimal, day: date }",
    ["id,q,price,day", ...indexes.map((index) => `0${index},-${index},2.50,2026-03-04`)],
  );
  const result = await fixture.importLines([
    "id;q;price;day;_run;_row",
    ...indexes.map((index) => `${index};${index};2,5;04.03.2026;RUN;${index}`),
  ]);
  expect(result.counts).toMatchObject({ fixed: 100_000, open: 0 });
  expect(
    await fixture.site.query(
      fixture.run,
      "SELECT count(*) AS count FROM images WHERE _edits = MAP {'q': CAST(_row AS VARCHAR)}",
    ),
  ).toEqual([{ count: 100_000 }]);
});

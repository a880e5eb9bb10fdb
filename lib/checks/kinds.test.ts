import { expect, test } from "vitest";
import { withDuckDb } from "@/lib/engine/duckdb";
import { openSite } from "@/test/site";

const resultOf = (report, id) => report.checks.find((check) => check.id === id);

test.each([
  ["{ type: string, looks_like: email }", ["first.last+tag@mail.example.org"], ["a@b", "a..b@example.org"]],
  ["{ type: string, looks_like: url }", ["https://example.org:8443/a?b#c"], ["example.org", "https://"]],
  ["{ type: string, looks_like: uuid }", ["123E4567-e89b-12d3-a456-426614174000"], ["123e4567"]],
  ["{ type: string, looks_like: ipv4 }", ["192.0.2.255"], ["192.0.2.256", "192.0.2"]],
  ["{ type: string, looks_like: country }", ["NA", "GB"], ["UK", "de", "DEU"]],
  ["{ type: string, looks_like: currency }", ["EUR"], ["EURO", "ABC"]],
  ["{ type: string, min_length: 2 }", ["東京"], ["é"]],
  ["{ type: string, in: [now] }", ["now"], ["then"]],
  ["{ type: integer, min: 0.5 }", ["1"], ["0"]],
  ["{ type: integer, max: 9007199254740992 }", ["9007199254740992"], ["9007199254740993"]],
  ["{ type: number, lt: 0.3 }", ["0.29999"], ["0.3"]],
  ["{ type: decimal, in: [1.5, -2] }", ["1.50", "-2"], ["1.51"]],
  ["{ type: boolean, in: [true] }", ["TRUE"], ["false"]],
  ["{ type: date, max: now }", ["2026-08-16"], ["2026-08-17"]],
  ["{ type: timestamp, min: 2026-08-01 }", ["2026-08-01T00:00:00"], ["2026-08-01T01:00:00+02:00"]],
  ["{ type: number, baseline: { from: file, within: 0.1 } }", ["1.1", "1.2", "1.2", "1.2", "1.3"], ["1.3000001"]],
  ["{ type: number, outlier: 3.5 }", ["4", "5", "5.5", "6", "7"], ["-40", "60"]],
])("%s", async (column, passing, failing) => {
  const site = openSite(`columns: { v: ${column} }`);
  const { run } = await site.check(["v", ...passing, ...failing]);
  expect((await site.failures(run)).map(({ value }) => value)).toEqual(failing);
});

test("keys that only share a hash are not repeats, whatever else their rows fail", async () => {
  const [one, other] = ["K-6539450", "K-15654835"];
  const alike = `SELECT 1 WHERE hash('${one}') >> 16 = hash('${other}') >> 16`;
  expect(await withDuckDb((db) => db.exists(alike))).toBe(true);
  const site = openSite("columns: { k: { type: string, unique: true }, n: { type: integer, min: 1 } }");
  const { run, counts } = await site.check(["k,n", `${one},1`, "a,1", `${other},0`, "a,1", "b,1"]);
  expect((await site.failures(run)).map(({ row, check }) => `${row} ${check}`)).toEqual([
    "2 k.unique",
    "3 n.min",
    "4 k.unique",
  ]);
  expect(counts).toMatchObject({ clean: 2, open: 3 });
});

test("a failure keeps the text as it arrived, its key, and a sentence for the sender", async () => {
  const site = openSite(
    "key: [shop, n]\nreferences: { r: r.csv }\ncolumns: { shop: string, n: integer, eur: { type: decimal, baseline: { by: shop, from: r.list_price, within: 10% } } }",
    {
      "r.csv": "Shop;List_Price\nnorth;2,5\n",
    },
  );
  const { run } = await site.check(["shop,n,eur", "north,07, 3.0"]);
  expect(await site.failures(run)).toEqual([
    {
      row: 1,
      key: "north|07",
      check: "eur.baseline",
      dimension: "accuracy",
      severity: "high",
      column: "eur",
      value: " 3.0",
      detail: "eur= 3.0 is 20.0% away from the reference list price 2.5",
    },
  ]);
});

test("an expression sees times in the contract's zone, and names that we use ourselves", async () => {
  const site = openSite(
    "timezone: Asia/Tokyo\ncolumns: { _row: timestamp, _v0: integer }\nchecks: [{ id: open, expression: hour(_row) between 9 and _v0 }]",
  );
  const { run } = await site.check(["_row,_v0", "2026-08-14T09:30:00,17", "2026-08-14T09:30:00Z,17"]);
  expect((await site.failures(run)).map(({ row }) => row)).toEqual([2]);
});

test("what had nothing to judge by is not_run, and never passed", async () => {
  const site = openSite(
    `columns: { v: { type: integer, outlier: 3, baseline: { from: history, within: 1 } } }\nchecks: [{ row_count_change: 50% }]`,
  );
  const first = await site.check(["v", "1", "1", "1", "9"]);
  expect(["v.outlier", "v.baseline", "row_count_change"].map((id) => resultOf(first, id).status)).toEqual([
    "not_run",
    "not_run",
    "not_run",
  ]);
  const second = await site.check(["v", "3"]);
  expect(["v.baseline", "row_count_change"].map((id) => resultOf(second, id).status)).toEqual(["failed", "failed"]);
  expect(second.status).toBe("quarantined");
});

test.each([
  ["{ column: v, gt: 0, block_above: 25% }", "quarantined"],
  ["{ column: v, gt: 1, block_above: 25% }", "blocked"],
  ["{ column: v, gt: 1, block_above: 2, on_fail: warn }", "passed"],
  ["{ column: v, gt: 0 }, { max_quarantined: 0 }", "blocked"],
  ["{ row_count: { min: 2 }, where: v > 2 }", "blocked"],
  ["{ id: total, aggregate: 'sum(v) = 6 and count(*) = 4' }", "passed"],
  ["{ id: total, aggregate: 'sum(cast(note as integer)) = 0' }", "blocked"],
])("%s makes the run %s", async (checks, status) => {
  const site = openSite(`columns: { v: integer, note: string }\nchecks: [${checks}]`);
  expect((await site.check(["v,note", "0,a", "1,b", "2,c", "3,d"])).status).toBe(status);
});

test.each([
  ["keep", "passed", undefined],
  ["warn", "passed", "failed"],
  ["block", "blocked", "failed"],
])("extra_columns: %s", async (policy, status, result) => {
  const report = await openSite(`extra_columns: ${policy}\ncolumns: { v: integer }`).check(["v,more", "1,2"]);
  expect([report.status, resultOf(report, "extra_columns")?.status, report.unchecked_columns]).toEqual([
    status,
    result,
    ["more"],
  ]);
});

test("a date is as old as the start of its day in the contract's zone", async () => {
  const site = openSite("timezone: America/Los_Angeles\ncolumns: { day: { type: date, fresh_within: 24h } }");
  expect(resultOf(await site.check(["day", "2026-08-15", "2026-08-17"]), "day.fresh_within").detail).toBe(
    "The file is 27 hours old.",
  );
});

test("more checks than a machine word has bits", async () => {
  const names = Array.from({ length: 70 }, (_, at) => `c${at}`);
  const site = openSite(`columns: { ${names.map((name) => `${name}: { type: integer, gt: 0 }`).join(", ")} }`);
  const { run } = await site.check([names.join(), names.map((name) => (name === "c69" ? 0 : 1)).join()]);
  expect((await site.failures(run)).map(({ check }) => check)).toEqual(["c69.gt"]);
});

test("a timestamp that only has the usual length keeps its own text", async () => {
  const site = openSite("columns: { n: integer, t: { type: timestamp, min: 2030-01-01 } }");
  const texts = [...Array(5).fill("2026-08-14T08:05:00"), "2026-8-14T08:05:00 ", " 2026-08-14T8:05:00"];
  const { run } = await site.check(["n,t", ...texts.map((text) => `1,${text}`)]);
  expect((await site.failures(run)).map(({ value }) => value)).toEqual(texts);
});

test("a malformed record is told how many cells it has, where they can be counted", async () => {
  const site = openSite("columns: { a: string, b: string }");
  const { run } = await site.check(["a;b", "1", "1;2;3", '"1;2', "1;2"]);
  expect((await site.failures(run)).map(({ detail }) => detail)).toEqual([
    "The record has 1 cell, and the file has 2 columns",
    "The record has 3 cells, and the file has 2 columns",
    expect.stringMatching(/^The record cannot be split/),
  ]);
});

test("a sentence shows where it has cut a long value", async () => {
  const site = openSite("columns: { k: string, v: { type: string, same_for: [k] }, n: integer }");
  const [usual, fits, long] = ["a".repeat(81), "é".repeat(80), "b".repeat(81)];
  const { run } = await site.check(["k,v,n", `1,${usual},1`, `1,${usual},${long}`, `1,${fits},1`]);
  expect((await site.failures(run)).map(({ detail }) => detail)).toEqual([
    expect.stringContaining(`n=${"b".repeat(80)}… is not`),
    `v=${fits}, but 2 of the 3 rows with k=1 have ${"a".repeat(80)}…`,
  ]);
});

test.each([
  ["2026-09-06", [1, 2]],
  ["2026-09-06T00:30:00", [1, 2, 3]],
])("a bound of %s, which the clocks skip, moves forward with them", async (min, rows) => {
  const site = openSite(`timezone: America/Santiago\ncolumns: { t: { type: timestamp, min: "${min}" } }`);
  const times = ["2026-09-01 10:00:00", "2026-09-05 23:59:59", "2026-09-06 01:00:00", "2026-09-06 01:30:00"];
  const { run } = await site.check(["t", ...times]);
  expect((await site.failures(run)).map(({ row }) => row)).toEqual(rows);
});

test("a bare date is the same instant in a bound as in a cell, where midnight comes twice", async () => {
  const site = openSite('timezone: America/Havana\ncolumns: { t: { type: timestamp, min: "2026-11-01" } }');
  const { run } = await site.check(["t", "2026-10-31", "2026-11-01", "2026-11-02"]);
  expect((await site.failures(run)).map(({ row }) => row)).toEqual([1]);
});

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { generateOrders } from "@/bench/generate";
import { DATASETS } from "@/bench/suggestions/datasets";
import { Chance } from "@/bench/suggestions/dirt";
import { scoreSuggestions } from "@/bench/suggestions/score";
import { contractFromDisk } from "@/lib/contract/sources";
import { getRun } from "@/lib/run/run";
import { actor, grounds, openSite } from "@/test/site";
import { previewFix } from "../fix";
import { refreshFailures } from "../live-failures";
import { decisionLog } from "../log";
import { withProjection } from "../projections";
import { undo } from "../undo";
import { countSuggestions, listSuggestions, pageOfSuggestions } from "./list";

const repeat = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const suggested = async (site, run, range?) =>
  (await listSuggestions(site.workspace, run, range)).map(({ row, column, value }) => `${row} ${column} ${value}`);
const apply = (site, run, which, more = {}) =>
  site.decide("fix", run, which, { edits: [{ op: "suggestions", ...more }] });

describe("suggestions", () => {
  test("pass the checks, together where a row needs several", async () => {
    const site = openSite(`columns:
  id: { type: string, unique: true, pattern: '[A-Z]\\d' }
  low: { type: integer, max: 50 }
  high: integer
checks: [{ id: order, expression: low <= high }]`);
    const { run } = await site.check([
      "id,low,high",
      "A1,1,2",
      "a1,1,2",
      "B1,60 pcs,70",
      "C1,3 pcs,4 pcs",
      "D1,5 pcs,4",
    ]);
    expect(await suggested(site, run)).toEqual(["4 low 3", "4 high 4"]);
  });

  test("are for the failing cells of open rows as they stand now", async () => {
    const site = openSite(
      `references: { r: r.csv }
columns:
  p: { type: string, references: r.p }
  v: { type: decimal, baseline: { by: p, from: r.price, within: 50% } }
  q: integer`,
      { "r.csv": "p,price\nA,1.20\n" },
    );
    const { run } = await site.check(["p,v,q", "a,120.00,1", "A,12.00,2 pcs", "A,1.20,3 pcs", "A,1.20,4"]);
    await site.decide("release", run, "v.baseline");
    await site.decide("reject", run, [3]);
    expect(await suggested(site, run)).toEqual(["1 p A", "2 q 2"]);
    await apply(site, run, [1]);
    expect(await suggested(site, run)).toEqual(["1 v 1.20", "2 q 2"]);
  });

  test("leave rows that differ together alone, even once most of them are decided", async () => {
    const site = openSite("columns: { site: string, v: { type: decimal, baseline: { from: file, within: 50% } } }");
    const rows = repeat(80, (at) => `S${at % 10},${at % 10 === 9 || at === 0 ? "200.00" : "2.00"}`);
    const { run } = await site.check(["site,v", ...rows]);
    expect(await suggested(site, run)).toEqual(["1 v 2.00"]);
    await site.decide("reject", run, [10, 20, 30, 40, 50, 60, 70]);
    expect(await suggested(site, run, { from: 80, to: 80 })).toEqual([]);
  });

  test("weigh a group by all of its rows, however late in the file they come", async () => {
    const site = openSite("columns: { site: string, v: { type: decimal, baseline: { from: file, within: 50% } } }");
    const late = (sound) => [
      "site,v",
      ...repeat(400, (at) => `S${at % 10},2.00`),
      ...repeat(8, () => "Z,200.00"),
      ...repeat(sound, () => "Z,2.00"),
    ];
    expect(await suggested(site, (await site.check(late(2))).run)).toEqual([]);
    expect(await suggested(site, (await site.check(late(40))).run)).toHaveLength(8);
  });

  test("take the group's value for a slip, and not for a change or a split group", async () => {
    const site = openSite("columns: { shop: string, town: { type: string, same_for: shop } }");
    const { run } = await site.check([
      "shop,town",
      ...["A,Prto", "B,Braga", "C,Faro", "C,Évora"],
      ...repeat(4, () => "D,Viseu"),
      ...repeat(6, () => ["A,Porto", "B,Lisbon", "D,Leiria"]).flat(),
    ]);
    expect(await listSuggestions(site.workspace, run)).toMatchObject([
      { row: 1, value: "Porto", confidence: "certain", evidence: '6 of the 7 rows with shop=A have "Porto".' },
      { row: 2, value: "Lisbon", confidence: "likely" },
    ]);
  });

  test("repeat an earlier fix of the same value, in later runs too, until it is undone", async () => {
    const site = openSite("columns: { n: string, p: { type: string, in: [P001, P002] }, q: { type: integer, gt: 0 } }");
    const { run } = await site.check(["n,p,q", "a,P01,0", "b,P01,0"]);
    const { decision } = await site.set(run, [1], { p: "P001", q: "7" });
    expect(await suggested(site, run)).toEqual(["2 p P001"]);
    const later = (await site.check(["n,p,q", "c,P01,1"])).run;
    expect((await listSuggestions(site.workspace, later))[0].evidence).toContain(decision);
    await undo(site.workspace, decision, grounds, { actor });
    expect(await suggested(site, later)).toEqual([]);
  });

  test("drop a currency only if it is the row's own", async () => {
    const site = openSite("columns: { currency: string, v: decimal }");
    const { run } = await site.check(["currency,v", "EUR,€5.00", "EUR,$5.00", "USD,$6.00", "EUR,4.00"]);
    expect(await suggested(site, run)).toEqual(["1 v 5.00", "3 v 6.00"]);
  });
});

describe("applying suggestions", () => {
  async function withRun() {
    const site = openSite(`read: { decimal: ",", delimiter: ";" }
columns: { city: { type: string, in: [Lisbon] }, v: { type: decimal, scale: 3 } }`);
    const { run } = await site.check(["city;v", "Lisbno;1,250 EUR", "lisbon;N/A", "Kathmandu;1,5", "Lisbon;2,5"]);
    return { ...site, run, selection: { runs: [{ run }] } };
  }

  test("sets exact values whatever the file's spelling, as it counted and previewed", async () => {
    const site = await withRun();
    const { workspace, run, selection } = site;
    expect(await countSuggestions(workspace, selection)).toEqual({
      selected: 3,
      examined: 3,
      rows: 2,
      columns: [
        { column: "city", cells: 2, certain: 1 },
        { column: "v", cells: 2, certain: 1 },
      ],
    });
    expect(await previewFix(workspace, { selection, edits: [{ op: "suggestions" }] })).toMatchObject({
      accepted: 2,
      unchanged: 1,
    });
    expect(await pageOfSuggestions(workspace, run, { after: 1, limit: 1 })).toMatchObject({
      items: [{ row: 2 }, { row: 2 }],
      next: "2",
    });
    await apply(site, run, undefined);
    expect(decisionLog(workspace, run)[0].changes.map(({ after }) => after)).toEqual([
      "Lisbon",
      "1.250",
      "Lisbon",
      null,
    ]);
    expect(await site.states(run)).toEqual({ 1: "fixed", 2: "fixed", 3: "open" });
  });

  test("can keep to one column or to the certain ones, and is refused when there are none", async () => {
    const site = await withRun();
    await apply(site, site.run, undefined, { column: "city", only: "certain" });
    expect(await suggested(site, site.run)).toEqual(["1 city Lisbon", "1 v 1.250", "2 v null"]);
    await expect(apply(site, site.run, [3])).rejects.toThrow(/fixes none/);
  });
});

test("whatever the cells hold, every suggestion can be applied and its cell then passes", async () => {
  const columns = {
    a: "{ type: string, in: [Lisbon, \"it's\", 'N/A'], same_for: g }",
    b: "{ type: string, pattern: '[A-Z]+\\d*', max_length: 6 }",
    c: "{ type: integer, min: 0 }",
    d: "{ type: decimal, baseline: { from: file, within: 50% } }",
    e: "{ type: number, outlier: 4 }",
    f: "date",
    g: "boolean",
    h: "timestamp",
  };
  const bits = [
    "1",
    "12",
    "999",
    "0",
    "1e308",
    "1e-308",
    "9".repeat(45),
    ".",
    ",",
    "-",
    " ",
    "%",
    "€",
    "kg",
    "pcs",
    "(",
    ")",
    "'",
    "\\",
    "ab",
    "Y",
    "Lisbno",
    "n/a",
    "31/",
    "12/",
    "2026",
    " 25:61",
    "\u00a0",
    "😀",
  ];
  const cell = fc.array(fc.constantFrom(...bits), { minLength: 1, maxLength: 3 }).map((parts) => `"${parts.join("")}"`);
  const dirty = fc.sample(fc.array(cell, { minLength: 8, maxLength: 8 }), { seed: 4, numRuns: 1500 }).map(String);
  const sound = repeat(
    1600,
    (at) => `Lisbon,AB1,${at % 50},${10 + (at % 3)}.00,${100 + (at % 9)},2026-08-14,true,2026-08-14T10:00:00`,
  );
  const site = openSite(
    `read: { decimal: "." }\ncolumns: { ${Object.entries(columns).map((entry) => entry.join(": "))} }`,
  );
  const { run } = await site.check([String(Object.keys(columns)), ...sound, ...dirty]);

  const cells = (await listSuggestions(site.workspace, run)).map(({ row, column }) => `${row} ${column}`);
  expect(cells.length).toBeGreaterThan(500);
  await site.decide("fix", run, undefined, { edits: [{ op: "suggestions" }], skip_refused: false });
  const left = await withProjection(site.workspace, getRun(site.workspace, run), async (bench) => {
    await refreshFailures(bench);
    return bench.db.all(
      `SELECT _row || ' ' || left(CAST("check" AS VARCHAR), 1) AS cell FROM failures JOIN held USING (_row) WHERE status = 'fails' AND _state = 'open'`,
      z.object({ cell: z.string() }),
    );
  });
  const mended = new Set(cells);
  expect(left.filter(({ cell }) => mended.has(cell))).toEqual([]);
});

describe("against known truth", () => {
  test("every stray unit and slipped point of the generator gets its value, and nothing else gets one", async () => {
    const site = openSite("");
    const truths: string[] = [];
    const { file, contract } = await generateOrders(site.folder, {
      rows: 30_000,
      badShare: 0.3,
      onFault(fault, row, truth) {
        if (fault === "stray_unit") truths.push(`${row} quantity ${truth.quantity}`);
        if (fault === "power_of_ten") truths.push(`${row} unit_price ${truth.unit_price}`);
      },
    });
    const { run } = await site.check([], {
      file: { path: file, name: "orders.csv" },
      contract: await contractFromDisk(contract),
    });
    expect(await suggested(site, run)).toEqual(truths);
  });

  test.each(Object.keys(DATASETS))("%s", async (name) => {
    const { precision, recall } = await scoreSuggestions(DATASETS[name](new Chance(7)));
    expect(precision).toBeGreaterThan(0.99);
    expect(recall).toBeGreaterThan(0.85);
  });
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { getReport } from "@/lib/run/report";
import { getRun } from "@/lib/run/run";
import { entriesOfRun } from "@/lib/workspace/ledger";
import { actor, grounds, openSite } from "@/test/site";
import { decide } from "../decide";
import { savePick } from "../picks";
import { withProjection } from "../projections";
import { makeLexicon } from "../search";
import { undo } from "../undo";
import { unjudgedPick } from "../unjudged-pick";
import { causesOf } from "./causes";
import { facetsOf } from "./facets";
import { pageOfRows, positionOfRow } from "./page";
import { rowDetail } from "./row-detail";
import { markWaiting } from "./waiting";

const CONTRACT = `key: id
references: {products: products.csv}
columns:
  id: {type: string, unique: true}
  product: {type: string, references: products.product}
  name: {type: string, same_for: [product]}
  quantity: {type: integer, gt: 0}
  price: {type: decimal, required: true, baseline: {by: product, from: products.price, within: 50%}}
checks:
  - {max: 50, column: quantity, on_fail: warn}
  - max_quarantined: 100%`;

const LINES = [
  "id,product,name,quantity,price",
  "a,P1,tea,1,1.00",
  "b,P9,rum,10,1.00",
  "c,P9,rum,9,1.00",
  "d,P1,tea,3 pcs,100.00",
  "e,P1,tea,12 pcs,1.00",
  "f,P1,tee,2,1.00",
  "g,P1,tea,4,1.00",
  "g,P1,tea,5,1.00",
  "h,P1,tea,99,1.00",
  "i,P1,tea,0,",
  "it's,a,broken,record,with,more",
];

async function reviewing(lines = LINES) {
  const site = openSite(CONTRACT, { "products.csv": "product,price\nP1,1.00\n" });
  const { run } = await site.check(lines);
  const view = (more = {}) => ({ run, state: "open", ...more });
  const page = (more = {}, offset = 0, limit = 100) => pageOfRows(site.workspace, view(more), { offset, limit });
  const numbers = async (...asked) => (await page(...asked)).rows.map(({ row }) => row);
  return { ...site, run, view, page, numbers };
}

test("rows are listed by state, searched, picked, and sorted by typed value", async () => {
  const { numbers, page, workspace, run } = await reviewing();
  expect(await numbers()).toEqual([2, 3, 4, 5, 6, 7, 8, 10, 11]);
  expect(await numbers({ sort: "quantity" })).toEqual([10, 6, 7, 8, 3, 2, 4, 5, 11]);
  expect(await numbers({ sort: "quantity", descending: true }, 0, 2)).toEqual([2, 3]);
  expect(await numbers({ q: "PCS" })).toEqual([4, 5]);
  expect(await numbers({ q: "it's" })).toEqual([11]);
  expect(await numbers({ state: "all", pick: await savePick(workspace, run, [1, 4]) })).toEqual([1, 4]);
  expect((await page({ state: "clean" })).rows).toMatchObject([
    { row: 1, failures: [] },
    { row: 9, failures: [{ check: "quantity.max", status: "warns" }] },
  ]);
});

test("pages past the first rows continue one order", async () => {
  const lines = Array.from({ length: 10_500 }, (_, at) => `k${at},P9,rum,${1 + ((at * 7) % 40)},1.00`);
  const { numbers, workspace, view, run } = await reviewing([LINES[0], ...lines]);
  const expected = lines.map((_, at) => at + 1).sort((a, b) => (((b - 1) * 7) % 40) - (((a - 1) * 7) % 40));
  const sorted = { sort: "quantity", descending: true };
  const pages = await Promise.all([0, 900, 9900].map((offset) => numbers(sorted, offset, 900)));
  expect(pages.flat()).toEqual([...expected.slice(0, 1800), ...expected.slice(9900)]);
  expect(await positionOfRow(workspace, view(sorted), { run, row: expected[2345] })).toBe(2345);
});

test("causes are by value, by shape or by check, largest first", async () => {
  const site = await reviewing();
  await site.decide("reject", site.run, [8]);
  const causes = await causesOf(site.workspace, site.view({ check: "price.required" }));
  expect(causes.slice(0, 2)).toMatchObject([
    { value: "P9", alike: false, title: "is not in products", rows: 2, parts: [] },
    { alike: true, title: "is not a whole number", rows: 2, parts: [{ value: "12 pcs" }, { value: "3 pcs" }] },
  ]);
  expect(causes).toContainEqual(expect.objectContaining({ cause: "passes", rows: 1 }));
  expect(causes).toContainEqual(expect.objectContaining({ title: "price is off its baseline", parts: [] }));
});

test("every count is of the rows that it leads to, and all matching decides exactly those", async () => {
  const site = await reviewing();
  const { workspace, run, view, page, numbers } = site;
  await site.decide("reject", run, [8]);
  await site.decide("release", run, "quantity.gt");
  await site.set(run, [4], { quantity: "3" });
  const filters = fc.record(
    {
      severity: fc.constantFrom("high", "medium"),
      dimension: fc.constantFrom("validity", "accuracy", "consistency"),
      column: fc.constantFrom("quantity", "price", "product"),
      q: fc.constantFrom("p", "tea", "1.00"),
      cause: fc.constantFrom("passes", "shape:9 pcs", "value:P9"),
    },
    { requiredKeys: [] },
  );
  const samples = fc.sample(
    filters.filter((filter) => Object.keys(filter).length < 3),
    { seed: 4, numRuns: 8 },
  );
  for (const [at, filter] of [{}, ...samples].entries()) {
    const shown = view({ ...filter, state: at % 3 === 2 ? "all" : "open" });
    for (const [facet, tallies] of Object.entries(await facetsOf(workspace, shown))) {
      for (const { value, rows } of tallies) expect((await page({ ...shown, [facet]: value })).total).toBe(rows);
    }
    for (const { check, cause, rows } of (await causesOf(workspace, shown)).flatMap((one) => [one, ...one.parts])) {
      expect((await page({ ...shown, check, cause })).total).toBe(rows);
    }
    const listed = await numbers(filter);
    if (listed.length === 0) continue;
    const selection = { runs: [{ run }], filter, expect: listed.length };
    const { decision } = await decide(workspace, { action: "reject", selection, ...grounds }, { actor });
    expect((await numbers({ state: "rejected" })).filter((row) => row !== 8)).toEqual(listed);
    await undo(workspace, decision, grounds, { actor });
  }
});

test("a row's detail has its copies, its group, its baseline and its history", async () => {
  const site = await reviewing();
  const { workspace, run } = site;
  const failuresOf = async (row) => (await rowDetail(workspace, { run, row })).failures;
  expect(await failuresOf(8)).toMatchObject([{ copies: { total: 2, rows: [{ row: 7 }, { row: 8 }] } }]);
  expect(await failuresOf(6)).toMatchObject([
    {
      group: [
        { value: "tea", rows: 7 },
        { value: "tee", rows: 1 },
      ],
    },
  ]);
  expect(await failuresOf(4)).toMatchObject([{ baseline: { expected: 1, lowest: 0.5, highest: 1.5 } }, {}]);

  await undo(workspace, (await site.set(run, [4], { quantity: "4" })).decision, grounds, { actor });
  await site.set(run, [4], { quantity: "3" });
  await site.decide("release", run, [4]);
  expect(await rowDetail(workspace, { run, row: 4 })).toMatchObject({
    state: "fixed",
    was: [{ column: "quantity", value: "3 pcs" }],
    failures: [
      { check: "price.baseline", status: "waived" },
      { check: "quantity.type", status: "passes" },
    ],
    history: [
      { changes: [{ before: "3 pcs", after: "4" }], undone_by: "night-shift" },
      { changes: [{ before: "3 pcs", after: "3" }], state: "open" },
      { changes: [], waived: ["price.baseline"], state: "fixed" },
    ],
  });
  await expect(rowDetail(workspace, { run, row: 12 })).rejects.toThrow("there is no row 12");
});

test("a dataset's runs are sorted together although a column changed its type", async () => {
  const site = openSite("columns: {n: {type: integer, min: 100}}");
  const first = await site.check(["n", "9", "10", "200"]);
  site.setContract("columns: {n: {type: string, min_length: 3}, note: string}");
  const second = await site.check(["n,note", "5,x", "500,y"]);
  const { rows } = await pageOfRows(
    site.workspace,
    { dataset: "d", state: "open", sort: "n" },
    { offset: 0, limit: 9 },
  );
  expect(rows.map(({ run, cells }) => [run, ...cells])).toEqual([
    [first.run, "10", false],
    [second.run, "5", "x"],
    [first.run, "9", false],
  ]);
});

test("waiting on the sender is logged without the value", async () => {
  const { workspace, run, view } = await reviewing();
  const mark = (waiting) =>
    markWaiting(workspace, { run, check: "quantity.type", cause: "value:3 pcs", waiting, ...grounds }, { actor });
  const marks = async () =>
    (await causesOf(workspace, view())).flatMap(({ parts }) => parts.filter(({ waiting }) => waiting));
  mark(true);
  expect(await marks()).toMatchObject([{ value: "3 pcs", waiting: { actor: "night-shift" } }]);
  expect(JSON.stringify(entriesOfRun(workspace, run))).not.toContain("3 pcs");
  mark(false);
  expect(await marks()).toEqual([]);
});

test("a search finds the same rows with a lexicon as without, also after a fix and its undo", async () => {
  const lines = Array.from(
    { length: 40 },
    (_, at) => `k${at},P9,${["Rum", "Öl_50%", "a\\b", ""][at % 4]},${at % 3},1.00`,
  );
  lines.push("clean,P1,gin,7,1.25");
  const [plain, aided] = [await reviewing([LINES[0], ...lines]), await reviewing([LINES[0], ...lines])];
  await withProjection(aided.workspace, getRun(aided.workspace, aided.run), makeLexicon);
  const found = async (site) => {
    const counts = {};
    for (const q of ["rUM", "öL", "L_5", "r_m", "r%", "A\\B", "k1", "1.0", "77", "gin"])
      counts[q] = (await site.page({ q })).total;
    return counts;
  };
  const arrived = { rUM: 10, öL: 10, L_5: 10, r_m: 0, "r%": 0, "A\\B": 10, k1: 11, "1.0": 40, 77: 0, gin: 0 };
  for (const site of [plain, aided]) {
    expect(await found(site)).toEqual(arrived);
    for (const q of ["GIN", "1.25"]) expect(await site.numbers({ q, state: "all" })).toEqual([41]);
    const { decision } = await site.set(site.run, [1], { quantity: "77" });
    expect(await found(site)).toEqual({ ...arrived, 77: 1 });
    await undo(site.workspace, decision, grounds, { actor });
    expect(await found(site)).toEqual(arrived);
  }
});

test("filters and facets hold for more checks than a row has marks", async () => {
  const names = Array.from({ length: 70 }, (_, at) => `c${at}`);
  const site = openSite(
    `columns: {${names.map((name) => `${name}: {type: integer, gt: 0}`)}}\nchecks: [max_quarantined: 100%]`,
  );
  const { run } = await site.check([
    names.join(),
    ...names.map((bad) => names.map((name) => (name === bad ? 0 : 1)).join()),
  ]);
  const view = (more) => ({ run, state: "open", ...more });
  const numbers = async (more) =>
    (await pageOfRows(site.workspace, view(more), { offset: 0, limit: 9 })).rows.map(({ row }) => row);
  expect([await numbers({ column: "c0" }), await numbers({ column: "c69" })]).toEqual([[1], [70]]);
  expect(await numbers({ cause: "passes" })).toEqual([]);

  await site.set(run, [70], { c0: "5" });
  await site.decide("release", run, "c68.gt");
  expect([await numbers({ check: "c68.gt" }), await numbers({ check: "c69.gt" })]).toEqual([[], [70]]);
  expect(await numbers({ cause: "passes" })).toEqual([]);
  const { column, dimension } = await facetsOf(site.workspace, view({}));
  expect([column.length, dimension]).toEqual([69, [{ value: "validity", rows: 69 }]]);
});

test("each check lists exactly the rows that it did not judge, whatever was decided since", async () => {
  const { workspace, run, numbers, decide } = await reviewing([...LINES, "j,P2,gin,1,1.00"]);
  await decide("reject", run, [2]);
  const unjudged = (check) => numbers({ state: "all", pick: unjudgedPick(check) });
  expect(await unjudged("quantity.gt")).toEqual([4, 5, 11]);
  for (const { id, level, not_judged } of getReport(workspace, run).checks)
    if (level === "row") expect(await unjudged(id), id).toHaveLength(not_judged);
  await expect(unjudged("nothing")).rejects.toThrow(/has no check "nothing"/);
});

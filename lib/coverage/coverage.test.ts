import { expect, test } from "vitest";
import { withCheck } from "@/lib/contract/edit-source";
import { COLUMN_TYPES } from "@/lib/contract/vocabulary";
import { saveContract } from "@/lib/run/save-contract";
import { decide } from "@/lib/triage/decide";
import { undo } from "@/lib/triage/undo";
import { actor, grounds, NOW, openSite } from "@/test/site";
import { getCoverage } from "./coverage";
import { isGap } from "./coverage-schema";

const coverageOf = (site) => getCoverage(site.workspace, { dataset: "d" }, NOW);
const statesOf = ({ cells }) => cells.map(({ state }) => state).join(" ");
const august = (day: number, hour = 0) => new Date(Date.UTC(2026, 7, day, hour));
const on = (day: number) => ({ at: august(day), loggedAt: august(day) });

test("only a check that was stated, and that judged something, makes a cell pass", async () => {
  const site = openSite(`columns:
  id: { type: string, required: true, unique: true }
  n: integer
  price: { type: number, baseline: { from: history, within: 50% } }
checks:
  - { column: n, same_for: [id] }
  - max_quarantined: 90%`);
  await site.check(["id,n,price,extra", "a,1,1,x", "b,2,1,x", ",3,1,x"]);
  const { datasets, columns } = coverageOf(site);
  expect(columns?.map((one) => [one.column, statesOf(one)])).toEqual([
    ["id", "failing passing unchecked unchecked unchecked unchecked"],
    ["n", expect.stringMatching(/^unchecked unchecked type_only \w+ unchecked unchecked$/)],
    ["price", "unchecked unchecked type_only unchecked not_run unchecked"],
    ["extra", "unchecked unchecked unchecked unchecked unchecked unchecked"],
  ]);
  expect(datasets[0]).toMatchObject({ columns: 4, checked_columns: 3 });

  await site.check(["id,n,price", "a,1,1", "b,2,1"], { at: august(17) });
  expect(statesOf(coverageOf(site).datasets[0])).toBe("passing passing type_only not_run passing unchecked");
});

test.each(["", "key: [a_string, a_date]"])("every offer is a valid check that closes its gap (%s)", async (key) => {
  const names = [...COLUMN_TYPES.map((type) => `a_${type}`), "no: #1"];
  const declared = names.map((name, at) => `  ${JSON.stringify(name)}: ${COLUMN_TYPES[at] ?? "string"}`);
  const contract = `${key}\ncolumns:\n${declared.join("\n")}\nchecks:\n  - { column: a_number, min: 1, dimension: accuracy }`;
  const lines = [names.join(), "x,1,1.5,1.50,true,2026-08-16,2026-08-16T10:00:00Z,y"];
  const site = openSite(contract);
  await site.check(lines);
  const cells = () => coverageOf(site).columns?.flatMap((column) => column.cells) ?? [];
  const before = cells();
  site.setContract([...new Set(before.flatMap(({ offer }) => offer?.yaml ?? []))].reduce(withCheck, contract));
  await site.check(lines);
  expect(before.filter(({ offer }) => offer).length).toBeGreaterThan(30);
  expect(cells().map(isGap)).toEqual(before.map((cell) => isGap(cell) && !cell.offer));
});

test("waivers count while they stand, follow a resend, and start afresh with a new rule", async () => {
  const site = openSite("columns: { n: { type: integer, required: true, max: 5 } }");
  const { run } = await site.check(["n", "1", "6", "7", "8"]);
  await site.decide("release", run, [2]);
  const { decision } = await site.decide("release", run, [3]);
  expect(coverageOf(site).mostly_waived).toMatchObject([{ check: "n.max", waived: 2, failures: 3 }]);
  await undo(site.workspace, decision, grounds, { actor });
  expect(coverageOf(site).mostly_waived).toEqual([]);

  const resent = await site.check(["n", "1", "6", "2"], { replaces: run });
  expect(coverageOf(site)).toMatchObject({
    mostly_waived: [{ waived: 1, failures: 1, runs: 1, last_waived: { run: resent.run } }],
    never_failed: [{ check: "n.required", runs: 1 }],
  });
  site.setContract("columns: { n: { type: integer, required: true, max: 50 } }");
  await site.check(["n", "9"]);
  expect(coverageOf(site)).toMatchObject({
    mostly_waived: [],
    never_failed: [{ runs: 2 }, { check: "n.max", runs: 1 }],
  });
});

test("trends go day by day, and a replaced run leaves them", async () => {
  const site = openSite("columns: { n: { type: integer, gt: 0 } }");
  const reject = (run: string, at: Date) =>
    decide(site.workspace, { action: "reject", selection: { runs: [{ run }] }, ...grounds }, { actor, at });
  const first = await site.check(["n", "-1", "-2", "3"], on(13));
  const bad = await site.check(["n", "-4", "-5", "-6", "7"], on(14));
  await reject(first.run, august(14, 6));
  const resent = await site.check(["n", "4", "5", "-6", "7"], { ...on(15), replaces: bad.run });
  await reject(resent.run, august(16, 2));
  const { days, resolution } = coverageOf(site).trends;
  expect(days).toHaveLength(30);
  expect(days.slice(-4)).toEqual([
    { day: "2026-08-13", runs: 1, total: 3, clean: 1, open: 2, resolved: 0, median_ms: null },
    { day: "2026-08-14", runs: 0, total: 0, clean: 0, open: 0, resolved: 1, median_ms: 30 * 3_600_000 },
    { day: "2026-08-15", runs: 1, total: 4, clean: 3, open: 1, resolved: 0, median_ms: null },
    { day: "2026-08-16", runs: 0, total: 0, clean: 0, open: 0, resolved: 1, median_ms: 50 * 3_600_000 },
  ]);
  expect(resolution).toEqual({ resolved: 2, median_ms: 40 * 3_600_000 });
});

test("a check with a description counts like any other, until its rule changes", async () => {
  const contract = (least) => `columns: { n: integer, m: integer }
checks:
  - { column: n, min: ${least}, description: Stock is never negative. }
  - { column: m, required: true, description: Every shelf is counted. }`;
  const site = openSite(contract(0));
  await site.check(["n,m", "-1,1", "2,1"]);
  expect(statesOf(coverageOf(site).datasets[0])).toMatch(/^passing unchecked failing/);
  expect(coverageOf(site).never_failed).toMatchObject([{ check: "m.required", runs: 1 }]);

  site.setContract(contract(-5));
  await saveContract(site.workspace, await site.source(), { actor });
  expect(statesOf(coverageOf(site).datasets[0])).toMatch(/^passing unchecked not_run/);
});

test("tallies follow a check's definition, not its description", async () => {
  const buildContract = (max, description) =>
    `columns: { n: integer }\nchecks: [{ column: n, max: ${max}, description: ${description} }]`;
  const site = openSite(buildContract(5, "Small"));
  await site.check(["n", "1"]);
  site.setContract(buildContract(5, "Low"));
  await site.check(["n", "2"]);
  expect(coverageOf(site).never_failed).toMatchObject([{ rule: "Low", runs: 2 }]);
  site.setContract(buildContract(6, "Low"));
  await site.check(["n", "3"]);
  expect(coverageOf(site).never_failed).toMatchObject([{ rule: "Low", runs: 1 }]);
});

test("tallies follow a run's state in both directions", async () => {
  const site = openSite("columns: { n: { type: integer, required: true, max: 5 } }");
  const { run } = await site.check(["n", "1", "6", "7", "8"], on(14));
  await site.decide("release", run, [2, 3]);
  const [counted, excluded] = [
    { runs: 1, waived: 2, total: 4 },
    { runs: 0, waived: 0, total: 0 },
  ];
  for (const [assignment, expected] of [
    ["withdrawn = 1", { ...excluded, open: 0 }],
    ["withdrawn = 0", { ...counted, open: 1 }],
    ["replaced_by = 'r-next'", { ...excluded, open: 0 }],
    ["superseded = 1", { ...counted, open: 0 }],
    ["withdrawn = 1", { ...excluded, open: 0 }],
    ["withdrawn = 0, replaced_by = NULL, superseded = 0", { ...counted, open: 1 }],
    ["purged = 1", { ...counted, open: 0 }],
  ]) {
    site.workspace.sqlite.exec(`UPDATE runs SET ${assignment}`);
    const { never_failed, mostly_waived, trends } = getCoverage(site.workspace, { dataset: "d", days: 30 }, NOW);
    const today = site.workspace.sqlite.prepare("SELECT max(day) FROM open_changes").pluck().get();
    const { days } = getCoverage(site.workspace, { dataset: "d", days: 30 }, new Date(today)).trends;
    expect(
      {
        runs: never_failed[0]?.runs ?? 0,
        waived: mostly_waived[0]?.waived ?? 0,
        total: trends.days.find(({ day }) => day === "2026-08-14").total,
        open: days.at(-1).open,
      },
      assignment,
    ).toEqual(expected);
  }
});

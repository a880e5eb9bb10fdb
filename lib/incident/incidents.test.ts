import { join } from "node:path";
import { expect, test } from "vitest";
import { checkFile } from "@/lib/run/check-file";
import { listReports } from "@/lib/run/report";
import { addRule } from "@/lib/triage/rules/rules";
import { unblock } from "@/lib/triage/unblock";
import { undo } from "@/lib/triage/undo";
import { actor, grounds, NOW, openSite } from "@/test/site";
import { actOnIncident } from "./act";
import { alertsAfter } from "./alerts/raise";
import { getIncident, listIncidents } from "./incidents";
import { raiseTimedAlerts } from "./monitor";
import { runRecord } from "./record";

const POSITIVE = "columns: { n: { type: integer, gt: 0 } }";
const hours = (count: number) => new Date(NOW.getTime() + count * 3_600_000);

function openIncidents(contract = POSITIVE, files = {}) {
  const site = openSite(contract, files);
  return {
    ...site,
    kinds: () => alertsAfter(site.workspace, 0).map(({ kind }) => kind),
    status: (id) => getIncident(site.workspace, id).status,
    act: (id, request, more = {}) => actOnIncident(site.workspace, id, request, { actor, ...more }),
    tick: (at) => raiseTimedAlerts(site.workspace, at).map(({ kind }) => kind),
    logged: (run) =>
      Object.fromEntries(
        runRecord(site.workspace, run).runbook.steps.map(({ name, log }) => [
          name,
          log.map((one) => (one.type === "alert" ? one.kind : one.action)),
        ]),
      ),
  };
}

test("a clean run, a dry run and a contract's mistake raise nothing", async () => {
  const site = openIncidents();
  const { run } = await site.check(["n", "1"]);
  await site.check(["n", "-1"], { dryRun: true });
  await expect(site.check(["PK\x03\x04"], { dryRun: true })).rejects.toThrow(/workbook/);
  for (const mistake of [
    "colums: {}",
    `${POSITIVE}\nread: { encoding: klingon }`,
    "columns: { n: { type: date, format: '%Q' } }",
  ]) {
    site.setContract(mistake);
    await expect(site.check(["n", "2"])).rejects.toThrow();
  }
  expect(listIncidents(site.workspace)).toEqual([]);
  expect(runRecord(site.workspace, run).incident).toBeNull();
});

test("an incident ends with its last open row, and an undo brings it back", async () => {
  const site = openIncidents();
  const { run } = await site.check(["n", "-1", "-2", "3"]);
  expect(site.act(run, { action: "acknowledge" })).toMatchObject({ status: "acknowledged", owner: "night-shift" });
  expect(() => site.act(run, { action: "acknowledge" })).toThrow("night-shift already has this incident.");
  await site.decide("release", run, [1], { step: "contain" });
  expect(() => site.act(run, { action: "resolve", reason: "done" })).toThrow("still has 1 open row");
  const { decision } = await site.decide("reject", run, [2]);
  expect([site.status(run), site.kinds()]).toEqual(["resolved", ["rows_quarantined", "resolved"]]);

  await undo(site.workspace, decision, grounds, { actor });
  // The `resolved` had not gone yet, so it is taken back.
  expect([site.status(run), site.kinds()]).toEqual(["acknowledged", ["rows_quarantined"]]);
  await site.set(run, [2], { n: "2" });
  for (const _ of [1, 2])
    site.act(run, { action: "note", step: "learn", text: "A till was reset." }, { request: "once" });
  site.act(run, { action: "tick", step: "Verify" });
  expect(() => site.act(run, { action: "tick", step: "Panic" })).toThrow(/Detect, Triage/);
  expect(site.logged(run)).toEqual({
    Detect: ["incident", "rows_quarantined", "acknowledge"],
    Triage: [],
    Contain: ["release"],
    Resolve: ["reject", "resolve", "undo", "reopen", "fix", "resolve", "resolved"],
    Verify: ["tick"],
    Learn: ["note"],
  });
});

test("a stale file and a warning alert apart from the rows, and end with a later file that passes", async () => {
  const site = openIncidents(`columns: { n: { type: integer, gt: 0 }, day: { type: date, fresh_within: 48h } }
checks: [{ column: n, max: 5, on_fail: warn, severity: low }]`);
  const { run } = await site.check(["n,day", "-1,2026-08-01", "9,2026-08-01"]);
  expect(alertsAfter(site.workspace, 0).map(({ kind, severity, dimensions }) => [kind, severity, dimensions])).toEqual([
    ["rows_quarantined", "medium", { validity: 1 }],
    ["file_stale", "high", { freshness: 1 }],
    ["warning", "low", { validity: 1 }],
  ]);
  await site.decide("reject", run, [1]);
  await site.check(["n,day", "1,2026-07-01"], { at: new Date("2026-07-01") });
  expect(site.status(run)).toBe("open");
  await site.check(["n,day", "1,2026-08-16"], { at: hours(1) });
  expect(site.status(run)).toBe("resolved");
});

test("a blocked run may be abandoned, and unblocking it with open rows reopens it", async () => {
  const site = openIncidents(`${POSITIVE}\nchecks: [{ max_quarantined: 0 }]`);
  const { run } = await site.check(["n", "-1", "2"]);
  expect(alertsAfter(site.workspace, 0)).toMatchObject([{ kind: "run_blocked", severity: "high" }]);
  site.act(run, { action: "resolve", reason: "The wrong file, with -1 in it." });
  expect(alertsAfter(site.workspace, 0)[1]?.summary).toBe("night-shift resolved it.");
  await unblock(site.workspace, run, grounds, { actor });
  expect(site.status(run)).toBe("open");
});

test("a resend takes over the incident, its owner and its deadline, and a clean one ends it", async () => {
  const site = openIncidents(`${POSITIVE}\nresolve_within: 4h`);
  const first = await site.check(["n", "-1", "-2"], { loggedAt: NOW });
  site.act(first.run, { action: "acknowledge" });
  const second = await site.check(["n", "1", "-2"], { replaces: first.run, at: hours(3), loggedAt: hours(3) });
  expect([site.status(first.run), site.status(second.run)]).toEqual(["resolved", "acknowledged"]);
  expect([site.tick(hours(4)), site.tick(hours(5)), site.tick(hours(6))]).toEqual([[], ["overdue"], []]);
  await site.check(["n", "1", "2"], { replaces: second.run });
  expect(site.kinds()).toEqual(["rows_quarantined", "rows_quarantined", "overdue", "resolved"]);
  expect(new Set(alertsAfter(site.workspace, 0).map(({ thread }) => thread)).size).toBe(1);
  expect(listIncidents(site.workspace, { unresolved: true })).toEqual([]);
  expect(() => site.act(first.run, { action: "reopen", reason: "x" })).toThrow(/replaced/);
});

test("alerts count what standing rules left open, and none goes if they left nothing", async () => {
  const site = openIncidents();
  await site.check(["n", "1"]);
  const decision = { action: "reject", check: "n.gt", filter: { cause: "value:-1" } } as const;
  await addRule(site.workspace, "d", { decision, ...grounds }, { actor });
  const settled = await site.check(["n", "-1", "2"]);
  expect([settled.counts.rejected, site.status(settled.run), site.kinds()]).toEqual([1, "resolved", []]);
  await site.check(["n", "-1", "-2", "3"]);
  expect(alertsAfter(site.workspace, 0)).toMatchObject([
    { summary: "1 of 3 rows quarantined, and 1 more already decided.", counts: { open: 1, rejected: 1 } },
  ]);
});

test("a late file alerts once, the same bytes are no new file, and a new one ends it", async () => {
  const site = openIncidents(`${POSITIVE}\nexpected_every: 24h`);
  const at = (count) => ({ at: hours(count), loggedAt: hours(count) });
  await site.check(["n", "1"], at(0));
  await site.check(["n", "1"], at(20));
  site.setContract("columns: { n: integer }\nexpected_every: 24h");
  await site.check(["n", "1"], at(22));
  expect([site.tick(hours(24)), site.tick(hours(25)), site.tick(hours(60))]).toEqual([[], ["file_missing"], []]);

  site.act(listIncidents(site.workspace)[0]?.incident, { action: "resolve", reason: "A holiday." }, { at: hours(61) });
  expect([site.tick(hours(62)), site.tick(hours(86))]).toEqual([[], ["file_missing"]]);
  await site.check(["n", "2"], at(87));
  expect(listIncidents(site.workspace)[0]).toMatchObject({ run: null, resolved_at: hours(87).toISOString() });
});

test("an unreadable file is one incident and no run, quotes no cell, and ends when it is read", async () => {
  const site = openIncidents("columns: { day: date }");
  for (const _ of [1, 2]) await expect(site.check(["day", "03/04/2026"])).rejects.toThrow(/two ways/);
  const [incident, ...others] = listIncidents(site.workspace);
  expect([others, listReports(site.workspace), site.kinds()]).toEqual([[], [], ["file_unreadable"]]);
  expect(incident).toMatchObject({
    subject: "file_unreadable",
    file: "data.csv",
    detail: expect.stringContaining("format:"),
  });
  expect(site.workspace.sqlite.serialize().includes("03/04/2026")).toBe(false);

  const file = { path: join(site.folder, "data.csv"), name: "upload.csv" };
  const asked = checkFile(site.workspace, { file, contract: { dataset: "d" }, actor: { ...actor, via: "browser" } });
  await expect(asked).rejects.toThrow(/two ways/);
  await site.check(["day", "2026-04-03"]);
  expect(listIncidents(site.workspace)).toMatchObject([{ status: "resolved" }]);
});

test("an invalid contract setting opens no incident, and an unreadable file does whatever its name", async () => {
  const site = openIncidents("columns: { n: integer }\nread: { encoding: unknown }");
  await expect(site.check(["n", "1"])).rejects.toMatchObject({ details: { origin: "contract" } });
  expect(listIncidents(site.workspace)).toEqual([]);

  site.setContract("columns: { n: integer }");
  site.write("empty.csv", "");
  const file = { path: join(site.folder, "empty.csv"), name: "The contract list.csv" };
  await expect(site.check([], { file })).rejects.toThrow(/^The contract list/);
  expect(listIncidents(site.workspace)).toMatchObject([{ subject: "file_unreadable" }]);
});

test("an incident keeps the runbook that it began with, cut at its real headings", async () => {
  const markdown =
    "\uFEFFIntro\n\n## Call *them*\n\nSee [the wiki].\n\n```\n## not a step\n```\n\nMend\n---\nIt.\n\n[the wiki]: https://example.org\n";
  const site = openIncidents(`${POSITIVE}\nrunbook: runbook.md`, { "runbook.md": markdown });
  const { run } = await site.check(["n", "-1"]);
  site.write("runbook.md", "## Other");
  await site.check(["n", "1"]);
  await site.decide("release", run, [1]);
  const { intro, version, steps } = runRecord(site.workspace, run).runbook;
  expect([version, intro.split("\n")[0]]).toEqual([1, "Intro"]);
  expect(steps[0]?.markdown).toMatch(/^\s+See .*## not a step.*\[the wiki\]: https/s);
  expect(site.logged(run)).toEqual({
    "Call them": ["incident", "rows_quarantined", "release"],
    Mend: ["resolve", "resolved"],
  });
});

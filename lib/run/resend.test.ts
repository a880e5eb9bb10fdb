import { expect, test } from "vitest";
import { decisionLog } from "@/lib/triage/log";
import { unblock } from "@/lib/triage/unblock";
import { undo } from "@/lib/triage/undo";
import { actor, grounds, openSite } from "@/test/site";
import { getReport, listReports } from "./report";

const CONTRACT = "columns: { sku: { type: string, unique: true }, qty: { type: integer, gt: 0 } }";
const AT_LEAST_THREE = `${CONTRACT}\nchecks: [{ row_count: { min: 3 } }]`;

test("the same bytes are the same run, whatever the contract's comments", async () => {
  const site = openSite(CONTRACT);
  const first = await site.check(["sku,qty", "a,1", "b,0"]);
  site.setContract(`# Reviewed.\n${CONTRACT}`);
  expect(await site.check(["sku,qty", "a,1", "b,0"])).toMatchObject({ run: first.run, repeat: true });
  expect(listReports(site.workspace)).toHaveLength(1);
});

test("under a new contract, rejections, edits and waivers carry over and the old run is frozen", async () => {
  const lines = ["sku,qty", "a,0", "b,0", "c,-4", "d,-5", "e,0"];
  const site = openSite(CONTRACT);
  const old = (await site.check(lines)).run;
  await site.decide("reject", old, [1]);
  await site.set(old, [2], { qty: "7" });
  await site.decide("release", old, [3, 5]);
  site.setContract("columns: { SKU: string, qty: integer }\nchecks: [{ id: qty.gt, column: qty, min: 0 }]");
  const report = await site.check(lines);

  expect(await site.states(report.run)).toEqual({ 1: "rejected", 2: "fixed", 3: "released", 4: "open" });
  expect(report).toMatchObject({ replaces: old, counts: { clean: 1, open: 1 } });
  expect(await site.query(report.run, "SELECT _v1 FROM held WHERE _row = 2")).toEqual([{ _v1: 7 }]);
  await expect(site.decide("reject", old, [4])).rejects.toThrow(report.run);
});

test("a resend matches rows one to one by their typed values, and checks carried edits against its new rows", async () => {
  const site = openSite(CONTRACT);
  const old = (await site.check(["sku,qty", "a,1", "a,1", "b,0", "c,0"])).run;
  await site.decide("keep", old, "sku.unique", { check: "sku.unique", keep: "last" });
  await site.set(old, [3], { sku: "z", qty: "1" });
  await site.decide("reject", old, [4]);
  const { run } = await site.check(["qty,sku", "0,b", "1,a", "5,z", "1,a", "00,c"], { replaces: old });
  expect(await site.states(run)).toEqual({ 1: "open", 2: "rejected", 4: "released", 5: "rejected" });
  await expect(site.check(["sku,qty", "a,1", "a,1", "b,0", "c,0"])).rejects.toThrow(
    `the resend ${run} has superseded it`,
  );
});

test("what was carried over can be undone", async () => {
  const site = openSite(CONTRACT);
  const old = (await site.check(["sku,qty", "a,0"])).run;
  await site.decide("reject", old, [1]);
  const { run } = await site.check(["sku,qty", "a,0", "b,1"], { replaces: old });
  await undo(site.workspace, decisionLog(site.workspace, run)[0].decision, grounds, { actor });
  expect(await site.states(run)).toEqual({ 1: "open" });
});

test("a blocked replacement takes effect when unblocked, with what was decided meanwhile", async () => {
  const site = openSite(AT_LEAST_THREE);
  const old = (await site.check(["sku,qty", "a,0", "b,0", "c,1"])).run;
  const mistaken = await site.decide("reject", old, [1]);
  const { run, status } = await site.check(["sku,qty", "a,0", "b,0"], { replaces: old });
  expect([status, getReport(site.workspace, old).replaced_by]).toEqual(["blocked", null]);

  await undo(site.workspace, mistaken.decision, grounds, { actor });
  await site.set(old, [2], { qty: "2" });
  const { decision } = await unblock(site.workspace, run, grounds, { actor });
  expect(await site.states(run)).toEqual({ 1: "open", 2: "fixed" });
  expect(getReport(site.workspace, old).replaced_by).toBe(run);
  await expect(undo(site.workspace, decision, grounds, { actor })).rejects.toThrow(/cannot be undone/);
});

test("a good resend of a blocked resend replaces both", async () => {
  const site = openSite(AT_LEAST_THREE);
  const first = (await site.check(["sku,qty", "a,0", "b,1", "c,1"])).run;
  const second = (await site.check(["sku,qty", "b,1"], { replaces: first })).run;
  await site.decide("reject", first, [1]);
  const third = await site.check(["sku,qty", "b,1", "c,2", "a,0"], { replaces: second });
  expect([first, second].map((run) => getReport(site.workspace, run).replaced_by)).toEqual([third.run, third.run]);
  expect(third.counts).toMatchObject({ clean: 2, rejected: 1 });
});

test("a run is not judged against the run that it replaces, and is against the others", async () => {
  const site = openSite(
    "columns: { sku: string, qty: { type: integer, gt: 0 } }\nchecks: [{ column: sku, unique: true, across: runs }, { max_retracted: 100% }]",
  );
  const monday = (await site.check(["sku,qty", "a,1", "b,0"])).run;
  await site.set(monday, [2], { sku: "c", qty: "1" });
  const tuesday = (await site.check(["sku,qty", "b,1", "c,1", "d,0"])).run;
  expect((await site.failures(tuesday)).map(({ detail }) => detail)).toEqual([
    "sku=c was already accepted in another run",
    "qty=0 must be greater than 0",
  ]);
  await expect(site.set(tuesday, [3], { sku: "a", qty: "1" })).rejects.toThrow(/already accepted/);
  expect((await site.check(["sku,qty", "b,2", "e,1"], { replaces: tuesday })).status).toBe("passed");
});

test("a dry run and a failed check leave nothing behind", async () => {
  const site = openSite(`references: { r: r.csv }\ncolumns: { sku: { type: string, references: r.sku } }`, {
    "r.csv": "sku\na\n",
  });
  expect((await site.check(["sku", "a", "b"], { dryRun: true })).counts).toMatchObject({ clean: 1, open: 1 });
  site.write("r.csv", "sku\n");
  await expect(site.check(["sku", "a"])).rejects.toThrow(/reference r .* has no rows/);
  expect(site.workspace.sqlite.prepare("SELECT count(*) FROM entries").pluck().get()).toBe(0);
});

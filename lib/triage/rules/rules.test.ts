import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { purge } from "@/lib/upkeep/purge";
import { applyRetention } from "@/lib/upkeep/retain";
import { verify } from "@/lib/upkeep/verify";
import { actor, grounds, openSite } from "@/test/site";
import { decisionLog } from "../log";
import { undo } from "../undo";
import { applyRules } from "./apply-rules";
import { ruleDecisionOf } from "./rule-schema";
import { addRule, listRules, revokeRule } from "./rules";

const CONTRACT = `columns:
  id: { type: string, unique: true }
  p: { type: string, in: [P001, P002] }
  q: { type: integer, gt: 0 }`;
const author = { name: "day-shift", via: "cli" } as const;
const meaning = (from, value) => ({
  action: "fix",
  check: "p.in",
  filter: { cause: `value:${from}` },
  edits: [{ op: "set", column: "p", value }],
});

async function withFirstRun(more = "") {
  const site = openSite(`${CONTRACT}\n${more}`);
  const first = (await site.check(["id,p,q", "0,P01,1"])).run;
  return {
    ...site,
    first,
    add: (decision, more = {}, at?) =>
      addRule(site.workspace, "d", { decision, ...grounds, ...more }, { actor: author, at }),
    async next(...rows) {
      const { run, notices } = await site.check(["id,p,q", ...rows]);
      return { run, notices: notices.join("\n") };
    },
  };
}

describe("a standing rule", () => {
  test("decides its rows of each new run, under its author's name, and no earlier run's", async () => {
    const site = await withFirstRun();
    const { rule } = site.add(meaning("P01", "P001"));
    site.add({ action: "release", check: "q.gt", filter: { cause: "value:0" } });
    site.add({ action: "reject", check: "q.gt" });
    site.add({ action: "keep", check: "id.unique", keep: "last" });
    const { run, notices } = await site.next("1,P01,1", "2,P09,1", "3,P001,0", "4,P001,-1", "5,P001,1", "5,P002,1");

    expect(await site.states(run)).toEqual({
      1: "fixed",
      2: "open",
      3: "released",
      4: "rejected",
      5: "rejected",
      6: "released",
    });
    expect(decisionLog(site.workspace, run)[0]).toMatchObject({
      action: "fix",
      actor: "day-shift",
      via: "rule",
      rule,
      count: 1,
    });
    expect(notices).toContain(`${rule} by day-shift fixed 1 row`);
    expect(listRules(site.workspace, "d").at(-1)).toMatchObject({
      status: "active",
      uses: 1,
      rows: 1,
      latest: [{ run }],
    });
    expect(await applyRules(site.workspace, site.first)).toEqual([]);
  });

  test("that is refused says why, and the next still applies", async () => {
    const site = await withFirstRun();
    site.add(meaning("P01", "P003"));
    site.add({ action: "reject", check: "q.gt" });
    const { run, notices } = await site.next("1,P01,1", "2,P001,0");
    expect(notices).toMatch(/was refused.*p=P003 is not one of/);
    expect(await site.states(run)).toEqual({ 1: "open", 2: "rejected" });
    expect(listRules(site.workspace, "d").at(-1)).toMatchObject({ uses: 0, refusals: 1 });
  });

  test("is made good after a crash, once, and never redoes what was undone", async () => {
    const site = await withFirstRun();
    const { rule } = site.add(meaning("P01", "P001"));
    // Hidden from the first check, as if that had died between its run and its rules.
    site.workspace.sqlite.exec("UPDATE rules SET dataset = 'elsewhere'");
    const { run } = await site.next("1,P01,1");
    site.workspace.sqlite.exec("UPDATE rules SET dataset = 'd'");
    await site.next("1,P01,1");
    expect(await site.states(run)).toEqual({ 1: "fixed" });

    // And as if that had died between the decision and the record of its use.
    site.workspace.sqlite.exec("DELETE FROM rule_uses");
    await undo(site.workspace, decisionLog(site.workspace, run)[0].decision, grounds, { actor });
    await site.next("1,P01,1");
    expect(decisionLog(site.workspace, run).map(({ action }) => action)).toEqual(["fix", "undo"]);
    expect(listRules(site.workspace)).toMatchObject([{ rule, uses: 1 }]);
  });

  test("stops when it expires or is revoked", async () => {
    const site = await withFirstRun();
    site.add(meaning("P01", "P001"), { days: 7 }, new Date(Date.now() - 8 * 86_400_000));
    const { rule } = site.add({ action: "reject", check: "q.gt" });
    revokeRule(site.workspace, rule, grounds, { actor });
    expect(await site.states((await site.next("1,P01,1", "2,P001,0")).run)).toEqual({ 1: "open", 2: "open" });
    expect(listRules(site.workspace).map(({ status }) => status)).toEqual(["revoked", "expired"]);
    expect(() => revokeRule(site.workspace, rule, grounds, { actor })).toThrow(/already revoked by night-shift/);
  });

  test("keeps its values out of the chain, where they can be erased", async () => {
    const site = await withFirstRun();
    const { rule } = site.add(meaning("first-secret", "P001"));
    site.add(meaning("second-secret", "P001"), { from_run: site.first });
    site.add({ action: "reject", check: "q.gt" }, { from_run: site.first });
    await purge(site.workspace, site.first, grounds, actor);
    revokeRule(site.workspace, rule, { ...grounds, erase: true }, { actor });
    for (const file of ["ledger.sqlite", "ledger.sqlite-wal"])
      expect(readFileSync(site.workspace.path(file), "latin1")).not.toContain("-secret");
    expect(listRules(site.workspace).map(({ status }) => status)).toEqual(["active", "erased", "revoked"]);
    expect((await verify(site.workspace)).problems).toEqual([]);
  });

  test("outlives the retention of its run, and is erased when it ends", async () => {
    const site = await withFirstRun("retain: 1d");
    site.add(meaning("P01", "P001"), { from_run: site.first, days: 30 });
    await site.decide("reject", site.first, [1]);
    expect(await applyRetention(site.workspace, new Date(Date.now() + 2 * 86_400_000))).toEqual([site.first]);
    expect(listRules(site.workspace)).toMatchObject([{ status: "active", decision: meaning("P01", "P001") }]);
    await applyRetention(site.workspace, new Date(Date.now() + 31 * 86_400_000));
    expect(listRules(site.workspace)).toMatchObject([{ decision: null }]);
  });

  test("that was altered behind the ledger is not applied", async () => {
    const site = await withFirstRun();
    site.add(meaning("P01", "P001"));
    site.workspace.sqlite
      .prepare("UPDATE rules SET bytes = ?")
      .run(Buffer.from(JSON.stringify(meaning("P01", "P002"))));
    expect(await site.states((await site.next("1,P01,1")).run)).toEqual({ 1: "open" });
    expect((await verify(site.workspace)).problems).toEqual([expect.stringContaining("differs from its entry")]);
  });

  test("that could never work is refused when it is saved", async () => {
    const site = await withFirstRun();
    site.add(meaning("P01", "P001"));
    expect(() => site.add(meaning("P01", "P002"))).toThrow(/already decides these rows/);
    expect(() => site.add({ action: "reject", check: "q.gtt" })).toThrow(/q\.gt/);
    expect(() => site.add({ action: "release", check: "q.type" })).toThrow(/cannot be waived/);
    expect(() => site.add({ action: "reject", check: "row_count" })).toThrow(/quarantines no rows/);
    expect(() => site.add({ action: "reject", check: "q.gt" }, { step: "Nowhere" })).toThrow(/no step/);
  });

  test("is made only from a decision about a cause", () => {
    const of = (selection) => ruleDecisionOf({ action: "reject", selection });
    expect(of({ runs: [{ run: "r" }], filter: { check: "q.gt", cause: "value:0" } })).toEqual({
      action: "reject",
      check: "q.gt",
      filter: { cause: "value:0" },
    });
    expect(of({ runs: [{ run: "r" }] })).toBeNull();
    expect(of({ runs: [{ run: "r", rows: [1] }], check: "q.gt" })).toBeNull();
    expect(of({ runs: [{ run: "r", except: [1] }], check: "q.gt" })).toBeNull();
  });
});

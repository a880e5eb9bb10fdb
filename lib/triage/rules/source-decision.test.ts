import { expect, test } from "vitest";
import { actor, grounds, openSite } from "@/test/site";
import { decisionLog } from "../log";
import { undo } from "../undo";
import { addRule, listRules } from "./rules";

async function createDecision() {
  const site = openSite("columns: { n: { type: integer, gt: 0 } }");
  const { run } = await site.check(["n", "-1", "1"]);
  const { decision } = await site.decide("release", run, "n.gt");
  const rule = { decision: { action: "release", check: "n.gt" }, from_decision: decision, ...grounds };
  return {
    site,
    run,
    decision,
    saveRule: () => addRule(site.workspace, "d", rule, { actor }),
    undoDecision: (id, request?) => undo(site.workspace, id, grounds, { actor, request }),
  };
}

test("undoing a decision revokes the rule that was saved from it, and a retry reports the same", async () => {
  const { site, decision, saveRule, undoDecision } = await createDecision();
  const { rule } = saveRule();
  const result = await undoDecision(decision, "key");
  expect(result.revoked_rules).toEqual([rule]);
  expect(await undoDecision(decision, "key")).toEqual(result);
  const next = await site.check(["n", "-2", "2"]);
  expect(site.counts(next.run)).toMatchObject({ open: 1, released: 0 });
});

test("the rule stays in force if the undo's transaction fails", async () => {
  const { site, decision, saveRule, undoDecision } = await createDecision();
  saveRule();
  site.workspace.sqlite.exec(
    "CREATE TEMP TRIGGER fail_undo BEFORE INSERT ON entries WHEN new.action = 'undo' BEGIN SELECT raise(ABORT, 'disk full'); END",
  );
  await expect(undoDecision(decision)).rejects.toThrow("disk full");
  expect(listRules(site.workspace)).toMatchObject([{ status: "active" }]);
});

test("undoing one use of a rule leaves the rule in force", async () => {
  const { site, saveRule, undoDecision } = await createDecision();
  saveRule();
  const next = await site.check(["n", "-2", "2"]);
  await undoDecision(decisionLog(site.workspace, next.run)[0].decision);
  expect(listRules(site.workspace)).toMatchObject([{ status: "active" }]);
});

test("an undone decision cannot be saved as a rule", async () => {
  const { decision, saveRule, undoDecision } = await createDecision();
  await undoDecision(decision);
  expect(saveRule).toThrow("was undone by night-shift");
});

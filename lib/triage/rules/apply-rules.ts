import { isLazaretError, messageOf, refused } from "@/lib/errors";
import { getRun, getRunRow } from "@/lib/run/run";
import { counted, formatCount } from "@/lib/words";
import { earlierTry } from "@/lib/workspace/ledger";
import type { RulesTables } from "@/lib/workspace/tables/rules";
import type { Workspace } from "@/lib/workspace/workspace";
import { choose, requireSound } from "../choose";
import { decide } from "../decide";
import { resultOf } from "../decision";
import type { DecisionRequest, DecisionResult, Fix } from "../decision-schema";
import { previewFix } from "../fix";
import { withProjection } from "../projections";
import type { RuleDecision } from "./rule-schema";
import { decisionIn, isIntact, rulesInForce, type StoredRule, tables } from "./store";

const DID = { release: "released", reject: "rejected", fix: "fixed", keep: "settled" };

/**
 * Tries on a run, oldest first, each rule that was there before it and has not been tried on it, and says what came of
 * each. So calling it again makes good a crash and repeats nothing. No rule makes it throw.
 */
export async function applyRules(workspace: Workspace, run: string, at?: Date): Promise<string[]> {
  const { dataset, seq, replaced_by, withdrawn, purged } = getRunRow(workspace, run);
  const notices: string[] = [];
  if (replaced_by || withdrawn || purged) return notices;
  const untried = rulesInForce(at ?? new Date())
    .where("rules.dataset", "=", dataset)
    .where("rules.seq", "<", seq)
    .where("rules.id", "not in", tables.selectFrom("rule_uses").select("rule").where("run", "=", run))
    .orderBy("rules.seq")
    .limit(1);
  const record = (use: Pick<RulesTables["rule_uses"], "rule" | "decision" | "count" | "refusal">): number =>
    workspace.run(
      tables
        .insertInto("rule_uses")
        .values({ ...use, run, at: (at ?? new Date()).toISOString() })
        .onConflict((conflict) => conflict.doNothing()),
    );

  // Each is read when its turn comes, as it may be revoked while an earlier one works.
  for (
    let rule = workspace.get(untried);
    rule?.bytes;
    rule = workspace.get(untried.where("rules.seq", ">", rule.seq))
  ) {
    const name = `The standing rule ${rule.id} by ${rule.actor}`;
    try {
      if (!isIntact(rule)) throw refused('It differs from its entry in the ledger. Run "lazaret verify".');
      const decision = decisionIn(rule.bytes);
      const { result, left } = await decideBy(workspace, run, rule, decision, at);
      record({ rule: rule.id, decision: result?.decision ?? null, count: result?.count ?? 0, refusal: null });
      const rest = left > 0 ? ` It could not fix ${formatCount(left)} more.` : "";
      if (result)
        notices.push(
          `${name} ${DID[decision.action]} ${counted(result.count, "row")} that failed ${decision.check} (decision ${result.decision}).${rest}`,
        );
    } catch (error) {
      if (isLazaretError(error)) {
        record({ rule: rule.id, decision: null, count: 0, refusal: error.message });
        notices.push(`${name} was refused, and its rows stay open. ${error.message}`);
      } else {
        notices.push(`${name} could not run: ${messageOf(error)} Check the file again to retry it.`);
      }
    }
  }
  return notices;
}

/** `left` counts the rows that a fix was meant for and did not touch. */
async function decideBy(
  workspace: Workspace,
  id: string,
  rule: StoredRule,
  { check, filter, ...what }: RuleDecision,
  at?: Date,
): Promise<{ result?: DecisionResult; left: number }> {
  const request = `${rule.id}:${id}`;
  const earlier = earlierTry(workspace, request, what.action);
  if (earlier) return { result: resultOf(earlier), left: 0 };

  const run = getRun(workspace, id);
  const selection = { runs: [{ run: id }], check, filter };
  requireSound(selection, [run]);
  const matching = run.row.open === 0 ? 0 : await withProjection(workspace, run, (bench) => choose(bench, selection));
  if (matching === 0) return { left: 0 };

  const common = { selection, reason: rule.reason ?? "", step: rule.step ?? undefined };
  const asked: DecisionRequest =
    what.action === "fix"
      ? { ...common, ...what, skip_refused: true }
      : what.action === "keep"
        ? { ...common, ...what, check }
        : { ...common, ...what };
  const result = await decide(workspace, asked, {
    actor: { name: rule.actor, via: "rule" },
    rule: rule.id,
    request,
    at,
  }).catch(async (error) =>
    Promise.reject(
      asked.action === "fix" && isLazaretError(error) ? await whyNoneIsFixed(workspace, asked, error) : error,
    ),
  );
  return { result, left: what.action === "fix" ? matching - result.count : 0 };
}

async function whyNoneIsFixed(workspace: Workspace, fix: Fix, error: Error): Promise<Error> {
  const { samples } = await previewFix(workspace, fix);
  const sample = samples.find(({ outcome }) => outcome === "refused");
  return sample ? refused(`Row ${sample.row}: ${sample.why}.`) : error;
}

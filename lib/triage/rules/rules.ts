import { sql } from "kysely";
import { canBeWaived, quarantines } from "@/lib/checks/registry";
import { didYouMean } from "@/lib/contract/did-you-mean";
import { findStep } from "@/lib/contract/steps";
import { type ContractVersion, getContract } from "@/lib/contract/version";
import { invalid, notFound, refused } from "@/lib/errors";
import { getRunRow, requireValues } from "@/lib/run/run";
import { DAY } from "@/lib/time";
import { listed } from "@/lib/words";
import { appendEntry, earlierTry, newId, seal } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import type { Decider } from "../decision";
import { describeRule, outlineOf } from "./describe-rule";
import { type NewRule, newRuleSchema, type Rule, type RuleDecision } from "./rule-schema";
import { listRulesFromDecision, requireSourceDecision } from "./source-decision";
import {
  decisionIn,
  eraseRule,
  type RuleBody,
  ruleBodySchema,
  rulesInForce,
  type StoredRule,
  storedRules,
  tables,
} from "./store";

const LATEST_USES = 5;

/** Saves a decision for the dataset's runs from now on. */
export function addRule(
  workspace: Workspace,
  dataset: string,
  asked: NewRule,
  { actor, request, at = new Date() }: Decider,
): Rule {
  const { decision, days, from_run, from_decision, reason, step } = newRuleSchema.parse(asked);
  const fromRun = holdsValues(decision) ? (from_run ?? null) : null;
  const version = getContract(workspace, dataset);
  requireSensible(version, decision);
  const logged = step === undefined ? null : findStep(version.steps, step);
  if (logged === undefined)
    throw invalid(`The runbook has no step "${step}". Choose among ${listed(version.steps, "and", 20)}.`);
  const id = workspace.transaction(() => {
    const earlier = earlierTry(workspace, request, "add_rule");
    if (earlier) return ruleBodySchema.parse(JSON.parse(earlier.body)).rule;
    if (fromRun !== null) requireValues(getRunRow(workspace, fromRun));
    if (from_decision !== undefined) requireSourceDecision(workspace, dataset, from_decision);
    requireNoRival(workspace, dataset, decision, at);

    const rule = newId("rule");
    const { salt, bytes, hash } = seal(rule, Buffer.from(JSON.stringify(decision)));
    const expires = new Date(at.getTime() + days * DAY).toISOString();
    const body: RuleBody = {
      summary: `${outlineOf(decision)}, until ${expires.slice(0, 10)} (${rule}).`,
      rule,
      expires,
      fromRun,
      fromDecision: from_decision,
      seal: hash,
    };
    const { seq } = appendEntry(workspace, {
      action: "add_rule",
      dataset,
      actor,
      at,
      reason,
      step: logged,
      request,
      body,
    });
    workspace.run(
      tables.insertInto("rules").values({ id: rule, dataset, seq, expires, from_run: fromRun, salt, bytes }),
    );
    return rule;
  });
  return ruleOf(workspace, getStored(workspace, id), at);
}

const holdsValues = (decision: RuleDecision): boolean =>
  Boolean(decision.filter?.cause?.includes(":") || decision.filter?.q) ||
  (decision.action === "fix" && decision.edits.some(({ op }) => op === "set" || op === "replace"));

function requireSensible({ contract }: ContractVersion, decision: RuleDecision): void {
  const check = contract.checks.find(({ id }) => id === decision.check);
  if (!check) {
    const hint = didYouMean(
      decision.check,
      contract.checks.map(({ id }) => id),
    );
    throw invalid(
      `The contract of ${contract.dataset} has no check "${decision.check}". ${hint ?? "A report lists them."}`,
    );
  }
  if (!quarantines(check)) throw invalid(`${check.id} quarantines no rows, so a rule would have nothing to decide.`);
  if (decision.action === "release" && !canBeWaived(check))
    throw invalid(`${check.id} cannot be waived: the value has no typed form. Fix or reject instead.`);
  if (decision.action === "keep" && check.kind !== "unique")
    throw invalid(`${check.id} is not a unique check, so it has no duplicates to keep one of.`);
  const cause = decision.filter?.cause;
  if (cause !== undefined && !/^(missing$|value:|shape:)/.test(cause))
    throw invalid(`"${cause}" is not a cause. Write value:TEXT, shape:SHAPE or missing.`);
  const declared = contract.columns.map(({ name }) => name);
  for (const { column } of decision.action === "fix" ? decision.edits : []) {
    if (column !== undefined && !declared.includes(column))
      throw invalid(
        `The contract has no column "${column}". ${didYouMean(column, declared) ?? "A rule edits only declared columns."}`,
      );
  }
}

/** The older of two rules that settle the same rows would always win, in silence. Fixes can follow one another. */
function requireNoRival(workspace: Workspace, dataset: string, decision: RuleDecision, now: Date): void {
  const scope = ({ check, filter }: RuleDecision): string => JSON.stringify([check, filter?.cause, filter?.q]);
  const settles = (one: RuleDecision): boolean => one.action !== "fix" || one.edits.some(({ op }) => op === "set");
  for (const { id, actor, bytes } of workspace.all(rulesInForce(now).where("rules.dataset", "=", dataset))) {
    const other = bytes && decisionIn(bytes);
    if (other && scope(other) === scope(decision) && (settles(other) || describeRule(other) === describeRule(decision)))
      throw refused(`${id} by ${actor} already decides these rows. ${describeRule(other)} Revoke it first.`);
  }
}

export interface Revocation {
  reason: string;
  /** Also erases the cell values that the rule holds. */
  erase?: boolean;
}

/** Ends a rule. What it has decided stands, and can be undone like any decision. */
export function revokeRule(
  workspace: Workspace,
  id: string,
  { reason, erase }: Revocation,
  { actor, at = new Date() }: Decider,
): Rule {
  workspace.transaction(() => {
    const stored = getStored(workspace, id);
    const { revoked } = ruleOf(workspace, stored, at);
    // An erasure that a reader held up is finished below.
    if (revoked && erase && !stored.bytes) return;
    if (revoked && !erase) throw refused(`${id} was already revoked by ${revoked.actor} ("${revoked.reason}").`);
    const body = {
      summary: `Revoked ${id}${erase ? ", and erased its values" : ""}.`,
      rule: id,
      erased: Boolean(erase),
    };
    const { seq } = appendEntry(workspace, { action: "revoke_rule", dataset: stored.dataset, actor, at, reason, body });
    if (!revoked) workspace.run(tables.updateTable("rules").set({ revoked_seq: seq }).where("id", "=", id));
    if (erase) eraseRule(workspace, id);
  });
  if (erase && !workspace.dropOldPages())
    throw refused(`${id} is revoked, but another process is reading the ledger, so its values remain. Erase it again.`);
  return ruleOf(workspace, getStored(workspace, id), at);
}

/** Revokes the rules that were saved from `decision`, in the transaction that undoes it. Returns their ids, if any. */
export function revokeRulesFromDecision(
  workspace: Workspace,
  decision: string,
  decider: Decider,
): string[] | undefined {
  const ruleIds = listRulesFromDecision(workspace, decision, decider.at ?? new Date());
  for (const id of ruleIds) revokeRule(workspace, id, { reason: `Its decision ${decision} was undone` }, decider);
  return ruleIds.length > 0 ? ruleIds : undefined;
}

/** A dataset's rules, or all, newest first. Those that have ended are among them. */
export function listRules(workspace: Workspace, dataset?: string, now: Date = new Date()): Rule[] {
  if (dataset !== undefined) getContract(workspace, dataset);
  const all = storedRules.orderBy("rules.seq", "desc");
  return workspace
    .all(dataset === undefined ? all : all.where("rules.dataset", "=", dataset))
    .map((stored) => ruleOf(workspace, stored, now));
}

function getStored(workspace: Workspace, id: string): StoredRule {
  const stored = workspace.get(storedRules.where("rules.id", "=", id));
  if (!stored) throw notFound(`There is no standing rule "${id}".`);
  return stored;
}

function ruleOf(workspace: Workspace, stored: StoredRule, now: Date): Rule {
  const { id, dataset, actor, at, reason, step, expires, bytes, revoked_seq } = stored;
  const decision = bytes && decisionIn(bytes);
  const revocation = workspace.get(
    tables
      .selectFrom("entries")
      .select(["actor", "at", "reason"])
      .where("seq", "=", revoked_seq ?? 0),
  );
  const uses = tables.selectFrom("rule_uses").where("rule", "=", id);
  const totals = workspace.get(
    uses.select([
      sql<number>`count(decision)`.as("uses"),
      sql<number>`total(count)`.as("rows"),
      sql<number>`count(refusal)`.as("refusals"),
    ]),
  );
  const latest = workspace.all(
    uses
      .innerJoin("runs", "runs.id", "rule_uses.run")
      .innerJoin("entries", "entries.seq", "runs.seq")
      .where(({ eb }) => eb("decision", "is not", null).or("refusal", "is not", null))
      .select(["run", sql<string>`body ->> '$.file'`.as("file"), "rule_uses.at", "decision", "count", "refusal"])
      .select(({ selectFrom }) =>
        selectFrom("entries as made").select("made.seq").whereRef("made.id", "=", "rule_uses.decision").as("entry"),
      )
      .orderBy("entries.seq", "desc")
      .limit(LATEST_USES),
  );
  return {
    rule: id,
    dataset,
    status: revocation ? "revoked" : expires <= now.toISOString() ? "expired" : decision ? "active" : "erased",
    summary: decision
      ? describeRule(decision)
      : `${ruleBodySchema.parse(JSON.parse(stored.body)).summary} Its values were erased.`,
    decision,
    author: actor,
    at,
    reason: reason ?? "",
    step,
    expires,
    revoked: revocation ? { ...revocation, reason: revocation.reason ?? "" } : null,
    ...(totals ?? { uses: 0, rows: 0, refusals: 0 }),
    latest,
  };
}

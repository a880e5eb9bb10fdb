import { z } from "zod";
import { seal } from "@/lib/workspace/ledger";
import type { RulesTables } from "@/lib/workspace/tables/rules";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { type RuleDecision, ruleDecisionSchema } from "./rule-schema";

export const tables = query.withTables<RulesTables>();

/** The body of an `add_rule` entry. */
export const ruleBodySchema = z.object({
  summary: z.string(),
  rule: z.string(),
  expires: z.iso.datetime(),
  fromRun: z.string().nullable(),
  fromDecision: z.string().optional(),
  seal: z.string(),
});
export type RuleBody = z.infer<typeof ruleBodySchema>;

export const storedRules = tables
  .selectFrom("rules")
  .innerJoin("entries", "entries.seq", "rules.seq")
  .selectAll("rules")
  .select(["entries.actor", "entries.at", "entries.reason", "entries.step", "entries.body"]);
export type StoredRule = Awaited<ReturnType<typeof storedRules.executeTakeFirstOrThrow>>;

export const rulesInForce = (now: Date): typeof storedRules =>
  storedRules.where("revoked_seq", "is", null).where("bytes", "is not", null).where("expires", ">", now.toISOString());

export const decisionIn = (bytes: Buffer): RuleDecision => ruleDecisionSchema.parse(JSON.parse(bytes.toString()));

export const hasRules = (workspace: Workspace, dataset: string, now: Date = new Date()): boolean =>
  workspace.get(rulesInForce(now).where("rules.dataset", "=", dataset).limit(1)) !== undefined;

/** For a purge: erases, and so ends, the rules saved from a run, and what refusals quoted of it. */
export function eraseRuleValues(workspace: Workspace, run: string, keepRules = false): void {
  const saved = keepRules ? [] : workspace.all(tables.selectFrom("rules").select("id").where("from_run", "=", run));
  for (const { id } of saved) eraseRule(workspace, id);
  eraseRefusals(workspace, "run", run);
}

/** Erases the rules that outlived their run's retention and have now ended. */
export function eraseEndedRules(workspace: Workspace, now: Date): void {
  const ended = workspace.all(
    storedRules
      .where("bytes", "is not", null)
      .where("from_run", "in", tables.selectFrom("runs").select("id").where("purged", "=", 1))
      .where(({ eb }) => eb("revoked_seq", "is not", null).or("expires", "<=", now.toISOString())),
  );
  for (const { id } of ended) eraseRule(workspace, id);
  if (ended.length > 0) workspace.dropOldPages();
}

export function eraseRule(workspace: Workspace, id: string): void {
  workspace.run(tables.updateTable("rules").set({ salt: null, bytes: null }).where("id", "=", id));
  eraseRefusals(workspace, "rule", id);
}

function eraseRefusals(workspace: Workspace, of: "run" | "rule", id: string): void {
  workspace.run(
    tables
      .updateTable("rule_uses")
      .set({ refusal: "The reason was erased." })
      .where(of, "=", id)
      .where("refusal", "is not", null),
  );
}

/** Whether a rule is what its entry in the chain says. An erased one has nothing left to differ. */
export function isIntact({ id, expires, salt, bytes, body }: StoredRule): boolean {
  const entry = ruleBodySchema.safeParse(JSON.parse(body)).data;
  return (
    entry?.rule === id && entry.expires === expires && (!salt || !bytes || seal(id, bytes, salt).hash === entry.seal)
  );
}

export const ruleFaults = (workspace: Workspace): string[] =>
  workspace
    .all(storedRules)
    .filter((rule) => !isIntact(rule))
    .map(({ id }) => `The standing rule ${id} differs from its entry in the ledger.`);

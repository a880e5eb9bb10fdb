import { sql } from "kysely";
import { invalid, notFound, refused } from "@/lib/errors";
import { findEntry } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { isDecision } from "../decision";
import { rulesInForce } from "./store";

/** Throws unless `decision` is a decision of `dataset` that is not undone. Call it in the transaction that adds the rule. */
export function requireSourceDecision(workspace: Workspace, dataset: string, decision: string): void {
  const entry = findEntry(workspace, decision);
  if (!entry || !isDecision(entry)) throw notFound(`There is no decision "${decision}".`);
  if (entry.dataset !== dataset)
    throw invalid(`Decision ${decision} is of the dataset ${entry.dataset}, not ${dataset}.`);
  const undoEntry = workspace.get(
    query
      .selectFrom("entries")
      .select("actor")
      .where("dataset", "=", dataset)
      .where("seq", ">", entry.seq)
      .where("action", "=", "undo")
      .where(sql<number>`body ->> '$.undoes.seq'`, "=", entry.seq),
  );
  if (undoEntry) throw refused(`Decision ${decision} was undone by ${undoEntry.actor}, so it cannot become a rule.`);
}

/** The ids of the rules in force that were saved from `decision`. */
export const listRulesFromDecision = (workspace: Workspace, decision: string, now: Date): string[] =>
  workspace.all(rulesInForce(now).where(sql<string>`body ->> '$.fromDecision'`, "=", decision)).map(({ id }) => id);

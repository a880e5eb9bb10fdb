import { getRunRow } from "@/lib/run/run";
import { entriesOfRun } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { decisionBody } from "./decision";
import { DECISION_ACTIONS, type LoggedDecision, loggedDecisionSchema } from "./decision-schema";
import { listCarriedOrigins } from "./origins";
import { sealedHeader } from "./outcome";

/** A run's decisions, oldest first, undone ones and their undos included. */
export function decisionLog(workspace: Workspace, run: string): LoggedDecision[] {
  const entries = entriesOfRun(workspace, getRunRow(workspace, run).id, DECISION_ACTIONS).map((entry) => ({
    entry,
    body: decisionBody(entry),
  }));
  const undoneBy = new Map(entries.map(({ entry, body }) => [body.undoes?.decision, entry.id]));
  return entries.map(({ entry, body }) => {
    const part = body.parts.find((one) => one.run === run);
    const sealed =
      entry.action === "fix"
        ? workspace.get(query.selectFrom("sealed").select("bytes").where("run", "=", run).where("seq", "=", entry.seq))
        : undefined;
    return loggedDecisionSchema.parse({
      decision: entry.id,
      action: entry.action,
      actor: entry.actor,
      via: entry.via,
      at: entry.at,
      step: part?.step,
      reason: entry.reason,
      count: part?.count,
      rows: part?.rows,
      check: body.check ?? null,
      changes: sealed ? sealedHeader(sealed.bytes).changes : [],
      runbook_version: part?.runbookVersion,
      contract_version: body.contractVersion ?? null,
      rule: body.rule ?? null,
      origins: entry.action === "carry" ? listCarriedOrigins(workspace, entry) : [],
      undoes: body.undoes?.decision ?? null,
      undone_by: undoneBy.get(entry.id) ?? null,
    });
  });
}

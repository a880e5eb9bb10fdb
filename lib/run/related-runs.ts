import { listRestoredRuns } from "@/lib/triage/withdraw";
import { entriesOfRun } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import { otherRuns, placeOf } from "./other-runs";
import { getReport } from "./report";
import type { Report } from "./report-schema";
import { getRun } from "./run";

/** What the report screen needs about a run besides its own report. */
export interface RunRelations {
  /** False for a run of a table. */
  isFile: boolean;
  hasOtherActiveRuns: boolean;
  /** The runs for which it failed `overlap`. */
  overlappingRuns: Report[];
  /** The runs that withdrawing it would make active again. */
  restoredRuns: Report[];
  /** The decision that withdrew it, while that stands. */
  withdrawal: { decision: string; actor: string; at: string; reason: string | null } | null;
}

export function loadRunRelations(workspace: Workspace, runId: string): RunRelations {
  const run = getRun(workspace, runId);
  const { row, record } = run;
  const entry = row.withdrawn ? entriesOfRun(workspace, runId, ["withdraw"]).at(-1) : undefined;
  return {
    isFile: record.source === null,
    hasOtherActiveRuns: otherRuns(workspace, placeOf(run)).length > 0,
    overlappingRuns: record.overlaps.map((id) => getReport(workspace, id)),
    restoredRuns: listRestoredRuns(workspace, row).map(({ id }) => getReport(workspace, id)),
    withdrawal: entry ? { decision: entry.id, actor: entry.actor, at: entry.at, reason: entry.reason } : null,
  };
}

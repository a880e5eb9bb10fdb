import { LAZARET } from "@/lib/actor";
import { formatDuration } from "@/lib/contract/quantities";
import { contractVersions, getContract } from "@/lib/contract/version";
import { formatSpan } from "@/lib/words";
import type { Workspace } from "@/lib/workspace/workspace";
import { raiseAlert } from "./alerts/raise";
import { openIncident, resolveIncident } from "./lifecycle";
import { tables } from "./tables";

/** Bytes count once, when they first came: checking them again, under any contract, is no new file. */
function lastNewFile(workspace: Workspace, dataset: string): string | undefined {
  const arrivals = tables
    .selectFrom("runs")
    .select(({ selectFrom }) =>
      selectFrom("runs as same")
        .innerJoin("entries", "entries.seq", "same.seq")
        // A run dated in the future came when it was logged.
        .select(({ fn }) => fn.min(fn<string>("min", ["same.at", "entries.at"])).as("first"))
        .whereRef("same.dataset", "=", "runs.dataset")
        .whereRef("same.bytes", "=", "runs.bytes")
        .whereRef("same.sha256", "=", "runs.sha256")
        .as("came"),
    )
    .where("runs.dataset", "=", dataset)
    .limit(1);
  const ofLastRun = workspace.get(arrivals.orderBy("runs.at", "desc"))?.came;
  if (!ofLastRun) return undefined;
  // No run's bytes came after its own time, so the runs before that need not be read.
  return workspace.get(arrivals.where("runs.at", ">=", ofLastRun).orderBy("came", "desc"))?.came ?? undefined;
}

/** For how long no file has come, if that is longer than `expected_every`. */
export function lateness(workspace: Workspace, dataset: string, at: Date): { waited: number; every: number } | null {
  const every = getContract(workspace, dataset).contract.expectedEvery;
  if (every === null) return null;
  const expecting = (): string | undefined =>
    contractVersions(workspace, dataset).findLast(({ contract }) => contract.expectedEvery !== null)?.at;
  const waited = at.getTime() - Date.parse(lastNewFile(workspace, dataset) ?? expecting() ?? "");
  return waited > every ? { waited, every } : null;
}

/** Within a transaction. Resolving by hand, as on a holiday, keeps it quiet for one more `expected_every`. */
export function watchForFile(workspace: Workspace, dataset: string, at: Date): void {
  const late = lateness(workspace, dataset, at);
  const latest = workspace.get(
    tables
      .selectFrom("incidents")
      .selectAll()
      .where("dataset", "=", dataset)
      .where("subject", "=", "file_missing")
      .orderBy("seq", "desc")
      .limit(1),
  );
  if (latest && latest.resolved_at === null) {
    if (!late) resolveIncident(workspace, latest, "No file is late any more.", { actor: LAZARET, at });
    return;
  }
  if (!late || (latest?.resolved_at && at.getTime() - Date.parse(latest.resolved_at) <= late.every)) return;

  const summary = `No new file has come for ${formatSpan(late.waited)}. One is expected every ${formatDuration(late.every)}.`;
  const facts = { severity: "high", summary } as const;
  const runbook_version = getContract(workspace, dataset).version;
  const incident = openIncident(workspace, { ...facts, dataset, subject: "file_missing", runbook_version }, at);
  raiseAlert(workspace, incident, { ...facts, kind: "file_missing", checks: [] }, at);
}

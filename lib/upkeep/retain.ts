import { LAZARET } from "@/lib/actor";
import { formatDuration } from "@/lib/contract/quantities";
import { datasetNames, getContract } from "@/lib/contract/version";
import { latestDelivery } from "@/lib/delivery/deliveries";
import { owesRows } from "@/lib/delivery/erase";
import { isSupplierOnCluster } from "@/lib/records/inherited-rows";
import { loadRunGraph } from "@/lib/run/dataset-runs";
import { isBlocked } from "@/lib/run/report-schema";
import { getRunRow, type RunRow } from "@/lib/run/run";
import { isCounted, isLive } from "@/lib/run/run-graph";
import { eraseEndedRules } from "@/lib/triage/rules/store";
import { findEntry } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { sweepGarbage } from "./garbage";
import { finishPurges, purge, sweepClusters } from "./purge";

/** Purges the finished runs that are older than their contract's `retain`, and returns them. It also tidies up after crashes. */
export async function applyRetention(workspace: Workspace, now: Date = new Date()): Promise<string[]> {
  await finishPurges(workspace, LAZARET);
  await sweepGarbage(workspace);
  await sweepClusters(workspace);
  const purged: string[] = [];
  for (const dataset of datasetNames(workspace)) {
    const { retain } = getContract(workspace, dataset).contract;
    if (retain === null) continue;
    const before = new Date(now.getTime() - retain).toISOString();
    const old = query
      .selectFrom("runs")
      .selectAll()
      .where("dataset", "=", dataset)
      .where("purged", "=", 0)
      .where("at", "<", before)
      .orderBy("seq");
    for (const row of workspace.all(old)) {
      const recordedAt = findEntry(workspace, row.id)?.at ?? "";
      // A file that came with an old time has the whole period to wait for the dataset's first delivery.
      const awaitsFirstDelivery = recordedAt >= before && isCounted(row) && !latestDelivery(workspace, dataset);
      if (awaitsFirstDelivery || !isFinished(workspace, row) || (await owesRows(workspace, row.id))) continue;
      const hasMoved = (): boolean => getRunRow(workspace, row.id).head !== row.head;
      purged.push(
        ...(
          await purge(
            workspace,
            row.id,
            { reason: `The contract retains runs for ${formatDuration(retain)}` },
            LAZARET,
            { unless: hasMoved },
          )
        ).runs,
      );
    }
  }
  eraseEndedRules(workspace, now);
  return [...new Set(purged)];
}

/** Nobody has anything left to decide on it, and no blocked resend or next snapshot will take its decisions over. */
function isFinished(workspace: Workspace, row: RunRow): boolean {
  if (!isLive(row)) return !isSupplierOnCluster(workspace, row);
  if (row.source !== null || row.load_mode === "snapshot" || row.open > 0 || isBlocked(row)) return false;
  const graph = loadRunGraph(workspace, row.dataset);
  return !graph.edges.some(
    ({ run, predecessor }) => predecessor === row.id && isLive(graph.getRun(run)) && !graph.getRun(run).purged,
  );
}

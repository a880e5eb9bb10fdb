import { getContract } from "@/lib/contract/version";
import { listCheckpointStates } from "@/lib/delivery/checkpoints";
import { listSupplierIds } from "@/lib/records/inherited-rows";
import { loadRunGraph } from "@/lib/run/dataset-runs";
import { HISTORY_RUNS } from "@/lib/run/other-runs";
import type { RunRow } from "@/lib/run/run";
import { isCounted } from "@/lib/run/run-graph";
import type { Workspace } from "@/lib/workspace/workspace";

/**
 * The runs of a dataset whose copy on the cluster is still needed. A copy is as large as its table, so of the runs that
 * were replaced only these are kept: the one that a withdrawal would restore, those that downstream may hold rows of or
 * that have a record's last accepted version, and the history that a `baseline` reads.
 */
export function listNeededRuns(workspace: Workspace, dataset: string): RunRow[] {
  const graph = loadRunGraph(workspace, dataset);
  const checkpoints = listCheckpointStates(workspace, dataset);
  const readsHistory = getContract(workspace, dataset).contract.checks.some(
    ({ kind, argument }) => kind === "baseline" && Object(argument).from === "history",
  );
  const seriesRunIds = graph
    .groupIntoSeries(graph.runs.filter(isCounted))
    .flatMap((series) => [
      ...listSupplierIds(workspace, graph, series),
      ...(readsHistory ? series.slice(-HISTORY_RUNS - 1).map(({ id }) => id) : []),
    ]);
  const isNeeded = (run: RunRow): boolean =>
    run.replaced_by === null ||
    graph.getRun(run.replaced_by).replaced_by === null ||
    seriesRunIds.includes(run.id) ||
    (checkpoints.has(run.id) && checkpoints.get(run.id)?.head !== run.head);
  return graph.runs.filter((run) => run.cluster !== null && run.has_records && isNeeded(run));
}

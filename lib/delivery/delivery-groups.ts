import { loadRunGraph } from "@/lib/run/dataset-runs";
import type { RunRow } from "@/lib/run/run";
import { getSeriesKeys, isActive, isCounted, type RunGraph } from "@/lib/run/run-graph";
import type { Workspace } from "@/lib/workspace/workspace";
import { type CheckpointState, listCheckpointStates } from "./checkpoints";

/** Runs whose rows may be versions of one another's, so that what downstream is owed is computed for all at once. */
export interface DeliveryGroup {
  /** Those that are counted or have rows downstream, in the order in which they were recorded. */
  runs: RunRow[];
  /** Those of them that have changed since the last delivery. */
  pendingRuns: RunRow[];
  /** Each sorted by time. They include erased runs, which are not in `runs`. */
  series: RunRow[][];
  cluster: string | null;
}

export interface Reset {
  /** The runs whose delivered rows downstream deletes. */
  resentRunIds: string[];
  /** The runs whose delivered rows cannot be sent again, so that downstream keeps them. */
  keptRuns: RunRow[];
}

export interface DeliveryState {
  graph: RunGraph;
  checkpoints: Map<string, CheckpointState>;
  /** Oldest first. */
  groups: DeliveryGroup[];
  /** Set if the next delivery is a reset. */
  reset?: Reset;
}

export const isPending = ({ pendingRuns }: DeliveryGroup): boolean => pendingRuns.length > 0;

export function loadDeliveryState(
  workspace: Workspace,
  dataset: string,
  checkpoints: Map<string, CheckpointState> = listCheckpointStates(workspace, dataset),
): DeliveryState {
  const graph = loadRunGraph(workspace, dataset);
  const series = graph.groupIntoSeries(graph.runs.filter(isCounted));
  // An erasure retracts nothing: what downstream holds of the run, and of those that it replaced, stays as it is.
  const isErased = (run: RunRow): boolean =>
    run.replaced_by ? isErased(graph.getRun(run.replaced_by)) : isActive(run) && run.purged === 1 && !run.has_records;
  const hasChanged = (run: RunRow): boolean => {
    const checkpoint = checkpoints.get(run.id);
    return checkpoint ? checkpoint.head !== run.head || checkpoint.needs_resend === 1 : !run.purged;
  };

  const groups = groupRelatedRuns(graph).flatMap((related) => {
    const runs = related.filter((run) => (isCounted(run) || checkpoints.has(run.id)) && !isErased(run));
    const ownSeries = series.filter(([first]) => first && related.includes(first));
    return runs[0] ? { runs, pendingRuns: runs.filter(hasChanged), series: ownSeries, cluster: runs[0].cluster } : [];
  });
  const getOrder = ({ runs, pendingRuns }: DeliveryGroup): number =>
    (pendingRuns.findLast(isCounted) ?? runs[0])?.seq ?? 0;
  return { graph, checkpoints, groups: groups.sort((left, right) => getOrder(left) - getOrder(right)) };
}

export const listPendingGroups = (workspace: Workspace, dataset: string): DeliveryGroup[] =>
  loadDeliveryState(workspace, dataset).groups.filter(isPending);

/**
 * Partitions a dataset's runs by replacement and by series. Blocked and withdrawn runs count too, so a group never
 * splits, and a key that one run's row was delivered under is only ever held by a run of the same group.
 */
export function groupRelatedRuns({ runs, edges }: RunGraph): RunRow[][] {
  const parents = new Map<string, string>();
  const findRoot = (id: string): string => {
    let root = id;
    for (let parent = parents.get(root); parent !== undefined; parent = parents.get(root)) root = parent;
    if (root !== id) parents.set(id, root);
    return root;
  };
  const merge = (id: string, otherId: string): void => {
    if (findRoot(id) !== findRoot(otherId)) parents.set(findRoot(id), findRoot(otherId));
  };
  for (const { run, predecessor } of edges) merge(predecessor, run);
  const anchors = new Map<string, string>();
  for (const run of runs.toReversed()) {
    const keys = getSeriesKeys(run);
    if ((run.load_mode === "snapshot" || run.load_mode === "upsert") && !anchors.has(keys[run.load_mode]))
      anchors.set(keys[run.load_mode], run.id);
    for (const key of Object.values(keys)) merge(run.id, anchors.get(key) ?? run.id);
  }
  const groups = new Map<string, RunRow[]>();
  for (const run of runs) {
    const key = `${findRoot(run.id)} ${run.cluster}`;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(run);
  }
  return [...groups.values()];
}

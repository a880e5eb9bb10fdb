import { entriesOfRun } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { isBlocked } from "./report-schema";
import type { RunRow } from "./run";
import { isCounted, isLive, type ReplacementState, RunGraph } from "./run-graph";

export const NOT_REPLACED: ReplacementState = { replaced_by: null, superseded: 0 };

export function loadRunGraph(workspace: Workspace, dataset: string): RunGraph {
  const runs = query.selectFrom("runs").where("dataset", "=", dataset);
  return workspace.sqlite.transaction(
    () =>
      new RunGraph(
        workspace.all(runs.selectAll().orderBy("seq")),
        workspace.all(query.selectFrom("replacements").selectAll().where("run", "in", runs.select("id"))),
      ),
  )();
}

/** The runs that a blocked run will replace once it is unblocked. */
export const listAwaitedRuns = (graph: RunGraph, id: string): RunRow[] => graph.listPredecessors(id).filter(isLive);

/**
 * Within the transaction of ledger entry `seq`, after a run was recorded, unblocked or withdrawn or that was undone:
 * brings `replaced_by` and `superseded` up to date.
 */
export function updateReplacements(workspace: Workspace, dataset: string, seq: number): void {
  const graph = loadRunGraph(workspace, dataset);
  const states = graph.resolveReplacements();
  for (const run of graph.runs) {
    const state = states.get(run.id) ?? NOT_REPLACED;
    if (state.replaced_by === run.replaced_by && state.superseded === run.superseded) continue;
    workspace.run(
      query
        .updateTable("runs")
        .set({ ...state, head: seq })
        .where("id", "=", run.id),
    );
  }
}

/** Whether `run` is blocked, and a run whose decisions it took over has been decided on since. */
export function hasStalePredecessor(graph: RunGraph, run: RunRow): boolean {
  const earlierSnapshots = graph.runs.filter(
    (other) => run.load_mode === "snapshot" && other.source === run.source && other.seq < run.seq && isLive(other),
  );
  const predecessors = [...listAwaitedRuns(graph, run.id), ...earlierSnapshots];
  return isBlocked(run) && predecessors.some(({ head, purged }) => head > run.seq && !purged);
}

/** Changes whenever a run of the dataset, other than `exceptRunId`, is recorded, decided on, replaced or purged. */
export function getDatasetVersion(workspace: Workspace, dataset: string, exceptRunId = ""): number {
  const heads = query.selectFrom("runs").select(({ fn }) => fn.max<number | null>("head").as("head"));
  return workspace.get(heads.where("dataset", "=", dataset).where("id", "!=", exceptRunId))?.head ?? 0;
}

/** The latest withdrawal of a run, as "by NAME ("REASON", decision ID)". */
export function describeWithdrawal(workspace: Workspace, id: string): string {
  const entry = entriesOfRun(workspace, id, ["withdraw"]).at(-1);
  return `by ${entry?.actor} ("${entry?.reason}", decision ${entry?.id})`;
}

/** Differs once one of `runs` has been replaced, unblocked, withdrawn or purged, or that has been undone. */
export const describeRunStates = (runs: RunRow[]): string =>
  runs
    .map(({ id, replaced_by, unblocked, withdrawn, purged }) => [id, replaced_by, unblocked, withdrawn, purged])
    .join();

export function countPurges(workspace: Workspace): number {
  const purges = query.selectFrom("entries").select(({ fn }) => fn.countAll<number>().as("count"));
  return workspace.get(purges.where("action", "=", "purge"))?.count ?? 0;
}

/** The newest version's file has arrived again, so a file with a time before `at` is older than it. */
export function advanceEffectiveTime(workspace: Workspace, run: RunRow, at: Date): void {
  workspace.transaction(() => {
    const graph = loadRunGraph(workspace, run.dataset);
    if (graph.sortByTime(graph.runs.filter(isCounted)).at(-1)?.id !== run.id) return;
    const advanced = query.updateTable("runs").set({ effective_at: at.toISOString() });
    workspace.run(advanced.where("id", "=", run.id).where("effective_at", "<", at.toISOString()));
  });
}

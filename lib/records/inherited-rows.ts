import { loadRunGraph } from "@/lib/run/dataset-runs";
import { isBlocked } from "@/lib/run/report-schema";
import { getRun, type RunRecord, type RunRow } from "@/lib/run/run";
import { isCounted, type RunGraph } from "@/lib/run/run-graph";
import { literal, literals, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import type { Workspace } from "@/lib/workspace/workspace";
import { IS_ACCEPTED, type RecordStore } from "./record-store";

/*
 * A cluster keeps a full copy of each snapshot, so it cannot keep them all. Each snapshot there records which rows of
 * the runs before its previous snapshot still stood. Any other row of those runs is never needed again.
 */

export type InheritedRows = NonNullable<RunRecord["inheritedRows"]>;

/** @param standing The standing versions as of `previousSnapshot`, which belong to `standingRunIds`. */
export async function saveInheritedRows(
  store: RecordStore,
  previousSnapshot: RunRow,
  standing: Sql,
  standingRunIds: string[],
): Promise<InheritedRows> {
  const previousRun = previousSnapshot.id;
  const runIds = standingRunIds.filter((id) => id !== previousRun);
  const query = `SELECT _run, ${ROW} FROM ${standing} AS standing WHERE _run <> ${literal(previousRun)}`;
  return { previousRun, runIds, table: runIds.length > 0 ? await store.createTable("inherited", query) : null };
}

/** The latest snapshot of `source` whose inherited rows are valid. A withdrawn one's are, while its previous snapshot is counted. */
function findLatestInheritance(
  workspace: Workspace,
  graph: RunGraph,
  source: string | null,
): (InheritedRows & { run: RunRow }) | undefined {
  for (const run of graph.runs.toReversed()) {
    if (run.source !== source || run.cluster === null || !run.has_records || isBlocked(run)) continue;
    const { inheritedRows } = getRun(workspace, run.id).record;
    if (inheritedRows && (isCounted(run) || isCounted(graph.getRun(inheritedRows.previousRun))))
      return { ...inheritedRows, run };
  }
}

/** Omits the runs of `series` that can supply no record. `condition`, on the record index, omits such rows of the others. */
export function pruneSeries(workspace: Workspace, series: RunRow[]): { runs: RunRow[]; condition: Sql } {
  const newest = series.at(-1);
  const inheritance =
    newest?.cluster && findLatestInheritance(workspace, loadRunGraph(workspace, newest.dataset), newest.source);
  if (!inheritance) return { runs: series, condition: "true" };
  const { run: snapshot, previousRun, runIds, table } = inheritance;
  const isOlder = ({ id, seq, source }: RunRow): boolean =>
    source === snapshot.source && seq < snapshot.seq && id !== previousRun;
  return {
    runs: series.filter((run) => !isOlder(run) || runIds.includes(run.id)),
    condition: table
      ? `(_run NOT IN (${literals(runIds)}) OR NOT ${IS_ACCEPTED} OR (_run, ${ROW}) IN (SELECT _run, ${ROW} FROM ${table}))`
      : "true",
  };
}

/** Whether purging a replaced snapshot on a cluster, where no hashes are retained, could retract a last accepted version. */
export function isSupplierOnCluster(workspace: Workspace, run: RunRow): boolean {
  if (run.cluster === null || !run.has_records) return false;
  const graph = loadRunGraph(workspace, run.dataset);
  const series = graph.sortByTime(graph.runs.filter((other) => isCounted(other) && other.source === run.source));
  const newest = series.at(-1);
  if (!newest || newest.open + newest.rejected === 0) return false;
  return listSupplierIds(workspace, graph, series).includes(run.id);
}

/** The runs whose work tables are read to find the standing versions of `series`. */
export function listSupplierIds(workspace: Workspace, graph: RunGraph, series: RunRow[]): string[] {
  const inheritance = findLatestInheritance(workspace, graph, series.at(-1)?.source ?? null);
  return [...pruneSeries(workspace, series).runs, ...(inheritance ? [inheritance.run] : [])].map(({ id }) => id);
}

import { positionOfColumn } from "@/lib/column-names";
import type { LoadMode } from "@/lib/contract/vocabulary";
import type { DuckDb } from "@/lib/engine/duckdb";
import { exportText, fromExportText, sqlType } from "@/lib/intake/cell-sql";
import type { ReadColumn, Reading } from "@/lib/intake/reading";
import type { Sql } from "@/lib/sql/quote";
import { ROW, valueAt } from "@/lib/sql/rows";
import { acceptedRows } from "@/lib/triage/accepted-rows";
import type { Workspace } from "@/lib/workspace/workspace";
import { loadRunGraph } from "./dataset-runs";
import { getRun, type Run, type RunFacts, type RunRow } from "./run";
import { isActive, isCounted } from "./run-graph";
import { rowColumns, WHOLE } from "./stored-rows";

export const HISTORY_RUNS = 10;

/** Where a run stands among its dataset's others. It is never judged against the runs that it replaces. */
export interface Place {
  dataset: string;
  runId: string;
  /** For a run that is not recorded yet. */
  predecessorIds: string[];
  loadMode: LoadMode | null;
  source: string | null;
  at: string;
}

export const placeOf = ({ id, version, record }: RunFacts): Place => ({
  dataset: version.contract.dataset,
  runId: id,
  predecessorIds: record.predecessors ?? [],
  loadMode: record.loadMode,
  source: record.source,
  at: record.at,
});

/** Newest first. */
function listCountedRuns(workspace: Workspace, { dataset, runId, predecessorIds }: Place): RunRow[] {
  const graph = loadRunGraph(workspace, dataset);
  const ownIds = graph.hasRun(runId) ? [runId, ...graph.listPredecessors(runId).map(({ id }) => id)] : predecessorIds;
  return graph.sortByTime(graph.runs.filter((run) => isCounted(run) && !ownIds.includes(run.id))).reverse();
}

const isEarlierState = (run: RunRow, { loadMode, source }: Place): boolean =>
  loadMode === "snapshot" && run.source === source;

/** The runs whose rows are downstream beside this one's, newest first. Purged ones are among them. */
export const otherRuns = (workspace: Workspace, place: Place): RunRow[] =>
  listCountedRuns(workspace, place).filter((run) => isActive(run) && !isEarlierState(run, place));

/** The latest earlier runs, newest first. For a snapshot they are the earlier snapshots, once there are any. */
export function historyRuns(workspace: Workspace, place: Place): RunRow[] {
  const earlier = listCountedRuns(workspace, place).filter(({ at }) => at <= place.at);
  const snapshots = earlier.filter((run) => isEarlierState(run, place));
  return (snapshots.length > 0 ? snapshots : earlier.filter(isActive)).slice(0, HISTORY_RUNS);
}

/** Makes the view `table` of these runs' accepted rows, in the columns and types of `reading`. */
export async function loadAcceptedRows(
  db: DuckDb,
  workspace: Workspace,
  table: string,
  runs: RunRow[],
  reading: Reading,
  cleanRowsOf?: (run: Run) => Promise<Sql>,
): Promise<void> {
  const selects = [`SELECT 0 AS ${ROW}, ${WHOLE}, ${rowColumns(reading, () => ["NULL", "NULL"])} WHERE false`];
  for (const { id } of runs.filter(({ purged, has_records }) => has_records && !purged)) {
    const run = getRun(workspace, id);
    const cells = rowColumns(reading, (column) => [valueIn(run.record.reading, column), "NULL"]);
    selects.push(
      `SELECT ${ROW}, ${WHOLE}, ${cells} FROM ${await acceptedRows(db, workspace, run, await cleanRowsOf?.(run))}`,
    );
  }
  await db.run(`CREATE OR REPLACE TEMP VIEW ${table} AS ${balancedUnion(selects)}`);
}

/** The value of the column `wanted` in a relation of rows that were read as `reading`. */
export function valueIn(reading: Reading, wanted: ReadColumn): Sql {
  const position = positionOfColumn(reading.columns, wanted);
  const column = reading.columns[position];
  if (!column) return "NULL";
  if (sqlType(column) === sqlType(wanted)) return valueAt(position);
  return fromExportText(reading, wanted, exportText(column, valueAt(position)));
}

/** A chain of thousands would pass DuckDB's limit on nesting. */
function balancedUnion(selects: Sql[]): Sql {
  const half = selects.length >> 1;
  return half === 0
    ? selects.join("")
    : `(${balancedUnion(selects.slice(0, half))}) UNION ALL (${balancedUnion(selects.slice(half))})`;
}

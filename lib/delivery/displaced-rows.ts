import { getKeyColumns } from "@/lib/contract/record-key";
import { getIndexName } from "@/lib/records/index-files";
import { buildRunAttributes, countRowsByRun, IS_ACCEPTED_NOW, type RecordStore } from "@/lib/records/record-store";
import { getRun } from "@/lib/run/run";
import { isActive, isCounted, type RunGraph } from "@/lib/run/run-graph";
import type { Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import type { Workspace } from "@/lib/workspace/workspace";

export interface DisplacedRows {
  /** A table of `_run` and `_row`. */
  table: Sql;
  runIds: Set<string>;
}

/** The accepted rows that give way to a row of another run, which a later decision kept in their place. */
export async function findDisplacedRows(
  workspace: Workspace,
  store: RecordStore,
  graph: RunGraph,
): Promise<DisplacedRows | null> {
  const counted = graph.runs.filter((run) => isCounted(run) && store.hasRun(run));
  const displacing = counted.filter((run) => isActive(run) && run.displaces);
  if (displacing.length === 0) return null;
  const keys = displacing.map(({ id }) => getKeyColumns(getRun(workspace, id).version.contract));
  // Within a series the newest version stands, whatever was kept before the switch of mode.
  const seriesMembers = new Set(graph.groupIntoSeries(graph.runs.filter(isCounted)).flat());
  const runSeqs = buildRunAttributes(counted, {
    run_seq: ({ seq }) => seq,
    is_in_series: (run) => seriesMembers.has(run),
  });
  const selects: Sql[] = [];
  for (const [name, keyColumns] of new Map(keys.map((columns) => [getIndexName(columns), columns]))) {
    const keepers = displacing.filter((_, index) => getIndexName(keys[index] ?? []) === name);
    selects.push(`SELECT DISTINCT earlier._run, earlier.${ROW}
      FROM (SELECT * FROM ${await store.readIndex(counted, keyColumns)} AS indexed WHERE ${IS_ACCEPTED_NOW}) AS earlier
      JOIN (SELECT * FROM ${await store.readIndex(keepers, keyColumns, { skipCleanRows: true })} AS indexed
        WHERE ${IS_ACCEPTED_NOW} AND _displaced_seq IS NOT NULL) AS kept ON kept._hash = earlier._hash AND kept._run <> earlier._run
      JOIN ${runSeqs} AS runs ON runs._run = earlier._run
      JOIN ${runSeqs} AS kept_runs ON kept_runs._run = kept._run
      WHERE NOT (runs.is_in_series AND kept_runs.is_in_series)
        AND (coalesce(earlier._displaced_seq, greatest(earlier._seq, runs.run_seq)), runs.run_seq) < (kept._displaced_seq, kept_runs.run_seq)`);
  }
  const table = await store.createTable("displaced", selects.join(" UNION "));
  return { table, runIds: new Set((await countRowsByRun(store, table)).keys()) };
}

import { getKeyColumns } from "@/lib/contract/record-key";
import { buildRunAttributes, type RecordStore } from "@/lib/records/record-store";
import { getSeriesKeyColumns } from "@/lib/records/standing-versions";
import { getRun, type RunRow } from "@/lib/run/run";
import { isActive } from "@/lib/run/run-graph";
import type { Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import type { Workspace } from "@/lib/workspace/workspace";
import type { DeliveryGroup, DeliveryState } from "./delivery-groups";

/**
 * An erasure leaves a run's rows downstream and no hash that says which records they are. The older versions that they
 * outranked or displaced would seem to stand again, and be delivered beside them. So in such a dataset, a row that was
 * already accepted and held back at the last delivery is added only if another run's row with its identity gives way.
 *
 * @param compared The columns of a delta.
 */
export async function omitErasedRecords(
  { workspace, store, state }: { workspace: Workspace; store: RecordStore; state: DeliveryState },
  group: DeliveryGroup,
  compared: Sql,
): Promise<Sql> {
  const { graph, checkpoints } = state;
  const isErased = (run: RunRow): boolean => isActive(run) && !run.has_records && checkpoints.has(run.id);
  const hasCheckpoint = ({ id }: RunRow): boolean => checkpoints.has(id);
  let rows = compared;
  const omit = async (runs: RunRow[], keyColumns: string[], freedHashes: Sql): Promise<void> => {
    const heads = buildRunAttributes(runs, { checkpoint_head: ({ id }) => checkpoints.get(id)?.head ?? 0 });
    rows = await store.createTable(
      "visible",
      `SELECT change.* FROM ${rows} AS change LEFT JOIN (
        SELECT indexed._run, ${ROW}, _seq FROM ${await store.readIndex(runs, keyColumns)} AS indexed JOIN ${heads} AS runs ON runs._run = indexed._run
        WHERE checkpoint_head > 0 AND _seq <= checkpoint_head AND _hash NOT IN (${freedHashes})
      ) AS hidden ON hidden._run = change._run AND hidden.${ROW} = change.${ROW} AND hidden._seq = change._seq
      WHERE _action <> 'add' OR hidden._run IS NULL`,
    );
  };

  for (const series of group.series) {
    const older = series.slice(0, Math.max(0, series.findLastIndex(isErased))).filter(hasCheckpoint);
    if (older.length === 0) continue;
    const keyColumns = getSeriesKeyColumns(workspace, series);
    const retracted = `SELECT indexed._hash FROM ${await store.readIndex(group.runs, keyColumns)} AS indexed JOIN ${compared} AS change
      ON change._run = indexed._run AND change.${ROW} = indexed.${ROW} AND change._seq = indexed._seq WHERE _action = 'retract'`;
    await omit(older, keyColumns, retracted);
  }

  const displacing = graph.runs.filter(({ displaces }) => displaces);
  const erased = displacing.find(isErased);
  const standalone = group.runs.filter(
    (run) => hasCheckpoint(run) && !group.series.some((series) => series.includes(run)),
  );
  if (erased && standalone.length > 0) {
    const keyColumns = getKeyColumns(getRun(workspace, erased.id).version.contract);
    const contested = await store.readIndex(displacing, keyColumns, { skipCleanRows: true });
    await omit(standalone, keyColumns, `SELECT _hash FROM ${contested} AS contested`);
  }
  return rows;
}

import type { DuckDb } from "@/lib/engine/duckdb";
import type { Run, RunFacts } from "@/lib/run/run";
import { cleanRows } from "@/lib/run/stored-rows";
import type { Sql } from "@/lib/sql/quote";
import { keptTextAt, MALFORMED, ROW, valueAt } from "@/lib/sql/rows";
import type { Workspace } from "@/lib/workspace/workspace";
import { NO_WAIVERS, ORIGIN_SEQ } from "./outcome";
import { projectionIn } from "./projections";

/** The names of `lib/sql/rows` for this run. */
export const columnList = ({ record }: RunFacts): Sql =>
  [ROW, MALFORMED, ...record.reading.columns.flatMap((_, at) => [valueAt(at), keptTextAt(at)])].join(", ");

/**
 * A run's clean, released and fixed rows, in no set order, for any connection to `db`'s instance. They have the
 * columns of `lib/sql/rows`, `_state`, the `_seq` of the entry that accepted them, `_waived`, and `_origin_seq`,
 * which differs from `_seq` for a carried decision.
 */
export async function acceptedRows(db: DuckDb, workspace: Workspace, run: Run, from = cleanRows(run)): Promise<Sql> {
  const clean = `SELECT ${columnList(run)}, 'clean' AS _state, CAST(NULL AS BIGINT) AS _seq, ${NO_WAIVERS} AS _waived, CAST(NULL AS BIGINT) AS _origin_seq FROM ${from}`;
  if (run.row.released + run.row.fixed === 0) return `(${clean})`;
  return `(${clean} UNION ALL ${await decidedRows(db, workspace, run)})`;
}

/** The query of its released and fixed rows alone. */
export async function decidedRows(db: DuckDb, workspace: Workspace, run: Run): Promise<Sql> {
  const { schema } = await projectionIn(db, workspace, run);
  return `SELECT ${columnList(run)}, CAST(held._state AS VARCHAR) AS _state, _seq, _waived, ${ORIGIN_SEQ} AS _origin_seq
    FROM ${schema}.held JOIN ${schema}.images USING (${ROW}, _seq) WHERE held._state IN ('released', 'fixed')`;
}

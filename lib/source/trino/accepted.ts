import { positionOfColumn } from "@/lib/column-names";
import { NUMERIC_TYPES } from "@/lib/contract/vocabulary";
import { decisionOf } from "@/lib/delivery/batch";
import type { DuckDb } from "@/lib/engine/duckdb";
import type { Reading } from "@/lib/intake/reading";
import type { Lake, Run } from "@/lib/run/run";
import { literal, type Sql } from "@/lib/sql/quote";
import { MALFORMED, ROW, valueAt } from "@/lib/sql/rows";
import { exactly, trinoType } from "@/lib/sql/trino/cells";
import { decidedRows } from "@/lib/triage/accepted-rows";
import type { Workspace } from "@/lib/workspace/workspace";
import { cleanRowsInLake } from "./cluster";
import type { Work } from "./work";

/**
 * A run's clean, released and fixed rows on its cluster, to which the decided ones are sent. They have `_row`, the
 * values, `_state`, the `_decision` that accepted them, and `_waived` as JSON.
 */
export async function acceptedInLake(workspace: Workspace, db: DuckDb, work: Work, run: Run, lake: Lake): Promise<Sql> {
  const values = [ROW, ...run.record.reading.columns.map((_, at) => valueAt(at))].join(", ");
  const clean = `SELECT ${values}, 'clean' AS _state, CAST(NULL AS varchar) AS _decision, '[]' AS _waived FROM ${cleanRowsInLake(lake)}`;
  if (run.row.released + run.row.fixed === 0) return `(${clean})`;
  const decided = `(SELECT ${values}, _state, ${decisionOf(workspace, run)} AS _decision, CAST(to_json(_waived) AS VARCHAR) AS _waived FROM (${await decidedRows(db, workspace, run)}) AS r)`;
  return `(${clean} UNION ALL SELECT * FROM ${await work.send("decided", db, decided)})`;
}

/** The select list that gives another run's values in the columns and types of `wanted`. */
export function valuesIn(wanted: Reading, other: Reading | null): Sql {
  const values = wanted.columns.map((column, at) => {
    const position = positionOfColumn(other?.columns ?? [], column);
    const own = other?.columns[position];
    const areNumbers = own && [own, column].every(({ type }) => NUMERIC_TYPES.includes(type));
    const value = own ? valueAt(position) : literal(null);
    const converted =
      areNumbers && trinoType(own) !== trinoType(column) ? exactly(column, value, trinoType(own)) : value;
    return `TRY_CAST(${converted} AS ${trinoType(column)}) AS ${valueAt(at)}`;
  });
  return [`CAST(NULL AS varchar) AS ${MALFORMED}`, ...values].join(", ");
}

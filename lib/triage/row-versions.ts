import { findKeyCheck } from "@/lib/contract/record-key";
import type { DuckDb } from "@/lib/engine/duckdb";
import { fromExportText } from "@/lib/intake/cell-sql";
import type { Reading } from "@/lib/intake/reading";
import type { Run, RunFacts } from "@/lib/run/run";
import { quarantinedRows } from "@/lib/run/stored-rows";
import { ident, literal, type Sql } from "@/lib/sql/quote";
import { keptTextAt, MALFORMED, ROW, valueAt } from "@/lib/sql/rows";
import { newId } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import { listSteps } from "./decision-steps";
import { IMAGE_COLUMNS, insertImages, ORIGIN_SEQ } from "./outcome";

export interface RowHistory {
  /**
   * A temporary table with the columns of a projection's `images`, where `_state` may be `superseded`, and:
   *
   *   _is_current      it is the row's latest decision that is not undone
   *   _displaced_seq   the decision that kept the row in place of other runs' rows with its key
   *   _decisions       the original decisions that make up the row's present state, oldest first
   */
  table: Sql;
  editedColumns: Set<string>;
}

/** Every decision on each row of `run`, exactly as of `run.row.head`. Null if there is none. It needs no projection. */
export async function loadRowHistory(db: DuckDb, workspace: Workspace, run: Run): Promise<RowHistory | null> {
  const [images, table] = [ident(newId("images")), ident(newId("history"))];
  const editedColumns = new Set<string>();
  const [undoneSeqs, supersedeSeqs] = [[0], [0]];
  let hasImages = false;
  for (const steps of listSteps(workspace, run, 0)) {
    for (const { seq, action, undoes, columns } of steps) {
      if (undoes !== undefined) undoneSeqs.push(undoes);
      if (action === "supersede") supersedeSeqs.push(seq);
      for (const name of columns) editedColumns.add(name);
    }
    const decided = steps.filter(({ groups }) => groups !== undefined);
    if (decided.length === 0) continue;
    if (!hasImages) await db.run(`CREATE TEMP TABLE ${images} (${IMAGE_COLUMNS})`);
    hasImages = true;
    await insertImages(db, images, decided);
  }
  if (!hasImages) return null;
  const isSupersede = `_seq IN (${supersedeSeqs.join(", ")})`;
  await db.run(`CREATE TEMP TABLE ${table} AS
    WITH summaries AS (
      SELECT ${ROW}, max(_seq) AS current_seq, max(${ORIGIN_SEQ}) FILTER (_displaces) AS _displaced_seq,
        list_sort(list_distinct(flatten(list(coalesce(_origins, [_seq])) FILTER (NOT ${isSupersede})))) AS _decisions
      FROM ${images} WHERE _seq NOT IN (${undoneSeqs.join(", ")}) GROUP BY ${ROW})
    SELECT ${ROW}, _seq, CASE WHEN _state = 'rejected' AND ${isSupersede} THEN 'superseded' ELSE CAST(_state AS VARCHAR) END AS _state,
      _waived, _edits, _seq IS NOT DISTINCT FROM current_seq AS _is_current, _displaced_seq, _decisions
    FROM ${images} LEFT JOIN summaries USING (${ROW});
    DROP TABLE ${images}`);
  return { table, editedColumns };
}

/** For each edited column: the SQL for its value and text, with `_edits` applied over those of the relation `original`. */
export function listEditedCells(
  reading: Reading,
  editedColumns: Set<string>,
  original: Sql,
): [name: Sql, value: Sql][] {
  return reading.columns.flatMap((column, index) => {
    if (!editedColumns.has(column.name)) return [];
    const text = `_edits[${literal(column.name)}]`;
    const buildCell = (name: Sql, edited: Sql): [Sql, Sql] => [
      name,
      `CASE WHEN map_contains(_edits, ${literal(column.name)}) THEN ${edited} ELSE ${original}.${name} END`,
    ];
    return [buildCell(valueAt(index), fromExportText(reading, column, text)), buildCell(keptTextAt(index), text)];
  });
}

/** The run's rows with the `_edits` of each row of `images` applied, in the shape of `lib/sql/rows`, and `columns` of `images`. */
export function selectEditedRows(run: RunFacts, images: Sql, editedColumns: Set<string>, columns: Sql): Sql {
  const cells = [
    ...listEditedCells(run.record.reading, editedColumns, "original"),
    [MALFORMED, `CASE WHEN cardinality(_edits) = 0 THEN original.${MALFORMED} END`],
  ];
  return `(SELECT original.* EXCLUDE (_failed) REPLACE (${cells.map(([name, value]) => `${value} AS ${name}`).join(", ")}), ${columns}
    FROM ${quarantinedRows(run)} AS original JOIN ${images} AS image ON image.${ROW} = original.${ROW})`;
}

/**
 * The rows as each decision left them that accepted them or is their latest: the columns of `lib/sql/rows`, `_seq`,
 * `_state`, `_is_current` and `_displaced_seq`. A displacement lapses with the waiver of the key's check.
 */
export function selectRowVersions(run: RunFacts, { table, editedColumns }: RowHistory): Sql {
  const keyCheckId = literal(findKeyCheck(run.version.contract)?.id ?? "");
  return selectEditedRows(
    run,
    `(FROM ${table} WHERE _is_current OR _state IN ('released', 'fixed'))`,
    editedColumns,
    `_seq, _state, _is_current, CASE WHEN list_contains(_waived, ${keyCheckId}) THEN _displaced_seq END AS _displaced_seq`,
  );
}

import { z } from "zod";
import { readsOf } from "@/lib/checks/registry";
import { positionOfColumn } from "@/lib/column-names";
import { findKeyCheck } from "@/lib/contract/record-key";
import type { DuckDb } from "@/lib/engine/duckdb";
import type { Reading } from "@/lib/intake/reading";
import { buildCellText, buildValueHash, createDuckDbHasher } from "@/lib/records/identity";
import { getRun, type Run, type RunRow } from "@/lib/run/run";
import { quarantinedRows } from "@/lib/run/stored-rows";
import { allOf, anyOf, literal, literals, type Sql } from "@/lib/sql/quote";
import { MALFORMED, ROW } from "@/lib/sql/rows";
import type { Workspace } from "@/lib/workspace/workspace";
import { NO_EDITS } from "./outcome";
import { loadRowHistory, type RowHistory } from "./row-versions";

/** For each row of the new run that takes over decisions: `_row`, `_seq`, `is_rejected` and the columns of an image. */
export const CARRIED: Sql = "main.carried";

export interface CarryRequest {
  /** `_row`, `from_run` and `from_row`. */
  matches: Sql;
  previousRuns: RunRow[];
  /** The previous run that has the same bytes, so that no cell can have changed. */
  sameBytesRunId?: string;
  reading: Reading;
  /** The new run's rows that may take a decision, with `_is_duplicate` where one fails a `unique` check. */
  rows: Sql;
}

export interface Carried {
  /** Selects the `_row` of rows with a rejection or an edit, which must be set aside even if they pass. */
  mustHold: Sql;
  /** The edited columns, under their names in the new run. */
  columns: string[];
  rowCount: number;
  /** The runs on which a further decision could change the result. */
  matchedRuns: RunRow[];
  /** Where `CARRIED` is. */
  db: DuckDb;
}

const hasher = createDuckDbHasher("");

/** Makes `CARRIED`. Where several previous versions of a row have decisions, the latest decision counts. */
export async function gatherCarried(db: DuckDb, workspace: Workspace, request: CarryRequest): Promise<Carried> {
  const { matches, previousRuns, reading } = request;
  const matched = await db.all(`SELECT DISTINCT from_run AS id FROM ${matches}`, z.object({ id: z.string() }));
  const matchedRuns = previousRuns.filter((run) => !run.purged && matched.some(({ id }) => id === run.id));
  const columns = new Set<string>();
  await db.run(`CREATE TABLE ${CARRIED} (${ROW} BIGINT, _seq BIGINT, is_rejected BOOLEAN, _waived VARCHAR[],
    _edits MAP(VARCHAR, VARCHAR), _origins BIGINT[], _displaces BOOLEAN)`);
  for (const row of matchedRuns) {
    const run = { ...getRun(workspace, row.id), row };
    const history = await loadRowHistory(db, workspace, run);
    if (!history) continue;
    const renamed = [...history.editedColumns].flatMap((oldName) => {
      const newName = reading.columns[positionOfColumn(reading.columns, { name: oldName })]?.name;
      if (newName === undefined) return [];
      columns.add(newName);
      return `CASE WHEN map_contains(_edits, ${literal(oldName)}) THEN (${literal(newName)}, _edits[${literal(oldName)}]) END`;
    });
    const edits =
      renamed.length > 0
        ? `map_from_entries(list_filter([${renamed.join(", ")}], lambda edit: edit IS NOT NULL))`
        : NO_EDITS;
    const keyCheckId = literal(findKeyCheck(run.version.contract)?.id ?? "");
    await db.run(`INSERT INTO ${CARRIED}
      SELECT pair.${ROW}, _seq, _state = 'rejected', _waived, ${edits}, _decisions, _displaced_seq IS NOT NULL AND list_contains(_waived, ${keyCheckId})
      FROM ${matches} AS pair
      JOIN (FROM ${history.table} WHERE _is_current AND _state <> 'superseded' AND len(_decisions) > 0) AS history ON history.${ROW} = from_row
      JOIN ${quarantinedRows(run)} AS old ON old.${ROW} = from_row
      JOIN ${request.rows} AS new ON new.${ROW} = pair.${ROW}
      WHERE from_run = ${literal(run.id)} AND CASE WHEN ${await buildCarryCondition(db, run, history, request)} THEN true ELSE false END`);
  }
  await db.run(
    `CREATE OR REPLACE TABLE ${CARRIED} AS FROM ${CARRIED} QUALIFY row_number() OVER (PARTITION BY ${ROW} ORDER BY _seq DESC) = 1`,
  );
  return {
    mustHold: `SELECT ${ROW} FROM ${CARRIED} WHERE is_rejected OR cardinality(_edits) > 0`,
    columns: [...columns],
    rowCount: await db.count(`FROM ${CARRIED}`),
    matchedRuns,
    db,
  };
}

/**
 * True where the decisions on the row `old` of `run` apply to the row `new`: the cells that they edited, and those that
 * its failed checks read, arrived unchanged. A duplicate's rejection applies only to a row that still is one.
 */
async function buildCarryCondition(db: DuckDb, run: Run, history: RowHistory, request: CarryRequest): Promise<Sql> {
  const { checks } = run.version.contract;
  const oldReading = run.record.reading;
  const hasFailed = (ids: string[]): Sql | false =>
    ids.length > 0 && `list_has_any(list_concat(CAST(old._failed AS VARCHAR[]), _waived), [${literals(ids)}])`;
  const wasDuplicate = hasFailed(checks.filter(({ kind }) => kind === "unique").map(({ id }) => id));
  const keepsRejection = wasDuplicate && `NOT (_state = 'rejected' AND ${wasDuplicate} AND NOT new._is_duplicate)`;
  if (run.id === request.sameBytesRunId) return allOf([keepsRejection]);

  const waived = await db.all(
    `SELECT DISTINCT unnest(_waived) AS id FROM ${history.table}`,
    z.object({ id: z.string() }),
  );
  const failedIds = new Set([...run.record.checks.filter(({ failed }) => failed > 0), ...waived].map(({ id }) => id));
  const failedChecks = checks.filter(({ id }) => failedIds.has(id));
  const unchangedCells = oldReading.columns.map((column, index) => {
    const matters = anyOf([
      history.editedColumns.has(column.name) && `map_contains(_edits, ${literal(column.name)})`,
      hasFailed(failedChecks.filter((check) => readsOf(check).includes(column.name)).map(({ id }) => id)),
    ]);
    const newText = buildCellText(hasher, request.reading, positionOfColumn(request.reading.columns, column), "new.");
    return (
      matters !== "false" &&
      `(NOT ${matters} OR (${buildCellText(hasher, oldReading, index, "old.")}) IS NOT DISTINCT FROM (${newText}))`
    );
  });
  // A malformed record, or a rejected row that fails nothing, has no cells that say what was decided on.
  const isWholeRow = `old.${MALFORMED} IS NOT NULL OR new.${MALFORMED} IS NOT NULL OR (len(old._failed) = 0 AND _state = 'rejected')`;
  const isSameRow = `${buildValueHash(hasher, oldReading, "old.")} = ${buildValueHash(hasher, request.reading, "new.")}`;
  return allOf([keepsRejection, `CASE WHEN ${isWholeRow} THEN ${isSameRow} ELSE ${allOf(unchangedCells)} END`]);
}

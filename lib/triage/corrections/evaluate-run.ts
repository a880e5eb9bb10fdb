import { z } from "zod";
import { cellOf } from "@/lib/checks/scope";
import { withinTimeLimit } from "@/lib/run/time-limit";
import { literal, type Sql } from "@/lib/sql/quote";
import { MALFORMED, ROW } from "@/lib/sql/rows";
import { query } from "@/lib/workspace/workspace";
import { CHOSEN } from "../choose";
import { settingOf } from "../held-checks";
import { refreshFailures } from "../live-failures";
import type { Bench } from "../projections";
import type { Proposal } from "../proposal";
import { withStanding } from "../standing";
import { TRIED, tryProposals } from "../try-edits";
import { classifyCells } from "./classify-cells";
import { MAX_LISTED_ROWS, type SkippedRow, skippedRowSchema } from "./corrections-schema";
import { inferFormats } from "./infer-formats";
import { readParquet } from "./match-records";
import { listImportedColumns, parseCells } from "./parse-cells";
import type { StagedFile } from "./stage-file";
import { removeFormulaGuard } from "./text-sql";

/**
 * Compares the run's records in `matches` with its rows and checks the edits. Returns the edited columns. Creates
 * `TRIED`, and `results`: each record's `outcome`, which is a key of `CorrectionCounts`, with a `cause` if it is skipped.
 */
export async function evaluateRun(bench: Bench, file: StagedFile, matches: Sql): Promise<string[]> {
  const { db } = bench;
  const { run } = bench.projection;
  const columns = listImportedColumns(run, file);
  await refreshFailures(bench);
  const rowCount = await db.write(`CREATE TEMP TABLE matched AS SELECT staged.*, ${ROW} FROM ${matches}
    JOIN ${readParquet(file.path)} AS staged USING (record) WHERE run = ${literal(run.id)} AND cause IS NULL AND NOT is_copy`);
  await parseCells(bench, columns);
  await inferFormats(bench, columns, file);
  await classifyCells(bench, columns);

  const currentText = `CASE column_index ${columns.map(({ column, index }) => `WHEN ${index} THEN ${cellOf(settingOf(run), column.name).text}`).join(" ")} END`;
  const squeezeText = (text: Sql): Sql => `regexp_replace(${text}, '\\s', '', 'g')`;
  const rawField = file.metadataFields._raw;
  const isRawEdited = rawField
    ? `${squeezeText(removeFormulaGuard(rawField))} <> ${squeezeText(`pairs.${MALFORMED}`)}`
    : "false";
  await db.run(`CREATE TEMP TABLE edits AS SELECT cells.*, ${currentText} AS current_text,
      coalesce(map_contains(image._edits, column_name), false) AS is_edited
    FROM cells JOIN held USING (${ROW}) LEFT JOIN images AS image USING (${ROW}, _seq);
    CREATE TEMP TABLE results AS SELECT record, ${ROW}, held._seq, pending_count, unnest(CASE
      WHEN change_count IS NULL AND ${isRawEdited} AND held._state = 'open' THEN {outcome: 'skipped', cause: 'malformed',
        message: 'Only _raw was changed. Enter the values of a malformed row in its columns'}
      WHEN change_count IS NULL THEN {outcome: 'unchanged', cause: NULL, message: NULL}
      WHEN pending_count = 0 THEN {outcome: 'already_applied', cause: NULL, message: NULL}
      WHEN held._state <> 'open' THEN {outcome: 'skipped', cause: 'conflict', message: 'It was already ' || held._state}
      WHEN ambiguity IS NOT NULL THEN {outcome: 'skipped', cause: 'ambiguous', message: ambiguity}
      WHEN conflict IS NOT NULL THEN {outcome: 'skipped', cause: 'conflict', message: conflict}
      ELSE {outcome: NULL, cause: NULL, message: NULL} END)
    FROM pairs JOIN held USING (${ROW}) LEFT JOIN (
      SELECT ${ROW}, count(*) AS change_count, count(*) FILTER (NOT is_applied) AS pending_count,
        min_by(ambiguity, column_index) FILTER (ambiguity IS NOT NULL AND NOT is_applied) AS ambiguity,
        min_by('The file sets ' || column_name || ' to "' || left(coalesce(new_value, ''), 80) || '", but it was already edited to "'
          || left(coalesce(current_text, ''), 80) || '"', column_index) FILTER (is_edited AND NOT is_applied) AS conflict
      FROM (SELECT *, is_edited AND current_text IS NOT DISTINCT FROM new_value AS is_applied FROM edits) GROUP BY ${ROW}) USING (${ROW});
    DELETE FROM edits WHERE is_edited OR ${ROW} IN (SELECT ${ROW} FROM results WHERE outcome IS NOT NULL);
    CREATE TEMP TABLE ${CHOSEN} AS FROM ${withStanding(`(FROM held SEMI JOIN edits USING (${ROW}))`)}`);

  const editedIndexes = await db.all("SELECT DISTINCT column_index AS index FROM edits", z.object({ index: z.int() }));
  // A fix of a malformed row sets every column, the empty ones included.
  const hasMalformedRow = await db.exists(`FROM ${CHOSEN} WHERE ${MALFORMED} IS NOT NULL`);
  const proposals = columns
    .filter(({ index }) => hasMalformedRow || editedIndexes.some((edited) => edited.index === index))
    .map(
      ({ column, index }): Proposal => ({
        column,
        when: `(${MALFORMED} IS NOT NULL OR map_contains(_corrections, ${index}))`,
        text: `_corrections[${index}]`,
        spelling: "exact",
      }),
    );
  const rows = `(FROM ${CHOSEN} JOIN (SELECT ${ROW}, map_from_entries(list((column_index, new_value))) AS _corrections
    FROM edits GROUP BY ${ROW}) USING (${ROW}))`;
  const editedColumns = await withinTimeLimit(db, run.version.contract, rowCount, () =>
    tryProposals(bench, { rows, proposals }, true),
  );
  await db.run(`UPDATE results SET message = refusal, cause = CASE WHEN refusal IS NOT NULL THEN 'refused' END,
    outcome = CASE WHEN refusal IS NOT NULL THEN 'skipped' WHEN _state = 'open' THEN 'still_open' ELSE 'accepted' END
    FROM ${TRIED} WHERE results.${ROW} = ${TRIED}.${ROW}`);
  return editedColumns;
}

/** The first skipped records in `results`. A conflict names the latest decision on its row. */
export async function listSkippedRows({ db, workspace, projection }: Bench): Promise<SkippedRow[]> {
  const skippedRows = await db.all(
    `SELECT record, ${literal(projection.run.id)} AS run, ${ROW} AS "row", cause, message, _seq AS seq
      FROM results WHERE outcome = 'skipped' ORDER BY record LIMIT ${MAX_LISTED_ROWS}`,
    skippedRowSchema.extend({ seq: z.int().nullable() }),
  );
  return skippedRows.map(({ seq, ...skippedRow }) => {
    if (skippedRow.cause !== "conflict" || seq === null) return skippedRow;
    const entry = workspace.get(query.selectFrom("entries").select(["id", "actor"]).where("seq", "=", seq));
    return { ...skippedRow, message: `${skippedRow.message} (decision ${entry?.id} by ${entry?.actor})` };
  });
}

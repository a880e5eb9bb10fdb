import { join } from "node:path";
import { cellOf } from "@/lib/checks/scope";
import { foldedName } from "@/lib/column-names";
import { type DuckDb, filePath } from "@/lib/engine/duckdb";
import { invalid } from "@/lib/errors";
import { exportText, readText } from "@/lib/intake/cell-sql";
import type { ReadColumn } from "@/lib/intake/reading";
import { trimmed } from "@/lib/intake/spellings";
import type { Run, RunFacts } from "@/lib/run/run";
import { literal, literals, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { listed } from "@/lib/words";
import type { Workspace } from "@/lib/workspace/workspace";
import { withWorkspaceDb } from "@/lib/workspace/workspace-db";
import { settingOf } from "../held-checks";
import { withProjection } from "../projections";
import type { StagedFile } from "./stage-file";
import { DATE_ORDERS, type DateOrder, normalizeDate, normalizeNumber, removeFormulaGuard } from "./text-sql";

export const readParquet = (path: string): Sql => `read_parquet(${filePath(path)}, hive_partitioning := false)`;

/** A projection's rows with the values that an export shows: those that arrived, without edits. */
export const ORIGINAL_ROWS: Sql = `(FROM held ANTI JOIN originals USING (${ROW}) UNION ALL FROM originals)`;

/** The run id in a record of the staged file; NULL if the file or the record has none. */
export const getRunField = ({ metadataFields }: StagedFile): Sql =>
  `nullif(lower(${trimmed(metadataFields._run ?? "CAST(NULL AS VARCHAR)")}), '')`;

function getRowField({ metadataFields }: StagedFile): Sql {
  const text = trimmed(metadataFields._row ?? "CAST(NULL AS VARCHAR)");
  return `CASE WHEN regexp_full_match(${text}, '\\d+(?:[.,]0{1,2})?|\\d{1,3}(?:\\D\\d{3})+')
    THEN TRY_CAST(regexp_replace(${text}, '[.,]0{1,2}$|\\D', '', 'g') AS BIGINT) END`;
}

/** The run's key columns with their fields in the file. Empty if there is no key, or the file lacks part of it. */
function listKeyFields(run: RunFacts, file: StagedFile): { column: ReadColumn; field: Sql }[] {
  const { key } = run.version.contract;
  const keyFields = run.record.reading.columns.flatMap((column) => {
    const field = file.dataFields.get(foldedName(column.name));
    return field && key.includes(column.name) ? [{ column, field }] : [];
  });
  return keyFields.length === key.length ? keyFields : [];
}

/** Key text that is equal before and after a spreadsheet saved it. */
const normalizeKeyText = (text: Sql, order: DateOrder): Sql =>
  `coalesce(${normalizeNumber(text, ".")}, ${normalizeNumber(text, ",")},
    regexp_replace(replace(${normalizeDate(text, order)}, 'T', ' '), ' 0?(\\d+:\\d\\d)(?::00)?$', ' \\1'), ${text})`;

/** Selects `record` and `_row` of each pair with equal keys. Of two date orders, the one that matches more records wins. */
function selectKeyMatches(run: RunFacts, file: StagedFile): Sql {
  const { reading } = run.record;
  const keyFields = listKeyFields(run, file);
  const keyNames = keyFields.map((_, index) => `key${index}`);
  const selectKeys = (id: Sql, texts: Sql[], relation: Sql, order: DateOrder): Sql => {
    const keys = keyFields.map(({ column }, index) => {
      const text = `text${index}`;
      const typedText = column.type === "string" ? "NULL" : exportText(column, readText(reading, column, text));
      return `coalesce(${typedText}, ${text}) AS ${text}`;
    });
    const reformatted = keyFields.map(({ column }, index) => {
      const text = `text${index}`;
      const normalized = normalizeKeyText(text, order);
      const typedText = exportText(column, readText(reading, { ...column, format: undefined, mark: "." }, normalized));
      return `${column.type === "timestamp" ? `coalesce(${typedText}, ${text})` : normalized} AS key${index}`;
    });
    return `(SELECT ${id}, ${reformatted.join(", ")} FROM (SELECT ${id}, ${keys.join(", ")}
      FROM (SELECT ${id}, ${texts.map((text, index) => `${text} AS text${index}`).join(", ")} FROM ${relation})))`;
  };
  const rowTexts = keyFields.map(({ column }) => cellOf(settingOf(run), column.name).text);
  const recordTexts = keyFields.map(({ field }) => removeFormulaGuard(field));
  const matches = DATE_ORDERS.map(
    (order) => `SELECT record, ${ROW}, '${order}' AS date_order
      FROM ${selectKeys("record", recordTexts, "records", order)} JOIN ${selectKeys(ROW, rowTexts, ORIGINAL_ROWS, order)} USING (${keyNames.join(", ")})`,
  );
  return `WITH pairs AS MATERIALIZED (${matches.join(" UNION ALL ")})
    SELECT DISTINCT record, ${ROW} FROM pairs WHERE date_order IN (
      SELECT date_order FROM pairs GROUP BY date_order QUALIFY rank() OVER (ORDER BY count(DISTINCT record) DESC) = 1)`;
}

/**
 * Finds the quarantined row of each record of `file`, by `_run` and `_row` or else by key. Returns a relation of all
 * records: `record`, `run` and `_row`, or a `cause` and a `message` where the record cannot be used.
 */
export async function matchRecords(
  workspace: Workspace,
  runs: Run[],
  file: StagedFile,
  tempDirectory: string,
): Promise<Sql> {
  const { _run: runField, _row: rowField } = file.metadataFields;
  const keyNames = runs[0]?.version.contract.key ?? [];
  if (!(runField && rowField) && runs.every((run) => listKeyFields(run, file).length === 0)) {
    const alternative = keyNames.length > 0 ? `or the key (${listed(keyNames)})` : "since the contract has no key";
    throw invalid(
      `The rows of ${file.name} cannot be matched: it needs the export's columns _run and _row, ${alternative}.`,
    );
  }
  const records = `(SELECT *, ${getRunField(file)} AS named_run, ${getRowField(file)} AS named_row,
    named_run IS NOT NULL AND named_row IS NOT NULL AS has_row_id FROM ${readParquet(file.path)})`;

  const candidates: Sql[] = [];
  for (const run of runs) {
    const path = join(tempDirectory, `candidates-${run.id}.parquet`);
    await withProjection(workspace, run, async ({ db }) => {
      await db.run(`CREATE TEMP TABLE records AS FROM ${records} WHERE coalesce(named_run = ${literal(run.id)}, true);
        CREATE TEMP TABLE candidates AS SELECT record, ${ROW}, false AS has_other_key FROM records JOIN held ON has_row_id AND ${ROW} = named_row`);
      if (listKeyFields(run, file).length > 0) await matchKeys(db, run, file);
      await db.run(`COPY (SELECT *, ${literal(run.id)} AS run FROM candidates) TO ${literal(path)} (FORMAT parquet)`);
    });
    candidates.push(`FROM ${readParquet(path)}`);
  }

  const path = join(tempDirectory, "matches.parquet");
  const runIds = runs.map(({ id }) => id);
  const keyLabel = literal(keyNames.length > 0 ? `key (${listed(keyNames)})` : "key");
  const comparedFields = [...file.dataFields.values(), ...(file.metadataFields._raw ? [file.metadataFields._raw] : [])];
  const recordHash = `md5_number(to_json([${comparedFields.join(", ")}]))`;
  const buildProblem = (cause: string, message: Sql): Sql => `{cause: '${cause}', message: ${message}}`;
  const problem = `CASE
    WHEN is_malformed THEN ${buildProblem("malformed", "'The record cannot be split into the columns of the header'")}
    WHEN named_run NOT IN (${literals(runIds)})
      THEN ${buildProblem("other_run", `'It belongs to run ' || left(named_run, 40) || ${literal(`, not to ${listed(runIds, "or", 3)}`)}`)}
    WHEN match_count IS NULL AND has_row_id THEN ${buildProblem("unmatched", "'Run ' || named_run || ' has no quarantined row ' || named_row")}
    WHEN match_count IS NULL THEN ${buildProblem("unmatched", `'It lacks _run or _row, and no quarantined row has its ' || ${keyLabel}`)}
    WHEN match_count > 1 THEN ${buildProblem("ambiguous", `match_count || ' quarantined rows have its ' || ${keyLabel} || '. Keep the columns _run and _row'`)}
    WHEN has_other_key
      THEN ${buildProblem("ambiguous", `'Its ' || ${keyLabel} || ' is that of another row. Check that _row was sorted with the other columns'`)}
    WHEN has_different_copy THEN ${buildProblem("duplicate", "'The file has this row ' || copy_count || ' times, with different values'")} END`;
  await withWorkspaceDb(workspace, (db) =>
    db.run(`COPY (SELECT record, run, ${ROW}, record > first_record AS is_copy, unnest(${problem}) FROM (
      SELECT *, count(*) OVER same_row AS copy_count, min(record) OVER same_row AS first_record,
        min(${recordHash}) OVER same_row <> max(${recordHash}) OVER same_row AS has_different_copy
      FROM ${records} LEFT JOIN (
        SELECT record, count(*) AS match_count, bool_or(has_other_key) AS has_other_key,
          CASE WHEN count(*) = 1 THEN min(run) END AS run, CASE WHEN count(*) = 1 THEN min(${ROW}) END AS ${ROW}
        FROM (${candidates.join(" UNION ALL ")}) GROUP BY record) USING (record)
      WINDOW same_row AS (PARTITION BY run, coalesce(${ROW}, -record)))) TO ${literal(path)} (FORMAT parquet)`),
  );
  return readParquet(path);
}

/** Adds to `candidates` the key matches of records without `_run` and `_row`, and flags records whose `_row` and key disagree. */
async function matchKeys(db: DuckDb, run: RunFacts, file: StagedFile): Promise<void> {
  const sameKeyText = listKeyFields(run, file).map(
    ({ column, field }) => `${field} IS NOT DISTINCT FROM ${cellOf(settingOf(run), column.name).text}`,
  );
  await db.run(`DELETE FROM records WHERE record IN (
    SELECT record FROM records JOIN ${ORIGINAL_ROWS} ON has_row_id AND ${ROW} = named_row WHERE ${sameKeyText.join(" AND ")})`);
  if (!(await db.exists("FROM records"))) return;
  await db.run(`CREATE TEMP TABLE key_matches AS SELECT record, ${ROW}, has_row_id, coalesce(${ROW} = named_row, false) AS is_named,
      bool_or(coalesce(${ROW} = named_row, false)) OVER (PARTITION BY record) AS has_named_match
    FROM (${selectKeyMatches(run, file)}) JOIN records USING (record);
    UPDATE candidates SET has_other_key = true WHERE record IN (SELECT record FROM key_matches WHERE NOT has_named_match
      AND ${ROW} IN (SELECT ${ROW} FROM candidates SEMI JOIN records USING (record)));
    INSERT INTO candidates SELECT record, ${ROW}, false FROM key_matches WHERE NOT has_row_id AND (is_named OR NOT has_named_match)`);
}

import { columnsOf } from "@/lib/checks/registry";
import { cellOf } from "@/lib/checks/scope";
import { foldedName } from "@/lib/column-names";
import { NUMERIC_TYPES } from "@/lib/contract/vocabulary";
import { exportText, fromExportText, isMissing, readText } from "@/lib/intake/cell-sql";
import { resolveYearSql } from "@/lib/intake/century";
import { isInFile, type ReadColumn } from "@/lib/intake/reading";
import { trimmed } from "@/lib/intake/spellings";
import type { RunFacts } from "@/lib/run/run";
import { literal, literals, type Sql } from "@/lib/sql/quote";
import { MALFORMED, ROW, valueAt } from "@/lib/sql/rows";
import { settingOf } from "../held-checks";
import type { Bench } from "../projections";
import { ORIGINAL_ROWS } from "./match-records";
import type { StagedFile } from "./stage-file";
import {
  DATE_ORDERS,
  extractShortYear,
  normalizeDate,
  normalizeMinusSign,
  normalizeNumber,
  removeFormulaGuard,
} from "./text-sql";

/** Cells returned verbatim only show the file's formats, so those of this many rows are enough. */
const FORMAT_SAMPLE_ROWS = 1000;

export interface ImportedColumn {
  column: ReadColumn;
  /** In the run's columns. */
  index: number;
  /** In the staged file. */
  field: Sql;
}

export const listImportedColumns = (run: RunFacts, file: StagedFile): ImportedColumn[] =>
  run.record.reading.columns.flatMap((column, index) => {
    const field = file.dataFields.get(foldedName(column.name));
    return field && isInFile(column) ? [{ column, index, field }] : [];
  });

/** Evaluates `buildExpression` for the column in `column_index`; NULL for a string column. */
export function switchOnTypedColumn(columns: ImportedColumn[], buildExpression: (column: ReadColumn) => Sql): Sql {
  const typedColumns = columns.filter(({ column }) => column.type !== "string");
  const indexes = new Map<Sql, number[]>();
  for (const { column, index } of typedColumns) {
    const expression = buildExpression(column);
    indexes.set(expression, [...(indexes.get(expression) ?? []), index]);
  }
  const branches = [...indexes].map(
    ([expression, list]) => `WHEN column_index IN (${literals(list)}) THEN ${expression}`,
  );
  return branches.length > 0 ? `CASE ${branches.join(" ")} END` : "CAST(NULL AS VARCHAR)";
}

/** Adds each list of expressions to `cells` in its own statement, so that the optimizer does not inline one into the next. */
export async function addColumns({ db }: Bench, ...steps: Sql[][]): Promise<void> {
  for (const expressions of steps)
    await db.run(`CREATE OR REPLACE TEMP TABLE cells AS SELECT *, ${expressions.join(", ")} FROM cells`);
}

/** Adds aggregates to `cells`. A window aggregate with `FILTER` would take quadratic time. */
export const addAggregates = (
  { db }: Bench,
  { perColumn, perFile }: Record<"perColumn" | "perFile", Sql[]>,
): Promise<void> =>
  db.run(`CREATE OR REPLACE TEMP TABLE cells AS FROM cells
    JOIN (SELECT column_index, ${perColumn.join(", ")} FROM cells GROUP BY column_index) USING (column_index)
    CROSS JOIN (SELECT ${perFile.join(", ")} FROM cells)`);

function selectCells(run: RunFacts, { column, index, field }: ImportedColumn): Sql {
  const { text, value } = cellOf(settingOf(run), column.name);
  // A duplicate key is corrected by another value, never by another format of the same value.
  const checkIds = run.version.contract.checks
    .filter((check) => check.kind !== "unique" && columnsOf(check).includes(column.name))
    .map(({ id }) => id);
  const failedRows = `SELECT ${ROW} FROM failures WHERE status <> 'warns' AND list_contains(CAST([${literals(checkIds)}] AS VARCHAR[]), CAST("check" AS VARCHAR))`;
  const isSample =
    column.type === "string" ? "false" : `record_rank <= ${FORMAT_SAMPLE_ROWS} AND ${valueAt(index)} IS NOT NULL`;
  return `SELECT ${ROW}, ${index} AS column_index, ${literal(column.name)} AS column_name,
      CAST(${column.century_start ?? "NULL"} AS INTEGER) AS century_start,
      '${NUMERIC_TYPES.includes(column.type) ? "number" : column.type}' AS type,
      ${text} AS exported_text, ${exportText(column, value)} AS old_value, ${field} AS imported_text,
      ${MALFORMED} IS NOT NULL OR ${ROW} IN (${failedRows}) AS has_failed,
      (SELECT count(${field}) = 0 FROM matched) AS is_column_empty
    FROM pairs WHERE ${field} IS DISTINCT FROM ${text} OR ${isSample}`;
}

/**
 * Creates the table `cells` from the table `matched`: each cell whose text differs from the export, and a sample of the
 * other typed cells, with every way to parse the exported (`old_`) and the imported (`new_`) text.
 * Numbers and dates are normalized text, and instants are microseconds.
 */
export async function parseCells(bench: Bench, columns: ImportedColumn[]): Promise<void> {
  const { run } = bench.projection;
  const { reading } = run.record;
  await bench.db.run(`CREATE TEMP TABLE pairs AS SELECT *, row_number() OVER (ORDER BY ${ROW}) AS record_rank
      FROM matched JOIN ${ORIGINAL_ROWS} USING (${ROW});
    CREATE TEMP TABLE cells AS ${columns.map((column) => selectCells(run, column)).join(" UNION ALL ")}`);

  const nullIfMissing = (text: Sql): Sql => `CASE WHEN NOT ${isMissing(reading, text)} THEN ${text} END`;
  const unguardedText = `CASE WHEN imported_text = '''' || exported_text THEN exported_text
    WHEN type = 'number' AND imported_text <> exported_text THEN ${normalizeMinusSign(removeFormulaGuard("imported_text"))}
    WHEN starts_with(exported_text, '''') THEN imported_text ELSE ${removeFormulaGuard("imported_text")} END`;
  const parseInstant = (text: Sql): Sql =>
    `CASE WHEN ${text} IS NOT NULL THEN epoch_us(${fromExportText(reading, { name: "", type: "timestamp" }, text)}) END`;
  const sides = ["old", "new"];
  const restoreCentury = (date: Sql): Sql =>
    `CASE WHEN short_year = TRY_CAST(substr(old_date, 3, 2) AS INTEGER) THEN left(old_date, 2) || substr(${date}, 3)
      WHEN short_year + century_start IS NOT NULL THEN CAST(${resolveYearSql("short_year", "century_start")} AS VARCHAR) || substr(${date}, 5) ELSE ${date} END`;
  await addColumns(
    bench,
    [`${nullIfMissing("exported_text")} AS old_text`, `${nullIfMissing(unguardedText)} AS new_text`],
    [
      ...sides.flatMap((side) => [
        `CASE WHEN type IN ('number', 'string') THEN ${normalizeNumber(`${side}_text`, ".")} END AS ${side}_point`,
        `CASE WHEN type IN ('number', 'string') THEN ${normalizeNumber(`${side}_text`, ",")} END AS ${side}_comma`,
        ...DATE_ORDERS.map(
          (order) =>
            `CASE WHEN type <> 'number' THEN ${normalizeDate(trimmed(`${side}_text`), order)} END AS ${side}_${order}_date`,
        ),
      ]),
      `CASE WHEN type = 'number' THEN ${normalizeNumber("old_value", ".")} END AS old_number`,
      `CASE WHEN type <> 'number' THEN ${extractShortYear(trimmed("new_text"))} END AS short_year`,
      `${switchOnTypedColumn(columns, (column) => exportText(column, readText(reading, column, "new_text")))} AS run_format_value`,
    ],
    [
      "CASE WHEN type IN ('date', 'timestamp') THEN old_value WHEN type = 'string' THEN coalesce(old_day_first_date, old_month_first_date) END AS old_date",
    ],
    DATE_ORDERS.map((order) => `${restoreCentury(`new_${order}_date`)} AS ${order}_date`),
    [
      `${parseInstant("old_date")} AS old_instant`,
      ...DATE_ORDERS.flatMap((order) => [
        `${parseInstant(`old_${order}_date`)} AS old_${order}`,
        `${parseInstant(`${order}_date`)} AS new_${order}`,
      ]),
    ],
  );
}

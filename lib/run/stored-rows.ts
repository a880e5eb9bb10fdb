import { type Grouping, groupingOf } from "@/lib/checks/grouping";
import type { Check } from "@/lib/contract/contract";
import { filePath } from "@/lib/engine/duckdb";
import { refused } from "@/lib/errors";
import { isMissing, sqlType } from "@/lib/intake/cell-sql";
import type { ReadColumn, Reading } from "@/lib/intake/reading";
import type { Sql } from "@/lib/sql/quote";
import { keptTextAt, MALFORMED, ROW, valueAt } from "@/lib/sql/rows";
import { decodeFailures } from "./decode-failures";
import { CLEAN, FAILURES, QUARANTINED, type RunFacts, runFile, TYPED, WARNED } from "./run";

export const storedParquet = (run: Pick<RunFacts, "dir">, name: string): Sql =>
  `read_parquet(${filePath(runFile(run, name))}, hive_partitioning := false)`;

/** The select list of a relation of rows, given each column's value and kept text. */
export const rowColumns = (
  reading: Reading,
  cell: (column: ReadColumn, position: number) => [value: Sql, kept: Sql],
): Sql =>
  reading.columns
    .map((column, at) => {
      const [value, kept] = cell(column, at);
      return `CAST(${value} AS ${sqlType(column)}) AS ${valueAt(at)}, CAST(${kept} AS VARCHAR) AS ${keptTextAt(at)}`;
    })
    .join(", ");

/** A file holds it in 32 bits if it can. */
const WIDE_ROW: Sql = `CAST(${ROW} AS BIGINT) AS ${ROW}`;

export const WHOLE: Sql = `CAST(NULL AS VARCHAR) AS ${MALFORMED}`;

/** `use` ends the sentence: "listed", "exported". */
export function requireRowsHere({ id, record }: RunFacts, use: string): void {
  if (record.lake) throw refused(`The clean rows of run ${id} stay on the Trino cluster, so they cannot be ${use}.`);
}

/** A run's clean rows in the shape of `lib/sql/rows`, in file order. Their text is not kept. */
export function cleanRows(run: RunFacts): Sql {
  requireRowsHere(run, "read here");
  return cleanRowsAtHand(run);
}

/** Those in the workspace: all, except that a run in a lake has only the ones with a warning here. */
export function cleanRowsAtHand(run: RunFacts): Sql {
  const { reading } = run.record;
  const names = [...reading.columns.map((_, at) => `c${at}`), ROW];
  return `(SELECT ${WIDE_ROW}, ${WHOLE}, ${rowColumns(reading, (_, at) => [`c${at}`, "NULL"])}
    FROM ${storedParquet(run, run.record.lake ? WARNED : CLEAN)} AS clean(${names.join(", ")}))`;
}

/** A relation of `_weight` rows each of the values at `positions`, as rows whose other columns are missing. */
export function weightedRows(reading: Reading, positions: number[], weighted: Sql): Sql {
  const cells = rowColumns(reading, (_, at) => [positions.includes(at) ? valueAt(at) : "NULL", "NULL"]);
  return `(SELECT CAST(0 AS BIGINT) AS ${ROW}, ${WHOLE}, ${cells} FROM (SELECT *, unnest(range(_weight)) FROM ${weighted}))`;
}

/** The clean rows that a `same_for` check compares held rows with. From a lake, only the columns that it reads. */
export function cleanPeers(run: RunFacts, check: Check): Sql {
  const { reading, lake, files } = run.record;
  const grouping = groupingOf(reading, check);
  if (!lake || !(peersFile(grouping) in files)) return cleanRowsAtHand(run);
  return weightedRows(reading, grouping.reads, storedParquet(run, peersFile(grouping)));
}

export const peersFile = ({ on, reads }: Grouping): string => `peers_${on.join("-")}_${reads.join("-")}.parquet`;

/** A run's quarantined rows as they arrived, in the shape of `lib/sql/rows` with the checks `_failed`, in file order. */
export function quarantinedRows(run: { dir: string; record: { reading: Reading } }): Sql {
  const { reading } = run.record;
  const names = [...reading.columns.map((_, at) => `c${at}`), ROW, "failed", MALFORMED];
  const cells = rowColumns(reading, ({ type }, at) => {
    const missing = isMissing(reading, `c${at}`);
    return type === "string"
      ? [`CASE WHEN NOT ${missing} THEN c${at} END`, `CASE WHEN ${missing} THEN c${at} END`]
      : [`typed.${valueAt(at)}`, `c${at}`];
  });
  return `(SELECT ${WIDE_ROW}, ${MALFORMED}, ${cells}, failed AS _failed FROM ${storedParquet(run, QUARANTINED)} AS arrived(${names.join(", ")})
    POSITIONAL JOIN ${storedParquet(run, TYPED)} AS typed)`;
}

/** What the run found, by row and then check, with the columns of `failureSchema`. */
export const foundFailures = (run: RunFacts): Sql => decodeFailures(storedParquet(run, FAILURES), run.record);

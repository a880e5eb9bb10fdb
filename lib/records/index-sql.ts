import type { Reading } from "@/lib/intake/reading";
import { literal, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { buildIdentityColumns, type RowHasher } from "./identity";

/** Adds `_hash` and `_is_identified` to `columns` of a relation of rows. */
export const selectIdentities = (
  hasher: RowHasher,
  reading: Reading,
  keyColumns: string[],
  rows: Sql,
  columns: Sql = ROW,
): Sql => `(SELECT ${columns}, ${buildIdentityColumns(hasher, reading, keyColumns)} FROM ${rows} AS source_rows)`;

const selectRunId = (runId: string): Sql => `CAST(${literal(runId)} AS VARCHAR) AS _run`;

/** The record index of a run's clean rows, from their identities. */
export const selectCleanIndex = (runId: string, identities: Sql): Sql =>
  `SELECT ${selectRunId(runId)}, ${ROW}, CAST(0 AS BIGINT) AS _seq, CAST('clean' AS VARCHAR) AS _state, true AS _is_current,
    CAST(NULL AS BIGINT) AS _displaced_seq, _hash, _is_identified FROM ${identities} AS clean_rows`;

/** The columns of `selectRowVersions` that the index keeps. */
export const VERSION_COLUMNS: Sql = `${ROW}, _seq, _state, _is_current, _displaced_seq`;

/** The record index of a run's quarantined rows, from their identities as they arrived and after each decision. */
export function selectQuarantinedIndex(runId: string, arrivals: Sql, versions: Sql | null): Sql {
  const selectArrivals = (state: Sql, isCurrent: Sql): Sql =>
    `SELECT ${selectRunId(runId)}, arrival.${ROW}, CAST(0 AS BIGINT) AS _seq, CAST(${state} AS VARCHAR) AS _state, ${isCurrent} AS _is_current,
      CAST(NULL AS BIGINT) AS _displaced_seq, arrival._hash, arrival._is_identified FROM ${arrivals} AS arrival`;
  if (!versions) return selectArrivals("'open'", "true");
  return `${selectArrivals("coalesce(latest._state, 'open')", "latest._state IS NULL")}
    LEFT JOIN (SELECT ${ROW}, _state FROM ${versions} AS versions WHERE _is_current) AS latest ON latest.${ROW} = arrival.${ROW}
    UNION ALL SELECT ${selectRunId(runId)}, ${VERSION_COLUMNS}, _hash, _is_identified FROM ${versions} AS versions`;
}

/** A record index with no rows. `nullHash` is a NULL of the engine's hash type. */
export const selectEmptyIndex = (nullHash: Sql): Sql =>
  `(${selectCleanIndex("", `(SELECT CAST(0 AS BIGINT) AS ${ROW}, ${nullHash} AS _hash, true AS _is_identified)`)} WHERE false)`;

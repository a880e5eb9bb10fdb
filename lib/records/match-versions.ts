import type { DuckDb } from "@/lib/engine/duckdb";
import type { RunRow } from "@/lib/run/run";
import { isCounted } from "@/lib/run/run-graph";
import { literal, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import type { IncomingRecords } from "./incoming-records";
import { buildRunAttributes, IS_ACCEPTED, IS_ARRIVAL } from "./record-store";

/** A table in DuckDB that pairs an incoming `_row` with the quarantined `from_row` of `from_run` that it follows. */
export const MATCHES_TABLE: Sql = "matches";
/** Selects the incoming rows that a carried fix or rejection may apply to even though they pass. */
export const ROWS_WITH_DECISIONS: Sql = `SELECT ${ROW} FROM ${MATCHES_TABLE} WHERE may_override`;

const MAY_OVERRIDE: Sql = "NOT _is_current AND _state NOT IN ('released', 'superseded')";

export const createMatchesTable = (db: DuckDb): Promise<void> =>
  db.run(`CREATE TEMP TABLE ${MATCHES_TABLE} (${ROW} BIGINT, from_run VARCHAR, from_row BIGINT, may_override BOOLEAN)`);

/**
 * The rows of `runs`, as they arrived, that have the identity of an incoming row. With `newestOnly`, a record's rows
 * come from the last counted run that has it, and from every blocked one.
 */
export async function selectPreviousVersions(
  incoming: IncomingRecords,
  runs: RunRow[],
  keyColumns: string[],
  { newestOnly }: { newestOnly: boolean },
): Promise<Sql> {
  const { store } = incoming;
  const rows = `(SELECT _run, ${ROW}, _state, _is_current, _hash FROM ${await store.readIndex(runs, keyColumns)} AS indexed
    WHERE ${IS_ARRIVAL} AND _hash IN (SELECT _hash FROM ${await incoming.hashRows(keyColumns)}))`;
  if (!newestOnly || runs.filter(isCounted).length < 2) return rows;
  const ranks = buildRunAttributes(runs, { _rank: (run, index) => (isCounted(run) ? index : -1) });
  return store.createTable(
    "previous",
    `SELECT _run, ${ROW}, _state, _is_current, _hash FROM (
      SELECT previous.*, _rank, max(_rank) OVER (PARTITION BY _hash) AS newest_rank
      FROM ${rows} AS previous JOIN ${ranks} AS runs ON runs._run = previous._run
    ) AS ranked WHERE _rank IN (-1, newest_rank)`,
  );
}

/** Adds `_value_hash` to a relation with the `_run` and `_row` of rows of `runs`. */
export async function addValueHashes({ store }: IncomingRecords, rows: Sql, runs: RunRow[]): Promise<Sql> {
  return `(SELECT previous.*, indexed._hash AS _value_hash FROM ${rows} AS previous
    JOIN (SELECT * FROM ${await store.readIndex(runs, [])} AS indexed WHERE ${IS_ARRIVAL}) AS indexed
      ON indexed._run = previous._run AND indexed.${ROW} = previous.${ROW})`;
}

/** Fills `MATCHES_TABLE` for a run with the same bytes, whose rows have the same numbers. */
export async function matchByRowNumber({ store }: IncomingRecords, run: RunRow, keyColumns: string[]): Promise<void> {
  if (run.clean === run.total) return;
  await store.fetchInto(
    MATCHES_TABLE,
    `SELECT ${ROW}, ${literal(run.id)} AS from_run, ${ROW} AS from_row, ${MAY_OVERRIDE} AS may_override
      FROM ${await store.readIndex([run], keyColumns, { skipCleanRows: true })} AS indexed WHERE ${IS_ARRIVAL}`,
  );
}

/** Fills `MATCHES_TABLE` from `previous`, one to one within each of `runs`: first rows with equal values, then equal keys. */
export async function matchByIdentity(
  incoming: IncomingRecords,
  previous: Sql,
  runs: RunRow[],
  keyColumns: string[],
): Promise<void> {
  const { store } = incoming;
  const contested = `(SELECT * FROM ${previous} AS previous
    WHERE _hash IN (SELECT _hash FROM ${previous} AS previous WHERE _state <> 'clean'))`;
  const oldRows = await store.createTable(
    "old_rows",
    `SELECT * FROM ${await addValueHashes(incoming, contested, runs)} AS hashed`,
  );
  const newRows = await store.createTable(
    "new_rows",
    `SELECT old_keys._run, identities.${ROW}, identities._hash, value_hashes._hash AS _value_hash
      FROM ${await incoming.hashRows(keyColumns)} AS identities
      JOIN (SELECT DISTINCT _run, _hash FROM ${oldRows}) AS old_keys ON old_keys._hash = identities._hash
      JOIN ${await incoming.hashRows([])} AS value_hashes ON value_hashes.${ROW} = identities.${ROW}`,
  );
  let pairs = `(${pairRows(oldRows, newRows, "_value_hash")})`;
  if (keyColumns.length > 0) {
    const equalPairs = await store.createTable("pairs", `SELECT * FROM ${pairs} AS pairs`);
    const selectUnpaired = (rows: Sql, pairedRow: Sql): Sql =>
      `(SELECT candidate.* FROM ${rows} AS candidate LEFT JOIN ${equalPairs} AS pair
        ON pair.from_run = candidate._run AND pair.${pairedRow} = candidate.${ROW} WHERE pair.from_run IS NULL)`;
    const changedPairs = pairRows(selectUnpaired(oldRows, "from_row"), selectUnpaired(newRows, ROW), "_hash");
    pairs = `(SELECT * FROM ${equalPairs} UNION ALL ${changedPairs})`;
  }
  await store.fetchInto(
    MATCHES_TABLE,
    `SELECT ${ROW}, from_run, from_row, ${MAY_OVERRIDE} AS may_override FROM ${pairs} AS pairs WHERE _state <> 'clean'`,
  );
}

/** Pairs rows that agree on `hash`, in file order. Where the old ones are more, accepted ones are chosen first. */
function pairRows(oldRows: Sql, newRows: Sql, hash: Sql): Sql {
  const numberRows = (order: Sql): Sql => `row_number() OVER (PARTITION BY _run, ${hash} ORDER BY ${order})`;
  const numberedNew = `(SELECT *, ${numberRows(ROW)} AS occurrence FROM ${newRows} AS new_rows)`;
  const joinNew = (numberedOld: Sql): Sql =>
    `FROM (${numberedOld}) AS old_rows JOIN ${numberedNew} AS new_rows
      ON new_rows._run = old_rows._run AND new_rows.${hash} = old_rows.${hash} AND new_rows.occurrence = old_rows.occurrence`;
  const chosen = `SELECT old_rows._run, old_rows.${ROW}, old_rows.${hash}, _state, _is_current
    ${joinNew(`SELECT *, ${numberRows(`${IS_ACCEPTED} DESC, ${ROW}`)} AS occurrence FROM ${oldRows} AS old_rows`)}`;
  return `SELECT new_rows.${ROW}, old_rows._run AS from_run, old_rows.${ROW} AS from_row, _state, _is_current
    ${joinNew(`SELECT *, ${numberRows(ROW)} AS occurrence FROM (${chosen}) AS chosen`)}`;
}

import { z } from "zod";
import { columnsOf } from "@/lib/checks/registry";
import { seenBy } from "@/lib/checks/scope";
import type { Check, Contract } from "@/lib/contract/contract";
import { findKeyCheck, getKeyColumns } from "@/lib/contract/record-key";
import { findContract } from "@/lib/contract/version";
import type { Reading } from "@/lib/intake/reading";
import { loadRunGraph } from "@/lib/run/dataset-runs";
import { loadAcceptedRows, otherRuns, type Place, placeOf } from "@/lib/run/other-runs";
import { ORIGINAL, type RunFacts, type RunRow } from "@/lib/run/run";
import { isCounted, isVersioned } from "@/lib/run/run-graph";
import { cleanRows, quarantinedRows } from "@/lib/run/stored-rows";
import { duckdb } from "@/lib/sql/dialect";
import { literals, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import type { Workspace } from "@/lib/workspace/workspace";
import { buildKeyHash } from "./identity";
import { selectIdentities } from "./index-sql";
import type { LocalRecordStore } from "./local-store";
import { countRowsByRun, IS_ACCEPTED_NOW } from "./record-store";
import { getSeriesKeyColumns, selectStandingVersions } from "./standing-versions";

/** The `unique` checks that compare with other runs: those that say so and, in a guarded feed, the key's. */
export function listCrossRunChecks(contract: Contract, isGuarded: boolean): Check[] {
  const keyCheck = isGuarded ? findKeyCheck(contract) : undefined;
  return contract.checks.filter((check) => check.acrossRuns || check === keyCheck);
}

/** Whether a run is a file under no `load_mode`. Setting one for the dataset also lifts the guard from its earlier runs. */
export function isGuardedRun(workspace: Workspace, { record, version: { contract } }: RunFacts): boolean {
  if (record.source !== null || record.loadMode !== null) return false;
  // A run that is not recorded yet comes with the dataset's next contract.
  return !record.files[ORIGINAL] || !findContract(workspace, contract.dataset)?.contract.loadMode;
}

export interface KeyLookup {
  store: LocalRecordStore;
  place: Place;
  contract: Contract;
  reading: Reading;
  /** A relation with the `_hash` of each record that the run itself has a version of. */
  readOwnIdentities(keyColumns: string[]): Promise<Sql>;
}

export const createKeyLookup = (store: LocalRecordStore, run: RunFacts): KeyLookup => ({
  store,
  place: placeOf(run),
  contract: run.version.contract,
  reading: run.record.reading,
  async readOwnIdentities(keyColumns) {
    const rows = `(SELECT * EXCLUDE (_failed) FROM ${quarantinedRows(run)} UNION ALL FROM ${cleanRows(run)})`;
    return selectIdentities(store.hasher, run.record.reading, keyColumns, rows);
  },
});

/**
 * A table of the `_run`, `_row`, `_hash` and `_displaced_seq` of other runs' accepted rows whose values for `check` have one of the hashes
 * that `readHashes` selects. Null if there is no other run. `where` is not applied.
 */
export async function findKeyHolders(
  { store, place, contract, readOwnIdentities }: KeyLookup,
  check: Check,
  readHashes: () => Promise<Sql>,
): Promise<Sql | null> {
  const leftovers = isVersioned(place.loadMode) ? null : await findSupersededStandingRows(store, place);
  const runs = [...otherRuns(store.workspace, place), ...(leftovers?.runs ?? [])].filter((run) => store.hasRun(run));
  if (runs.length === 0) return null;
  const holders = await store.createTable(
    "holders",
    `SELECT _run, ${ROW}, _hash, _displaced_seq FROM ${await store.readIndex(runs, columnsOf(check))}
      WHERE ${IS_ACCEPTED_NOW} AND _is_identified AND _hash IN (SELECT _hash FROM ${await readHashes()})`,
  );
  if (leftovers) return store.createTable("holders", `FROM ${holders} WHERE ${leftovers.isStanding}`);
  if (place.loadMode !== "upsert" || !(await store.engine.exists(`FROM ${holders}`))) return holders;

  // Only a record's standing version holds a value, and not against the record's own next version.
  const keyColumns = getKeyColumns(contract);
  const records = `SELECT _hash FROM ${await store.readIndex(runs, keyColumns)} SEMI JOIN ${holders} USING (_run, ${ROW})
    EXCEPT SELECT _hash FROM ${await readOwnIdentities(keyColumns)}`;
  const standing = await selectStandingVersions(store, runs.toReversed(), keyColumns, records);
  return store.createTable("holders", `FROM ${holders} SEMI JOIN ${standing} USING (_run, ${ROW})`);
}

/**
 * The superseded runs that still have rows downstream, because a later snapshot did not accept those records.
 * `isStanding` is false for their other rows. Null if there is no such run.
 */
async function findSupersededStandingRows(
  store: LocalRecordStore,
  { dataset, predecessorIds }: Place,
): Promise<{ runs: RunRow[]; isStanding: Sql } | null> {
  const graph = loadRunGraph(store.workspace, dataset);
  const counted = graph.runs.filter(
    (run) => isCounted(run) && run.cluster === null && !predecessorIds.includes(run.id),
  );
  const selects: Sql[] = [];
  for (const series of graph.groupIntoSeries(counted)) {
    const supersededIds = series.filter(({ superseded }) => superseded).map(({ id }) => id);
    if (supersededIds.length === 0) continue;
    const standing = await selectStandingVersions(store, series, getSeriesKeyColumns(store.workspace, series));
    selects.push(`SELECT _run, ${ROW} FROM ${standing} WHERE _run IN (${literals(supersededIds)})`);
  }
  if (selects.length === 0) return null;
  const rows = await store.createTable("superseded_rows", selects.join(" UNION ALL "));
  const runIds = [...(await countRowsByRun(store, rows)).keys()];
  if (runIds.length === 0) return null;
  return {
    runs: runIds.map((id) => graph.getRun(id)),
    isStanding: `_run NOT IN (${literals(runIds)}) OR (_run, ${ROW}) IN (SELECT (_run, ${ROW}) FROM ${rows})`,
  };
}

/** The rows of `subject` that have every column of `check`, with the `_hash` of those. */
export function selectKeyedRows({ store, reading }: KeyLookup, check: Check, subject: Sql): Sql {
  const { hash, isIdentified } = buildKeyHash(store.hasher, reading, columnsOf(check));
  return `(SELECT *, ${hash} AS _hash FROM ${subject} WHERE ${isIdentified})`;
}

/**
 * Makes the relation `table` that `check` reads as the other runs' rows. The rows of `subject` whose key is taken stand
 * in for those that took it, so no other run's rows are read unless the check has a `where`.
 */
export async function createTakenKeysTable(
  lookup: KeyLookup,
  check: Check,
  table: Sql,
  subject: Sql,
  holders: Sql | null,
): Promise<void> {
  const { store, reading } = lookup;
  const { engine: db } = store;
  const isTaken = holders !== null && (await db.exists(`FROM ${holders}`));
  const keyed = selectKeyedRows(lookup, check, subject);
  const taken = isTaken ? await selectSeenHashes(lookup, check, holders) : null;
  const seen = seenBy({ dialect: duckdb, reading, now: new Date(lookup.place.at), rows: subject }, check);
  await db.run(
    `CREATE OR REPLACE TEMP TABLE ${table} AS FROM ${keyed} WHERE ${taken ? `_hash IN (${taken}) AND ${seen ?? "true"}` : "false"}`,
  );
}

/** The hashes of the holders that the check's `where` sees. A row that retention purged is taken to be seen. */
async function selectSeenHashes(lookup: KeyLookup, check: Check, holders: Sql): Promise<Sql> {
  const { store, place, reading } = lookup;
  const { engine: db, workspace } = store;
  const seen = seenBy({ dialect: duckdb, reading, now: new Date(place.at), rows: "holding_rows" }, check);
  if (!seen) return `SELECT _hash FROM ${holders}`;
  const graph = loadRunGraph(workspace, place.dataset);
  const holding = await db.all(`SELECT DISTINCT _run AS id FROM ${holders}`, z.object({ id: z.string() }));
  const runs: RunRow[] = holding.map(({ id }) => graph.getRun(id));
  await loadAcceptedRows(db, workspace, "holding_rows", runs, reading);
  const purgedIds = literals(["", ...runs.filter(({ purged }) => purged).map(({ id }) => id)]);
  return `SELECT _hash FROM ${holders} WHERE _run IN (${purgedIds})
    OR _hash IN (SELECT _hash FROM ${selectKeyedRows(lookup, check, `(FROM holding_rows WHERE ${seen})`)})`;
}

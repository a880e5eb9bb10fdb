import { getKeyColumns } from "@/lib/contract/record-key";
import { getRun, type RunRow } from "@/lib/run/run";
import { isVersioned } from "@/lib/run/run-graph";
import type { Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import type { Workspace } from "@/lib/workspace/workspace";
import { pruneSeries } from "./inherited-rows";
import { buildRunAttributes, countRowsByRun, IS_ACCEPTED, type RecordStore } from "./record-store";

/** The identity of a series is that of its latest run in `upsert` or `snapshot` mode. */
export function getSeriesKeyColumns(workspace: Workspace, series: RunRow[]): string[] {
  const [anchor] = series.filter(({ load_mode }) => isVersioned(load_mode)).sort((left, right) => right.seq - left.seq);
  return anchor ? getKeyColumns(getRun(workspace, anchor.id).version.contract) : [];
}

/**
 * The version of each record that downstream should hold, as `_run`, `_row`, `_seq` and `_hash`: the newest accepted
 * one, unless a later snapshot of its source lacks the record.
 *
 * @param allRuns Counted runs, sorted by time.
 * @param hashes A query of `_hash`, to look at those records only.
 */
export async function selectStandingVersions(
  store: RecordStore,
  allRuns: RunRow[],
  keyColumns: string[],
  hashes?: Sql,
): Promise<Sql> {
  const { runs: series, condition } = pruneSeries(store.workspace, allRuns);
  const completeSnapshots = await findCompleteSnapshots(store, series, keyColumns);
  const laterSnapshotCounts = countLaterSnapshots(series, completeSnapshots);
  const readCurrentRows = async (runs: RunRow[], among: Sql | undefined, skipCleanRows = false): Promise<Sql> =>
    `SELECT * FROM ${await store.readIndex(runs, keyColumns, { skipCleanRows })} AS indexed
      WHERE _is_current AND ${condition} ${among ? `AND _hash IN (${among})` : ""}`;

  // A run before a complete snapshot matters only for the records that this snapshot has not accepted.
  const recentRuns = series.filter(({ id }) => laterSnapshotCounts.get(id) === 0);
  const unsettled = recentRuns.filter((run) => completeSnapshots.has(run) && run.open + run.rejected > 0);
  const olderRuns = series.filter(
    (run) => unsettled.length > 0 && laterSnapshotCounts.get(run.id) && store.hasRun(run),
  );
  const selects = [await readCurrentRows(recentRuns, hashes)];
  if (olderRuns.length > 0) {
    const unaccepted = `SELECT _hash FROM (${await readCurrentRows(unsettled, hashes, true)}) AS quarantined WHERE NOT ${IS_ACCEPTED}`;
    selects.push(await readCurrentRows(olderRuns, unaccepted));
  }
  const rows = `(${selects.join(" UNION ALL ")})`;

  const [onlyRun, otherRun] = [...recentRuns, ...olderRuns];
  const hasDistinctKeys = (run: RunRow): boolean => isVersioned(run.load_mode) && run.released + run.fixed === 0;
  if (!onlyRun || (!otherRun && (keyColumns.length === 0 || hasDistinctKeys(onlyRun))))
    return `(SELECT _run, ${ROW}, _seq, _hash FROM ${rows} AS current_rows WHERE ${IS_ACCEPTED})`;

  const sources = [...new Set(series.map(({ source }) => source))];
  const runs = buildRunAttributes(series, {
    _rank: (_, index) => index,
    _source: ({ source }) => sources.indexOf(source),
    _is_complete: (run) => completeSnapshots.has(run),
    _later_snapshots: ({ id }) => laterSnapshotCounts.get(id) ?? 0,
  });
  const versions = `(SELECT numbered.*, _rank, _source, _is_complete FROM ${numberEqualRows(rows, keyColumns)} AS numbered
    JOIN ${runs} AS runs ON runs._run = numbered._run)`;
  const position = `CAST(_rank AS BIGINT) * 4294967296 + ${ROW}`;
  const newest = await store.createTable(
    "newest",
    `SELECT runs._run, ${ROW}, _seq, _hash, _occurrence, runs._rank, _source, _later_snapshots FROM (
      SELECT _hash, _occurrence, max(_rank) AS _rank, max_by(${ROW}, ${position}) AS ${ROW}, max_by(_seq, ${position}) AS _seq
      FROM ${versions} AS versions WHERE ${IS_ACCEPTED} GROUP BY _hash, _occurrence
    ) AS newest JOIN ${runs} AS runs ON runs._rank = newest._rank`,
  );
  const unchallenged = `SELECT _run, ${ROW}, _seq, _hash FROM ${newest} WHERE _later_snapshots = 0`;
  if (olderRuns.length === 0) return `(${unchallenged})`;
  return store.createTable(
    "standing",
    `${unchallenged} UNION ALL
    SELECT newest._run, newest.${ROW}, newest._seq, newest._hash FROM ${newest} AS newest
    JOIN (SELECT * FROM ${versions} AS versions WHERE _is_complete AND NOT ${IS_ACCEPTED}) AS later
      ON later._hash = newest._hash AND later._occurrence = newest._occurrence AND later._source = newest._source AND later._rank > newest._rank
    GROUP BY newest._run, newest.${ROW}, newest._seq, newest._hash, newest._later_snapshots
    HAVING count(DISTINCT later._rank) = newest._later_snapshots`,
  );
}

/** A snapshot says that a record is gone only if none of its open rows could be that record. */
async function findCompleteSnapshots(store: RecordStore, series: RunRow[], keyColumns: string[]): Promise<Set<RunRow>> {
  const snapshots = series.filter(({ load_mode }) => load_mode === "snapshot");
  const withOpenRows = snapshots.filter((run) => run.open > 0 && store.hasRun(run));
  if (withOpenRows.length === 0 || series.length === 1) return new Set(snapshots);
  const index = await store.readIndex(withOpenRows, keyColumns, { skipCleanRows: true });
  const incomplete = await countRowsByRun(
    store,
    `(SELECT _run FROM ${index} AS indexed WHERE _is_current AND _state = 'open' AND NOT _is_identified)`,
  );
  return new Set(snapshots.filter(({ id }) => !incomplete.has(id)));
}

/** For each run, how many complete snapshots of its source follow it. */
function countLaterSnapshots(series: RunRow[], completeSnapshots: Set<RunRow>): Map<string, number> {
  const countsBySource = new Map<string | null, number>();
  const countsByRun = new Map<string, number>();
  for (const run of series.toReversed()) {
    const count = countsBySource.get(run.source) ?? 0;
    countsByRun.set(run.id, count);
    if (completeSnapshots.has(run)) countsBySource.set(run.source, count + 1);
  }
  return countsByRun;
}

/** Adds `_occurrence`. Rows with the same key are one record; equal rows with no key are as many records. */
function numberEqualRows(rows: Sql, keyColumns: string[]): Sql {
  const occurrence = `row_number() OVER (PARTITION BY _run, _hash ORDER BY ${IS_ACCEPTED} DESC, ${ROW}) AS _occurrence`;
  if (keyColumns.length === 0) return `(SELECT *, ${occurrence} FROM ${rows} AS current_rows)`;
  return `(SELECT *, CAST(1 AS BIGINT) AS _occurrence FROM ${rows} AS current_rows WHERE _is_identified
    UNION ALL SELECT *, ${occurrence} FROM ${rows} AS current_rows WHERE NOT _is_identified)`;
}

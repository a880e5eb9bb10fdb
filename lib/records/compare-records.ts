import type { FeedFindings } from "@/lib/checks/kind";
import { isBlocked, type RecordChanges } from "@/lib/run/report-schema";
import type { RunRow } from "@/lib/run/run";
import { isActive, isCounted, isLive, isVersioned } from "@/lib/run/run-graph";
import type { Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { counted } from "@/lib/words";
import type { ComparisonContext } from "./comparison-context";
import { type InheritedRows, saveInheritedRows } from "./inherited-rows";
import {
  addValueHashes,
  createMatchesTable,
  matchByIdentity,
  matchByRowNumber,
  selectPreviousVersions,
} from "./match-versions";
import { listOverlaps } from "./overlaps";
import { countRowsByRun, IS_ACCEPTED_NOW, IS_ARRIVAL, sumCounts } from "./record-store";
import { countSharedRows } from "./shared-rows";
import { selectStandingVersions } from "./standing-versions";

export interface Comparison {
  findings: FeedFindings;
  changes: Omit<RecordChanges, "carried">;
  /** The runs that may have the previous version of a row. If there are any, `MATCHES_TABLE` exists. */
  previousRuns: RunRow[];
  /** For a snapshot: the one before it. */
  previousSnapshot?: RunRow;
  inheritedRows?: InheritedRows;
  notices: string[];
}

/** Compares a file or table with its dataset's other runs, through their record index. */
export async function compareRecords(context: ComparisonContext): Promise<Comparison> {
  const { graph, relation, incoming, loadMode } = context;
  const { earlier, later } = splitSeries(context);
  const laterSnapshot =
    loadMode === "snapshot" ? later.findLast(({ load_mode }) => load_mode === "snapshot") : undefined;
  const previousRuns = listPreviousRuns(context, earlier).filter((run) => incoming.store.hasRun(run));
  const { matchedCount, unchangedCount } = await matchPreviousVersions(context, previousRuns);

  const isNewestSnapshot = loadMode === "snapshot" && !laterSnapshot;
  const before = isNewestSnapshot ? earlier : graph.sortByTime(relation.predecessors.filter(isCounted));
  const { inheritedRows, ...retraction } = await countRetractions(context, before, isNewestSnapshot);
  return {
    findings: { overlaps: await listOverlaps(context), ...retraction },
    changes: {
      new: incoming.total - matchedCount,
      changed: matchedCount - unchangedCount,
      unchanged: unchangedCount,
      retracted: retraction.retractedCount,
    },
    previousRuns,
    previousSnapshot: isNewestSnapshot ? earlier.at(-1) : undefined,
    inheritedRows,
    notices: laterSnapshot
      ? [
          `Run ${laterSnapshot.id} is a later snapshot. This one only supplies records that the later ones have not accepted.`,
        ]
      : await describeOutdatedRows(context, later),
  };
}

/** The counted runs of the series that the incoming run joins, on each side of it and sorted by time. */
function splitSeries({
  graph,
  relation,
  loadMode,
  source,
  cluster,
  effectiveAt,
}: ComparisonContext): Record<"earlier" | "later", RunRow[]> {
  const isMember = (run: RunRow): boolean =>
    loadMode === "snapshot" ? run.source === source : loadMode === "upsert" && run.cluster === cluster;
  const members = graph.sortByTime(graph.runs.filter((run) => isCounted(run) && isMember(run)));
  const isLater = (run: RunRow): boolean =>
    !relation.predecessors.includes(run) && graph.isAfter(run, effectiveAt, relation.replaces?.lineage);
  return { earlier: members.filter((run) => !isLater(run)), later: members.filter(isLater) };
}

function listPreviousRuns({ graph, relation, loadMode, source }: ComparisonContext, earlier: RunRow[]): RunRow[] {
  const lastSnapshotIndex = earlier.findLastIndex(({ load_mode }) => load_mode === "snapshot");
  const blocked = graph.runs.filter((run) => isLive(run) && isBlocked(run) && run.source === source);
  const ofSeries =
    loadMode === "snapshot" ? [...earlier.slice(Math.max(0, lastSnapshotIndex)), ...blocked] : earlier.filter(isActive);
  return graph.sortByTime([...new Set([...ofSeries, ...relation.predecessors])]);
}

/** Fills `MATCHES_TABLE`, and counts the incoming rows that have a previous version, and an equal one. */
async function matchPreviousVersions(
  { db, relation: { sameBytes }, incoming, keyColumns, loadMode }: ComparisonContext,
  previousRuns: RunRow[],
): Promise<{ matchedCount: number; unchangedCount: number }> {
  const { store, total } = incoming;
  if (previousRuns.length > 0) await createMatchesTable(db);
  if (sameBytes && previousRuns.includes(sameBytes)) await matchByRowNumber(incoming, sameBytes, keyColumns);
  const isRecheck = sameBytes !== undefined && isCounted(sameBytes);
  const candidates = previousRuns.filter(
    (run) => run !== sameBytes && !(isRecheck && isVersioned(loadMode) && isCounted(run)),
  );
  const noMatch = { matchedCount: isRecheck ? total : 0, unchangedCount: isRecheck ? total : 0 };
  if (candidates.length === 0) return noMatch;

  const previous = await selectPreviousVersions(incoming, candidates, keyColumns, {
    newestOnly: isVersioned(loadMode),
  });
  const matchedCounts = await countSharedRows(store, await incoming.hashRows(keyColumns), previous);
  const matchedRuns = candidates.filter(({ id }) => matchedCounts.has(id));
  if (matchedRuns.length === 0) return noMatch;
  if (matchedRuns.some((run) => run.clean < run.total && !run.purged))
    await matchByIdentity(incoming, previous, matchedRuns, keyColumns);

  const unchangedCounts =
    keyColumns.length === 0
      ? matchedCounts
      : await countSharedRows(
          store,
          await incoming.hashRows([]),
          `(SELECT _run, _value_hash AS _hash FROM ${await addValueHashes(incoming, previous, matchedRuns)} AS hashed)`,
        );
  const sumOverCountedRuns = (counts: Map<string, number>): number =>
    Math.min(
      total,
      matchedRuns.filter(isCounted).reduce((sum, { id }) => sum + (counts.get(id) ?? 0), 0),
    );
  return { matchedCount: sumOverCountedRuns(matchedCounts), unchangedCount: sumOverCountedRuns(unchangedCounts) };
}

/** A fixed row has a counterpart if the file has it as it arrived, or as it was fixed. */
async function countRetractions(
  { relation, incoming, keyColumns, cluster }: ComparisonContext,
  before: RunRow[],
  isSeries: boolean,
): Promise<Omit<FeedFindings, "overlaps"> & Pick<Comparison, "inheritedRows">> {
  const { store } = incoming;
  const runs = before.filter((run) => store.hasRun(run));
  if (runs.every((run) => run === relation.sameBytes)) return { previousAcceptedCount: 0, retractedCount: 0 };
  const accepted = isSeries
    ? await selectStandingVersions(store, before, keyColumns)
    : `(SELECT * FROM ${await store.readIndex(runs, keyColumns)} AS indexed WHERE ${IS_ACCEPTED_NOW})`;
  const acceptedCounts = await countRowsByRun(store, accepted);
  const hashes = await incoming.hashRows(keyColumns);
  const withFixes = runs.filter((run) => run.fixed > 0 && acceptedCounts.has(run.id));
  const counterparts: Sql =
    withFixes.length === 0
      ? accepted
      : `(SELECT accepted._run, coalesce(arrival._hash, accepted._hash) AS _hash FROM ${accepted} AS accepted LEFT JOIN (
          SELECT * FROM ${await store.readIndex(withFixes, keyColumns, { skipCleanRows: true })} AS indexed
          WHERE ${IS_ARRIVAL} AND _state = 'fixed' AND _hash IN (SELECT _hash FROM ${hashes})
        ) AS arrival ON arrival._run = accepted._run AND arrival.${ROW} = accepted.${ROW})`;
  const sharedCounts = await countSharedRows(store, hashes, counterparts);
  const comparedCounts = new Map([...acceptedCounts].filter(([id]) => id !== relation.sameBytes?.id));
  const retractedCount = [...comparedCounts].reduce((sum, [id, count]) => sum + count - (sharedCounts.get(id) ?? 0), 0);
  const previousSnapshot = isSeries && cluster !== null ? before.at(-1) : undefined;
  return {
    previousAcceptedCount: sumCounts(isSeries ? acceptedCounts : comparedCounts),
    retractedCount,
    inheritedRows:
      previousSnapshot && !relation.predecessors.includes(previousSnapshot)
        ? await saveInheritedRows(store, previousSnapshot, accepted, [...acceptedCounts.keys()])
        : undefined,
  };
}

async function describeOutdatedRows({ incoming, keyColumns }: ComparisonContext, later: RunRow[]): Promise<string[]> {
  if (later.length === 0) return [];
  const { store } = incoming;
  const outdated = `(SELECT 'incoming' AS _run FROM ${await incoming.hashRows(keyColumns)} AS incoming
    WHERE _hash IN (SELECT _hash FROM ${await store.readIndex(later, keyColumns)} AS indexed WHERE ${IS_ACCEPTED_NOW}))`;
  const rowCount = sumCounts(await countRowsByRun(store, outdated));
  return rowCount > 0
    ? [`Later runs have newer versions of ${counted(rowCount, "row")}, and those stay downstream.`]
    : [];
}

import type { Overlap } from "@/lib/checks/kind";
import { foldedName, positionOfColumn } from "@/lib/column-names";
import { getKeyColumns } from "@/lib/contract/record-key";
import { isInFile, type Reading } from "@/lib/intake/reading";
import { getRun, type Run, type RunRow } from "@/lib/run/run";
import { isActive } from "@/lib/run/run-graph";
import { cleanRows, quarantinedRows } from "@/lib/run/stored-rows";
import { literal, type Sql } from "@/lib/sql/quote";
import { MALFORMED } from "@/lib/sql/rows";
import type { Workspace } from "@/lib/workspace/workspace";
import type { ComparisonContext } from "./comparison-context";
import { buildCellText, getComparisonType } from "./identity";
import { getIndexName } from "./index-files";
import { countRowsByRun, IS_ARRIVAL, type RecordStore } from "./record-store";
import { countSharedRows } from "./shared-rows";

const MIN_OVERLAP_ROWS = 3;
/** How many of the latest runs a file with no key is compared with row by row, where their columns differ from its. */
const DRIFT_WINDOW_RUNS = 10;

/** What the `overlap` check fails on, largest first. */
export async function listOverlaps(context: ComparisonContext): Promise<Overlap[]> {
  const { workspace, graph, relation, incoming, keyColumns, loadMode } = context;
  if (relation.ambiguousWith) return [{ ...describeRun(workspace, relation.ambiguousWith), cause: "equal_file" }];
  if (loadMode === "append" || loadMode === "snapshot") return [];

  const { store, total } = incoming;
  const runs = graph.runs.filter((run) => isActive(run) && store.hasRun(run) && !relation.predecessors.includes(run));
  const latest = runs.findLast((run) => run.total > 0);
  if (latest && hasChangedKey(context, getRun(workspace, latest.id)))
    return [{ ...describeRun(workspace, latest), cause: "changed_key" }];
  if (loadMode === "upsert") return [];
  const readHashes = (): Promise<Sql> => incoming.hashRows(keyColumns);
  const overlaps = await findOverlaps(workspace, store, { total, readHashes }, runs, keyColumns);
  return overlaps.length > 0 || keyColumns.length > 0
    ? overlaps
    : findDriftedOverlaps(context, runs.slice(-DRIFT_WINDOW_RUNS));
}

function describeRun(workspace: Workspace, { id }: RunRow): Pick<Overlap, "run" | "file"> {
  return { run: id, file: getRun(workspace, id).record.file };
}

function getColumnType({ columns }: Reading, name: string): string | undefined {
  const column = columns[positionOfColumn(columns, { name })];
  return column && isInFile(column) ? getComparisonType(column) : undefined;
}

function hasChangedKey(
  { incoming: { reading }, keyColumns, loadMode }: ComparisonContext,
  { record, version }: Run,
): boolean {
  // A file that lacks a key column is blocked by `columns`.
  if (keyColumns.some((name) => getColumnType(reading, name) === undefined)) return false;
  const isRekeyed =
    loadMode === "upsert" &&
    record.loadMode === "upsert" &&
    getIndexName(getKeyColumns(version.contract)) !== getIndexName(keyColumns);
  return isRekeyed || keyColumns.some((name) => getColumnType(record.reading, name) !== getColumnType(reading, name));
}

/**
 * Those of `runs` that share at least three rows with `incoming`, which are more than half of either. Largest first.
 * `readHashes` gives the hashes of the incoming rows, and is called only if there is a run to compare with.
 */
export async function findOverlaps(
  workspace: Workspace,
  store: RecordStore,
  incoming: { total: number; readHashes(): Promise<Sql> },
  runs: RunRow[],
  keyColumns: string[],
): Promise<Overlap[]> {
  const candidates = runs.filter((run) => store.hasRun(run) && Math.min(run.total, incoming.total) >= MIN_OVERLAP_ROWS);
  if (candidates.length === 0) return [];
  const hashes = await incoming.readHashes();
  const earlier = await store.createTable(
    "shared",
    `SELECT _run, _hash FROM ${await store.readIndex(candidates, keyColumns)} AS indexed
      WHERE ${IS_ARRIVAL} AND _hash IN (SELECT _hash FROM ${hashes} AS incoming)`,
  );
  // Most files share no row with any other, and grouping their hashes would show no more.
  if ((await countRowsByRun(store, earlier)).size === 0) return [];
  return selectOverlaps(workspace, candidates, await countSharedRows(store, hashes, earlier), incoming.total);
}

const selectOverlaps = (
  workspace: Workspace,
  runs: RunRow[],
  sharedCounts: Map<string, number>,
  total: number,
): Overlap[] =>
  runs
    .map((run) => ({ run, sharedRowCount: sharedCounts.get(run.id) ?? 0 }))
    .filter(
      ({ run, sharedRowCount }) =>
        sharedRowCount >= MIN_OVERLAP_ROWS && 2 * sharedRowCount > Math.min(run.total, total),
    )
    .sort((left, right) => right.sharedRowCount - left.sharedRowCount || right.run.seq - left.run.seq)
    .map(({ run, sharedRowCount }) => ({
      ...describeRun(workspace, run),
      cause: "shared_rows",
      sharedRowCount,
    }));

/**
 * A column that was added, removed or retyped changes the hash of every row, so the index would miss such a resend.
 * Where most columns are as they were, the rows are compared on those.
 */
async function findDriftedOverlaps({ workspace, incoming }: ComparisonContext, runs: RunRow[]): Promise<Overlap[]> {
  const { store, reading, rows, total } = incoming;
  const selectHashes = (relation: Sql, ownReading: Reading, names: string[]): Sql => {
    const texts = names.map((name): [string, Sql] => [
      name,
      buildCellText(store.hasher, ownReading, positionOfColumn(ownReading.columns, { name })),
    ]);
    return `SELECT ${store.hasher.hashTexts(texts)} AS _hash FROM ${relation} WHERE ${MALFORMED} IS NULL`;
  };
  const incomingHashes = new Map<string, Sql>();
  const sharedCounts = new Map<string, number>();
  for (const run of runs.filter(({ purged }) => !purged).map(({ id }) => getRun(workspace, id))) {
    const earlier = run.record.reading;
    const earlierTypes = new Map(
      earlier.columns.filter(isInFile).map((column) => [foldedName(column.name), getComparisonType(column)]),
    );
    const names = reading.columns
      .filter((column) => isInFile(column) && earlierTypes.get(foldedName(column.name)) === getComparisonType(column))
      .map(({ name }) => name);
    const columnCount = Math.max(reading.columns.length, earlier.columns.length);
    if (names.length === columnCount || 2 * names.length <= columnCount) continue;
    const hashes =
      incomingHashes.get(names.join()) ?? (await store.createTable("drifted", selectHashes(rows, reading, names)));
    incomingHashes.set(names.join(), hashes);
    const earlierHashes = [cleanRows(run), quarantinedRows(run)]
      .map((part) => selectHashes(part, earlier, names))
      .join(" UNION ALL ");
    const counts = await countSharedRows(
      store,
      hashes,
      `(SELECT ${literal(run.id)} AS _run, _hash FROM (${earlierHashes}))`,
    );
    sharedCounts.set(run.id, counts.get(run.id) ?? 0);
  }
  return selectOverlaps(workspace, runs, sharedCounts, total);
}

import { z } from "zod";
import type { RecordStore } from "@/lib/records/record-store";
import { getSeriesKeyColumns, selectStandingVersions } from "@/lib/records/standing-versions";
import { acceptedCount, assertBalance } from "@/lib/run/counts";
import type { RunRow } from "@/lib/run/run";
import { isActive, isCounted } from "@/lib/run/run-graph";
import { literals, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { entriesOfRun } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import { CHECKPOINT_PARTS, type CheckpointPart } from "./checkpoints";
import type { DeliveryGroup, DeliveryState } from "./delivery-groups";
import type { DisplacedRows } from "./displaced-rows";
import { omitErasedRecords } from "./erased-records";
import { freeTakenKeys, pairEqualRows } from "./pair-rows";
import { getLatestRestoreSeq } from "./restore-state";

export interface DeltaContext {
  workspace: Workspace;
  store: RecordStore;
  state: DeliveryState;
  displaced: DisplacedRows | null;
  /**
   * The checkpoints of `runs` as one relation: `_run`, `_row`, `_seq` (0 for a clean row), `key_run`, `key_row`, and the
   * `_hash` of the row's values where the checkpoint has it. Null if they have no rows.
   */
  readCheckpoints(runs: RunRow[], parts: readonly CheckpointPart[]): Promise<Sql | null>;
}

export interface RunDelta {
  run: RunRow;
  addedCount: number;
  addedCleanCount: number;
  retractedCount: number;
  changedParts: CheckpointPart[];
  /** See the column `checkpoints.is_complete`. */
  isComplete: boolean;
}

export interface DeliveryDelta {
  /**
   * `_run`, `_row`, `_seq`, `key_run`, `key_row` and `_action`: `add`, `retract`, `keep`, or `move` for a row that
   * downstream holds as an equal row of an earlier version. All but those to retract make up the next checkpoints.
   */
  rows: Sql;
  runs: RunDelta[];
}

/** The difference between the rows of `group` that should be downstream and those that are. */
export async function computeDeliveryDelta(context: DeltaContext, group: DeliveryGroup): Promise<DeliveryDelta> {
  const { workspace, store, state, displaced } = context;
  const [first, second] = group.runs;
  const resentRuns = group.runs.filter(({ id }) => state.checkpoints.get(id)?.needs_resend);
  // While a run stands alone its clean rows cannot change, so only those that were decided are looked at.
  const isIncremental =
    first !== undefined &&
    second === undefined &&
    resentRuns.length === 0 &&
    isActive(first) &&
    group.series.length === 0 &&
    state.checkpoints.get(first.id)?.is_complete === 1 &&
    !displaced?.runIds.has(first.id);
  const desired = await selectDesiredRows(context, group, isIncremental);
  const delivered = await context.readCheckpoints(group.runs, isIncremental ? ["decided"] : CHECKPOINT_PARTS);

  let compared: Sql = `(SELECT _run, ${ROW}, _seq, _run AS key_run, ${ROW} AS key_row, 'add' AS _action FROM ${desired} AS desired)`;
  if (delivered)
    compared = await store.createTable(
      "compared",
      `SELECT coalesce(desired._run, delivered._run) AS _run, coalesce(desired.${ROW}, delivered.${ROW}) AS ${ROW},
        coalesce(desired._seq, delivered._seq) AS _seq, coalesce(key_run, desired._run) AS key_run, coalesce(key_row, desired.${ROW}) AS key_row,
        CASE WHEN delivered._run IS NULL THEN 'add' WHEN desired._run IS NULL THEN 'retract' ELSE 'keep' END AS _action, delivered._hash
      FROM ${desired} AS desired FULL JOIN ${delivered} AS delivered
        ON delivered._run = desired._run AND delivered.${ROW} = desired.${ROW} AND delivered._seq = desired._seq`,
    );
  compared = await omitErasedRecords(context, group, compared);
  if (delivered && resentRuns.length > 0) compared = selectWithResentRows(compared, resentRuns);
  const before = await countActions(store, compared);
  assertDesiredCounts(context, group, before, isIncremental);

  const listRunsWith = (action: string): RunRow[] =>
    group.runs.filter((run) => before.some((count) => count.run === run.id && count.action === action));
  const [adding, retracting] = [listRunsWith("add"), listRunsWith("retract")];
  const pairableAdding = adding.filter((run) => !resentRuns.includes(run));
  const pairableRetracting = pairableAdding.some(({ purged }) => purged)
    ? retracting
    : retracting.filter((run) => !mayBeMissingDownstream(workspace, run));
  let rows =
    pairableAdding.length > 0 && pairableRetracting.length > 0
      ? await pairEqualRows(context, compared, pairableAdding, pairableRetracting)
      : compared;
  // Only a run that has delivered before can have rows downstream under its keys.
  if (delivered && adding.some(({ id }) => hasDelivered(workspace, id))) rows = await freeTakenKeys(store, rows);
  // The hashes of a run that retention purged can keep a row downstream, but its values cannot be sent.
  const purgedIds = group.runs.filter(({ purged }) => purged).map(({ id }) => id);
  if (purgedIds.length > 0)
    rows = `(SELECT * FROM ${rows} AS delta WHERE _action <> 'add' OR _run NOT IN (${literals(purgedIds)}))`;
  const after = rows === compared ? before : await countActions(store, rows);
  const runs = group.runs.map((run) => ({
    ...summarizeRun(run, before, after, isIncremental),
    ...(resentRuns.includes(run) && { changedParts: [...CHECKPOINT_PARTS] }),
  }));
  return { rows, runs };
}

/** Downstream holds no row of `resentRuns`: those to keep are added under their own keys, and none is retracted. */
function selectWithResentRows(compared: Sql, resentRuns: RunRow[]): Sql {
  const isResent = `_run IN (${literals(resentRuns.map(({ id }) => id))})`;
  return `(SELECT _run, ${ROW}, _seq, key_run, key_row, _action, _hash FROM ${compared} AS change WHERE NOT ${isResent}
    UNION ALL SELECT _run, ${ROW}, _seq, _run, ${ROW}, 'add', NULL FROM ${compared} AS change WHERE ${isResent} AND _action <> 'retract')`;
}

/** A delivery that a restore lost may have retracted a purged run's rows, so an equal newer row is sent, not paired. */
const mayBeMissingDownstream = (workspace: Workspace, { purged, seq }: RunRow): boolean =>
  purged === 1 && seq < getLatestRestoreSeq(workspace);

async function selectDesiredRows(
  { workspace, store, displaced }: DeltaContext,
  group: DeliveryGroup,
  isIncremental: boolean,
): Promise<Sql> {
  const selects = [
    `SELECT CAST('' AS VARCHAR) AS _run, CAST(0 AS BIGINT) AS ${ROW}, CAST(0 AS BIGINT) AS _seq WHERE false`,
  ];
  const selectUndisplaced = (rows: Sql, runs: RunRow[]): Sql => {
    const select = `SELECT accepted._run, accepted.${ROW}, _seq FROM ${rows} AS accepted`;
    return displaced && runs.some(({ id }) => displaced.runIds.has(id))
      ? `${select} LEFT JOIN ${displaced.table} AS displaced ON displaced._run = accepted._run AND displaced.${ROW} = accepted.${ROW} WHERE displaced._run IS NULL`
      : `${select} ${isIncremental ? "WHERE _seq > 0" : ""}`;
  };
  for (const series of group.series) {
    const standing = await selectStandingVersions(store, series, getSeriesKeyColumns(workspace, series));
    selects.push(selectUndisplaced(standing, series));
  }
  for (const run of listStandaloneRuns(group))
    selects.push(selectUndisplaced(await store.readAcceptedRows(run), [run]));
  return `(${selects.join(" UNION ALL ")})`;
}

const hasDelivered = (workspace: Workspace, runId: string): boolean =>
  entriesOfRun(workspace, runId, ["deliver"]).length > 0;

function listStandaloneRuns({ runs, series }: DeliveryGroup): RunRow[] {
  const members = new Set(series.flat());
  return runs.filter((run) => isCounted(run) && !members.has(run));
}

const actionCountSchema = z.object({
  run: z.string(),
  action: z.string(),
  is_clean: z.boolean(),
  row_count: z.number(),
  misplaced_count: z.number(),
});
type ActionCount = z.infer<typeof actionCountSchema>;

const countActions = ({ engine }: RecordStore, rows: Sql): Promise<ActionCount[]> =>
  engine.all(
    `SELECT _run AS run, _action AS "action", _seq = 0 AS is_clean, count(*) AS row_count,
      count(CASE WHEN key_row <> ${ROW} AND key_run = _run THEN 1 END) AS misplaced_count
    FROM ${rows} AS delta GROUP BY 1, 2, 3`,
    actionCountSchema,
  );

const sumRows = (counts: ActionCount[]): number => counts.reduce((sum, { row_count }) => sum + row_count, 0);

function assertDesiredCounts(
  { state }: DeltaContext,
  group: DeliveryGroup,
  counts: ActionCount[],
  isIncremental: boolean,
): void {
  if (state.graph.runs.some(({ displaces }) => displaces)) return;
  for (const run of listStandaloneRuns(group)) {
    assertBalance(run);
    const expectedCount = acceptedCount(run) - (isIncremental ? run.clean : 0);
    const rowCount = sumRows(counts.filter((count) => count.run === run.id && count.action !== "retract"));
    if (rowCount !== expectedCount)
      throw new Error(
        `Delivery aborted: the ledger counts ${expectedCount} accepted rows for run ${run.id}, and its files have ${rowCount}. Run "lazaret verify".`,
      );
  }
}

function summarizeRun(run: RunRow, before: ActionCount[], after: ActionCount[], isIncremental: boolean): RunDelta {
  const counts = after.filter((count) => count.run === run.id);
  const added = counts.filter(({ action }) => action === "add");
  const cleanDownstream = counts.filter(({ action, is_clean }) => is_clean && action !== "retract");
  // A row that moved to another run is only in the counts from before the pairing.
  const changes = [...before.filter((count) => count.run === run.id && count.action === "retract"), ...counts].filter(
    ({ action }) => action !== "keep",
  );
  return {
    run,
    addedCount: sumRows(added),
    addedCleanCount: sumRows(added.filter(({ is_clean }) => is_clean)),
    retractedCount: sumRows(counts.filter(({ action }) => action === "retract")),
    changedParts: CHECKPOINT_PARTS.filter((part) => changes.some(({ is_clean }) => is_clean === (part === "clean"))),
    isComplete:
      isIncremental ||
      (sumRows(cleanDownstream) === run.clean && cleanDownstream.every(({ misplaced_count }) => misplaced_count === 0)),
  };
}

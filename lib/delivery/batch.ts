import { sameColumn } from "@/lib/column-names";
import type { DuckDb } from "@/lib/engine/duckdb";
import { sqlType } from "@/lib/intake/cell-sql";
import { acceptedCount } from "@/lib/run/counts";
import { getRun, type Run } from "@/lib/run/run";
import { isActive } from "@/lib/run/run-graph";
import { distinctNames, literal, literals, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { loadRunOrigins } from "@/lib/triage/origins";
import type { Workspace } from "@/lib/workspace/workspace";
import type { CheckpointPart, CheckpointUpdate } from "./checkpoints";
import type { DeliveryBody } from "./deliveries";
import { type DeliveryGroup, type DeliveryState, isPending } from "./delivery-groups";
import type { DeliveredColumn, DeliveryPart } from "./delivery-schema";
import { computeDeliveryDelta, type DeliveryDelta, type DeltaContext, type RunDelta } from "./delta";
import { findDisplacedRows } from "./displaced-rows";

export const STAMPS: readonly string[] = ["_run", ROW, "_state", "_decision", "_waived"];

/** A DuckDB that nothing else uses, so that a projection in it stays at the head that was asked for. */
export interface DeliveryContext {
  workspace: Workspace;
  db: DuckDb;
  scratch: string;
}

/** One delivery's worth of what is owed. It is staged, and the ledger does not know it yet. */
export interface Batch extends Pick<DeliveryBody, "runs" | "columns" | "names" | "lake"> {
  checkpoints: CheckpointUpdate[];
  /** Null if nothing was owed after all, or it stays in a lake. */
  paths: Record<DeliveryPart, string> | null;
  /** It stopped at a change of schema. */
  more: boolean;
}

/** The rows of one run that a delivery adds. */
export interface Addition {
  run: Run;
  /** Selects their `_row`. Null if they are all of the run's accepted rows. */
  rowNumbers: Sql | null;
  rowCount: number;
  hasCleanRows: boolean;
}

/** Where a delivery is staged: in files, or in work tables on a cluster. */
export interface BatchWriter extends Pick<DeltaContext, "store" | "readCheckpoints"> {
  addRows(addition: Addition, columns: DeliveredColumn[]): Promise<void>;
  /** @param keys Selects `_run` and `_row`. */
  addRetractions(keys: Sql): Promise<void>;
  /** Stores a relation in the shape of `readCheckpoints`, and returns what gives each run's part of it. */
  writeCheckpoints(rows: Sql): Promise<(runId: string, part: CheckpointPart) => Promise<Buffer | null>>;
  /** Called once, if anything was added or retracted, or for a reset. */
  finish(batch: Batch): Promise<Pick<Batch, "names" | "paths" | "lake">>;
}

/** A decimal's precision is left out: it is settled for each file, and always delivered as the widest. */
const getDeliveredColumns = ({ record }: Run): DeliveredColumn[] =>
  record.reading.columns.map(({ name, type, scale }) => ({ name, type, scale }));

const isSameSchema = (some: DeliveredColumn[], others: DeliveredColumn[]): boolean =>
  some.length === others.length &&
  some.every((one) => others.some((other) => sameColumn(one, other) && sqlType(one) === sqlType(other)));

export const namesOf = (columns: DeliveredColumn[], moreStamps: string[] = []): string[] =>
  distinctNames(
    columns.map(({ name }) => name),
    [...STAMPS, ...moreStamps],
  );

/** The groups among `groups` whose delta may not be empty, with what is needed to compute it. */
export async function prepareDeltas(
  workspace: Workspace,
  { store, readCheckpoints }: Pick<BatchWriter, "store" | "readCheckpoints">,
  state: DeliveryState,
  groups: DeliveryGroup[],
): Promise<{ context: DeltaContext; changedGroups: DeliveryGroup[] }> {
  const pending = groups.filter(isPending);
  const displaced = await findDisplacedRows(workspace, store, state.graph);
  const mayDisplace = pending.some(({ pendingRuns }) => pendingRuns.some(({ displaces }) => displaces));
  const isAffected = ({ runs }: DeliveryGroup): boolean =>
    runs.some(({ id }) => displaced?.runIds.has(id) || state.checkpoints.get(id)?.is_complete === 0);
  // These go first, so that the run which affects them stays pending if the batch stops early.
  const affected = mayDisplace ? groups.filter((group) => !isPending(group) && isAffected(group)) : [];
  return { context: { workspace, store, state, displaced, readCheckpoints }, changedGroups: [...affected, ...pending] };
}

/** Stages what is owed, up to a change of schema. While the schema stays, so does the `previous` order of columns. */
export async function writeBatch(
  workspace: Workspace,
  writer: BatchWriter,
  state: DeliveryState,
  groups: DeliveryGroup[],
  previous: DeliveredColumn[] = [],
): Promise<Batch> {
  const batch: Batch = { runs: [], columns: previous, names: [], checkpoints: [], paths: null, more: false };
  const { context, changedGroups } = await prepareDeltas(workspace, writer, state, groups);
  let hasRows = false;
  for (const group of changedGroups) {
    const delta = await computeDeliveryDelta(context, group);
    const written: RunDelta[] = [];
    const deferred: RunDelta[] = [];
    for (const runDelta of delta.runs.filter(({ addedCount }) => addedCount > 0)) {
      const run = { ...getRun(workspace, runDelta.run.id), row: runDelta.run };
      if (!isSameSchema(batch.columns, getDeliveredColumns(run))) {
        if (hasRows) {
          deferred.push(runDelta);
          continue;
        }
        batch.columns = getDeliveredColumns(run);
      }
      await writer.addRows(buildAddition(run, runDelta, delta), batch.columns);
      written.push(runDelta);
      hasRows = true;
    }
    batch.more = deferred.length > 0;
    if (batch.more && written.length === 0) break;

    const retractedCount = delta.runs.reduce((sum, runDelta) => sum + runDelta.retractedCount, 0);
    if (retractedCount > 0)
      await writer.addRetractions(
        `SELECT key_run AS _run, key_row AS ${ROW} FROM ${delta.rows} AS delta WHERE _action = 'retract'`,
      );
    batch.runs.push(...listDeliveredRuns(workspace, group, delta, written));
    batch.checkpoints.push(...(await buildCheckpointUpdates(writer, state, delta, deferred)));
    if (batch.more) break;
  }
  return batch.runs.length === 0 && !state.reset ? batch : { ...batch, ...(await writer.finish(batch)) };
}

const buildAddition = (run: Run, { addedCount, addedCleanCount }: RunDelta, { rows }: DeliveryDelta): Addition => ({
  run,
  rowNumbers:
    addedCount === acceptedCount(run.row)
      ? null
      : `SELECT ${ROW} FROM ${rows} AS delta WHERE _run = ${literal(run.id)} AND _action = 'add'`,
  rowCount: addedCount,
  hasCleanRows: addedCleanCount > 0,
});

/** A retraction is listed under the run that was taken back, else under the newest that has changed. */
function listDeliveredRuns(
  workspace: Workspace,
  group: DeliveryGroup,
  delta: DeliveryDelta,
  written: RunDelta[],
): DeliveryBody["runs"] {
  const newestRun = group.pendingRuns.findLast(isActive);
  const retractedCounts = new Map<string, number>();
  for (const { run, retractedCount } of delta.runs) {
    const { id } = run.withdrawn ? run : (newestRun ?? run);
    retractedCounts.set(id, (retractedCounts.get(id) ?? 0) + retractedCount);
  }
  return delta.runs.flatMap((runDelta) => {
    const { id } = runDelta.run;
    const [count, retracted] = [written.includes(runDelta) ? runDelta.addedCount : 0, retractedCounts.get(id) ?? 0];
    return count + retracted > 0 ? { run: id, file: getRun(workspace, id).record.file, count, retracted } : [];
  });
}

async function buildCheckpointUpdates(
  writer: BatchWriter,
  { checkpoints }: DeliveryState,
  delta: DeliveryDelta,
  deferred: RunDelta[],
): Promise<CheckpointUpdate[]> {
  const isDeferred = `_action = 'add' AND _run IN (${literals(["", ...deferred.map(({ run }) => run.id)])})`;
  const downstream = `(SELECT _run, ${ROW}, _seq, key_run, key_row FROM ${delta.rows} AS delta WHERE _action <> 'retract' AND NOT (${isDeferred}))`;
  const hasChanges = delta.runs.some(({ changedParts }) => changedParts.length > 0);
  const readPart = hasChanges ? await writer.writeCheckpoints(downstream) : null;
  const updates: CheckpointUpdate[] = [];
  for (const runDelta of delta.runs) {
    const { run, changedParts, isComplete } = runDelta;
    if (changedParts.length === 0 && checkpoints.get(run.id)?.head === run.head) continue;
    const isWhole = !deferred.includes(runDelta);
    if (!isWhole && checkpoints.get(run.id)?.needs_resend) continue;
    const update: CheckpointUpdate = {
      run,
      head: isWhole ? run.head : 0,
      is_complete: Number(isWhole && isComplete),
      needs_resend: 0,
    };
    for (const part of changedParts) update[part] = await readPart?.(run.id, part);
    updates.push(update);
  }
  return updates;
}

/** The id of the original decision that accepted the row `r` of this run. */
export function decisionOf(workspace: Workspace, run: Run): Sql {
  const entries = loadRunOrigins(workspace, run.id);
  // A lookup and not a join, which would lose the order.
  return `CAST([${literals(entries.map(({ decision }) => decision))}] AS VARCHAR[])[list_position(CAST([${entries.map(({ seq }) => seq).join(", ")}] AS BIGINT[]), r._origin_seq)]`;
}

import { rm } from "node:fs/promises";
import type { Actor } from "@/lib/actor";
import { getContract } from "@/lib/contract/version";
import { invalid, refused } from "@/lib/errors";
import { describeRunStates } from "@/lib/run/dataset-runs";
import { getRun, getRunRow, type RunRow } from "@/lib/run/run";
import { appendEntry, entriesOfRun, MOVED, newId, untilCommitted } from "@/lib/workspace/ledger";
import { type Checksum, moveIntoPlace, storeInPlace } from "@/lib/workspace/stored-files";
import type { Workspace } from "@/lib/workspace/workspace";
import { withOwnDb } from "@/lib/workspace/workspace-db";
import { type Batch, type BatchWriter, type DeliveryContext, writeBatch } from "./batch";
import { markForResend, saveCheckpoint } from "./checkpoints";
import { type DeliveryBody, getDelivery, latestDelivery, markReceived, storedName, tables } from "./deliveries";
import { type DeliveryState, isPending, listPendingGroups, loadDeliveryState, type Reset } from "./delivery-groups";
import type { Delivery, DeliveryPart, Offer } from "./delivery-schema";
import { FileBatchWriter } from "./file-writer";
import { loadResetState } from "./reset";
import { assertNotPaused, getRestoreState, refuseTableReset } from "./restore-state";
import { inDeliveryTurn } from "./turn";

export interface DeliveryRequest {
  dataset: string;
  /** The same id gives the same delivery again. */
  id?: string;
  /** For runs that were checked on Trino: the table there that takes their rows, in place of files. */
  table?: string;
  actor: Actor;
  /** For example data: when the ledger says it happened. */
  at?: Date;
  memoryLimit?: string;
}

/**
 * Offers the delivery that `id` names, else one that nobody has received, else a new one. It counts as received once
 * `handOver` has resolved, or without that at `markReceived`, so a crash anywhere leaves it to the next caller.
 */
export async function deliver(
  workspace: Workspace,
  request: DeliveryRequest,
  handOver?: (offer: Offer) => Promise<void>,
): Promise<Offer> {
  const { dataset } = request;
  getContract(workspace, dataset);
  return inDeliveryTurn(workspace, dataset, async () => {
    const restoreState = getRestoreState(workspace, dataset);
    assertNotPaused(dataset, restoreState);
    const isReset = restoreState?.status === "reset_pending";
    if (isReset && request.table !== undefined) refuseTableReset(dataset, restoreState.last_known);
    const offer =
      earlierOffer(workspace, request) ??
      (await untilCommitted(() =>
        isReset ? attemptReset(workspace, request, (restoreState.last_loaded ?? 0) + 1) : attempt(workspace, request),
      ));
    if (offer.delivery?.tables) offer.delivery = await arrived(workspace, offer.delivery);
    if (!handOver) return offer;
    await handOver(offer);
    return { ...offer, delivery: offer.delivery && markReceived(workspace, dataset, offer.delivery.delivery) };
  });
}

/** A delivery to a table is received once the table has it. */
async function arrived(workspace: Workspace, delivery: Delivery): Promise<Delivery> {
  const lake = !delivery.received && latestDelivery(workspace, delivery.dataset)?.lake;
  if (!lake) return delivery;
  await (await import("@/lib/source/trino/publish-delivery")).publishToLake(delivery, lake);
  const received = markReceived(workspace, delivery.dataset, delivery.delivery);
  await (await import("@/lib/source/trino/sweep")).sweepLake(workspace);
  return received;
}

function earlierOffer(workspace: Workspace, request: DeliveryRequest): Offer | null {
  const { dataset, id } = request;
  const latest = latestDelivery(workspace, dataset);
  const ids = tables.selectFrom("delivery_ids").select("number").where("dataset", "=", dataset);
  const named = id === undefined ? undefined : workspace.get(ids.where("id", "=", id))?.number;
  const number = named ?? (latest?.received === false ? latest.delivery : undefined);
  if (number === undefined) return null;
  const delivery = getDelivery(workspace, dataset, number);
  if (request.table !== undefined && delivery.files)
    throw refused(`Delivery ${number} of ${dataset} is one of files. Take it with --to first.`);
  if (named === undefined) nameDelivery(workspace, request, number);
  const more =
    number !== latest?.delivery ||
    listPendingGroups(workspace, dataset).length > 0 ||
    getRestoreState(workspace, dataset)?.status === "reset_pending";
  return { delivery, more };
}

function nameDelivery(workspace: Workspace, { dataset, id }: DeliveryRequest, number: number): void {
  if (id !== undefined) workspace.run(tables.insertInto("delivery_ids").values({ dataset, id, number }));
}

export const withDeliveryContext = <Result>(
  workspace: Workspace,
  use: (context: DeliveryContext) => Promise<Result>,
  memoryLimit?: string,
): Promise<Result> => withOwnDb(workspace, (db, scratch) => use({ workspace, db, scratch }), memoryLimit);

async function attempt(workspace: Workspace, request: DeliveryRequest): Promise<Offer | typeof MOVED> {
  const { dataset, table } = request;
  const state = loadDeliveryState(workspace, dataset);
  const pending = state.groups.filter(isPending);
  if (pending.length === 0) return { delivery: null, more: false };
  const first = pending.find(({ cluster }) => (cluster !== null) === (table !== undefined));
  if (!first?.runs[0]) {
    throw invalid(
      table === undefined
        ? `The rows that ${dataset} owes are on a Trino cluster. Deliver them to a table there, with --table.`
        : `The rows that ${dataset} owes were not checked on Trino. Deliver them to a folder, with --to.`,
    );
  }
  const elsewhere = first.cluster && pending.find(({ cluster }) => cluster !== null && cluster !== first.cluster);
  if (elsewhere)
    throw refused(
      `Run ${elsewhere.runs[0]?.id} was checked on another cluster than the dataset's earlier runs, so they cannot share a table.`,
    );
  const groups = state.groups.filter(({ cluster }) => cluster === first.cluster);
  const { lake } = getRun(workspace, first.runs[0].id).record;
  const previous = latestDelivery(workspace, dataset);
  const stageAndCommit = async (writer: BatchWriter): Promise<Offer | typeof MOVED> => {
    const batch = await writeBatch(workspace, writer, state, groups, previous?.columns);
    const more = batch.more || pending.some((group) => !groups.includes(group));
    return commit(workspace, request, { ...batch, more }, (previous?.delivery ?? 0) + 1);
  };
  const make = async (context: DeliveryContext): Promise<Offer | typeof MOVED> => {
    if (!lake || table === undefined) return stageAndCommit(new FileBatchWriter(context));
    const { withWork } = await import("@/lib/source/trino/work");
    const { TrinoBatchWriter } = await import("@/lib/source/trino/stage-delivery");
    return withWork(workspace, lake.address, {}, (work) => stageAndCommit(new TrinoBatchWriter(context, work, table)));
  };
  return runAttempt(workspace, state, make, request.memoryLimit);
}

/** Unlike an ordinary delivery, a reset is made even if it has no rows. */
function attemptReset(workspace: Workspace, request: DeliveryRequest, number: number): Promise<Offer | typeof MOVED> {
  const state = loadResetState(workspace, request.dataset);
  const groups = state.groups.filter(({ cluster }) => cluster === null);
  const previousColumns = latestDelivery(workspace, request.dataset)?.columns;
  const stageAndCommit = async (context: DeliveryContext): Promise<Offer | typeof MOVED> => {
    const batch = await writeBatch(
      workspace,
      new FileBatchWriter(context, state.reset),
      state,
      groups,
      previousColumns,
    );
    return commit(workspace, request, batch, number, state.reset);
  };
  return runAttempt(workspace, state, stageAndCommit, request.memoryLimit);
}

function runAttempt(
  workspace: Workspace,
  state: DeliveryState,
  make: (context: DeliveryContext) => Promise<Offer | typeof MOVED>,
  memoryLimit?: string,
): Promise<Offer | typeof MOVED> {
  return withDeliveryContext(workspace, make, memoryLimit).catch((error) => {
    // A purge may have taken a run's files from under it.
    if (state.graph.runs.every((run) => isStillValid(workspace, run))) throw error;
    return MOVED;
  });
}

/** Other decisions only add to the accepted rows, and can wait for the next delivery. So a busy analyst starves none. */
function isStillValid(workspace: Workspace, run: RunRow): boolean {
  const row = getRunRow(workspace, run.id);
  if (row.head === run.head) return true;
  const hasUndo = entriesOfRun(workspace, run.id, ["undo"]).some(({ seq }) => seq > run.head);
  return !hasUndo && row.has_records === run.has_records && describeRunStates([row]) === describeRunStates([run]);
}

async function commit(
  workspace: Workspace,
  request: DeliveryRequest,
  { paths, lake, checkpoints, runs, columns, names, more }: Batch,
  number: number,
  reset?: Reset,
): Promise<Offer | typeof MOVED> {
  const { dataset, actor, at } = request;
  const id = newId("e");
  const store = async (part: DeliveryPart, path: string): Promise<Checksum> => {
    const checksum = await storeInPlace(path);
    await moveIntoPlace(path, workspace.path(storedName(id, part, checksum)));
    return checksum;
  };
  const place = paths
    ? { rows: await store("rows", paths.rows), retractions: await store("retractions", paths.retractions) }
    : lake && { lake };
  const body: DeliveryBody | undefined = place && {
    delivery: number,
    reset: reset && true,
    count: runs.reduce((sum, { count }) => sum + count, 0),
    retracted: runs.reduce((sum, { retracted }) => sum + retracted, 0),
    runs,
    columns,
    names,
    ...place,
  };
  const isCommitted = workspace.transaction(() => {
    if (!checkpoints.every(({ run }) => isStillValid(workspace, run))) return false;
    for (const runId of reset?.resentRunIds ?? []) markForResend(workspace, runId);
    for (const checkpoint of checkpoints) saveCheckpoint(workspace, checkpoint);
    if (!body) return true;
    const { seq } = appendEntry(workspace, {
      id,
      at,
      action: "deliver",
      dataset,
      runs: runs.map(({ run }) => run),
      actor,
      body,
    });
    workspace.run(tables.insertInto("deliveries").values({ dataset, number, seq, rows_seq: seq }));
    nameDelivery(workspace, request, number);
    return true;
  });
  if (isCommitted) return { delivery: body ? getDelivery(workspace, dataset, number) : null, more };
  await rm(workspace.path("deliveries", id), { recursive: true, force: true });
  return MOVED;
}

import { readdir, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import type { Actor } from "@/lib/actor";
import { copyToParquet } from "@/lib/engine/copy";
import { loadRunGraph } from "@/lib/run/dataset-runs";
import { getRunRow } from "@/lib/run/run";
import { storedParquet } from "@/lib/run/stored-rows";
import { allOf, literals, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { appendEntry } from "@/lib/workspace/ledger";
import { moveIntoPlace, storeInPlace } from "@/lib/workspace/stored-files";
import type { Workspace } from "@/lib/workspace/workspace";
import { type DeliveryContext, prepareDeltas } from "./batch";
import { withDeliveryContext } from "./deliver";
import {
  type erasureBodySchema,
  getDelivery,
  latestDelivery,
  listDeliveries,
  storedName,
  storedPath,
  tables,
} from "./deliveries";
import { type DeliveryGroup, groupRelatedRuns, isPending, loadDeliveryState } from "./delivery-groups";
import type { Delivery } from "./delivery-schema";
import { computeDeliveryDelta } from "./delta";
import { FileBatchWriter } from "./file-writer";
import { getRestoreState } from "./restore-state";
import { inDeliveryTurn } from "./turn";

/** Whether a purge of this run would cost downstream a row or a retraction. A dataset that never delivers owes none. */
export async function owesRows(workspace: Workspace, id: string): Promise<boolean> {
  const { dataset, cluster } = getRunRow(workspace, id);
  const latest = latestDelivery(workspace, dataset);
  const restoreStatus = getRestoreState(workspace, dataset)?.status;
  // A reset sends the run's rows again.
  if (restoreStatus === "reset_pending" || (restoreStatus === "paused" && latest)) return true;
  if (!latest) return false;
  if (!latest.received && latest.runs.some(({ run }) => run === id)) return true;
  return inDeliveryTurn(workspace, dataset, async () => {
    const state = loadDeliveryState(workspace, dataset);
    const groups = state.groups.filter(({ runs }) => runs.some((run) => run.id === id));
    const isDisplacing = ({ pendingRuns }: DeliveryGroup): boolean => pendingRuns.some(({ displaces }) => displaces);
    const [group] = groups;
    if (!group || !(isPending(group) || state.groups.some(isDisplacing))) return false;
    // Only its cluster could tell that nothing has changed after all.
    if (cluster !== null) return isPending(group);
    return withDeliveryContext(workspace, async (deliveryContext) => {
      const { context } = await prepareDeltas(workspace, new FileBatchWriter(deliveryContext), state, groups);
      const { runs } = await computeDeliveryDelta(context, group);
      const isCause = group.pendingRuns.some((run) => run.id === id);
      return runs.some(
        ({ run, changedParts, retractedCount }) =>
          (run.id === id && changedParts.length > 0) || (isCause && retractedCount > 0),
      );
    });
  });
}

/**
 * Takes the rows of purged runs out of the stored deliveries, once run `id` is marked as purged. A row stays while a run
 * that is not purged accounts for it. Each new file is named by an `erase` entry. It needs none of the run's own files,
 * and a second call finishes what a crash cut short.
 */
export async function eraseFromDeliveries(workspace: Workspace, id: string, actor: Actor): Promise<void> {
  const { dataset } = getRunRow(workspace, id);
  await inDeliveryTurn(workspace, dataset, async () => {
    const related =
      groupRelatedRuns(loadRunGraph(workspace, dataset)).find((runs) => runs.some((run) => run.id === id)) ?? [];
    const purgedIds = related.filter(({ purged }) => purged).map((run) => run.id);
    const deliveries = listDeliveries(workspace, dataset).filter(
      ({ files, runs, count, erased }) =>
        files &&
        (erased < count || runs.some(({ run }) => run === id)) &&
        runs.some(({ run }) => purgedIds.includes(run)),
    );
    if (deliveries.length === 0) return;
    await withDeliveryContext(workspace, async (context) => {
      const checkpoints = await new FileBatchWriter(context).readCheckpoints(related.filter(({ purged }) => !purged));
      const isPurged = (run: Sql): Sql => `${run} IN (${literals(purgedIds)})`;
      if (checkpoints)
        await context.db.run(
          `CREATE TEMP TABLE accounted AS SELECT key_run, key_row FROM ${checkpoints} WHERE ${isPurged("key_run")}`,
        );
      const isErased = allOf([
        isPurged("r._run"),
        checkpoints && `NOT EXISTS (FROM accounted WHERE key_run = r._run AND key_row = r.${ROW})`,
      ]);
      for (const delivery of deliveries) {
        await eraseRows(context, delivery, isErased, id, actor);
        await removeSuperseded(workspace, getDelivery(workspace, dataset, delivery.delivery));
      }
    });
  });
}

async function eraseRows(
  context: DeliveryContext,
  delivery: Delivery,
  isOwn: Sql,
  run: string,
  actor: Actor,
): Promise<void> {
  const { workspace, db, scratch } = context;
  const { dataset, entry, delivery: number, columns } = delivery;
  const stored = storedPath(workspace, delivery, "rows");
  const rows = `${storedParquet({ dir: dirname(stored) }, basename(stored))} AS r`;
  const { count } = await db.one(
    `SELECT count(*) AS count FROM ${rows} WHERE ${isOwn}`,
    z.object({ count: z.number() }),
  );
  if (count === 0) return;
  const path = join(scratch, entry);
  await copyToParquet(db, `FROM ${rows} WHERE NOT ${isOwn}`, path, { columns: columns.length });
  const checksum = await storeInPlace(path);
  await moveIntoPlace(path, workspace.path(storedName(entry, "rows", checksum)));
  const body: z.infer<typeof erasureBodySchema> = { delivery: number, erased: delivery.erased + count, rows: checksum };
  workspace.transaction(() => {
    const { seq } = appendEntry(workspace, { action: "erase", dataset, runs: [run], actor, body: { ...body, count } });
    workspace.run(
      tables
        .updateTable("deliveries")
        .set({ rows_seq: seq })
        .where("dataset", "=", dataset)
        .where("number", "=", number),
    );
  });
}

async function removeSuperseded(workspace: Workspace, delivery: Delivery): Promise<void> {
  const current = storedPath(workspace, delivery, "rows");
  for (const name of await readdir(dirname(current)))
    if (name.startsWith("rows-") && name !== basename(current)) await rm(join(dirname(current), name));
}

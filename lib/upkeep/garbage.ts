import { existsSync, readdirSync, renameSync, statSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { datasetNames } from "@/lib/contract/version";
import { inDeliveryTurn } from "@/lib/delivery/turn";
import { findEntry, newId } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { namedReferences } from "./named-files";

/** Work may be under way in a process that does not show here, such as one in another container. */
const RECENT_MILLISECONDS = 60 * 60_000;

async function sweep(
  workspace: Workspace,
  folder: string,
  age: number,
  isGarbage: (name: string, changed: number) => boolean,
): Promise<void> {
  for (const name of await readdir(workspace.path(folder)).catch(() => [])) {
    const changed =
      statSync(workspace.path(folder, name), { throwIfNoEntry: false })?.ctimeMs ?? Number.POSITIVE_INFINITY;
    if (changed <= Date.now() - age && isGarbage(name, changed))
      await rm(workspace.path(folder, name), { recursive: true, force: true });
  }
}

/** Removes the scratch folders that killed processes left. */
export const sweepScratch = (workspace: Workspace, age: number = RECENT_MILLISECONDS): Promise<void> =>
  sweep(workspace, "scratch", age, (name, changed) => {
    const pid = Number.parseInt(name, 10);
    // In a container, the server that was killed had the same id as this one.
    return pid === process.pid ? changed < performance.timeOrigin : !isRunning(pid);
  });

/** Also removes the runs and deliveries that were written but never committed. Each folder has its entry's id. */
export async function sweepGarbage(workspace: Workspace): Promise<void> {
  await sweepScratch(workspace);
  for (const folder of ["runs", "deliveries"])
    await sweep(workspace, folder, RECENT_MILLISECONDS, (name) => !findEntry(workspace, name));
  const retained = query.selectFrom("runs").select("id").where("purged", "=", 1).where("has_records", "=", 1);
  await sweep(workspace, "retained", RECENT_MILLISECONDS, (name) => !workspace.get(retained.where("id", "=", name)));
  // An uploaded reference waits for its contract, which may be a day in the writing.
  const named = new Set(namedReferences(workspace).map(({ sha256 }) => sha256));
  await sweep(workspace, "references", 24 * RECENT_MILLISECONDS, (name) => !named.has(name));
}

/**
 * Removes every run and delivery directory that no ledger entry names, however recent. A check that was about to
 * commit finds its directory missing and starts again. A delivery in progress is awaited.
 */
export async function removeUncommittedDirectories(workspace: Workspace): Promise<void> {
  const isUncommitted = (name: string): boolean => !findEntry(workspace, name);
  const listUncommitted = (parent: string): string[] =>
    existsSync(workspace.path(parent)) ? readdirSync(workspace.path(parent)).filter(isUncommitted) : [];
  const removeDirectory = (...parts: string[]): Promise<void> =>
    rm(workspace.path(...parts), { recursive: true, force: true });

  for (const name of listUncommitted("runs")) {
    const discardedName = newId("discarded");
    // The rename is atomic and holds the ledger's write lock, so no check commits a partly removed directory.
    workspace.transaction(() => {
      if (isUncommitted(name) && existsSync(workspace.path("runs", name)))
        renameSync(workspace.path("runs", name), workspace.path("runs", discardedName));
    });
    await removeDirectory("runs", discardedName);
  }

  const deliveryNames = listUncommitted("deliveries");
  if (deliveryNames.length === 0) return;
  // A delivery holds its dataset's lock until it commits, so what is uncommitted after each lock was free is abandoned.
  for (const dataset of datasetNames(workspace)) await inDeliveryTurn(workspace, dataset, async () => {});
  for (const name of deliveryNames.filter(isUncommitted)) await removeDirectory("deliveries", name);
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Actor } from "@/lib/actor";
import { advanceCheckpoint } from "@/lib/delivery/checkpoints";
import { eraseFromDeliveries, owesRows } from "@/lib/delivery/erase";
import { invalid, messageOf, refused } from "@/lib/errors";
import { eraseFromInbox } from "@/lib/incident/inbox-kept";
import { removeIndexSegments } from "@/lib/records/index-segments";
import { storeRetainedIndexes } from "@/lib/records/retained-index";
import { loadRunGraph } from "@/lib/run/dataset-runs";
import { getRun, getRunRow, type RunRow, runDir } from "@/lib/run/run";
import { forgetProjection } from "@/lib/triage/projections";
import { eraseRuleValues } from "@/lib/triage/rules/store";
import { allocateDiskReserve, releaseDiskReserve } from "@/lib/workspace/disk-reserve";
import { appendEntry } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { workspaceDb } from "@/lib/workspace/workspace-db";
import { removeUncommittedDirectories, sweepScratch } from "./garbage";
import { type PurgeResult, purgeRequestSchema } from "./purge-schema";

/**
 * Erases a run's values everywhere in the workspace, and keeps its counts and decisions. The runs that it replaced go
 * with it, as they hold the same rows. Nothing is retracted. A purge for `retention` asks its `unless` under the
 * ledger's lock, keeps the run's record index, and lets the standing rules saved from the run live out their term.
 */
export async function purge(
  workspace: Workspace,
  id: string,
  asked: { reason: string },
  actor: Actor,
  retention?: { unless(): boolean },
): Promise<PurgeResult> {
  const { reason } = purgeRequestSchema.parse(asked);
  releaseDiskReserve(workspace.dir);
  const undelivered =
    !getRunRow(workspace, id).purged &&
    // It writes scratch files only for a run that has changed since the last delivery.
    (await owesRows(workspace, id).catch((error) => isDiskFull(error) || Promise.reject(error)));
  const target = getRunRow(workspace, id);
  const retained =
    retention && target.cluster === null && !target.purged ? await storeRetainedIndexes(workspace, target) : undefined;
  const runs = workspace.transaction(() => {
    if (retention?.unless()) return [];
    const row = getRunRow(workspace, id);
    // Retention takes each earlier snapshot in its own time.
    const rows = withReplaced(workspace, row, { includeSuperseded: !retention });
    const fresh = rows.filter(({ purged, has_records }) => !purged || (has_records && !retention));
    if (fresh.length > 0) {
      const freshIds = fresh.map((one) => one.id);
      const body = { undelivered, retained };
      const { seq } = appendEntry(workspace, {
        action: "purge",
        dataset: row.dataset,
        runs: freshIds,
        actor,
        reason,
        body,
      });
      for (const one of fresh) {
        const erasure = retained && one.id === id ? {} : { has_records: 0, content_digest: null };
        workspace.run(
          query
            .updateTable("runs")
            .set({ purged: 1, head: seq, ...erasure })
            .where("id", "=", one.id),
        );
        advanceCheckpoint(workspace, one, seq);
      }
      workspace.run(query.deleteFrom("sealed").where("run", "in", freshIds));
    }
    for (const one of rows) eraseRuleValues(workspace, one.id, retention !== undefined);
    return rows.map((one) => one.id);
  });
  // First, because rewriting a stored delivery needs the disk space that these files occupy.
  for (const run of runs) await removeRunFiles(workspace, run);
  for (const run of runs) await erase(workspace, run, actor);
  allocateDiskReserve(workspace.dir);
  if (runs.length > 0 && getRun(workspace, id).record.lake && !(await sweepClusters(workspace))) {
    throw refused(
      `Run ${id} is purged here, but its cluster could not be reached, so its work tables there remain. Purge it again.`,
    );
  }
  return { runs, undelivered };
}

export const sweepClusters = async (workspace: Workspace): Promise<boolean> =>
  (await import("@/lib/source/trino/sweep")).sweepLake(workspace);

function withReplaced(
  workspace: Workspace,
  row: RunRow,
  { includeSuperseded }: { includeSuperseded: boolean },
): RunRow[] {
  const { runs } = loadRunGraph(workspace, row.dataset);
  const found = [row];
  for (const { id } of found)
    found.push(
      ...runs.filter(({ replaced_by, superseded }) => replaced_by === id && (includeSuperseded || !superseded)),
    );
  return found;
}

/** Node, DuckDB and SQLite each report it in their own error type. */
const isDiskFull = (error: unknown): boolean => /no space left on device|disk is full/i.test(messageOf(error));

async function removeRunFiles(workspace: Workspace, run: string): Promise<void> {
  await forgetProjection(await workspaceDb(workspace), run);
  const { dataset, has_records } = getRunRow(workspace, run);
  if (!has_records) {
    await rm(workspace.path("retained", run), { recursive: true, force: true });
    await removeIndexSegments(workspace, dataset);
  }
  const directory = runDir(workspace, run);
  for (const name of await readdir(directory).catch(() => []))
    await rm(join(directory, name), { recursive: true, force: true });
}

/** The run's folder goes last, so that while it is there the purge is known to be unfinished. */
async function erase(workspace: Workspace, run: string, actor: Actor): Promise<void> {
  await sweepScratch(workspace, 0);
  await removeUncommittedDirectories(workspace);
  await eraseFromInbox(workspace, run);
  await eraseFromDeliveries(workspace, run, actor).catch((error) => {
    if (!isDiskFull(error)) throw error;
    throw invalid(
      `Run ${run} is marked as purged and its files are deleted, but the disk is too full to rewrite the stored deliveries that hold its rows. Free more space, for example by purging other runs, and purge it again.`,
    );
  });
  if (!workspace.dropOldPages()) {
    throw new Error(
      `Run ${run} is marked as purged, but another process is reading the ledger, so some values remain. Purge it again.`,
    );
  }
  await rm(runDir(workspace, run), { recursive: true, force: true });
}

/** Completes the purges that a crash cut short. */
export async function finishPurges(workspace: Workspace, actor: Actor): Promise<void> {
  const stored = new Set(await readdir(workspace.path("runs")).catch(() => []));
  const purged = workspace.all(query.selectFrom("runs").select("id").where("purged", "=", 1));
  for (const { id } of purged.filter((run) => stored.has(run.id))) {
    await removeRunFiles(workspace, id);
    await erase(workspace, id, actor);
  }
}

import { z } from "zod";
import { refused } from "@/lib/errors";
import type { Entry } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { latestDelivery } from "./deliveries";
import type { RestoreState } from "./delivery-schema";

/** The body of a `resume_deliveries` entry. */
export const resumeBodySchema = z.object({ lastLoaded: z.int(), summary: z.string() });

const findLatestEntry = (workspace: Workspace, action: string, dataset?: string): Entry | undefined => {
  const latest = query.selectFrom("entries").selectAll().where("action", "=", action).orderBy("seq", "desc").limit(1);
  return workspace.get(dataset === undefined ? latest : latest.where("dataset", "=", dataset));
};

/** 0 if the workspace was never restored. */
export const getLatestRestoreSeq = (workspace: Workspace): number => findLatestEntry(workspace, "restore")?.seq ?? 0;

/**
 * Null if the workspace was never restored. A restore also applies to a dataset that its backup lacks, which may have
 * been created and delivered after the backup.
 */
export function getRestoreState(workspace: Workspace, dataset: string): RestoreState | null {
  const restore = findLatestEntry(workspace, "restore");
  if (!restore) return null;
  const resume = findLatestEntry(workspace, "resume_deliveries", dataset);
  const lastLoaded =
    resume && resume.seq > restore.seq ? resumeBodySchema.parse(JSON.parse(resume.body)).lastLoaded : null;
  const lastKnown = latestDelivery(workspace, dataset)?.delivery ?? 0;
  return {
    status: lastLoaded === null ? "paused" : lastLoaded > lastKnown ? "reset_pending" : "resumed",
    restored_at: restore.at,
    restored_by: restore.actor,
    last_known: lastKnown,
    last_loaded: lastLoaded,
  };
}

export function assertNotPaused(dataset: string, state: RestoreState | null): void {
  if (state?.status !== "paused") return;
  const knownDeliveries = state.last_known === 0 ? "no delivery" : `deliveries up to ${state.last_known}`;
  throw refused(
    `Deliveries of ${dataset} are paused since the restore by ${state.restored_by} at ${state.restored_at}. The backup has ${knownDeliveries}, and later ones may have gone out. Give the last number that downstream loaded, or 0 for none: with deliver --last-loaded NUMBER, or on the Deliveries tab.`,
    { restore: state },
  );
}

/** A reset delivery exists only as files. */
export function refuseTableReset(dataset: string, lastKnown: number): never {
  throw refused(
    `After a restore, ${dataset} cannot continue past delivery ${lastKnown} in a Trino table. Delete its rows with _delivery > ${lastKnown} from the delivered table and from its _retractions table, then give ${lastKnown} as the last loaded number. If runs after the backup dropped its work tables, check the table under a new dataset name and deliver to a new table instead.`,
  );
}

import type { Actor } from "@/lib/actor";
import { refused } from "@/lib/errors";
import type { JobContext } from "../queue-job";
import type { Report } from "../report-schema";
import { getRun, ORIGINAL, requireValues, runFile } from "../run";
import { isLive, isVersioned } from "../run-graph";
import check from "./check";

export default function checkStored(
  { run: runId, ...options }: { run: string; replaces?: string; dryRun: boolean; actor: Actor },
  context: JobContext,
): Promise<Report> {
  const run = getRun(context.workspace, runId);
  const { row, record } = run;
  requireValues(row);
  if (record.source !== null) throw refused(`Run ${runId} is of a table, not a file. Check its source again instead.`);
  if (!isLive(row))
    throw refused(`Run ${runId} was ${row.withdrawn ? "withdrawn" : "replaced"}, so it cannot be checked again.`);
  // Under a versioned load_mode, `checkFile` takes the time of the replaced run, which orders the record versions.
  const at = isVersioned(record.loadMode) ? undefined : new Date(record.at);
  const file = { path: runFile(run, ORIGINAL), name: record.file };
  return check({ ...options, file, contract: { dataset: row.dataset }, at }, context);
}

declare global {
  interface Jobs {
    "check-stored": typeof checkStored;
  }
}

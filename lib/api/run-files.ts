import { join } from "node:path";
import { refused } from "@/lib/errors";
import { exportFailures } from "@/lib/run/failures";
import { isBlocked } from "@/lib/run/report-schema";
import { CLEAN, FAILURES, getRun, QUARANTINED, requireValues, runFile } from "@/lib/run/run";
import { requireRowsHere } from "@/lib/run/stored-rows";
import { withScratch } from "@/lib/workspace/stored-files";
import type { Workspace } from "@/lib/workspace/workspace";
import { withWorkspaceDb } from "@/lib/workspace/workspace-db";
import { downloadFile } from "./download";

export const RUN_FILES = [FAILURES, QUARANTINED, CLEAN] as const;

export async function downloadRunFile(
  workspace: Workspace,
  id: string,
  name: (typeof RUN_FILES)[number],
): Promise<Response> {
  const run = getRun(workspace, id);
  requireValues(run.row);
  if (name === CLEAN) requireRowsHere(run, "downloaded");
  if (name === CLEAN && isBlocked(run.row))
    throw refused(`Run ${id} is blocked, so its clean rows may not go downstream.`);
  if (name !== FAILURES) return downloadFile(name, runFile(run, name));
  return withScratch(workspace, async (scratch) => {
    const path = join(scratch, name);
    await withWorkspaceDb(workspace, (db) => exportFailures(db, run, path));
    return downloadFile(name, path);
  });
}

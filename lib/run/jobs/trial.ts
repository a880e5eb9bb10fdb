import type { Actor } from "@/lib/actor";
import { type ContractEdit, sourceOfEdit } from "@/lib/contract/edit";
import { checkFile } from "../check-file";
import type { JobContext } from "../queue-job";
import type { Report } from "../report-schema";
import { getRun, ORIGINAL, requireValues, runFile } from "../run";
import { requireRowsHere } from "../stored-rows";

export default function trial(
  input: { run: string; edit: ContractEdit; actor: Actor },
  { workspace, memoryLimit }: JobContext,
): Promise<Report> {
  const run = getRun(workspace, input.run);
  requireValues(run.row);
  requireRowsHere(run, "tried under another contract. Check the table with --dry-run");
  return checkFile(workspace, {
    file: { path: runFile(run, ORIGINAL), name: run.record.file },
    contract: sourceOfEdit(workspace, input.edit),
    actor: input.actor,
    at: new Date(run.record.at),
    source: run.record.source ?? undefined,
    dryRun: true,
    memoryLimit,
  });
}

declare global {
  interface Jobs {
    trial: typeof trial;
  }
}

import type { Actor } from "@/lib/actor";
import type { PreparedContract } from "@/lib/contract/prepare";
import { commitContract, placeReferences } from "@/lib/contract/store";
import { isContractSettingError, isLazaretError, messageOf } from "@/lib/errors";
import { pinLine, twoReadingsSchema } from "@/lib/intake/two-readings";
import { listed } from "@/lib/words";
import type { Workspace } from "@/lib/workspace/workspace";
import { raiseAlert } from "./alerts/raise";
import { incidentRows } from "./incidents";
import { openIncident } from "./lifecycle";
import { tables } from "./tables";

export interface Unread {
  dataset: string;
  version: number;
  file: string;
  detail: string;
}

/** A task that retries the same file finds the incident that is already there. */
export function openUnreadable(
  workspace: Workspace,
  { dataset, version, file, detail }: Unread,
  at = new Date(),
): void {
  workspace.transaction(() => {
    const unresolved = incidentRows(workspace, { dataset, unresolved: true });
    const known = unresolved.find((one) => one.subject === "file_unreadable" && one.file === file);
    if (known) return void workspace.run(tables.updateTable("incidents").set({ detail }).where("id", "=", known.id));
    const facts = { severity: "high", summary: `${file} could not be read, so none of it was checked.` } as const;
    const opening = { ...facts, dataset, subject: "file_unreadable", file, detail, runbook_version: version } as const;
    raiseAlert(workspace, openIncident(workspace, opening, at), { ...facts, kind: "file_unreadable", checks: [] }, at);
  });
}

/** Of two readings only the way out is told: the error quotes a cell, which no purge could reach here. */
export function causeOf(error: unknown): string {
  const readings = isLazaretError(error) && twoReadingsSchema.safeParse(error.details).data?.readings;
  if (!readings) return messageOf(error);
  return `It can be read in more than one way. Add to the contract ${listed(
    readings.map(({ pin }) => pinLine(pin)),
    "or",
  )}.`;
}

interface Attempt {
  file: { name: string };
  actor: Actor;
  dryRun?: boolean;
  loggedAt?: Date;
}

/** Makes an incident of what stopped a file from being read, unless the file is not at fault. Then throws it on. */
export async function failUnread(
  workspace: Workspace,
  prepared: PreparedContract,
  { file, actor, dryRun, loggedAt }: Attempt,
  error: unknown,
): Promise<never> {
  if (dryRun || !isLazaretError(error) || isContractSettingError(error)) throw error;
  // The upload page is about to ask which reading is meant.
  if (actor.via === "browser" && twoReadingsSchema.safeParse(error.details).success) throw error;
  const detail = causeOf(error);
  await placeReferences(workspace, prepared);
  workspace.transaction(() => {
    const version = commitContract(workspace, prepared, actor, loggedAt);
    openUnreadable(workspace, { dataset: prepared.contract.dataset, version, file: file.name, detail }, loggedAt);
  });
  throw error;
}

import type { Actor } from "@/lib/actor";
import { LAZARET } from "@/lib/actor";
import { findStep } from "@/lib/contract/steps";
import { getContract } from "@/lib/contract/version";
import { appendEntry, newId } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import { raiseReopened, raiseResolved } from "./alerts/raise";
import type { IncidentAction } from "./incident-schema";
import { type IncidentRow, tables } from "./tables";

export interface Doing {
  actor: Actor;
  at: Date;
  /** An idempotency key. */
  request?: string;
}

export type Opening = Pick<IncidentRow, "dataset" | "subject" | "runbook_version" | "severity" | "summary"> &
  Partial<Omit<IncidentRow, "id" | "seq" | "opened_at" | "resolved_at">>;

export const stepsOfIncident = (workspace: Workspace, row: Opening): string[] =>
  getContract(workspace, row.dataset, row.runbook_version).steps;

/** This and the functions below belong inside a transaction. */
export function openIncident(workspace: Workspace, opening: Opening, at: Date): IncidentRow {
  const id = newId("i");
  const now = at.toISOString();
  const unset = { run: null, file: null, detail: null, owner: null, acknowledged_at: null, announce_by: null };
  const fields = { ...unset, status: "open" as const, thread: id, since: now, ...opening };
  const { dataset, run, detail, announce_by, summary, ...facts } = fields;
  const { seq } = appendEntry(workspace, {
    at,
    action: "incident",
    dataset,
    runs: run === null ? [] : [run],
    actor: LAZARET,
    step: stepsOfIncident(workspace, opening)[0],
    reason: summary,
    body: { incident: id, ...facts },
  });
  const row = { ...fields, id, seq, opened_at: now, resolved_at: null };
  workspace.run(tables.insertInto("incidents").values(row));
  workspace.run(tables.insertInto("incident_entries").values({ incident: id, seq }));
  return row;
}

interface Event {
  action: IncidentAction;
  /** The runbook's first, unless given. */
  step?: string;
  reason?: string;
  change?: Partial<IncidentRow>;
}

export function logEvent(workspace: Workspace, row: IncidentRow, event: Event, doing: Doing): IncidentRow {
  const { action, step = stepsOfIncident(workspace, row)[0], reason, change } = event;
  const { seq } = appendEntry(workspace, {
    ...doing,
    action,
    dataset: row.dataset,
    runs: row.run === null ? [] : [row.run],
    step,
    reason,
    body: { incident: row.id, runbookVersion: row.runbook_version, owner: change?.owner },
  });
  workspace.run(tables.insertInto("incident_entries").values({ incident: row.id, seq }));
  if (change) workspace.run(tables.updateTable("incidents").set(change).where("id", "=", row.id));
  return { ...row, ...change };
}

function endingStep(workspace: Workspace, row: IncidentRow): string | undefined {
  const steps = stepsOfIncident(workspace, row);
  return findStep(steps, "Resolve") ?? steps.at(-1);
}

/** Without an alert, for an incident that another takes over. */
export function closeIncident(workspace: Workspace, row: IncidentRow, reason: string, doing: Doing): IncidentRow {
  const change = { status: "resolved" as const, resolved_at: doing.at.toISOString(), announce_by: null };
  return logEvent(workspace, row, { action: "resolve", step: endingStep(workspace, row), reason, change }, doing);
}

/** The alert waits `grace` milliseconds, in which a reopening takes it back. */
export function resolveIncident(workspace: Workspace, row: IncidentRow, reason: string, doing: Doing, grace = 0): void {
  // A person's words may quote a cell, so only Lazaret's own reasons go out.
  const summary = doing.actor === LAZARET ? reason : `${doing.actor.name} resolved it.`;
  raiseResolved(workspace, closeIncident(workspace, row, reason, doing), summary, doing.at, grace);
}

export function reopenIncident(workspace: Workspace, row: IncidentRow, reason: string, doing: Doing): void {
  const change = { status: row.acknowledged_at ? ("acknowledged" as const) : ("open" as const), resolved_at: null };
  logEvent(workspace, row, { action: "reopen", step: endingStep(workspace, row), reason, change }, doing);
  // As in `resolveIncident`, a person's reason is not sent.
  raiseReopened(workspace, row, doing.actor === LAZARET ? reason : `${doing.actor.name} reopened it.`, doing.at);
}

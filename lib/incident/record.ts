import { getContract } from "@/lib/contract/version";
import { getRun } from "@/lib/run/run";
import { decisionLog } from "@/lib/triage/log";
import { type Entry, entriesOfRun } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import { storedAlert } from "./alerts/raise";
import { type Incident, incidentBodySchema } from "./incident-schema";
import { entriesOfIncident, findIncidentRow, getIncidentRow, incidentOf, tickedSteps } from "./incidents";
import { runbookOf } from "./runbook";
import { type Logged, loggedSchema, type Runbook } from "./runbook-schema";
import { type IncidentRow, tables } from "./tables";

/** The runbook that an incident began with, and all that was done under its steps. */
export interface IncidentRecord {
  /** Null for a run that needed nobody. */
  incident: Incident | null;
  runbook: Runbook;
}

export function runRecord(workspace: Workspace, id: string): IncidentRecord {
  const { version } = getRun(workspace, id);
  if (findIncidentRow(workspace, id)) return incidentRecord(workspace, id);
  return { incident: null, runbook: runbookOf(version, decisionsOf(workspace, id)) };
}

export function incidentRecord(workspace: Workspace, id: string): IncidentRecord & { incident: Incident } {
  const row = getIncidentRow(workspace, id);
  const version = getContract(workspace, row.dataset, row.runbook_version);
  const entries = entriesOfIncident(workspace, row.id);
  const ledger = row.run === null ? entries : entriesOfRun(workspace, row.run);
  const place = new Map(ledger.map((entry) => [entry.id, entry.seq]));
  const done = [...entries.map(eventOf), ...(row.run === null ? [] : decisionsOf(workspace, row.run))].sort(
    (a, b) => (place.get(a.id) ?? 0) - (place.get(b.id) ?? 0),
  );
  const log = [...done, ...alertsOf(workspace, row, entries)].sort((a, b) => a.at.localeCompare(b.at));
  return { incident: incidentOf(row), runbook: runbookOf(version, log, tickedSteps(entries)) };
}

const decisionsOf = (workspace: Workspace, run: string): Logged[] =>
  decisionLog(workspace, run).map((decision) => ({ ...decision, type: "decision", id: decision.decision }));

const eventOf = (entry: Entry): Logged =>
  loggedSchema.parse({
    ...entry,
    type: "event",
    owner: incidentBodySchema.parse(JSON.parse(entry.body)).owner ?? null,
  });

/** An alert stands under the step that the incident opened in; `resolved` and `reopened` under the one that it ended in. */
function alertsOf(workspace: Workspace, { id }: IncidentRow, entries: Entry[]): Logged[] {
  const stepOf = (action: string): string => entries.find((entry) => entry.action === action)?.step ?? "";
  const alerts = tables.selectFrom("alerts").select(["seq", "kind", "body"]).where("incident", "=", id).orderBy("seq");
  const sends = tables
    .selectFrom("outbox")
    .innerJoin("channels", "channels.id", "outbox.channel")
    .select(["kind", "state", "error"])
    .orderBy("added_at");
  return workspace.all(alerts).map((alert) => ({
    ...storedAlert(alert),
    type: "alert",
    kind: alert.kind,
    step: stepOf(alert.kind === "resolved" || alert.kind === "reopened" ? "resolve" : "incident"),
    channels: workspace
      .all(sends.where("alert", "=", alert.seq))
      .map(({ kind, state, error }) => ({ kind, state: state === "waiting" && error ? "failing" : state })),
  }));
}

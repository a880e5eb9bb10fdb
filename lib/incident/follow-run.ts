import { LAZARET } from "@/lib/actor";
import { getReport } from "@/lib/run/report";
import type { Report } from "@/lib/run/report-schema";
import { isBlocked } from "@/lib/run/report-schema";
import { getRunRow } from "@/lib/run/run";
import { isLive } from "@/lib/run/run-graph";
import { decisionBody } from "@/lib/triage/decision";
import { counted } from "@/lib/words";
import type { Entry } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { raiseAlert } from "./alerts/raise";
import { findingsOf, isStale, rowsToDecide, worstOf } from "./findings";
import { findIncidentRow, incidentRows } from "./incidents";
import { closeIncident, type Opening, openIncident, reopenIncident, resolveIncident } from "./lifecycle";
import { lateness } from "./missing-file";
import { type IncidentRow, tables } from "./tables";

/** If the process that applies standing rules dies, the run's alerts go after this long. */
const RULES_MILLISECONDS = 120_000;
/** In the browser an undo is one key away, and it takes back a `resolved` that has not gone yet. */
const UNDO_MILLISECONDS = 15_000;

/**
 * In the transaction of a new run: opens its incident, raises its alerts, and ends the incidents that it settles.
 * With `rulesFollow`, the alerts are owed from now on, and `announceRun` words them once the rules have decided.
 */
export function followRun(workspace: Workspace, run: string, at: Date = new Date(), rulesFollow = false): void {
  const report = getReport(workspace, run);
  const earlier = incidentRows(workspace, { dataset: report.dataset, unresolved: true });
  // A snapshot that came late is superseded from the start.
  const needsSomeone = findingsOf(report).length > 0 && report.replaced_by === null;
  const replaced = needsSomeone
    ? earlier.findLast((one) => one.run !== null && getRunRow(workspace, one.run).replaced_by === run)
    : undefined;
  if (replaced)
    closeIncident(workspace, replaced, `Run ${run} replaced this one and takes over.`, { actor: LAZARET, at });
  for (const other of earlier) {
    const reason = other !== replaced && whyOver(workspace, other, report, at);
    if (reason) resolveIncident(workspace, other, reason, { actor: LAZARET, at });
  }
  if (!needsSomeone) return;

  const { thread, since, owner, status, acknowledged_at } = replaced ?? {};
  const inherited = replaced && { thread, since, owner, status, acknowledged_at };
  const announce_by = new Date(Date.now() + RULES_MILLISECONDS).toISOString();
  openIncident(workspace, { ...openingOf(report, at), ...inherited, announce_by }, at);
  if (!rulesFollow) announceRun(workspace, run, at);
}

/** Raises the alerts that a run still owes, for what is true now. */
export function announceRun(workspace: Workspace, run: string, at: Date = new Date()): void {
  workspace.transaction(() => {
    const incident = findIncidentRow(workspace, run);
    if (!incident?.announce_by) return;
    workspace.run(tables.updateTable("incidents").set({ announce_by: null }).where("id", "=", incident.id));
    const findings = findingsOf(getReport(workspace, run));
    for (const finding of findings) raiseAlert(workspace, incident, finding, at);
    if (findings.length === 0) resolveIncident(workspace, incident, "No row is open.", { actor: LAZARET, at });
  });
}

/** In the transaction of a decision: an incident ends with its last open row, and is back when rows are. */
export function followDecision(workspace: Workspace, entry: Entry): void {
  const doing = { actor: LAZARET, at: new Date(entry.at) };
  const ownRuns = decisionBody(entry).parts.map(({ run }) => run);
  // A withdrawal also changes the runs that it makes active again.
  const restored = query
    .selectFrom("runs")
    .select("id")
    .where("dataset", "=", entry.dataset ?? "")
    .where("head", "=", entry.seq);
  for (const run of entry.action === "withdraw" ? workspace.all(restored).map(({ id }) => id) : ownRuns) {
    const row = getRunRow(workspace, run);
    const incident = findIncidentRow(workspace, run);
    const open = rowsToDecide(row);
    if (!incident) {
      if (open > 0) followRun(workspace, run, doing.at);
    } else if (incident.status === "resolved") {
      if (open > 0) reopenIncident(workspace, incident, `The run has ${counted(open, "open row")} again.`, doing);
      else if ((entry.action === "undo" || entry.action === "withdraw") && isBlocked(row) && isLive(row))
        reopenIncident(workspace, incident, "The run is blocked.", doing);
    } else if (row.open === 0 && !isBlocked(row) && !incident.announce_by) {
      // No decision on a row makes a stale file fresh, so that is left for a person or for the next file.
      const staysOpen =
        entry.action !== "unblock" && row.status !== "blocked" && getReport(workspace, run).checks.some(isStale);
      const grace = entry.via === "browser" ? UNDO_MILLISECONDS : 0;
      if (!staysOpen) resolveIncident(workspace, incident, "No row is open.", doing, grace);
    }
  }
  if (entry.dataset && ["unblock", "withdraw", "undo"].includes(entry.action))
    endFrozen(workspace, entry.dataset, doing.at);
}

/** Ends the incidents of runs on which nothing can be decided any more. */
export function endFrozen(workspace: Workspace, dataset: string, at: Date): void {
  for (const incident of incidentRows(workspace, { dataset, unresolved: true })) {
    const reason = incident.run !== null && whyFrozen(workspace, incident.run);
    if (reason) resolveIncident(workspace, incident, reason, { actor: LAZARET, at });
  }
}

function whyFrozen(workspace: Workspace, run: string): string | false {
  const { replaced_by, withdrawn, purged } = getRunRow(workspace, run);
  if (withdrawn) return "The run was withdrawn.";
  if (replaced_by) return `Run ${replaced_by} replaced this one.`;
  return purged === 1 && "The run was purged.";
}

/** Why a new run ends an earlier incident, if it does. */
function whyOver(workspace: Workspace, incident: IncidentRow, next: Report, at: Date): string | false {
  if (incident.subject === "file_missing")
    return !lateness(workspace, incident.dataset, at) && `A file came, as run ${next.run}.`;
  if (incident.run === null) return incident.file === next.file && `The file was read, as run ${next.run}.`;
  const frozen = whyFrozen(workspace, incident.run);
  if (frozen) return frozen;
  const row = getRunRow(workspace, incident.run);
  if (row.open > 0 || isBlocked(row) || row.at > next.at || next.status === "blocked") return false;
  const warned = findingsOf(getReport(workspace, row.id)).flatMap(({ checks }) => checks);
  const passes = (id: string): boolean => next.checks.some((check) => check.id === id && check.status === "passed");
  return warned.length > 0 && warned.every(({ id }) => passes(id)) && `The next file, run ${next.run}, passes.`;
}

function openingOf(report: Report, at: Date): Opening {
  const findings = findingsOf(report);
  return {
    dataset: report.dataset,
    subject: "run",
    run: report.run,
    file: report.file,
    runbook_version: report.contract_version,
    severity: worstOf(findings),
    summary: [...new Set(findings.map(({ summary }) => summary))].join(" "),
    since: new Date(Math.min(Date.parse(report.at), at.getTime())).toISOString(),
  };
}

import { getContract } from "@/lib/contract/version";
import { SEVERITIES, type Severity } from "@/lib/contract/vocabulary";
import { countsOf } from "@/lib/run/counts";
import { getRunRow } from "@/lib/run/run";
import { newId } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import type { Finding } from "../findings";
import { type ChannelRow, type IncidentRow, tables } from "../tables";
import { type AlertKind, type RaisedAlert, raisedAlertSchema } from "./alert-schema";
import { type Routing, routingSchema } from "./channel-schema";
import { cut } from "./wording";

/** Standard Webhooks asks for payloads under 20 kB. */
const MOST = { checkBytes: 10_000, summary: 1000, owner: 200 };

export const storedAlert = ({ body }: { body: string }): RaisedAlert => raisedAlertSchema.parse(JSON.parse(body));

export const routingOf = ({ datasets, min_severity }: Pick<ChannelRow, "datasets" | "min_severity">): Routing =>
  routingSchema.parse({ datasets: JSON.parse(datasets), min_severity });

/** Within a transaction: stores the alert, and puts it in the outbox of each channel that it is routed to. */
export function raiseAlert(workspace: Workspace, incident: IncidentRow, finding: Finding, at: Date): void {
  const channels = listRoutedChannels(workspace, incident.dataset, finding.severity);
  store(workspace, alertOf(workspace, incident, finding, at), channels, at);
}

const listRoutedChannels = (workspace: Workspace, dataset: string, severity: Severity): { id: string }[] =>
  workspace.all(tables.selectFrom("channels").select(["id", "datasets", "min_severity"])).filter((channel) => {
    const { datasets, min_severity } = routingOf(channel);
    const isGraveEnough = SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(min_severity);
    return isGraveEnough && (datasets.length === 0 || datasets.includes(dataset));
  });

/** Goes to the channels that were told of the incident, whatever their routing is now, and to no others. */
export function raiseResolved(
  workspace: Workspace,
  incident: IncidentRow,
  summary: string,
  at: Date,
  grace: number,
): void {
  const raised = threadAlerts(workspace, incident.thread);
  const [first] = raised.slice(raised.findLastIndex(({ kind }) => kind === "resolved") + 1);
  if (!first) return;
  const told = workspace.all(
    tables
      .selectFrom("outbox")
      .innerJoin("alerts", "alerts.seq", "outbox.alert")
      .select("channel as id")
      .distinct()
      .where("thread", "=", incident.thread)
      .where("alerts.seq", ">=", first.seq),
  );
  const alert = alertOf(
    workspace,
    incident,
    { kind: "resolved", severity: incident.severity, summary, checks: [] },
    at,
  );
  store(workspace, alert, told, new Date(at.getTime() + grace));
}

/**
 * Deletes a `resolved` that no channel has been tried with. Otherwise raises `reopened`, for the channels that
 * `resolved` went to and those that the incident is routed to now.
 */
export function raiseReopened(workspace: Workspace, incident: IncidentRow, summary: string, at: Date): void {
  const last = threadAlerts(workspace, incident.thread).at(-1);
  const resolvedSeq = last?.kind === "resolved" ? last.seq : undefined;
  const resolvedSends =
    resolvedSeq === undefined
      ? []
      : workspace.all(
          tables.selectFrom("outbox").select(["channel as id", "attempts"]).where("alert", "=", resolvedSeq),
        );
  if (resolvedSeq !== undefined && resolvedSends.every(({ attempts }) => attempts === 0)) {
    workspace.run(tables.deleteFrom("alerts").where("seq", "=", resolvedSeq));
    return;
  }
  const { dataset, severity } = incident;
  const channelIds = new Set(
    [...resolvedSends, ...listRoutedChannels(workspace, dataset, severity)].map(({ id }) => id),
  );
  const alert = alertOf(workspace, incident, { kind: "reopened", severity, summary, checks: [] }, at);
  store(
    workspace,
    alert,
    [...channelIds].map((id) => ({ id })),
    at,
  );
}

export const threadAlerts = (workspace: Workspace, thread: string): { seq: number; kind: AlertKind }[] =>
  workspace.all(tables.selectFrom("alerts").select(["seq", "kind"]).where("thread", "=", thread).orderBy("seq"));

export const alertsHead = (workspace: Workspace): number =>
  workspace.get(tables.selectFrom("alerts").select("seq").orderBy("seq", "desc").limit(1))?.seq ?? 0;

export const alertsAfter = (workspace: Workspace, head: number): RaisedAlert[] =>
  workspace.all(tables.selectFrom("alerts").select("body").where("seq", ">", head).orderBy("seq")).map(storedAlert);

function alertOf(
  workspace: Workspace,
  { id: incident, thread, dataset, run, file, owner }: IncidentRow,
  { kind, severity, summary, checks }: Finding,
  at: Date,
): RaisedAlert & { kind: AlertKind } {
  const dimensions: RaisedAlert["dimensions"] = {};
  for (const { dimension, failed } of checks) dimensions[dimension] = (dimensions[dimension] ?? 0) + failed;
  const named = owner ?? getContract(workspace, dataset).contract.owner;
  return {
    id: newId("a"),
    kind,
    at: at.toISOString(),
    dataset,
    run,
    file,
    incident,
    thread,
    severity,
    summary: cut(summary, MOST.summary),
    owner: named && cut(named, MOST.owner),
    counts: run === null ? null : countsOf(getRunRow(workspace, run)),
    dimensions,
    checks: worstThatFit(checks),
  };
}

function worstThatFit(checks: Finding["checks"]): RaisedAlert["checks"] {
  let room = MOST.checkBytes;
  return checks
    .map(({ id, dimension, severity, failed }) => ({ id, dimension, severity, failed }))
    .filter((check) => {
      room -= Buffer.byteLength(JSON.stringify(check));
      return room >= 0;
    });
}

function store(
  workspace: Workspace,
  alert: RaisedAlert & { kind: AlertKind },
  channels: { id: string }[],
  due: Date,
): void {
  const { id, incident, thread, kind } = alert;
  workspace.run(tables.insertInto("alerts").values({ id, incident, thread, kind, body: JSON.stringify(alert) }));
  const seq = alertsHead(workspace);
  for (const channel of channels)
    workspace.run(tables.insertInto("outbox").values({ alert: seq, channel: channel.id, due_at: due.toISOString() }));
}

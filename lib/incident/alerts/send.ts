import { setTimeout as sleep } from "node:timers/promises";
import { dashboardUrl } from "@/lib/access/site";
import type { Actor } from "@/lib/actor";
import { isLazaretError, refused } from "@/lib/errors";
import { newId } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import { worstOf } from "../findings";
import { incidentPath } from "../incident-schema";
import { findIncidentRow } from "../incidents";
import { tables } from "../tables";
import type { Alert, RaisedAlert } from "./alert-schema";
import type { Channel } from "./channel-schema";
import { getChannel, getChannelRow } from "./channels";
import {
  channelsDue,
  type Failure,
  LEASE_MILLISECONDS,
  recordFailure,
  recordSent,
  requeueFailed,
  setLease,
  takeLease,
  takeNext,
} from "./outbox";
import type { Target } from "./targets";
import { targetOf, WITHHELD } from "./withheld";

/** Standard Webhooks asks for 15 to 30 seconds, and a stopping server waits for 20. */
const SEND_MILLISECONDS = 18_000;
/** Slack takes a message a second, and may drop what goes beyond a short burst without saying so. */
const SLACK_PACE = { burst: 3, milliseconds: 1000 };
/** Where `serve` listens unless told. */
const USUAL_ADDRESS = "http://127.0.0.1:4640";

export interface Sending {
  /** Try now what is only waiting out a backoff. */
  eager?: boolean;
  /** Wait for a channel that another process is sending to, rather than leave it. */
  patient?: boolean;
  /** No further alert is begun after it. */
  stopping?: AbortSignal;
}

/** Sends what is due, all channels at once, and returns how many alerts went. Any number of processes may. */
export async function sendWaiting(workspace: Workspace, sending: Sending = {}): Promise<number> {
  const sent = await Promise.all(channelsDue(workspace, sending.eager).map((id) => drain(workspace, id, sending)));
  return sent.reduce((sum, count) => sum + count, 0);
}

async function drain(
  workspace: Workspace,
  channel: string,
  { eager = false, patient, stopping }: Sending,
): Promise<number> {
  const giveUpAt = patient ? Date.now() + SEND_MILLISECONDS + LEASE_MILLISECONDS : 0;
  while (!takeLease(workspace, channel)) {
    if (Date.now() > giveUpAt || !channelsDue(workspace, eager).includes(channel)) return 0;
    await sleep(50);
  }
  const renewing = setInterval(() => {
    try {
      setLease(workspace, channel, LEASE_MILLISECONDS);
    } catch {
      // A timer's error would end the server. The next write meets the same fault and reports it.
    }
  }, LEASE_MILLISECONDS / 4);
  try {
    const isSlack =
      workspace.get(tables.selectFrom("channels").select("kind").where("id", "=", channel))?.kind === "slack";
    let sent = 0;
    while (!stopping?.aborted) {
      const send = takeNext(workspace, channel, eager);
      if (!send) break;
      if (isSlack && sent >= SLACK_PACE.burst) await sleep(SLACK_PACE.milliseconds);
      const failure = await deliver(workspace, channel, send.alert, send.owed);
      if (failure) {
        recordFailure(workspace, send, failure);
        if (!failure.final) break;
      } else {
        recordSent(workspace, send);
        sent++;
      }
    }
    return sent;
  } finally {
    clearInterval(renewing);
    setLease(workspace, channel, 0);
  }
}

export async function retryChannel(workspace: Workspace, channel: string): Promise<Channel> {
  requeueFailed(workspace, getChannelRow(workspace, channel).id);
  await drain(workspace, channel, { eager: true, patient: true });
  return getChannel(workspace, channel);
}

/** Goes at once, past the outbox, and throws if it is not taken. */
export async function sendTest(workspace: Workspace, channel: string, actor: Actor): Promise<Channel> {
  const tested = getChannel(workspace, channel);
  const id = newId("a");
  const failure = await deliver(workspace, channel, {
    id,
    kind: "test",
    at: new Date().toISOString(),
    dataset: "Lazaret",
    run: null,
    file: null,
    incident: id,
    thread: id,
    severity: "low",
    summary: `${actor.name} sent this to try the channel. Nothing is wrong.`,
    owner: null,
    counts: null,
    dimensions: {},
    checks: [],
  });
  if (failure) throw refused(`The test did not go. ${failure.error}`);
  return tested;
}

async function deliver(
  workspace: Workspace,
  channel: string,
  raised: RaisedAlert,
  owed?: string[],
): Promise<Failure | undefined> {
  try {
    const target = targetOf(getChannelRow(workspace, channel));
    if (!target) return { error: WITHHELD };
    return await sendTo(workspace, target, withLinks(raised, dashboardUrl(workspace) ?? USUAL_ADDRESS), owed);
  } catch (error) {
    if (isLazaretError(error)) return { error: error.message };
    throw error;
  }
}

function withLinks(alert: RaisedAlert, origin: string): Alert {
  const report = alert.run && `${origin}/runs/${alert.run}`;
  const runbook = origin + (alert.kind === "test" ? "/" : incidentPath(alert));
  return { ...alert, links: { runbook, review: report && `${report}/review`, report } };
}

/** Each sender is loaded when it is first needed. */
async function sendTo(
  workspace: Workspace,
  target: Target,
  alert: Alert,
  owed?: string[],
): Promise<Failure | undefined> {
  const deadline = AbortSignal.timeout(SEND_MILLISECONDS);
  switch (target.kind) {
    case "webhook":
      return (await import("./senders/webhook")).sendWebhook(target, alert, deadline);
    case "slack":
      return (await import("./senders/slack")).sendSlack(target, alert, deadline);
    case "email":
      return (await import("./senders/email")).sendEmail(target, alert, deadline, owed);
    case "pagerduty": {
      // Later triggers under the same key are only logged, so the first must carry the incident's worst severity.
      const severity = worstOf([alert, findIncidentRow(workspace, alert.incident) ?? alert]);
      return (await import("./senders/pagerduty")).sendPagerDuty(target, { ...alert, severity }, deadline);
    }
  }
}

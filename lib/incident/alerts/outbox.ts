import { DAY } from "@/lib/time";
import type { Workspace } from "@/lib/workspace/workspace";
import { tables } from "../tables";
import type { RaisedAlert } from "./alert-schema";
import { storedAlert } from "./raise";

/** The last is kept up. */
const BACKOFF_SECONDS = [5, 30, 120, 600, 1800, 3600];
const GIVE_UP = { attempts: 10, milliseconds: 3 * DAY };
/** Renewed while its holder lives, so that a process that was killed holds a channel up only this long. */
export const LEASE_MILLISECONDS = 8000;

const after = (milliseconds: number): string => new Date(Date.now() + milliseconds).toISOString();

export interface Send {
  channel: string;
  seq: number;
  attempts: number;
  alert: RaisedAlert;
  owed?: string[];
}

/** Why a receiver did not take an alert. The sentence is shown, so it holds no address and no secret. */
export interface Failure {
  error: string;
  /** Trying again would not help. */
  final?: boolean;
  /** How long the receiver asked to be left alone, in milliseconds. */
  retryAfter?: number;
  /** The recipients who do not have it yet, if others do. */
  owed?: string[];
}

/**
 * What is due, an incident's alerts in their order, so that `resolved` never overtakes what it resolves.
 * `eager` does not wait out our own backoff; the receiver's Retry-After always holds.
 */
function due(
  workspace: Workspace,
  eager: boolean,
  channel?: string,
): (Omit<Send, "alert" | "owed"> & { body: string })[] {
  const now = after(0);
  const waiting = tables
    .selectFrom("channels")
    .crossJoin("outbox")
    .whereRef("outbox.channel", "=", "channels.id")
    .innerJoin("alerts", "alerts.seq", "outbox.alert")
    .select(["channel", "seq", "attempts", "body"])
    .where("state", "=", "waiting")
    .where("quiet_until", "<=", now)
    .where(({ eb }) => (eager ? eb("due_at", "<=", now).or("attempts", ">", 0) : eb("due_at", "<=", now)))
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom("alerts as earlier")
            .crossJoin("outbox as send")
            .select("earlier.seq")
            .whereRef("earlier.thread", "=", "alerts.thread")
            .whereRef("earlier.seq", "<", "alerts.seq")
            .whereRef("send.alert", "=", "earlier.seq")
            .whereRef("send.channel", "=", "channels.id")
            .where("send.state", "=", "waiting"),
        ),
      ),
    );
  // The least tried first: one alert that a receiver chokes on must not hold up the others.
  const next = waiting.orderBy("attempts").orderBy("seq").limit(1);
  return workspace.all(channel === undefined ? waiting.groupBy("channel") : next.where("channel", "=", channel));
}

export const channelsDue = (workspace: Workspace, eager = false): string[] =>
  due(workspace, eager).map(({ channel }) => channel);

const channels = tables.updateTable("channels");
const channelRow = (id: string): typeof channels => channels.where("id", "=", id);

/** Whether this process now has the channel to itself. */
export const takeLease = (workspace: Workspace, channel: string): boolean =>
  workspace.run(
    channelRow(channel)
      .set({ leased_until: after(LEASE_MILLISECONDS) })
      .where("leased_until", "<=", after(0)),
  ) > 0;

export const setLease = (workspace: Workspace, channel: string, milliseconds: number): unknown =>
  workspace.run(channelRow(channel).set({ leased_until: after(milliseconds) }));

const sends = tables.updateTable("outbox");
const sendRow = ({ channel, seq }: Pick<Send, "channel" | "seq">): typeof sends =>
  sends.where("channel", "=", channel).where("alert", "=", seq);

/** Counts the attempt before it is made, so that what is on its way cannot be withdrawn. */
export function takeNext(workspace: Workspace, channel: string, eager: boolean): Send | undefined {
  return workspace.transaction(() => {
    const [next] = due(workspace, eager, channel);
    if (!next) return undefined;
    const attempts = next.attempts + 1;
    const { owed } =
      workspace.get(
        sendRow(next)
          .set({ attempts, tried_at: after(0) })
          .returning("owed"),
      ) ?? {};
    return { channel, seq: next.seq, attempts, alert: storedAlert(next), owed: owed?.split(" ") };
  });
}

export function recordSent(workspace: Workspace, send: Send): void {
  workspace.transaction(() => {
    workspace.run(sendRow(send).set({ state: "sent", error: null }));
    // The channel is back, so the rest need not wait out their backoff.
    const waiting = sends.where("channel", "=", send.channel).where("state", "=", "waiting");
    workspace.run(waiting.where("attempts", ">", 0).set({ due_at: after(0) }));
  });
}

export function recordFailure(workspace: Workspace, send: Send, { error, final, retryAfter, owed }: Failure): void {
  const isHopeless = send.attempts >= GIVE_UP.attempts && Date.now() - Date.parse(send.alert.at) > GIVE_UP.milliseconds;
  const seconds = BACKOFF_SECONDS[Math.min(send.attempts, BACKOFF_SECONDS.length) - 1] ?? 0;
  const due_at = after(retryAfter || seconds * (800 + Math.random() * 200));
  workspace.transaction(() => {
    const state = final || isHopeless ? "failed" : "waiting";
    workspace.run(sendRow(send).set({ state, error, due_at, owed: owed?.join(" ") }));
    if (retryAfter) workspace.run(channelRow(send.channel).set({ quiet_until: due_at }));
  });
}

/** Puts a channel's failed alerts back in line. One whose incident was resolved or reopened since is out of date, and is dropped. */
export function requeueFailed(workspace: Workspace, channel: string): void {
  const over = tables
    .selectFrom("alerts")
    .innerJoin("alerts as ending", "ending.thread", "alerts.thread")
    .select("alerts.seq")
    .where("ending.kind", "in", ["resolved", "reopened"])
    .whereRef("ending.seq", ">", "alerts.seq");
  workspace.transaction(() => {
    workspace.run(
      tables
        .deleteFrom("outbox")
        .where("channel", "=", channel)
        .where("state", "=", "failed")
        .where("alert", "in", over),
    );
    workspace.run(
      sends
        .set({ state: "waiting", due_at: after(0) })
        .where("channel", "=", channel)
        .where("state", "=", "failed"),
    );
  });
}

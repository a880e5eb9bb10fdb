import { type Caller, hasRole } from "@/lib/access/caller";
import type { Actor } from "@/lib/actor";
import { didYouMean } from "@/lib/contract/did-you-mean";
import { datasetNames } from "@/lib/contract/version";
import { invalid, notFound, refused } from "@/lib/errors";
import { listed } from "@/lib/words";
import { appendEntry, newId } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import { type ChannelRow, tables } from "../tables";
import {
  type AddedChannel,
  CHANNEL_NAMES,
  type Channel,
  type NewChannel,
  newChannelSchema,
  type Routing,
  routingText,
  troubleText,
} from "./channel-schema";
import { requeueFailed } from "./outbox";
import { routingOf } from "./raise";
import { readTarget } from "./targets";
import { standInFor, targetOf, WITHHELD } from "./withheld";

const channels = tables.selectFrom("channels").selectAll().orderBy("added_at");

export function getChannelRow(workspace: Workspace, id: string): ChannelRow {
  const row = workspace.get(channels.where("id", "=", id));
  if (!row) throw notFound(`There is no channel "${id}".`);
  return row;
}

function channelOf(workspace: Workspace, row: ChannelRow): Channel {
  const sends = tables.selectFrom("outbox").where("channel", "=", row.id);
  const unsent = workspace.all(
    sends.select(["state", "error"]).where("state", "in", ["waiting", "failed"]).orderBy("tried_at", "desc"),
  );
  const sent = workspace.get(sends.select("tried_at").where("state", "=", "sent").orderBy("alert", "desc").limit(1));
  return {
    channel: row.id,
    kind: row.kind,
    label: row.label,
    ...routingOf(row),
    waiting: unsent.filter(({ state }) => state === "waiting").length,
    failed: unsent.filter(({ state }) => state === "failed").length,
    error: targetOf(row) ? (unsent.find(({ error }) => error !== null)?.error ?? null) : WITHHELD,
    last_sent_at: sent?.tried_at ?? null,
  };
}

export const getChannel = (workspace: Workspace, id: string): Channel =>
  channelOf(workspace, getChannelRow(workspace, id));

export const listChannels = (workspace: Workspace): Channel[] =>
  workspace.all(channels).map((row) => channelOf(workspace, row));

/** Those that hold an alert which was tried and has not gone, and those that lack their secret. */
export const troubledChannels = (workspace: Workspace): Channel[] =>
  listChannels(workspace).filter(({ error }) => error !== null);

/** One message for each of `troubledChannels`. A label or an error may name recipients or a host, so only admins get those. */
export const describeFailingChannels = (workspace: Workspace, caller: Pick<Caller, "role">): string[] =>
  troubledChannels(workspace).map((channel) =>
    hasRole(caller, "admin") ? troubleText(channel) : `One ${CHANNEL_NAMES[channel.kind]} channel is failing.`,
  );

export function addChannel(workspace: Workspace, asked: NewChannel, actor: Actor): AddedChannel {
  const given = newChannelSchema.parse(asked);
  const { target, label } = readTarget(given);
  const id = newId("c");
  const secret = target.kind === "webhook" && !given.secret ? target.secret : null;
  return workspace.transaction(() => {
    const address = (json: string): string => JSON.stringify({ ...JSON.parse(json), secret: null });
    const twin = workspace.all(channels).find((row) => address(row.target) === address(JSON.stringify(target)));
    if (twin) throw refused(`Channel ${twin.id} already sends there, and a second would repeat its alerts.`);
    const restored = workspace.get(channels.where("target", "=", standInFor(target)))?.id;
    if (restored) {
      workspace.run(
        tables
          .updateTable("channels")
          .set({ target: JSON.stringify(target) })
          .where("id", "=", restored),
      );
      requeueFailed(workspace, restored);
      return { ...logChange(workspace, "add_channel", restored, actor), secret };
    }
    workspace.run(
      tables.insertInto("channels").values({
        id,
        kind: given.kind,
        label: given.name || label,
        target: JSON.stringify(target),
        ...routingColumns(workspace, given),
        added_at: new Date().toISOString(),
      }),
    );
    return { ...logChange(workspace, "add_channel", id, actor), secret };
  });
}

export function routeChannel(workspace: Workspace, id: string, routing: Routing, actor: Actor): Channel {
  return workspace.transaction(() => {
    workspace.run(tables.updateTable("channels").set(routingColumns(workspace, routing)).where("id", "=", id));
    return logChange(workspace, "route_channel", id, actor);
  });
}

/** Its secrets go with it, and so do the alerts that still wait for it. */
export function removeChannel(workspace: Workspace, id: string, actor: Actor): Channel {
  return workspace.transaction(() => {
    const channel = logChange(workspace, "remove_channel", id, actor);
    workspace.run(tables.deleteFrom("channels").where("id", "=", id));
    return channel;
  });
}

/** A dataset may be named before its first file, but a slip of the pen must not leave a channel silent. */
function routingColumns(
  workspace: Workspace,
  { datasets, min_severity }: Routing,
): Pick<ChannelRow, "datasets" | "min_severity"> {
  const known = datasetNames(workspace);
  const unknown = datasets.filter((name) => !known.includes(name));
  const [advice] = unknown.flatMap((name) => didYouMean(name, known) ?? []);
  if (advice)
    throw invalid(
      `There is no dataset ${listed(unknown, "or")}. ${advice} If it is a new one, store its contract first.`,
    );
  return { datasets: JSON.stringify([...new Set(datasets)]), min_severity };
}

function logChange(workspace: Workspace, action: string, id: string, actor: Actor): Channel {
  const channel = getChannel(workspace, id);
  const summary = `${CHANNEL_NAMES[channel.kind]} channel ${channel.label}: ${routingText(channel)}.`;
  appendEntry(workspace, { action, dataset: null, actor, body: { channel: id, summary } });
  return channel;
}

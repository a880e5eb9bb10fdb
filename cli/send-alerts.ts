import { once } from "node:events";
import { join } from "node:path";
import { channelsDue } from "@/lib/incident/alerts/outbox";
import { PACKAGE_ROOT } from "@/lib/installation";
import type { Workspace } from "@/lib/workspace/workspace";
import { warn } from "./warn";

const MOMENT_MILLISECONDS = 3000;

/**
 * Sends what waits before a command exits, and never fails it. A process of its own does the sending: one that is
 * slow is left to finish, where cutting it off would lose track of whether the alert had arrived.
 */
export async function sendAlerts(workspace: Workspace): Promise<void> {
  if (channelsDue(workspace).length === 0) return;
  const [{ spawn }, { listChannels }, { troubleText }] = await Promise.all([
    import("node:child_process"),
    import("@/lib/incident/alerts/channels"),
    import("@/lib/incident/alerts/channel-schema"),
  ]);
  const sender = spawn(process.execPath, [join(PACKAGE_ROOT, "dist", "send-alerts.js"), workspace.dir], {
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  }).on("error", () => {});
  await once(sender, "exit", { signal: AbortSignal.timeout(MOMENT_MILLISECONDS) }).catch(() => sender.unref());
  const slow = channelsDue(workspace);
  for (const channel of listChannels(workspace)) {
    if (channel.error !== null || slow.includes(channel.channel)) warn(troubleText(channel));
  }
}

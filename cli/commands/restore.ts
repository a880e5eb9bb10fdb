import type { Command } from "commander";
import { z } from "zod";
import { troubleText } from "@/lib/incident/alerts/channel-schema";
import { troubledChannels } from "@/lib/incident/alerts/channels";
import { restore } from "@/lib/upkeep/restore";
import { counted } from "@/lib/words";
import { action } from "../command";
import { warn } from "../warn";

export default function define(command: Command): void {
  command.description("verify a backup and restore it into an empty workspace").argument("<file>");
  action(command, z.object({}), async ({ args: [file = ""], workspace, actor, print }) => {
    const result = await restore(workspace, file, actor);
    print(
      result,
      () =>
        `Restored ${counted(result.runs, "run")} and ${counted(result.entries, "ledger entry", "ledger entries")} into ${workspace.dir}.\nDeliveries are paused. For each dataset, give deliver --last-loaded the last number that downstream loaded.`,
    );
    for (const channel of troubledChannels(workspace)) warn(troubleText(channel));
  });
}

import type { Command } from "commander";
import { z } from "zod";
import { purge } from "@/lib/upkeep/purge";
import { purgeRequestSchema } from "@/lib/upkeep/purge-schema";
import { listed } from "@/lib/words";
import { releaseDiskReserve } from "@/lib/workspace/disk-reserve";
import { action } from "../command";

export default function define(command: Command): void {
  command
    .description("erase a run's values for good, and keep its counts and decisions")
    .argument("<run>")
    .option("--reason <text>", "why, for the log (required)");
  action(command, z.object(purgeRequestSchema.shape), async (context) => {
    const {
      args: [run = ""],
      options,
      actor,
      print,
    } = context;
    // Before `context.workspace` is read: SQLite needs disk space to open the ledger.
    releaseDiskReserve(context.workspaceDir);
    const result = await purge(context.workspace, run, options, actor);
    const owed = result.undelivered ? " Rows or retractions that it still owed downstream will not be delivered." : "";
    print(
      result,
      () => `Erased the values of ${listed(result.runs)}.${owed} Earlier backups and exports still hold them.`,
    );
  });
}

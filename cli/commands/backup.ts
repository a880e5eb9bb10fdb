import type { Command } from "commander";
import { z } from "zod";
import { invalid } from "@/lib/errors";
import { backup } from "@/lib/upkeep/backup";
import { counted } from "@/lib/words";
import { Workspace } from "@/lib/workspace/workspace";
import { action } from "../command";

export default function define(command: Command): void {
  command
    .description("write a consistent copy of the workspace, also while it is in use")
    .argument("<file>", "a .tar or .tar.gz file")
    .option("--with-secrets", "include the secrets of the alert channels, for a backup that is stored encrypted");
  action(command, z.object({ withSecrets: z.boolean().default(false) }), async (context) => {
    // A mistyped folder must not replace last night's backup with an empty one.
    if (!Workspace.exists(context.workspaceDir)) throw invalid(`There is no workspace at ${context.workspaceDir}.`);
    const result = await backup(context.workspace, context.args[0] ?? "", context.options);
    context.print(
      result,
      () =>
        `Wrote the ledger and ${counted(result.files, "file")} to ${result.file}. It holds your data${context.options.withSecrets ? " and the channels' secrets" : ""}: keep it private.`,
    );
  });
}

import type { Command } from "commander";
import { z } from "zod";
import { verify } from "@/lib/upkeep/verify";
import { counted } from "@/lib/words";
import { action } from "../command";
import { REFUSED } from "../exit";
import { warn } from "../warn";

export default function define(command: Command): void {
  command
    .description("check the ledger's chain, every stored file and the balances")
    .option("--head <hash>", "a head that an earlier verify printed, which must still be on the chain");
  action(command, z.object({ head: z.string().optional() }), async ({ options, workspace, print }) => {
    const result = await verify(workspace, options.head);
    const seen = `${counted(result.entries, "entry", "entries")}, ${counted(result.runs, "run")} and ${counted(result.files, "file")}`;
    print(result, () =>
      result.sound
        ? `The workspace is sound: ${seen}.${result.head ? `\nHead: ${result.head}` : ""}`
        : `The workspace is NOT sound (${seen}).`,
    );
    for (const problem of result.problems) warn(problem);
    if (!result.sound) process.exitCode = REFUSED;
  });
}

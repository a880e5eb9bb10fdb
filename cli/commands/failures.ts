import type { Command } from "commander";
import { z } from "zod";
import { listFailures } from "@/lib/run/failures";
import type { Failure } from "@/lib/run/report-schema";
import { action } from "../command";
import { table, write } from "../output";
import { runAskedFor, withRunOrDataset } from "../run-argument";

export default function define(command: Command): void {
  withRunOrDataset(command)
    .description("list a run's row failures as it found them, warnings included")
    .option("--check <id>", "only this check's");
  action(command, z.object({ check: z.string().optional() }), async (context) => {
    const { workspace, json } = context;
    const { check } = context.options;
    const run = runAskedFor(context);
    const limit = json ? 50_000 : 1000;
    let after: Failure | undefined;
    for (let more = true; more; ) {
      const page = await listFailures(workspace, run, { check, after, limit });
      more = page.length === limit;
      if (json)
        await write(
          `${after ? (page.length > 0 ? "," : "") : "["}${JSON.stringify(page).slice(1, -1)}${more ? "" : "]\n"}`,
        );
      else if (page.length > 0)
        await write(
          `${table(
            ["Row", "Key", "Check", "Severity", "Detail"],
            page.map((one) => [one.row, one.key, one.check, one.severity, one.detail]),
          )}\n`,
        );
      else if (!after) await write("No failures.\n");
      after = page.at(-1);
    }
  });
}

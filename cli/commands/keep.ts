import type { Command } from "commander";
import { z } from "zod";
import { invalid } from "@/lib/errors";
import { decide } from "@/lib/triage/decide";
import { action, repeated } from "../command";
import {
  addPreconditionOptions,
  addPreconditions,
  finishDecision,
  selectionOptions,
  withGrounds,
} from "../decision-command";

const optionsSchema = selectionOptions.extend({
  check: z.string({ error: "Name the unique check." }),
  first: z.boolean().optional(),
  last: z.boolean().optional(),
});

export default function define(command: Command): void {
  addPreconditionOptions(withGrounds(command))
    .description("keep one row of each group of duplicates, and reject the rest")
    .argument("<run>")
    .option("--check <id>", "the unique check")
    .option("--first", "keep the first of every group")
    .option("--last", "keep the last of every group")
    .option("--row <number>", "keep this row of its group; repeat for more groups", repeated);
  action(command, optionsSchema, async (context) => {
    const { check, first, last, row: rows, reason, step } = context.options;
    if ([first, last, rows].filter(Boolean).length !== 1) throw invalid("Give one of --first, --last and --row.");
    const selection = addPreconditions({ runs: [{ run: context.args[0] ?? "", rows }], check }, context.options);
    const keep = first ? "first" : last ? "last" : "selected";
    await finishDecision(
      context,
      await decide(
        context.workspace,
        { action: "keep", selection, check, keep, reason, step },
        { actor: context.actor },
      ),
    );
  });
}

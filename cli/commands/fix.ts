import type { Command } from "commander";
import { z } from "zod";
import { invalid } from "@/lib/errors";
import { getRun } from "@/lib/run/run";
import { formatCorrections, MAX_LISTED_ROWS } from "@/lib/triage/corrections/corrections-schema";
import { decide } from "@/lib/triage/decide";
import { action, type Context, fileNamed } from "../command";
import { addPreconditions, finishDecision, selectionOf, selectionOptions, withSelection } from "../decision-command";
import { editOptions, editsOf, withEdits } from "../edit-options";

const fixOptions = selectionOptions.extend({ ...editOptions.shape, from: z.string().optional() });

export default function define(command: Command): void {
  withEdits(withSelection(command))
    .option("--from <file>", "an export of open rows that the sender corrected; applies its changed cells")
    .description("lay new values over rows, and check them again");
  action(command, fixOptions, async (context) => {
    const { workspace, actor, args, options } = context;
    const { reason, step, suggestions, set, row, check, value, cause, from } = options;
    if (from !== undefined) return importFile(context, from);
    const run = args[0] ?? "";
    const isWholeRun = suggestions && set.length === 0 && (row ?? check ?? value ?? cause) === undefined;
    const selection = addPreconditions(isWholeRun ? { runs: [{ run }] } : selectionOf(context), options);
    const edits = editsOf(
      options,
      getRun(workspace, run).record.reading.columns.map(({ name }) => name),
    );
    await finishDecision(
      context,
      await decide(workspace, { action: "fix", selection, edits, reason, step }, { actor }),
    );
  });
}

async function importFile(context: Context<z.infer<typeof fixOptions>>, path: string): Promise<void> {
  const { workspace, actor, args, options } = context;
  const { reason, step, suggestions, certain, set, row, check, value, cause, column, asOf, expect } = options;
  if (
    suggestions ||
    certain ||
    set.length > 0 ||
    (row ?? check ?? value ?? cause ?? column ?? asOf ?? expect) !== undefined
  )
    throw invalid("--from takes its rows and values from the file. Combine it only with --reason and --step.");
  const { importCorrections } = await import("@/lib/triage/corrections/import-corrections");
  const request = { scope: { run: args[0] ?? "" }, file: fileNamed(path), reason, step };
  const result = await importCorrections(workspace, request, actor);
  const details = formatCorrections(result.corrections, MAX_LISTED_ROWS);
  await finishDecision(
    { workspace, print: (json, format) => context.print(json, () => `${details}\n${format()}`) },
    result,
  );
}

import type { Command } from "commander";
import { z } from "zod";
import { getRunRow, requireValues } from "@/lib/run/run";
import { causesOf } from "@/lib/triage/review/causes";
import type { Cause, CausePart } from "@/lib/triage/review/review-schema";
import { ledgerHead } from "@/lib/workspace/ledger";
import { action } from "../command";
import { type Cell, table } from "../output";
import { runAskedFor, withRunOrDataset } from "../run-argument";

const sentenceOf = ({ value, alike, title }: CausePart): string =>
  value === undefined ? title : `${alike ? "Values like " : ""}${JSON.stringify(value)}${alike ? ":" : ""} ${title}`;

const linesOf = (cause: Cause): Cell[][] => [
  [cause.rows, cause.check ?? null, cause.cause ?? null, `${sentenceOf(cause)}${cause.warns ? " (a warning)" : ""}`],
  ...cause.parts.map((part) => [part.rows, null, part.cause ?? null, `  ${sentenceOf(part)}`]),
];

export default function define(command: Command): void {
  withRunOrDataset(command).description("list what holds a run's open rows, largest cause first");
  action(command, z.object({}), async (context) => {
    const run = runAskedFor(context);
    requireValues(getRunRow(context.workspace, run));
    const asOf = ledgerHead(context.workspace);
    const causes = await causesOf(context.workspace, { run, state: "open" });
    context.print(causes, () =>
      causes.length === 0
        ? "No open rows."
        : `${table(["Rows", "Check", "Cause", "What is wrong"], causes.flatMap(linesOf))}

Decide one with: lazaret release|fix|reject ${run} --check CHECK [--cause CAUSE] --as-of ${asOf} --reason "…"`,
    );
  });
}

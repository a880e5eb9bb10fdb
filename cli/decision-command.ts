import type { Command } from "commander";
import { z } from "zod";
import { invalid } from "@/lib/errors";
import { decide } from "@/lib/triage/decide";
import { type DecisionResult, groundsSchema, type Selection } from "@/lib/triage/decision-schema";
import { NOW_PASSES } from "@/lib/triage/filter-schema";
import { counted, formatCount } from "@/lib/words";
import { action, type Context, repeated } from "./command";
import { balanceText } from "./report-text";
import { sendAlerts } from "./send-alerts";

export const withGrounds = (command: Command): Command =>
  command
    .option("--reason <text>", "why, for the log (required)")
    .option("--step <name>", "the runbook step to log it against");

export const groundsOptions = z.object(groundsSchema.shape);

export const addPreconditionOptions = (command: Command): Command =>
  command
    .option(
      "--as-of <entry>",
      "refuse if the rows or their suggestions changed since `causes` or `suggest` printed this",
    )
    .option("--expect <rows>", "refuse unless this many rows are selected");

const wholeNumberOption = z
  .string()
  .regex(/^\d{1,15}$/, "Expected a whole number.")
  .transform(Number)
  .optional();

export const withSelection = (command: Command): Command =>
  addPreconditionOptions(withGrounds(command))
    .argument("<run>")
    .option("--row <number>", "a row; repeat for more", repeated)
    .option("--check <id>", "the open rows that fail this check")
    .option("--value <text>", "with --check: only where the failing value is this")
    .option("--cause <cause>", "with --check: only this cause, as `causes` lists it");

export const selectionOptions = groundsOptions.extend({
  row: z
    .array(
      z
        .string()
        .regex(/^[1-9]\d{0,14}$/, "A row is a whole number from 1.")
        .transform(Number),
    )
    .optional(),
  check: z.string().optional(),
  value: z.string().optional(),
  cause: z.string().optional(),
  asOf: wholeNumberOption,
  expect: wholeNumberOption,
});

export const addPreconditions = (
  selection: Selection,
  { asOf, expect }: z.infer<typeof selectionOptions>,
): Selection => ({
  ...selection,
  as_of: asOf,
  expect,
});

export function selectionOf({
  args: [run = ""],
  options: { row, check, value, cause = value === undefined ? undefined : `value:${value}` },
}: Context<z.infer<typeof selectionOptions>>): Selection {
  if (cause === NOW_PASSES && (row ?? check) === undefined) return { runs: [{ run }], filter: { cause } };
  if ((row === undefined) === (check === undefined)) throw invalid("Choose the rows with either --row or --check.");
  if (cause !== undefined && check === undefined) throw invalid("--value and --cause go with --check.");
  if (value !== undefined && cause !== `value:${value}`) throw invalid("Give --value or --cause, not both.");
  return { runs: [{ run, rows: row }], check, filter: cause === undefined ? undefined : { cause } };
}

/** Prints it, and sends the alert that it raised if it ended an incident. */
export async function finishDecision(
  { print, workspace }: Pick<Context<unknown>, "print" | "workspace">,
  result: DecisionResult,
): Promise<void> {
  const recheck = result.run ? `Other runs had changed, so the file was checked again, as run ${result.run}.\n` : "";
  const open = result.still_open > 0 ? `, ${formatCount(result.still_open)} of them open now` : "";
  const revocations = (result.revoked_rules ?? []).map(
    (rule) => `Revoked the standing rule ${rule}, which was saved from the undone decision.\n`,
  );
  print(
    result,
    () =>
      `${recheck}Decision ${result.decision} on ${counted(result.count, "row")}${open}.\n${revocations.join("")}${balanceText(result.counts)}`,
  );
  await sendAlerts(workspace);
}

export function defineRowDecision(command: Command, name: "release" | "reject"): void {
  action(withSelection(command), selectionOptions, async (context) => {
    const { reason, step } = context.options;
    const request = { action: name, selection: addPreconditions(selectionOf(context), context.options), reason, step };
    await finishDecision(context, await decide(context.workspace, request, { actor: context.actor }));
  });
}

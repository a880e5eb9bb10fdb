import type { Command } from "commander";
import { z } from "zod";
import { duration } from "@/lib/contract/quantities";
import { getContract } from "@/lib/contract/version";
import { invalid } from "@/lib/errors";
import { DAY } from "@/lib/time";
import { MOST_DAYS, type Rule, type RuleDecision, USUAL_DAYS } from "@/lib/triage/rules/rule-schema";
import { addRule, listRules, revokeRule } from "@/lib/triage/rules/rules";
import { action } from "../command";
import { groundsOptions, withGrounds } from "../decision-command";
import { editOptions, editsOf, withEdits } from "../edit-options";
import { table } from "../output";
import { printable } from "../printable";

const addOptions = groundsOptions.extend({
  ...editOptions.shape,
  check: z.string({ error: "Name the check whose rows the rule decides." }),
  value: z.string().optional(),
  release: z.boolean().optional(),
  reject: z.boolean().optional(),
  keep: z.enum(["first", "last"], { error: "Expected first or last." }).optional(),
  fromDecision: z.string().optional(),
  expires: duration.refine((span) => span <= MOST_DAYS * DAY, `A rule lasts at most ${MOST_DAYS}d.`).optional(),
});

function decisionOf(options: z.infer<typeof addOptions>, columns: string[]): RuleDecision {
  const { check, value, release, reject, keep, set, suggestions, certain, column } = options;
  const fixes = set.length > 0 || suggestions || certain || column !== undefined;
  if ([release, reject, keep, fixes].filter(Boolean).length !== 1)
    throw invalid("Say what the rule does, with one of --release, --reject, --keep and --set or --suggestions.");
  const which = { check, filter: value === undefined ? undefined : { cause: `value:${value}` } };
  if (keep) return { action: "keep", ...which, keep };
  return fixes
    ? { action: "fix", ...which, edits: editsOf(options, columns) }
    : { action: release ? "release" : "reject", ...which };
}

const rulesText = (rules: Rule[]): string =>
  table(
    ["Rule", "Dataset", "Status", "Expires", "Author", "Uses", "Rows", "Refused", "What it does"],
    rules.map((one) => [
      one.rule,
      one.dataset,
      one.status,
      one.expires.slice(0, 10),
      one.author,
      one.uses,
      one.rows,
      one.refusals,
      one.summary,
    ]),
  );

export default function define(command: Command): void {
  command.description("keep standing rules: decisions saved for future runs");

  const add = command
    .command("add")
    .description("save a decision for the dataset's runs from now on")
    .argument("<dataset>")
    .option("--check <id>", "the rows that fail this check (required)")
    .option("--value <text>", "only where the failing value is this")
    .option("--release", "release them")
    .option("--reject", "reject them")
    .option("--keep <first|last>", "keep one of each group of duplicates")
    .option("--from-decision <decision>", "revoke the rule if this decision is undone");
  withGrounds(withEdits(add)).option("--expires <duration>", `how long it lasts (default: ${USUAL_DAYS}d)`);
  action(add, addOptions, ({ args: [dataset = ""], options, workspace, actor, print }) => {
    const columns = getContract(workspace, dataset).contract.columns.map(({ name }) => name);
    const { reason, step, expires } = options;
    const asked = { decision: decisionOf(options, columns), reason, step, days: expires && expires / DAY };
    const rule = addRule(workspace, dataset, { ...asked, from_decision: options.fromDecision }, { actor });
    print(
      rule,
      () => `${printable(rule.summary)}\n${rule.rule} applies to new runs until ${rule.expires.slice(0, 10)}.`,
    );
  });

  const list = command.command("list").description("list the rules, newest first").argument("[dataset]");
  action(list, z.object({}), ({ args: [dataset], workspace, print }) => {
    const rules = listRules(workspace, dataset);
    print(rules, () => (rules.length > 0 ? rulesText(rules) : "No standing rules."));
  });

  const revoke = command
    .command("revoke")
    .description("end a rule; what it has decided stands")
    .argument("<rule>")
    .option("--reason <text>", "why, for the log (required)")
    .option("--erase", "also erase the cell values that it holds");
  const revokeOptions = z.object({ reason: groundsOptions.shape.reason, erase: z.boolean().optional() });
  action(revoke, revokeOptions, ({ args: [id = ""], options, workspace, actor, print }) =>
    print(revokeRule(workspace, id, options, { actor }), () => `${id} is revoked.`),
  );
}

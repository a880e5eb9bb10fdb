import { z } from "zod";
import { type DecisionRequest, editSchema, groundsSchema } from "../decision-schema";
import { filterSchema, NOW_PASSES } from "../filter-schema";

export const USUAL_DAYS = 90;
export const MOST_DAYS = 366;

const which = {
  check: z.string().describe("It acts on the open rows that fail this check."),
  filter: filterSchema.omit({ check: true, pick: true, entry: true }).optional(),
};

/** A decision without its rows. */
export const ruleDecisionSchema = z.discriminatedUnion("action", [
  z.strictObject({ action: z.enum(["release", "reject"]), ...which }),
  z.strictObject({ action: z.literal("fix"), ...which, edits: z.array(editSchema).min(1) }),
  z.strictObject({ action: z.literal("keep"), ...which, keep: z.enum(["first", "last"]) }),
]);
export type RuleDecision = z.infer<typeof ruleDecisionSchema>;

export const newRuleSchema = groundsSchema.extend({
  decision: ruleDecisionSchema,
  days: z
    .number()
    .positive("A rule must last for some time.")
    .max(MOST_DAYS, `A rule lasts at most ${MOST_DAYS} days. What always holds belongs in the contract.`)
    .default(USUAL_DAYS)
    .describe("Until it expires."),
  from_run: z.string().optional().describe("The run whose values it holds. Purging that run ends the rule."),
  from_decision: z
    .string()
    .optional()
    .describe("The decision that it repeats. Undoing that decision revokes the rule."),
});
export type NewRule = z.input<typeof newRuleSchema>;

const ruleUseSchema = z.object({
  run: z.string(),
  file: z.string(),
  at: z.iso.datetime(),
  decision: z.string().nullable(),
  entry: z.int().nullable().describe("The decision's seq in the log."),
  count: z.int(),
  refusal: z.string().nullable(),
});
export type RuleUse = z.infer<typeof ruleUseSchema>;

export const ruleSchema = z.object({
  rule: z.string(),
  dataset: z.string(),
  status: z.enum(["active", "expired", "revoked", "erased"]),
  summary: z.string().describe("What it does, in a sentence."),
  decision: ruleDecisionSchema.nullable().describe("Null once its values are erased."),
  author: z.string(),
  at: z.iso.datetime(),
  reason: z.string(),
  step: z.string().nullable(),
  expires: z.iso.datetime(),
  revoked: z.object({ actor: z.string(), at: z.iso.datetime(), reason: z.string() }).nullable(),
  uses: z.int().describe("The runs in which it decided rows."),
  rows: z.int(),
  refusals: z.int(),
  latest: z.array(ruleUseSchema).describe("Its latest uses and refusals, newest first."),
});
export type Rule = z.infer<typeof ruleSchema>;

/** The part of a decision that can be made again on another run; null if it is about particular rows. */
export function ruleDecisionOf(
  request: Pick<DecisionRequest, "action" | "selection"> & Partial<DecisionRequest>,
): RuleDecision | null {
  const { runs, check: named, filter: { check: filtered, pick, entry, ...filter } = {} } = request.selection;
  if (
    pick !== undefined ||
    entry !== undefined ||
    filter.cause === NOW_PASSES ||
    runs.some(({ rows, except }) => rows !== undefined || except?.length)
  )
    return null;
  const parsed = ruleDecisionSchema.safeParse({
    action: request.action,
    check: request.action === "keep" ? request.check : (named ?? filtered),
    filter,
    ...(request.action === "fix" && { edits: request.edits }),
    ...(request.action === "keep" && { keep: request.keep }),
  });
  return parsed.data ?? null;
}

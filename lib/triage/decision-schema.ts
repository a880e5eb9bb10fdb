import { z } from "zod";
import { countsSchema } from "@/lib/run/report-schema";
import { filterSchema } from "./filter-schema";

const MOST_NAMED_ROWS = 100_000;
const rows = z.array(z.int().positive()).max(MOST_NAMED_ROWS);

export const MAX_OWN_DECISIONS = 200;

export const asOfSchema = z
  .int()
  .nonnegative()
  .describe("The ledger entry that this reflects. Send it back as a decision's `selection.as_of`.");

export const selectionSchema = z.strictObject({
  runs: z
    .array(
      z.strictObject({
        run: z.string(),
        rows: rows.optional().describe("These rows, which must all be open. Left out: every open row that matches."),
        except: rows.optional(),
      }),
    )
    .min(1)
    .max(1000),
  check: z.string().optional().describe("The rows that fail this check. A release then waives only this check."),
  filter: filterSchema.optional().describe("A release then waives only the checks that it matches."),
  expect: z.int().optional().describe("Refuse unless this many rows are selected."),
  as_of: asOfSchema
    .optional()
    .describe("The `as_of` of what was shown. Refuse if a later decision changed these rows or their suggestions."),
  own_decisions: z
    .array(z.string())
    .max(MAX_OWN_DECISIONS)
    .optional()
    .describe("With `as_of`: later decisions that the caller made itself, which are no reason to refuse."),
  checksum: z.int().optional().describe("With `as_of`: refuse unless the XOR of the selected rows' checksums is this."),
});
export type Selection = z.infer<typeof selectionSchema>;

const column = z.string();
const text = z.string().max(1_000_000);

export const editSchema = z.discriminatedUnion("op", [
  z.strictObject({ op: z.literal("set"), column, value: text.nullable() }),
  z.strictObject({ op: z.literal("trim"), column }),
  z.strictObject({ op: z.literal("case"), column, to: z.enum(["upper", "lower", "title"]) }),
  z.strictObject({ op: z.literal("replace"), column, find: text.min(1), with: text }),
  z.strictObject({
    op: z.literal("multiply"),
    column,
    by: z.string().regex(/^-?\d{1,9}(\.\d{1,9})?$/, "Expected a number such as 100 or 0.01."),
  }),
  z.strictObject({
    op: z.literal("suggestions"),
    column: column.optional().describe("Left out: every failing cell that has a suggestion."),
    only: z.literal("certain").optional(),
  }),
]);
export type Edit = z.infer<typeof editSchema>;

export const groundsSchema = z.strictObject({
  reason: z.string({ error: "A decision needs a reason." }).trim().min(1, "A decision needs a reason.").max(2000),
  step: z.string().optional().describe("A step of the runbook. Default: the check's, else Resolve, else the first."),
});
export type Grounds = z.infer<typeof groundsSchema>;

export const fixSchema = z.strictObject({
  selection: selectionSchema,
  edits: z.array(editSchema).min(1),
  skip_refused: z
    .boolean()
    .optional()
    .describe("Leave out the rows whose edit would be refused, rather than refuse all."),
  expect_changes: z
    .string()
    .optional()
    .describe("A preview's `changes_checksum`. Refuse unless the fix makes exactly the changes of that preview."),
  expect_suggestions: z
    .array(z.strictObject({ run: z.string(), row: z.int().positive(), column, value: text.nullable() }))
    .max(MOST_NAMED_ROWS)
    .optional()
    .describe("Refuse unless the fix applies exactly these suggestions."),
});
export type Fix = z.infer<typeof fixSchema>;

const keepSchema = z.strictObject({
  selection: selectionSchema,
  check: z.string().describe("The unique check whose duplicates these are."),
  keep: z
    .enum(["first", "last", "selected"])
    .describe("In each group of a selected row. The group's other open rows are rejected."),
});
export type Keep = z.infer<typeof keepSchema>;

export const decisionRequestSchema = z.discriminatedUnion("action", [
  groundsSchema.extend({ action: z.literal("release"), selection: selectionSchema }),
  groundsSchema.extend({ action: z.literal("reject"), selection: selectionSchema }),
  groundsSchema.extend({ action: z.literal("fix"), ...fixSchema.shape }),
  groundsSchema.extend({ action: z.literal("keep"), ...keepSchema.shape }),
]);
export type DecisionRequest = z.infer<typeof decisionRequestSchema>;

export const decisionResultSchema = z.object({
  decision: z.string(),
  counts: countsSchema.describe("Afterwards, summed over the runs that it touched."),
  count: z.int().describe("The rows that it touched."),
  still_open: z.int().describe("Those of them that are open afterwards."),
  revoked_rules: z.array(z.string()).optional().describe("Of an undo: the rules that were saved from the decision."),
  run: z
    .string()
    .optional()
    .describe("Set if an unblock had to check the file again: the run that it made and unblocked."),
});
export type DecisionResult = z.infer<typeof decisionResultSchema>;

const concurrentChangeSchema = z.object({
  decision: z.string(),
  actor: z.string(),
  at: z.iso.datetime(),
  run: z.string(),
  row: z.int().describe("The first of the rows in question that it changed."),
  count: z.int(),
  summary: z.string(),
});
export type ConcurrentChange = z.infer<typeof concurrentChangeSchema>;

/** The `details` of the refusal of a decision whose rows differ from what was shown. */
export const staleDetailsSchema = z.object({
  as_of: asOfSchema,
  count: z.int().describe("The rows that the selection now has."),
  checksum: z.int().optional().describe("Of those rows, if the request had one and the ledger has moved."),
  changes: z.array(concurrentChangeSchema),
});
export type StaleDetails = z.infer<typeof staleDetailsSchema>;

export const changeSchema = z.object({
  row: z.int(),
  column: z.string(),
  before: z.string().nullable(),
  after: z.string().nullable(),
});

export const fixPreviewSchema = z.object({
  as_of: asOfSchema,
  changes_checksum: z.string().describe("Of every value before and after. Send it back as `expect_changes`."),
  selected: z.int(),
  accepted: z.int(),
  still_open: z.int(),
  refused: z.int(),
  unchanged: z.int(),
  samples: z.array(
    changeSchema.extend({
      run: z.string(),
      outcome: z.enum(["accepted", "open", "refused"]),
      why: z.string().nullable().describe("What refuses the edit, or keeps the row open."),
    }),
  ),
});
export type FixPreview = z.infer<typeof fixPreviewSchema>;

/** `carry` is a run taking over earlier runs' decisions. `supersede` closes open rows that have a newer version. */
export const DECISION_ACTIONS = [
  "release",
  "fix",
  "reject",
  "keep",
  "undo",
  "recheck",
  "unblock",
  "carry",
  "supersede",
  "withdraw",
] as const;
export type DecisionAction = (typeof DECISION_ACTIONS)[number];

/** A decision on an earlier run that a carry applies again. */
export const originSchema = z.object({
  decision: z.string(),
  action: z.enum(DECISION_ACTIONS),
  actor: z.string(),
  at: z.iso.datetime(),
  reason: z.string(),
});
export type Origin = z.infer<typeof originSchema>;

export const countedOriginsSchema = z
  .array(originSchema.extend({ count: z.int().describe("The rows that it was carried to.") }))
  .describe("For a carry: the original decisions, oldest first. Empty if 0.1.0 recorded it.");
export type CountedOrigin = z.infer<typeof countedOriginsSchema>[number];

export const loggedDecisionSchema = z.object({
  decision: z.string(),
  action: z.enum(DECISION_ACTIONS),
  actor: z.string(),
  via: z.string(),
  at: z.iso.datetime(),
  step: z.string(),
  reason: z.string(),
  count: z.int(),
  rows: z.array(z.int()).describe("The first of the rows that it touched."),
  check: z.string().nullable(),
  changes: z.array(changeSchema).describe("The first of a fix's values, before and after. Empty once purged."),
  runbook_version: z.int(),
  contract_version: z.int().nullable().describe("The version that a recheck judged by."),
  rule: z.string().nullable().describe("The standing rule that made it."),
  origins: countedOriginsSchema,
  undoes: z.string().nullable(),
  undone_by: z.string().nullable(),
});
export type LoggedDecision = z.infer<typeof loggedDecisionSchema>;

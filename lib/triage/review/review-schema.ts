import { z } from "zod";
import { COLUMN_TYPES, DIMENSIONS, SEVERITIES } from "@/lib/contract/vocabulary";
import { countsSchema, ROW_STATES } from "@/lib/run/report-schema";
import { asOfSchema, changeSchema, DECISION_ACTIONS, groundsSchema, originSchema } from "../decision-schema";
import { filterSchema } from "../filter-schema";

export const VIEW_STATES = ["open", "fixed", "released", "rejected", "clean", "all"] as const;
export type ViewState = (typeof VIEW_STATES)[number];

const scopeSchema = z.object({
  run: z.string().optional(),
  dataset: z.string().optional().describe("Instead of a run: all of this dataset's runs that have open rows."),
});
export type Scope = z.infer<typeof scopeSchema>;

export const viewSchema = z.object({
  ...scopeSchema.shape,
  ...filterSchema.shape,
  state: z.enum(VIEW_STATES).default("open"),
});
export type View = z.infer<typeof viewSchema>;

export const sortedViewSchema = viewSchema.extend({
  sort: z.string().optional().describe("A column, ordered by its typed values. Default: the order of the file."),
  descending: z.boolean().optional(),
});
export type SortedView = z.infer<typeof sortedViewSchema>;

export const rowRefSchema = z.object({ run: z.string(), row: z.int().positive() });
export type RowRef = z.infer<typeof rowRefSchema>;

const outlineSchema = z.object({
  dataset: z.string(),
  runs: z.array(z.object({ run: z.string(), file: z.string(), at: z.iso.datetime(), blocked: z.boolean() })),
  columns: z.array(z.object({ name: z.string(), type: z.enum(COLUMN_TYPES) })).describe("Those of any of the runs."),
  key: z.array(z.string()),
  failing: z.array(z.string()).describe("The columns in which any row failed a check."),
  steps: z.array(z.string()).describe("The runbook steps that all of the runs have."),
  counts: countsSchema,
  replaced_by: z.string().nullable(),
  superseded: z.boolean(),
  withdrawn: z.boolean(),
  purged: z.boolean(),
});
export type Outline = z.infer<typeof outlineSchema>;

export const FAILURE_STATUSES = ["fails", "warns", "waived", "passes"] as const;

const rowFailureSchema = z.object({
  check: z.string(),
  kind: z.string(),
  severity: z.enum(SEVERITIES),
  dimension: z.enum(DIMENSIONS),
  columns: z.array(z.string()),
  can_be_waived: z.boolean(),
  status: z.enum(FAILURE_STATUSES),
  detail: z.string(),
});
export type RowFailure = z.infer<typeof rowFailureSchema>;

const cellSchema = z.object({
  column: z.string(),
  value: z.string().nullable(),
});

const reviewRowSchema = rowRefSchema.extend({
  state: z.enum(ROW_STATES),
  checksum: z.int().describe("Of its run and row number."),
  cells: z.array(z.string().nullable().or(z.literal(false))).describe("Text by column; false where the run lacks it."),
  malformed: z.string().nullable().describe("The raw text of a record that could not be split."),
  was: z.array(cellSchema).describe("The cells that were fixed, as they arrived."),
  failures: z.array(rowFailureSchema).describe("Worst first."),
});
export type ReviewRow = z.infer<typeof reviewRowSchema>;

/** A page holds this many characters of a cell, and one more to show that it goes on. */
export const MOST_IN_PAGE = 300;

export const rowsPageSchema = z.object({
  outline: outlineSchema,
  as_of: asOfSchema,
  total: z.int(),
  checksum: z.int().nullable().describe("The XOR of the checksums of all `total` rows. Null without a filter."),
  offset: z.int(),
  rows: z.array(reviewRowSchema),
});
export type RowsPage = z.infer<typeof rowsPageSchema>;

const waitingSchema = z.object({
  cause: z.string().optional(),
  actor: z.string(),
  at: z.iso.datetime(),
  reason: z.string(),
});

const causePartSchema = z.object({
  check: z.string().optional(),
  cause: z.string().optional(),
  columns: z.array(z.string()),
  title: z.string().describe("A sentence or, with a `value`, what is said of it."),
  value: z.string().optional().describe("The value that its rows have, or an example of their shape."),
  alike: z.boolean().describe("The value is an example."),
  rows: z.int(),
  waiting: waitingSchema.nullable().describe("Who marked it as waiting on the sender."),
});
export type CausePart = z.infer<typeof causePartSchema>;

const crossRunScopeSchema = z
  .enum(["key", "value"])
  .describe("What a unique check compares with other runs. For the `key`, keeping the later row retracts the earlier.");
export type CrossRunScope = z.infer<typeof crossRunScopeSchema>;

export const causeSchema = causePartSchema.extend({
  kind: z.string().optional(),
  severity: z.enum(SEVERITIES).optional(),
  warns: z.boolean(),
  cross_run: crossRunScopeSchema.optional(),
  can_be_waived: z.boolean(),
  parts: z.array(causePartSchema).describe("Its commonest values and shapes, if it has several."),
});
export type Cause = z.infer<typeof causeSchema>;

export const waitSchema = groundsSchema.extend({
  ...scopeSchema.shape,
  check: z.string(),
  cause: z.string().optional(),
  waiting: z.boolean(),
});
export type Wait = z.infer<typeof waitSchema>;

export const FACETS = ["severity", "dimension", "column"] as const;
export type Facet = (typeof FACETS)[number];

const tallies = z.array(z.object({ value: z.string(), rows: z.int() }));
export const facetsSchema = z.object({ state: tallies, severity: tallies, dimension: tallies, column: tallies });
export type Facets = z.infer<typeof facetsSchema>;

const peersSchema = z.object({
  total: z.int(),
  rows: z.array(reviewRowSchema).describe("This row and the first of the others, in the order of the file."),
});

export const earlierRowSchema = rowRefSchema.extend({
  file: z.string(),
  scope: crossRunScopeSchema,
  differences: z
    .array(cellSchema)
    .nullable()
    .describe("Its cells whose typed values differ from this row's. Null once purged."),
});
export type EarlierRow = z.infer<typeof earlierRowSchema>;

export const explainedFailureSchema = rowFailureSchema.extend({
  baseline: z.object({ expected: z.number(), lowest: z.number(), highest: z.number() }).optional(),
  copies: peersSchema.optional().describe("The rows that share its unique value."),
  earlier: earlierRowSchema.optional().describe("The row of another run that was accepted with its unique value."),
  group: z
    .array(z.object({ value: z.string().nullable(), rows: z.int() }))
    .optional()
    .describe("The commonest values in its same_for group."),
});
export type ExplainedFailure = z.infer<typeof explainedFailureSchema>;

export const rowEventSchema = z.object({
  decision: z.string(),
  action: z.enum(DECISION_ACTIONS),
  actor: z.string(),
  at: z.iso.datetime(),
  step: z.string().nullable(),
  reason: z.string().nullable(),
  count: z.int().describe("The rows of this run that the decision touched."),
  state: z.enum(ROW_STATES).describe("What it left this row as."),
  waived: z.array(z.string()),
  changes: z.array(changeSchema.omit({ row: true })),
  origins: z.array(originSchema).describe("For a carry: the original decisions on this record, oldest first."),
  undone_by: z.string().nullable().describe("The person who undid it."),
});
export type RowEvent = z.infer<typeof rowEventSchema>;

export const rowDetailSchema = reviewRowSchema.extend({
  as_of: asOfSchema,
  columns: z.array(z.string()),
  failures: z.array(explainedFailureSchema),
  history: z.array(rowEventSchema).describe("Oldest first."),
});
export type RowDetail = z.infer<typeof rowDetailSchema>;

import { z } from "zod";
import { DIMENSIONS, LOAD_MODES, ON_FAIL, SEVERITIES } from "@/lib/contract/vocabulary";

const count = z.int().nonnegative();

export const ROW_STATES = ["clean", "open", "released", "fixed", "rejected"] as const;
export type RowState = (typeof ROW_STATES)[number];

export const countsSchema = z.object({
  total: count,
  clean: count,
  open: count,
  released: count,
  fixed: count,
  rejected: count,
});
export type Counts = z.infer<typeof countsSchema>;

export const checkResultSchema = z.object({
  id: z.string(),
  kind: z.string(),
  level: z.enum(["row", "file"]),
  columns: z.array(z.string()).describe("The columns that it judges."),
  dimension: z.enum(DIMENSIONS),
  severity: z.enum(SEVERITIES),
  on_fail: z.enum(ON_FAIL),
  status: z.enum(["passed", "failed", "not_run"]),
  failed: count.describe("Rows that failed when the run was made; 0 or 1 for a file check."),
  not_judged: count,
  blocks: z.boolean().describe("This check is why the run is blocked."),
  rule: z.string().describe("The rule in plain words."),
  detail: z.string().nullable().describe("What a file check found, or why a check did not run."),
  brief: z
    .string()
    .optional()
    .describe("Where `detail` has run ids and command-line advice: the finding without them."),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

export const RUN_STATUSES = ["passed", "quarantined", "blocked"] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

/** Of a report, or of a run's row in the ledger's database. */
export const isBlocked = (run: { status: string; unblocked: boolean | number }): boolean =>
  run.status === "blocked" && !run.unblocked;

export const recordChangesSchema = z.object({
  new: count.describe("Rows with no previous version."),
  changed: count.describe("Rows whose previous version had other values."),
  unchanged: count,
  retracted: count.describe("Accepted rows before a replacement or snapshot that have no counterpart in it."),
  carried: count.describe("Rows that took over the decisions on their previous version."),
});
export type RecordChanges = z.infer<typeof recordChangesSchema>;

export const reportSchema = z.object({
  run: z.string(),
  dataset: z.string(),
  status: z.enum(RUN_STATUSES),
  repeat: z.boolean(),
  unblocked: z.boolean(),
  counts: countsSchema,
  checks: z.array(checkResultSchema),
  notices: z.array(z.string()),
  summary: z.string().describe("What the run found, in a sentence or two."),
  file: z.string(),
  at: z.iso.datetime(),
  contract_version: z.int(),
  unchecked_columns: z.array(z.string()),
  replaces: z.string().nullable(),
  replaced_by: z.string().nullable(),
  superseded: z.boolean().describe("`replaced_by` is a later snapshot. The run stays in the history."),
  withdrawn: z.boolean(),
  purged: z.boolean(),
  load_mode: z.enum(LOAD_MODES).nullable(),
  changes: recordChangesSchema.nullable().describe("How it compared with earlier runs. Null for a run of format 1."),
  overlaps: z.array(z.string()).describe("The runs for which it failed `overlap`."),
  in_lake: z.boolean().optional().describe("It was checked on Trino, where its clean rows stay."),
});
export type Report = z.infer<typeof reportSchema>;

export const failureSchema = z.object({
  row: z.int(),
  key: z.string().nullable(),
  check: z.string(),
  dimension: z.enum(DIMENSIONS),
  severity: z.enum(SEVERITIES),
  column: z.string().nullable(),
  value: z.string().nullable(),
  detail: z.string(),
});
export type Failure = z.infer<typeof failureSchema>;

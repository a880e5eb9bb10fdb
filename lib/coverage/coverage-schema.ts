import { z } from "zod";
import { DIMENSIONS } from "@/lib/contract/vocabulary";

export const PERIODS = [30, 90, 365] as const;
export type Period = (typeof PERIODS)[number];

const CELL_STATES = ["passing", "failing", "not_run", "type_only", "unchecked"] as const;
export type CellState = (typeof CELL_STATES)[number];

const offerSchema = z.object({
  kind: z.string(),
  column: z.string().nullable(),
  yaml: z.string().describe("One entry of the contract's checks."),
});
export type Offer = z.infer<typeof offerSchema>;

const cellSchema = z.object({
  dimension: z.enum(DIMENSIONS),
  state: z.enum(CELL_STATES),
  checks: z.int().describe("Those that count. The always-on checks do not."),
  in_state: z.int().describe("Those of them that give the cell its state."),
  has_rows: z.boolean().describe("A row check is among those that fail."),
  offer: offerSchema.nullable().describe("For a gap, the check that would close it, if any fits the type."),
});
export type Cell = z.infer<typeof cellSchema>;

const columnCoverageSchema = z.object({
  column: z.string(),
  type: z.string().nullable().describe("Null for a column of the last file that the contract does not declare."),
  cells: z.array(cellSchema),
});
export type ColumnCoverage = z.infer<typeof columnCoverageSchema>;

const datasetCoverageSchema = z.object({
  dataset: z.string(),
  last: z.object({ run: z.string(), file: z.string(), at: z.string() }).nullable(),
  cells: z.array(cellSchema),
  columns: z.int(),
  checked_columns: z.int().describe("Those with a check beyond their type."),
});
export type DatasetCoverage = z.infer<typeof datasetCoverageSchema>;

const checkRecordSchema = z.object({
  dataset: z.string(),
  check: z.string(),
  rule: z.string(),
  runs: z.int().describe("The runs in which it judged something under this rule."),
  failures: z.int(),
  waived: z.int(),
  last_waived: z.object({ run: z.string(), rows: z.int() }).nullable(),
});
export type CheckRecord = z.infer<typeof checkRecordSchema>;

const resolutionSchema = z.object({
  resolved: z.int().describe("Incidents."),
  median_ms: z.number().nullable().describe("From opening to resolving."),
});
export type Resolution = z.infer<typeof resolutionSchema>;

const daySchema = resolutionSchema.extend({
  day: z.iso.date().describe("In UTC."),
  runs: z.int(),
  total: z.int(),
  clean: z.int(),
  open: z.int().describe("Rows that were open as the day ended."),
});
export type Day = z.infer<typeof daySchema>;

const trendsSchema = z.object({ days: z.array(daySchema), resolution: resolutionSchema });
export type Trends = z.infer<typeof trendsSchema>;

export const coverageSchema = z.object({
  datasets: z.array(datasetCoverageSchema).describe("Worst first."),
  columns: z.array(columnCoverageSchema).nullable().describe("Only when one dataset is asked for."),
  trends: trendsSchema,
  never_failed: z.array(checkRecordSchema),
  mostly_waived: z.array(checkRecordSchema),
});
export type Coverage = z.infer<typeof coverageSchema>;

export const isGap = ({ state }: Pick<Cell, "state">): boolean => state === "unchecked" || state === "type_only";

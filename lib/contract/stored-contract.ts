import { z } from "zod";
import { kindOf } from "@/lib/checks/registry";
import type { ShapeOf } from "@/lib/zod-shape";
import { buildCheck, listFeedGuards, overridesAlwaysOn } from "./check-defaults";
import type { Check, Column, Contract, ReadingRules, Reference } from "./contract";
import { COLUMN_TYPES, DIMENSIONS, LOAD_MODES, ON_FAIL, SEVERITIES } from "./vocabulary";

// Ledger entries are immutable, so these schemas must accept what every released version wrote.
// Never rename a key here. Give a new key `.optional()` or `.default()`.

export const storedReadOptionsSchema = z.object({
  delimiter: z.string().optional(),
  encoding: z.string().optional(),
  header_row: z.union([z.int(), z.literal("none")]).optional(),
  sheet: z.string().optional(),
  decimal: z.enum([".", ","]).optional(),
  locale: z.string().optional(),
  missing: z.array(z.string()).optional(),
  short_rows: z.enum(["fail", "pad"]).optional(),
  prefer: z
    .object({
      delimiter: z.string().optional(),
      sheet: z.string().optional(),
      decimal: z.enum([".", ","]).optional(),
      formats: z.record(z.string(), z.string()).optional(),
    })
    .optional(),
} satisfies ShapeOf<ReadingRules["read"]>);

export const storedColumnSchema = z.object({
  name: z.string(),
  type: z.enum(COLUMN_TYPES),
  scale: z.int().optional(),
  format: z.string().optional(),
  fallback_formats: z.array(z.string()).optional(),
  century_start: z.int().optional(),
  unit: z.string().optional(),
  allow_rounding: z.boolean().optional(),
  true_values: z.array(z.string()).optional(),
  false_values: z.array(z.string()).optional(),
  description: z.string().optional(),
} satisfies ShapeOf<Column>);

const storedReferenceDefinitionSchema = z.object({
  file: z.string(),
  table: z.string().optional(),
  read: storedReadOptionsSchema,
  columns: z.record(z.string(), z.object({ format: z.string().optional(), century_start: z.int().optional() })),
} satisfies ShapeOf<Reference>);

const storedConditionSchema = z.object({
  text: z.string(),
  parts: z.array(z.union([z.string(), z.object({ column: z.string() })])),
});

const storedCheckSchema = z.object({
  id: z.string(),
  kind: z.string(),
  column: z.string().nullable(),
  /** The output of the kind's `argument` schema. */
  argument: z.json(),
  dimension: z.enum(DIMENSIONS),
  severity: z.enum(SEVERITIES),
  onFail: z.enum(ON_FAIL),
  blockAbove: z.object({ value: z.number(), percent: z.boolean() }).nullable(),
  where: storedConditionSchema.nullable(),
  condition: storedConditionSchema.nullable(),
  acrossRuns: z.boolean(),
  implicit: z.boolean(),
  description: z.string().nullable(),
  guidance: z.string().nullable(),
  step: z.string().nullable(),
  line: z.int().nullable(),
} satisfies ShapeOf<Check>);

export const storedContractSchema = z.object({
  dataset: z.string(),
  description: z.string().nullable(),
  owner: z.string().nullable(),
  key: z.array(z.string()),
  loadMode: z.enum(LOAD_MODES).nullable().default(null),
  references: z.record(z.string(), storedReferenceDefinitionSchema),
  runbook: z.string().nullable(),
  extraColumns: z.enum(["keep", "warn", "block"]),
  timezone: z.string(),
  read: storedReadOptionsSchema,
  columns: z.array(storedColumnSchema),
  checks: z.array(storedCheckSchema),
  expectedEvery: z.number().nullable(),
  resolveWithin: z.number().nullable(),
  retain: z.number().nullable(),
} satisfies ShapeOf<Contract>);
export type StoredContract = z.infer<typeof storedContractSchema>;

/**
 * Maps a contract of any workspace format to the internal type. Defaults and always-on checks that are newer than
 * the stored contract belong here. Append such checks: a run's lookup files are named by the index of their check.
 */
export function mapStoredContract(stored: StoredContract): Contract {
  const missingGuards = listFeedGuards(stored.loadMode)
    .filter(({ kind }) => !overridesAlwaysOn(stored.checks, kind) && !stored.checks.some(({ id }) => id === kind))
    .map((guard) => buildCheck(kindOf(guard), null, guard.argument, {}, true));
  return { ...stored, checks: [...stored.checks, ...missingGuards] };
}

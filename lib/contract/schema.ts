import { z } from "zod";
import type { Kind } from "@/lib/checks/kind";
import { KINDS } from "@/lib/checks/registry";
import { duration, names, rowLimit, text, wholeNumber } from "./quantities";
import { COLUMN_TYPES, DIMENSIONS, LOAD_MODES, ON_FAIL, SEVERITIES } from "./vocabulary";

const argumentsOf = (kinds: readonly Kind[]): Record<string, z.ZodOptional<z.ZodType>> =>
  Object.fromEntries(kinds.map(({ name, argument }) => [name, argument.optional()]));

export const COLUMN_KINDS: readonly Kind[] = KINDS.filter((kind) => kind.column !== "none" && !kind.needsId);

const words = z.array(text, { error: "Expected a list, such as [Y, yes]." });
const format = text.describe("How dates are written, for strptime: %d/%m/%Y.");
const centuryStart = wholeNumber
  .min(1000)
  .max(9900)
  .optional()
  .describe("The first of the 100 years that a two-digit year can mean. With 1930, 54 is 1954 and 29 is 2029.");

function isSupportedLocale(locale: string): boolean {
  try {
    return Intl.DateTimeFormat.supportedLocalesOf(locale).length > 0;
  } catch {
    return false;
  }
}

export const columnSchema = z.strictObject({
  ...argumentsOf(COLUMN_KINDS),
  type: z.enum(COLUMN_TYPES).describe("string, integer, number, decimal, boolean, date or timestamp."),
  scale: wholeNumber.max(18).optional().describe("Places of a decimal. Default 2."),
  format: z
    .union([format, z.array(format).min(1)], { error: "Expected a format such as '%d/%m/%Y', or a list of formats." })
    .optional()
    .describe(
      "How dates are written: a strptime format such as %d/%m/%Y, unix_seconds, unix_milliseconds or excel_serial. In a list, the first that reads a cell applies.",
    ),
  century_start: centuryStart,
  unit: text
    .pipe(
      z
        .string()
        .trim()
        .regex(/^[^\d.,+()-](?:.*[^+-])?$/, "Expected a unit such as kg, % or EUR."),
    )
    .optional()
    .describe("The unit or currency that a number may have before or after it: kg, %, EUR. Any other fails type."),
  allow_rounding: z
    .boolean()
    .optional()
    .describe(
      "Round a number or timestamp that has more digits than its type holds, or drop a date's time of day. By default it fails type.",
    ),
  true_values: words.min(1).optional().describe("Words that mean true, besides true."),
  false_values: words.min(1).optional().describe("Words that mean false, besides false."),
  description: text.optional().describe("What the column holds."),
});
export type ColumnEntry = z.infer<typeof columnSchema>;

export const modifiersSchema = z.object({
  id: text
    .pipe(z.string().min(1).max(200))
    .optional()
    .describe("Default: column.kind, a+b.unique, or the kind alone where there is no column."),
  dimension: z
    .enum(DIMENSIONS)
    .optional()
    .describe("completeness, uniqueness, validity, consistency, accuracy or freshness."),
  severity: z.enum(SEVERITIES).optional().describe("critical, high, medium or low."),
  on_fail: z.enum(ON_FAIL).optional().describe("quarantine the row, only warn, or block the run."),
  block_above: rowLimit.optional().describe("More failures than this count or share of rows block the run."),
  where: z.string().optional().describe("A SQL condition: the check sees only these rows."),
  across: z.literal("runs").optional().describe("For unique: the accepted rows of other runs count too."),
  description: text.optional().describe("Plain words for the report."),
  guidance: text.optional().describe("Markdown for the runbook."),
  step: text.optional().describe("The runbook step that its decisions default to."),
});
export type Modifiers = z.infer<typeof modifiersSchema>;

export const checkSchema = z.strictObject({ ...argumentsOf(KINDS), column: text.optional(), ...modifiersSchema.shape });

const readSchema = z.strictObject({
  delimiter: z.string().min(1).optional().describe("What separates the cells of a text file."),
  encoding: z.string().optional().describe("Such as windows-1252. Default UTF-8."),
  header_row: z
    .union([wholeNumber.min(1, "Rows are counted from 1. For a file with no header, write none."), z.literal("none")], {
      error: "Expected a row's number from 1, or none.",
    })
    .optional()
    .describe("The line or row that holds the header, from 1. With none, the columns are in the contract's order."),
  sheet: text.optional().describe("The sheet of a workbook."),
  decimal: z.enum([".", ","]).optional().describe("The decimal mark: a point or a comma."),
  locale: z
    .string()
    .refine(isSupportedLocale, "Expected a language tag such as de or pt-BR.")
    .optional()
    .describe("The language of month names, such as de or pt-BR. English names are always read."),
  missing: words.optional().describe("Texts that mean no value, besides an empty cell."),
  short_rows: z
    .enum(["fail", "pad"])
    .optional()
    .describe("A CSV record with too few cells: fail structure (the default), or pad it with missing values."),
  prefer: z
    .strictObject({
      delimiter: z.string().min(1).optional(),
      sheet: text.optional(),
      decimal: z.enum([".", ","]).optional(),
      formats: z.record(z.string(), z.string().min(1)).optional(),
    })
    .optional()
    .describe(
      "Used only where a file has two readings: delimiter, sheet, decimal, and formats (column to date format).",
    ),
});

const referenceSchema = z.strictObject({
  file: z.string().min(1).optional().describe("Its path, relative to the contract."),
  table: z.string().min(1).optional().describe("In place of file: SCHEMA.TABLE, in the source of the checked table."),
  read: readSchema.default({}),
  columns: z.record(z.string(), z.strictObject({ format: format.optional(), century_start: centuryStart })).default({}),
});

function isTimeZone(timeZone: string): boolean {
  try {
    // The default is by far the commonest, and the first formatter takes tens of milliseconds to make.
    return timeZone === "UTC" || (/^[A-Za-z]/.test(timeZone) && Boolean(new Intl.DateTimeFormat("en", { timeZone })));
  } catch {
    return false;
  }
}

export const datasetName = text.pipe(
  z
    .string()
    .regex(
      /^[\p{L}\p{N}_]([\p{L}\p{N}_. -]{0,98}[\p{L}\p{N}_])?$/u,
      "Use up to 100 letters, digits, spaces, dots, dashes or underscores.",
    ),
);

/** With the short forms of a column and a reference already written out. */
export const contractSchema = z.strictObject({
  dataset: datasetName.describe("The dataset's name. Required."),
  description: text.optional().describe("What the dataset is."),
  owner: text.optional().describe("Who is on call."),
  runbook: z.string().optional().describe("Path of a Markdown runbook."),
  key: names.default([]).describe("The column, or columns, that people know a row by."),
  load_mode: z
    .enum(LOAD_MODES)
    .optional()
    .describe("What a file is: append, upsert or snapshot. Unset: new rows, guarded against resends."),
  timezone: z
    .string()
    .refine(isTimeZone, "Expected an IANA zone such as Europe/Berlin.")
    .default("UTC")
    .describe("The zone of timestamps written without an offset."),
  severity: z
    .partialRecord(z.enum(DIMENSIONS), z.enum(SEVERITIES))
    .default({})
    .describe("Dimension to severity, in place of the defaults."),
  extra_columns: z
    .enum(["keep", "warn", "block"])
    .default("keep")
    .describe("Undeclared columns: keep them unchecked (the default), warn or block."),
  read: readSchema.default({}).describe("Pins how files are read."),
  expected_every: duration.optional().describe("Alert when no new file came for this long."),
  resolve_within: duration.optional().describe("Alert when rows stay open for this long."),
  retain: duration.optional().describe("Purge a finished run's data after this long."),
  references: z.record(z.string(), referenceSchema).default({}).describe("Name to file, relative to the contract."),
  columns: z.record(z.string(), columnSchema).describe("Name to type and checks. Required."),
  checks: z.array(checkSchema.nullable()).default([]).describe("Further checks, and checks that need modifiers."),
});
export type ContractEntries = z.infer<typeof contractSchema>;

/** For editors. */
export function contractJsonSchema(): Record<string, unknown> {
  const { references, columns, checks } = contractSchema.shape;
  const written = contractSchema.extend({
    references: z
      .record(z.string(), z.union([z.string(), referenceSchema]))
      .optional()
      .meta({ ...references.meta() }),
    columns: z.record(z.string(), z.union([z.enum(COLUMN_TYPES), columnSchema])).meta({ ...columns.meta() }),
    checks: z
      .array(checkSchema)
      .optional()
      .meta({ ...checks.meta() }),
  });
  return z.toJSONSchema(written.meta({ title: "Lazaret contract" }), { io: "input", target: "draft-7" });
}

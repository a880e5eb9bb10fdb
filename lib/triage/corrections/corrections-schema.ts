import { z } from "zod";
import { counted, formatCount } from "@/lib/words";
import { decisionResultSchema, fixPreviewSchema } from "../decision-schema";

export const MAX_LISTED_ROWS = 1000;

export const SKIP_CAUSES = [
  "refused",
  "ambiguous",
  "conflict",
  "duplicate",
  "unmatched",
  "other_run",
  "malformed",
] as const;
export type SkipCause = (typeof SKIP_CAUSES)[number];

export const skippedRowSchema = z.object({
  record: z.int().describe("The position in the imported file, from 1, not counting the header."),
  run: z.string().nullable(),
  row: z.int().nullable().describe("The row of the run, if the record matched one."),
  cause: z.enum(SKIP_CAUSES),
  message: z.string(),
});
export type SkippedRow = z.infer<typeof skippedRowSchema>;

export const correctionCountsSchema = z.object({
  accepted: z.int().describe("Edited, and passing afterwards."),
  still_open: z.int().describe("Edited, but open for another failure."),
  unchanged: z.int(),
  already_applied: z.int().describe("The row already has the corrected values."),
  skipped: z.int(),
});
export type CorrectionCounts = z.infer<typeof correctionCountsSchema>;

export const correctionsPreviewSchema = correctionCountsSchema.extend({
  records: z.int().describe("The records in the imported file."),
  skipped_rows: z.array(skippedRowSchema).describe(`The first ${MAX_LISTED_ROWS} skipped records.`),
  ignored_columns: z.array(z.string()).describe("Columns of the imported file that the runs do not have."),
  samples: fixPreviewSchema.shape.samples,
  digest: z.string().describe("Identifies the edits and their outcomes. Send it as `expect` to import exactly these."),
});
export type CorrectionsPreview = z.infer<typeof correctionsPreviewSchema>;

export const correctionsResultSchema = decisionResultSchema.extend({
  corrections: correctionsPreviewSchema,
});
export type CorrectionsResult = z.infer<typeof correctionsResultSchema>;

/** One run, or the runs of a dataset. */
export type CorrectionsScope = { run: string } | { dataset: string };

export function formatCorrectionCounts(preview: CorrectionsPreview): string {
  const parts: [count: number, label: string][] = [
    [preview.accepted, "corrected"],
    [preview.still_open, "edited but still open"],
    [preview.unchanged, "unchanged"],
    [preview.already_applied, "already applied"],
    [preview.skipped, "skipped"],
  ];
  const labels = parts.flatMap(([count, label]) => (count > 0 ? `${formatCount(count)} ${label}` : []));
  return `${counted(preview.records, "row")} in the file: ${labels.join(", ")}.`;
}

export const formatRowLabel = ({ record, row }: SkippedRow): string =>
  row === null ? `Record ${record} of the file` : `Row ${row}`;

/** The counts, the ignored columns and the first `maxRowCount` skipped rows, one per line. */
export function formatCorrections(preview: CorrectionsPreview, maxRowCount: number): string {
  const skippedRows = preview.skipped_rows.slice(0, maxRowCount);
  const unlistedCount = preview.skipped - skippedRows.length;
  return [
    formatCorrectionCounts(preview),
    ...(preview.ignored_columns.length > 0 ? [`Ignored columns: ${preview.ignored_columns.join(", ")}.`] : []),
    ...skippedRows.map((skippedRow) => `${formatRowLabel(skippedRow)}: ${skippedRow.message}.`),
    ...(unlistedCount > 0 ? [`${counted(unlistedCount, "more row")} skipped.`] : []),
  ].join("\n");
}

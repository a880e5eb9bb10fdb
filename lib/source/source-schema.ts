import { z } from "zod";
import { jobStatusSchema } from "@/lib/api/job-status";

const scheduleSchema = z.strictObject({
  minutes: z
    .int()
    .min(1)
    .max(366 * 24 * 60)
    .describe("Between two checks."),
  from: z.iso.datetime({ offset: true }).describe("When the first is due. The others follow at whole intervals."),
});
export type Schedule = z.infer<typeof scheduleSchema>;

export const sourceSettingsSchema = z.strictObject({
  connection: z.string().max(100).describe("NAME, where the server's environment has LAZARET_SOURCE_NAME."),
  table: z.string().trim().min(1, "Name a table.").max(500).describe("SCHEMA.TABLE"),
  where: z.string().trim().min(1).max(10_000).optional().describe("Only the rows that meet this SQL condition."),
  dataset: z.string().describe("Whose current contract to check it against."),
  schedule: scheduleSchema.optional(),
});
export type SourceSettings = z.infer<typeof sourceSettingsSchema>;

export const savedSourceSchema = z.object({
  ...sourceSettingsSchema.shape,
  source: z.string(),
  next_at: z.iso.datetime().nullable(),
  last: z
    .object({ at: z.iso.datetime(), run: z.string().nullable(), text: z.string() })
    .nullable()
    .describe("The latest check: its run and summary, or why it has none."),
});
export type SavedSource = z.infer<typeof savedSourceSchema>;

export const sourceSchema = savedSourceSchema.extend({
  job: jobStatusSchema.nullable().describe("The check that is under way."),
});
export type Source = z.infer<typeof sourceSchema>;

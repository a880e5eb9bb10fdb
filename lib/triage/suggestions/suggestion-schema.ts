import { z } from "zod";

const CONFIDENCES = ["certain", "likely"] as const;

export const suggestionSchema = z.object({
  row: z.int(),
  column: z.string(),
  value: z.string().nullable().describe("As an export spells it. Null is no value."),
  confidence: z.enum(CONFIDENCES),
  evidence: z.string(),
});
export type Suggestion = z.infer<typeof suggestionSchema>;

export const suggestionCountsSchema = z.object({
  selected: z.int(),
  examined: z.int().describe("The first of the selected rows, which the other counts are of."),
  rows: z.int().describe("Those with at least one suggestion."),
  columns: z.array(z.object({ column: z.string(), cells: z.int(), certain: z.int() })),
});
export type SuggestionCounts = z.infer<typeof suggestionCountsSchema>;

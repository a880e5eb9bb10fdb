import { z } from "zod";
import { DIMENSIONS, SEVERITIES } from "@/lib/contract/vocabulary";

/** Which rows Review shows, and which "all matching" means. */
export const filterSchema = z.strictObject({
  check: z.string().optional(),
  cause: z.string().optional().describe("Within a check: value:TEXT, shape:SHAPE or missing. Without one: passes."),
  severity: z.enum(SEVERITIES).optional(),
  dimension: z.enum(DIMENSIONS).optional(),
  column: z.string().optional(),
  q: z.string().max(1000).optional().describe("Text that a cell holds, in any case."),
  pick: z.string().optional().describe("A set of rows that was picked in Explore, or not-judged:CHECK."),
  entry: z
    .string()
    .regex(/^\d{1,15}$/, "expected the seq of a ledger entry")
    .optional()
    .describe("The rows of one decision, by its seq in the log."),
});
export type Filter = z.infer<typeof filterSchema>;

/** The cause of open rows that have no failure left. */
export const NOW_PASSES = "passes";

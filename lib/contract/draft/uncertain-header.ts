import { z } from "zod";
import { type Candidate, HEADER_SEARCH } from "@/lib/intake/header";
import { inferHeader } from "@/lib/intake/infer-header";

export const uncertainHeaderSchema = z.object({
  line: z.int().describe("The line or sheet row that the draft took as the header."),
  rows: z.array(z.object({ line: z.int(), cells: z.array(z.string()) })).describe("The first rows, truncated."),
});
export type UncertainHeader = z.infer<typeof uncertainHeaderSchema>;

const ROWS_BELOW_HEADER = 4;
const MAX_CELL_COUNT = 12;
const MAX_CELL_LENGTH = 60;

/** The rows to choose a header from, or undefined if the first `records` of the file leave no doubt. */
export function findUncertainHeader(records: readonly Candidate[]): UncertainHeader | undefined {
  const inferred = inferHeader(records.slice(0, HEADER_SEARCH));
  if (!inferred?.isUncertain) return undefined;
  const rows = records.slice(0, records.indexOf(inferred.header) + 1 + ROWS_BELOW_HEADER).map(({ line, cells }) => ({
    line,
    cells: cells.slice(0, MAX_CELL_COUNT).map((cell) => cell.slice(0, MAX_CELL_LENGTH)),
  }));
  return { line: inferred.header.line, rows };
}

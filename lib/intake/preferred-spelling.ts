import type { ReadingRules } from "@/lib/contract/contract";
import { NUMERIC_TYPES } from "@/lib/contract/vocabulary";
import type { Contest } from "./contest";
import type { SpelledColumn } from "./reading";

/**
 * The decimal mark or date format that `read.prefer` gives `column`. A sender who changes the delimiter often changes
 * the decimal mark too, so the mark is preferred only in a file that has the preferred `delimiter`.
 */
export function getPreferredSpelling(
  column: SpelledColumn,
  { prefer }: ReadingRules["read"],
  delimiter: string | undefined,
): string | undefined {
  if (!NUMERIC_TYPES.includes(column.type)) return new Map(Object.entries(prefer?.formats ?? {})).get(column.name);
  const hasOtherDelimiter =
    prefer?.delimiter !== undefined && prefer.delimiter.replace(/ $/, "") !== delimiter?.replace(/ $/, "");
  return hasOtherDelimiter ? undefined : prefer?.decimal;
}

/** Whether the tied `spelling` is the `preferred` one, or a date format with the same order of day and month. */
export function matchesPreference(
  spelling: string,
  preferred: string | undefined,
  { leaders, groups }: Contest,
): boolean {
  if (preferred === undefined) return false;
  const countReadCells = (reader: string): number =>
    groups.reduce((sum, { readers, cells }) => sum + (readers.includes(reader) ? cells : 0), 0);
  // One cell that only another spelling reads may be a typing error. More are evidence that the spelling changed.
  if (leaders.some((leader) => countReadCells(leader) > countReadCells(spelling) + 1)) return false;
  if (spelling === preferred) return true;
  const [actual, expected] = [spelling, preferred].map((format) => /^%([dm])([-./])%[dm]/.exec(format));
  if (!actual || !expected || actual[1] !== expected[1]) return false;
  // Dots imply day first, so a change to or from them may be a change of locale.
  return actual[2] === expected[2] || (actual[2] === "." ? actual[1] === "d" : expected[2] !== ".");
}

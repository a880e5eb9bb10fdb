import { amount, exceeds, formatAmount } from "@/lib/contract/quantities";
import { counted, formatCount } from "@/lib/words";
import { fileKind, finding } from "../kind";

export const rowCountChange = fileKind({
  name: "row_count_change",
  dimension: "completeness",
  argument: amount.describe("How far the row count may be from the median of recent runs: a share, or a count."),
  column: "none",
  seesAllRows: true,
  onFail: ["warn", "block"],
  rule: ({ argument }) => `The row count is within ${formatAmount(argument)} of the median of recent runs.`,
  judge({ argument }, { total, recentTotals, inputType }) {
    if (recentTotals.length === 0) return { status: "not_run", detail: "There is no earlier run to compare with yet." };
    const sorted = recentTotals.toSorted((a, b) => a - b);
    // Doubled, so that the median of an even count stays whole.
    const twice = (sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0);
    const limit = argument.percent ? argument : { ...argument, value: 2 * argument.value };
    const detail = `The ${inputType} has ${counted(total, "row")}, and recent runs have about ${formatCount(Math.round(twice / 2))}.`;
    return finding(exceeds(Math.abs(2 * total - twice), limit, twice), detail);
  },
  guidance: {
    meaning: "The file is much larger or smaller than the dataset's recent files.",
    why: "A source may be missing from it, or be in it twice.",
    release: "Nothing to do when the calendar or the sender explains it.",
    fix: "If the volume has changed for good, the median catches up within a few runs.",
    reject: "If part is missing or doubled, ask for a resend, and check it as replacing this run.",
  },
});

import type { Amount } from "@/lib/contract/contract";
import { exceeds, formatAmount, rowLimit } from "@/lib/contract/quantities";
import { counted, formatCount } from "@/lib/words";
import { fileKind, finding } from "../kind";

export const maxRetracted = fileKind<Amount>({
  name: "max_retracted",
  dimension: "completeness",
  argument: rowLimit.describe(
    "The share, or count, of accepted rows that a replacement or snapshot may leave out. Always on, at 50%.",
  ),
  column: "none",
  seesAllRows: true,
  rule: ({ argument }) =>
    `A replacement or snapshot leaves out at most ${formatAmount(argument)} of the rows that were accepted before it.`,
  judge({ argument }, { feed: { retractedCount, previousAcceptedCount } }) {
    const isExceeded = exceeds(retractedCount, argument, previousAcceptedCount);
    const detail = `It would retract ${formatCount(retractedCount)} of the ${counted(previousAcceptedCount, "row")} accepted before it, more than ${formatAmount(argument)}.`;
    return finding(isExceeded, isExceeded ? detail : null);
  },
  guidance: {
    meaning: "Many rows that were accepted before have no counterpart in this replacement or snapshot.",
    why: "They would be removed downstream. The file may be cut short, or hold only the corrected rows.",
    release: "Unblock the run if those records are really gone.",
    fix: "If it holds only corrected rows, withdraw it and import it as corrections to the earlier run.",
    reject: "If it is incomplete, withdraw it and ask for the whole file.",
  },
});

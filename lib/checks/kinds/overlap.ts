import { z } from "zod";
import { counted, formatCount } from "@/lib/words";
import { type Finding, fileKind, finding, type Overlap } from "../kind";

function describeOverlap(
  { run, file, cause, sharedRowCount = 0 }: Overlap,
  total: number,
): Pick<Finding, "brief" | "detail"> {
  const [brief, advice] = {
    shared_rows: [
      `${formatCount(sharedRowCount)} of this file's ${counted(total, "row")} are also in ${file}.`,
      `If this is a resend, check it with --replaces ${run}. If they are new rows, unblock this run. If files always overlap, set load_mode in the contract.`,
    ],
    equal_file: [
      `This file equals ${file}, which is not the newest.`,
      "If the values changed back, unblock this run. If it is a retry, leave it blocked. Giving the file's time with --at settles this without asking.",
    ],
    changed_key: [
      `The key has other columns or types than in ${file}, so earlier records may be doubled or merged.`,
      `If the change is meant and the earlier records are distinct under the new key, unblock this run. If this is a resend, check it with --replaces ${run}. To start afresh from a complete file, use load_mode: snapshot.`,
    ],
  }[cause];
  return { brief, detail: `${brief} That is run ${run}. ${advice}` };
}

export const overlap = fileKind({
  name: "overlap",
  dimension: "uniqueness",
  argument: z.literal(true).describe("On unless load_mode is append. List it only to give it modifiers."),
  column: "none",
  seesAllRows: true,
  onFail: ["block"],
  rule: () => "The file does not send an earlier run's rows again.",
  judge: (_, { feed: { overlaps }, total }) =>
    overlaps[0] ? { status: "failed", ...describeOverlap(overlaps[0], total) } : finding(false, null),
  guidance: {
    meaning: "Most rows of this file, or of an earlier one, are in both. It may be a resend that nobody linked.",
    why: "Delivered as new rows, they would be downstream twice.",
    release: "Unblock the run if the rows are new and only look the same.",
    fix: "If it is a resend, check it as replacing the earlier run. If files always overlap, set load_mode in the contract.",
    reject: "If it was sent by mistake, withdraw this run.",
  },
});

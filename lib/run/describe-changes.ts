import { counted, formatCount } from "@/lib/words";
import type { RecordChanges } from "./report-schema";

/** False for a file of nothing but new rows, whose changes are not worth a line. */
export const hasPreviousVersions = ({ changed, unchanged, retracted, carried }: RecordChanges): boolean =>
  changed + unchanged + retracted + carried > 0;

export function describeChanges(changes: RecordChanges): string {
  const counts = (["new", "changed", "unchanged", "retracted"] as const).map(
    (name) => `${formatCount(changes[name])} ${name}`,
  );
  const carried = changes.carried > 0 ? ` Decisions carried over to ${counted(changes.carried, "row")}.` : "";
  return `Against earlier runs: ${counts.join(", ")}.${carried}`;
}

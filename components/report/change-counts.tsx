import clsx from "clsx";
import type { ReactElement } from "react";
import type { RecordChanges } from "@/lib/run/report-schema";
import { formatCount } from "@/lib/words";

const LABELS: [keyof RecordChanges, string][] = [
  ["new", "New"],
  ["changed", "Changed"],
  ["unchanged", "Unchanged"],
  ["retracted", "Retracted"],
  ["carried", "Decisions carried"],
];

/** A file's rows compared with the earlier runs'. */
export function ChangeCounts({ changes }: { changes: RecordChanges }): ReactElement {
  return (
    <ul aria-label="Compared with earlier runs" className="flex flex-wrap gap-x-8 gap-y-2">
      {LABELS.map(([name, label]) => (
        <li key={name} className="flex flex-col gap-0.5">
          <span className="text-muted text-xs">{label}</span>{" "}
          <span className={clsx("tabular-nums", changes[name] === 0 && "text-faint")}>
            <span className={clsx("text-lg", changes[name] > 0 && "font-semibold")}>{formatCount(changes[name])}</span>{" "}
            <span className="text-faint text-xs">{changes[name] === 1 ? "row" : "rows"}</span>
          </span>
        </li>
      ))}
    </ul>
  );
}

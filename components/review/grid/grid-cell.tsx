// biome-ignore-all lint/a11y/useSemanticElements: a virtualised grid is laid out by position, not as a table
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, and names its active cell
import clsx from "clsx";
import type { ReactElement } from "react";
import { CellValue } from "@/components/ui/cell-value";
import { SeverityMark } from "@/components/ui/marks";
import { TONE_GROUND } from "@/components/ui/tone";
import type { ReviewRow } from "@/lib/triage/review/review-schema";
import { failureAt } from "../rows";
import { cellId, type Placed } from "./layout";

interface GridCellProps {
  row: ReviewRow;
  placed: Placed;
  active: boolean;
}

export function GridCell({ row, placed, active }: GridCellProps): ReactElement {
  const { name, at, numeric, pinned, position, style } = placed;
  const value = row.cells[at] ?? null;
  const failure = failureAt(row, name);
  const was = row.was.find(({ column }) => column === name);
  const note =
    failure &&
    (failure.status === "fails"
      ? failure.detail
      : `${failure.status === "warns" ? "Warning" : "Waived"}: ${failure.detail}`);
  return (
    <div
      role="gridcell"
      id={cellId(row, position)}
      aria-colindex={position}
      aria-invalid={failure?.status === "fails" || undefined}
      data-column={name}
      title={note ?? (was && `Was ${was.value ?? "missing"}`)}
      style={style}
      className={clsx("flex h-full shrink-0 p-0.5", pinned ? "sticky z-1 border-r bg-inherit" : "absolute")}
    >
      <span
        className={clsx(
          "flex min-w-0 flex-1 items-center gap-1.5 rounded-sm px-1.5",
          failure?.status === "fails" && TONE_GROUND[failure.severity],
          was && !failure && "bg-fixed-soft",
          active && "outline-1 outline-accent -outline-offset-1",
        )}
      >
        {failure && (
          <SeverityMark
            severity={failure.severity}
            iconOnly
            className={clsx(failure.status !== "fails" && "opacity-50")}
          />
        )}
        <span className={clsx("flex min-w-0 items-baseline gap-1.5", numeric && "ml-auto")}>
          {was && (
            <del className="min-w-0 text-faint">
              <CellValue value={was.value} className="line-through" />
            </del>
          )}
          {value === false ? (
            <span className="truncate text-faint text-xs">not in file</span>
          ) : (
            <CellValue value={value} />
          )}
        </span>
      </span>
    </div>
  );
}

// biome-ignore-all lint/a11y/useSemanticElements: a virtualised grid is laid out by position, not as a table
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, and names its active cell
import clsx from "clsx";
import { CircleAlert } from "lucide-react";
import { memo, type ReactElement, type ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { CellValue } from "@/components/ui/cell-value";
import { Checkbox } from "@/components/ui/checkbox";
import { SeverityMark, StateMark } from "@/components/ui/marks";
import { Skeleton } from "@/components/ui/states";
import type { ReviewRow } from "@/lib/triage/review/review-schema";
import { GridCell } from "./grid-cell";
import { cellId, type Layout } from "./layout";

interface CellsProps {
  row: ReviewRow | undefined;
  layout: Layout;
  /** The row's file, where several are in review. */
  file?: string;
  /** The cursor's column, on the cursor's row. */
  active?: string;
  selected: boolean;
  selectable: boolean;
  namesColumns: boolean;
  unsaved: boolean;
  /** The view has rows of several states. */
  mixed: boolean;
}

function RowMark({ row, unsaved, mixed }: { row: ReviewRow; unsaved: boolean; mixed: boolean }): ReactNode {
  if (unsaved) return <CircleAlert role="img" aria-hidden={false} aria-label="Not saved" className="text-critical" />;
  if (row.state === "open" && !row.failures.some(({ status }) => status === "fails"))
    return <Badge tone="clean">passes</Badge>;
  return (mixed || row.state !== "open") && <StateMark state={row.state} iconOnly />;
}

function FailingColumns({ row: { failures } }: { row: ReviewRow }): ReactNode {
  const standing = failures.filter(({ status, columns }) => status === "fails" && columns.length > 0);
  const names = [...new Set(standing.flatMap(({ columns }) => columns))];
  return (
    standing[0] && (
      <span title={names.join(", ")} className="flex min-w-0 items-center gap-1">
        <SeverityMark severity={standing[0].severity} iconOnly />
        <span className="truncate">{names[0]}</span>
        {names.length > 1 && <span className="text-faint">+{names.length - 1}</span>}
      </span>
    )
  );
}

const Cells = memo(function Cells(props: CellsProps): ReactElement {
  const { row, layout, file, active, selected, selectable, namesColumns, unsaved, mixed } = props;
  return (
    <>
      <div
        role="rowheader"
        id={row && cellId(row, 1)}
        aria-colindex={1}
        style={{ width: layout.lead }}
        className={clsx(
          "sticky left-0 z-1 flex shrink-0 items-center gap-2 border-l-2 bg-inherit pr-1.5 text-muted text-xs",
          active === undefined ? "border-l-transparent" : "border-l-accent",
          !layout.columns[0]?.pinned && "border-r",
        )}
      >
        {row ? (
          <>
            <span data-select className="flex h-full w-6.5 shrink-0 items-center justify-end *:pointer-events-none">
              {selectable && row.state === "open" && <Checkbox checked={selected} tabIndex={-1} aria-label="Select" />}
            </span>
            <RowMark row={row} unsaved={unsaved} mixed={mixed} />
            {namesColumns && <FailingColumns row={row} />}
            {file && (
              <span title={file} className="min-w-0 truncate max-sm:hidden">
                {file}
              </span>
            )}
            <span className="ml-auto">{row.row}</span>
          </>
        ) : (
          <>
            <span className="sr-only">Loading</span>
            <Skeleton className="ml-3 h-3 flex-1" />
          </>
        )}
      </div>
      {row?.malformed != null ? (
        <div
          role="gridcell"
          aria-colindex={2}
          aria-invalid
          title={row.failures[0]?.detail}
          style={{ left: layout.lead }}
          className="sticky m-0.5 flex min-w-0 max-w-3xl items-center gap-1.5 rounded-sm bg-medium-soft px-1.5"
        >
          <SeverityMark severity={row.failures[0]?.severity ?? "medium"} iconOnly />
          <CellValue value={row.malformed} />
        </div>
      ) : (
        row &&
        layout.columns.map((placed) => (
          <GridCell key={placed.name} row={row} placed={placed} active={placed.name === active} />
        ))
      )}
    </>
  );
});

/** A decision moves every row below it. Their cells do not know their place, and so are left as they are. */
export const GridRowView = memo(function GridRowView({
  index,
  top,
  ...cells
}: CellsProps & { index: number; top: number }): ReactElement {
  const { active, selected, unsaved } = cells;
  const isCursor = active !== undefined;
  const ground = unsaved
    ? "bg-critical-soft"
    : selected
      ? "bg-accent-soft"
      : isCursor
        ? "bg-hover"
        : "bg-surface hover:bg-sunken";
  return (
    <div
      role="row"
      aria-rowindex={index + 2}
      aria-selected={selected}
      aria-current={isCursor || undefined}
      data-index={index}
      // Moved by a transform, a row is neither laid out nor painted again.
      style={{ transform: `translateY(${top}px)` }}
      className={clsx("absolute top-0 flex h-8 w-full border-b", ground)}
    >
      <Cells {...cells} />
    </div>
  );
});

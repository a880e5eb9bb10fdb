// biome-ignore-all lint/a11y/useSemanticElements: a virtualised grid is laid out by position, not as a table
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, and names its active cell
import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactElement } from "react";
import { Checkbox } from "@/components/ui/checkbox";
import type { ReviewRow } from "@/lib/triage/review/review-schema";
import { toggleSort } from "../commands/actions";
import { useReview } from "../state/use-review";
import type { Layout } from "./layout";
import type { GridTable } from "./use-grid-table";

interface GridHeaderProps {
  table: GridTable;
  layout: Layout;
  namesColumns: boolean;
  /** The rows in sight. */
  visible: ReviewRow[];
}

export function GridHeader({ table, layout, namesColumns, visible }: GridHeaderProps): ReactElement {
  const review = useReview();
  const { selection, readOnly, view } = review;
  const { sort, descending } = view.sorted;
  const open = visible.filter(({ state }) => state === "open");
  const isWhole = open.length > 0 && open.every(selection.has);
  const headers = new Map(table.getFlatHeaders().map((header) => [header.column.id, header]));
  return (
    <div role="row" aria-rowindex={1} className="sticky top-0 z-2 flex h-8 border-b bg-sunken text-muted text-xs">
      <div
        role="columnheader"
        aria-colindex={1}
        style={{ width: layout.lead }}
        className={clsx(
          "sticky left-0 z-1 flex shrink-0 items-center justify-between bg-inherit pr-1.5 pl-3",
          !layout.columns[0]?.pinned && "border-r",
        )}
      >
        <span className="flex w-4">
          {!readOnly && open.length > 0 && (
            <Checkbox
              aria-label="Select the visible rows"
              checked={isWhole}
              indeterminate={!isWhole && selection.count > 0}
              onCheckedChange={() => (isWhole ? selection.clear() : selection.set(open, true))}
            />
          )}
        </span>
        {namesColumns && <span className="mr-auto ml-2">Fails in</span>}
        Row
      </div>
      {layout.columns.map(({ column, name, numeric, pinned, position, style }) => {
        const resize = headers.get(column.id)?.getResizeHandler();
        return (
          <div
            key={name}
            role="columnheader"
            aria-colindex={position}
            aria-sort={sort === name ? (descending ? "descending" : "ascending") : undefined}
            style={style}
            className={clsx("flex h-full shrink-0", pinned ? "sticky z-1 border-r bg-inherit" : "absolute")}
          >
            <button
              type="button"
              tabIndex={-1}
              title={`Sort by ${name}`}
              onClick={() => toggleSort(review, name)}
              className={clsx(
                "flex min-w-0 flex-1 items-center gap-1 px-2 font-medium hover:text-ink",
                numeric && "flex-row-reverse",
                sort === name && "text-ink",
              )}
            >
              <span className="truncate">{name}</span>
              {sort === name && (descending ? <ArrowDown /> : <ArrowUp />)}
            </button>
            <span
              aria-hidden
              onMouseDown={resize}
              onTouchStart={resize}
              className="absolute inset-y-0 right-0 w-1.5 cursor-col-resize touch-none select-none hover:bg-line-strong"
            />
          </div>
        );
      })}
    </div>
  );
}

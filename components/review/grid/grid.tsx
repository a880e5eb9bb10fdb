// biome-ignore-all lint/a11y/useSemanticElements: a virtualised grid is laid out by position, not as a table
import clsx from "clsx";
import { type MouseEvent, type ReactElement, useEffect, useEffectEvent, useLayoutEffect } from "react";
import { editCell } from "../commands/actions";
import { failureAt, idOf, isWide } from "../rows";
import { rowAt } from "../state/row-list";
import { useReview } from "../state/use-review";
import { GridHeader } from "./grid-header";
import { GridRowView } from "./grid-row";
import { cellId } from "./layout";
import { useGridTable } from "./use-grid-table";
import { useLayout } from "./use-layout";
import { useLongScroll } from "./use-long-scroll";

const OVERSCAN = 6;
const range = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(0, to - from) }, (_, at) => from + at);

/** Focus stays on the grid itself, which points at the cursor's cell: rows come and go as it scrolls. */
export function Grid(): ReactElement {
  const review = useReview();
  const { grid, rows, outline, cursor, selection, view, readOnly, unsaved } = review;
  const scroll = useLongScroll(grid, rows.total);
  const files = outline.runs.length > 1 ? new Map(outline.runs.map(({ run, file }) => [run, file])) : undefined;
  const anyPasses = rows.rows.some(
    ({ state, failures }) => state === "open" && failures.every(({ status }) => status !== "fails"),
  );
  // The failing cells of a wide file are screens apart, so each row says where its own are.
  const namesColumns = isWide(outline) && outline.failing.length > 2 && !files && scroll.width > 600;
  const lead =
    (namesColumns ? 124 : 0) +
    68 +
    8 * Math.max(2, String(outline.counts.total).length) +
    (files && scroll.width > 600 ? 150 : 0) +
    (anyPasses ? 36 : 0);
  const table = useGridTable(outline, rows.rows, scroll.width * 0.68 - lead);
  const { layout, width, reveal } = useLayout(grid, table, lead);

  const { loadAround } = rows;
  useEffect(() => loadAround(scroll.first), [loadAround, scroll.first]);
  const revealRow = useEffectEvent(() => scroll.reveal(cursor.index));
  const revealColumn = useEffectEvent(() => cursor.row && reveal(cursor.column));
  // biome-ignore lint/correctness/useExhaustiveDependencies: each of these is a reason to scroll
  useLayoutEffect(() => revealRow(), [cursor.moves, view.key, scroll.width]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each of these is a reason to scroll
  useLayoutEffect(() => void revealColumn(), [cursor.at, cursor.column, scroll.width, review.prompt?.kind]);

  function onClick(event: MouseEvent): void {
    const closest = (selector: string): HTMLElement | null => (event.target as Element).closest(selector);
    const index = Number(closest("[data-index]")?.dataset.index);
    const row = rows.ready ? rowAt(rows, index) : undefined;
    if (!row) return;
    review.setPrompt(null);
    const column = closest("[data-column]")?.dataset.column;
    if (readOnly) review.setPane("row");
    else if (event.shiftKey) {
      const between = range(Math.min(index, cursor.index), Math.max(index, cursor.index) + 1);
      selection.set(
        between.flatMap((at) => rowAt(rows, at) ?? []),
        true,
      );
    } else if (closest("[data-select]")) selection.set([row], !selection.has(row));
    else if (event.detail === 2 && column && row.state === "open") void editCell(review, row, column);
    else review.setPane("row");
    // A click that only picks a row, as one on its key does, leaves the cursor to find the failing cell.
    const isAimed =
      column !== undefined &&
      (failureAt(row, column) || (row === cursor.row && !outline.key.includes(column)) || event.detail === 2);
    cursor.moveTo(index, isAimed ? column : undefined);
  }

  const drawn = range(Math.max(0, scroll.first - OVERSCAN), Math.min(rows.total, scroll.end + OVERSCAN));
  const activeCell =
    cursor.row?.malformed === null ? layout.columns.find(({ name }) => name === cursor.column) : undefined;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the keys are the screen's, in use-keys.ts
    <div
      ref={grid}
      role="grid"
      tabIndex={0}
      aria-label="Rows"
      aria-rowcount={rows.total + 1}
      aria-colcount={outline.columns.length + 1}
      aria-multiselectable={!readOnly}
      aria-busy={!rows.ready}
      aria-activedescendant={
        cursor.row && drawn.includes(cursor.index) ? cellId(cursor.row, activeCell?.position ?? 1) : undefined
      }
      onClick={onClick}
      onMouseDown={(event) => event.shiftKey && event.preventDefault()}
      className="isolate min-h-0 flex-1 overflow-auto overscroll-none outline-none [overflow-anchor:none]"
    >
      <div role="rowgroup" style={{ minWidth: width }}>
        <GridHeader
          table={table}
          layout={layout}
          namesColumns={namesColumns}
          visible={range(scroll.first, scroll.end).flatMap((at) => rowAt(rows, at) ?? [])}
        />
        <div
          style={{ height: scroll.height }}
          className={clsx("relative overflow-clip transition-opacity", !rows.ready && "opacity-50 delay-150")}
        >
          {drawn.map((index) => {
            const row = rowAt(rows, index);
            return (
              <GridRowView
                key={row ? idOf(row) : index}
                row={row}
                index={index}
                top={scroll.topOf(index)}
                layout={layout}
                file={row && files?.get(row.run)}
                active={row && row === cursor.row ? (cursor.column ?? "") : undefined}
                selected={row !== undefined && selection.has(row)}
                namesColumns={namesColumns}
                selectable={!readOnly}
                mixed={view.filtered.state === "all"}
                unsaved={row?.state === "open" && unsaved.has(idOf(row))}
              />
            );
          })}
        </div>
      </div>
    </div>
  );
}

import {
  type Column,
  type ColumnDef,
  columnPinningFeature,
  columnResizingFeature,
  columnSizingFeature,
  type ReactTable,
  tableFeatures,
  useTable,
} from "@tanstack/react-table";
import { useMemo, useRef } from "react";
import { NUMERIC_TYPES } from "@/lib/contract/vocabulary";
import type { Outline, ReviewRow } from "@/lib/triage/review/review-schema";
import { columnOrder } from "../rows";

const features = tableFeatures({
  columnPinningFeature,
  columnSizingFeature,
  columnResizingFeature,
  columnMeta: {} as { name: string; at: number; numeric: boolean },
});
type Features = typeof features;

export type GridTable = ReactTable<Features, ReviewRow>;
export type GridColumn = Column<Features, ReviewRow>;

/** The table lays out the columns only. It would make every row anew whenever one of them leaves. */
const NO_ROWS: ReviewRow[] = [];

const CHARACTER = 7.3;
/** Padding, and a failure's mark. */
const MARGINS = 40;
const WIDEST = { key: 190, other: 300 };

/** Not the bare name, which could be `constructor`. */
const columnId = (name: string): string => `column:${name}`;

function widthOf(name: string, texts: string[], widest: number): number {
  const longest = Math.max(name.length - 1, "missing".length - 1, ...texts.map((text) => text.length));
  return Math.min(widest, Math.ceil(longest * CHARACTER) + MARGINS);
}

/** Columns are as wide as what has been seen in them, and never shrink by themselves. Key columns are pinned while they leave room. */
export function useGridTable(outline: Outline, rows: ReviewRow[], room: number): GridTable {
  const { key, failing } = outline;
  const widths = useRef(new Map<string, number>());
  const sizes = useMemo(() => {
    const sized = outline.columns.map(({ name }, at) => {
      const texts = rows.map(
        ({ cells, was }) => `${cells[at] || ""}${was.find(({ column }) => column === name)?.value?.concat(" ") ?? ""}`,
      );
      const fitting = widthOf(name, texts, outline.key.includes(name) ? WIDEST.key : WIDEST.other);
      widths.current.set(name, Math.max(fitting, widths.current.get(name) ?? 0));
      return widths.current.get(name);
    });
    return sized.join();
  }, [outline.columns, outline.key, rows]);

  const columns = useMemo(() => {
    const sized = sizes.split(",").map(Number);
    const defined = outline.columns.map(
      ({ name, type }, at): ColumnDef<Features, ReviewRow> => ({
        id: columnId(name),
        size: sized[at],
        minSize: 56,
        meta: { name, at, numeric: NUMERIC_TYPES.includes(type) },
      }),
    );
    const byId = new Map(defined.map((column) => [column.id, column]));
    return columnOrder({ key, failing, columns: outline.columns }).flatMap((name) => byId.get(columnId(name)) ?? []);
  }, [outline.columns, key, failing, sizes]);

  const columnPinning = useMemo(() => {
    let used = 0;
    const start = columns.slice(0, outline.key.length).flatMap(({ id = "", size = 0 }) => {
      used += size;
      return used <= room ? id : [];
    });
    return { start, end: [] };
  }, [columns, outline.key.length, room]);

  return useTable({
    features,
    columns,
    data: NO_ROWS,
    state: { columnPinning },
    columnResizeMode: "onChange",
  });
}

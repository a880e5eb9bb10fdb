import { useVirtualizer } from "@tanstack/react-virtual";
import { type RefObject, useMemo } from "react";
import type { Layout, Placed } from "./layout";
import type { GridColumn, GridTable } from "./use-grid-table";

export interface GridLayout {
  layout: Layout;
  width: number;
  reveal(name: string | undefined): void;
}

/** The pinned columns, and those of the others that are in sight. */
export function useLayout(scroller: RefObject<HTMLElement | null>, table: GridTable, lead: number): GridLayout {
  const [pinned, free] = [table.getStartLeafColumns(), table.getCenterLeafColumns()];
  const { columnSizing } = table.state;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a column's size is read from `columnSizing`
  const { placed, inset, width, keyOf } = useMemo(() => {
    let left = lead;
    const place = (column: GridColumn, at: number): Placed & { left: number; size: number } => {
      const size = column.getSize();
      const meta = column.columnDef.meta ?? { name: "", at: 0, numeric: false };
      const one = {
        column,
        ...meta,
        pinned: at < pinned.length,
        position: at + 2,
        left,
        size,
        style: { left, width: size },
      };
      left += size;
      return one;
    };
    const all = [...pinned, ...free].map(place);
    // A new function makes the virtualiser measure again.
    return { placed: all, inset: all[pinned.length]?.left ?? left, width: left, keyOf: (at: number) => at };
  }, [pinned, free, lead, columnSizing]);

  const virtualizer = useVirtualizer({
    horizontal: true,
    count: free.length,
    getScrollElement: () => scroller.current,
    estimateSize: (at) => placed[pinned.length + at]?.size ?? 0,
    getItemKey: keyOf,
    paddingStart: inset,
    overscan: 2,
    useFlushSync: false,
  });
  const items = virtualizer.getVirtualItems();
  const [from, to] = [items[0]?.index ?? 0, (items.at(-1)?.index ?? 0) + 1];
  const layout = useMemo(
    () => ({
      lead,
      columns: placed.filter((one, at) => one.pinned || (at >= from + pinned.length && at < to + pinned.length)),
    }),
    [lead, placed, from, to, pinned.length],
  );

  return {
    layout,
    width,
    reveal(name) {
      const [element, wanted] = [scroller.current, placed.find((one) => one.name === name)];
      if (!element || !wanted || wanted.pinned) return;
      const leftmost = wanted.left + wanted.size - element.clientWidth;
      if (element.scrollLeft < leftmost || element.scrollLeft > wanted.left - inset)
        element.scrollLeft = Math.min(
          wanted.left - inset,
          leftmost + Math.max(0, element.clientWidth - inset - wanted.size) / 2,
        );
    },
  };
}

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useCallback, useMemo, useState } from "react";
import { api } from "@/components/api/client";
import type { Outline, RowsPage } from "@/lib/triage/review/review-schema";
import { type Foreseen, listOf, type RowList, withUnchanged } from "./row-list";
import type { ViewControl } from "./use-view";

/* One stretch of rows is loaded at a time, so that all rows on screen are always of one moment. */
const STEP = 50;
const STRETCH = 4 * STEP;

export interface Rows extends RowList {
  outline: Outline;
  /** False while the rows are still those of another view. Nothing is decided on them. */
  ready: boolean;
  loaded: boolean;
  error: Error | null;
  retry(): void;
  loadAround(index: number): void;
}

export function useRows(view: ViewControl, first: Outline, head: number, foreseen: Foreseen[]): Rows {
  const [wanted, setWanted] = useState({ view: view.key, offset: 0 });
  const offset = wanted.view === view.key ? wanted.offset : 0;
  const { data, error, refetch } = useQuery({
    queryKey: ["GET /review/rows", view.key, offset],
    async queryFn({ signal }) {
      const askedAt = performance.now();
      const page = await api("GET /review/rows", { query: { ...view.sorted, offset, limit: STRETCH }, signal });
      return { ...page, askedAt, view: view.key, state: view.sorted.state };
    },
    structuralSharing: (before, after) => withUnchanged(before as RowsPage | undefined, after as RowsPage),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const loadAround = useCallback(
    (index: number) => {
      const next = { view: view.key, offset: Math.max(0, Math.floor(index / STEP) - 1) * STEP };
      setWanted((now) => (now.view === next.view && now.offset === next.offset ? now : next));
    },
    [view.key],
  );
  const list = useMemo(
    () =>
      data
        ? listOf(data, data.state, foreseen)
        : { asOf: head, total: 0, checksum: null, offset: 0, rows: [], counts: first.counts },
    [data, foreseen, first.counts, head],
  );
  return {
    ...list,
    outline: data?.outline ?? first,
    ready: data?.view === view.key,
    loaded: data !== undefined,
    error,
    retry: () => void refetch(),
    loadAround,
  };
}

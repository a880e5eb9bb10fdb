import { useState } from "react";
import type { ReviewRow, RowRef } from "@/lib/triage/review/review-schema";
import { idOf } from "../rows";
import { getLatestRow, indexOf, type RowList } from "./row-list";

interface Chosen {
  view: string;
  /** Every row that matches the view, but for `named`. */
  all: boolean;
  named: ReadonlyMap<string, ReviewRow>;
  asOf: number;
}

export interface RowSelection {
  all: boolean;
  /** The selected rows or, with `all`, the ones left out. */
  named: ReviewRow[];
  count: number;
  /** The ledger entry at which the selected rows were shown. */
  asOf: number;
  has(row: ReviewRow): boolean;
  set(rows: ReviewRow[], selected: boolean): void;
  forget(rows: RowRef[]): void;
  /** Call it once the user has been told of the changes to the selected rows up to `asOf`. */
  acknowledgeChanges(asOf: number): void;
  selectAll(): void;
  clear(): void;
}

/** A reload keeps the object of an unchanged row. If it has kept all selected rows, they are as current as the list. */
function getAsOf({ all, named, asOf }: Chosen, list: RowList): number {
  const loadedRows = new Set(list.rows);
  return !all && [...named.values()].every((row) => loadedRows.has(row)) ? list.asOf : asOf;
}

/** A selection belongs to one view, and holds only open rows. */
export function useSelection(view: string, list: RowList): RowSelection {
  const { total } = list;
  const none: Chosen = { view, all: false, named: new Map(), asOf: list.asOf };
  const [chosen, setChosen] = useState(none);
  if (chosen.view !== view) setChosen(none);
  const { all, named } = chosen;
  const edit = (change: (named: Map<string, ReviewRow>, all: boolean) => void): void =>
    setChosen((now) => {
      const next = new Map(now.named);
      change(next, now.all);
      return { ...now, named: next, asOf: getAsOf(now, list) };
    });
  // An excluded row that has left the view is no longer in `total`, so it must not be subtracted again.
  const isFullyLoaded = list.rows.length === total;
  const namedRows = [...named.values()].filter((row) => !all || !isFullyLoaded || indexOf(list, row) !== undefined);
  return {
    all,
    named: namedRows,
    count: all ? Math.max(0, total - namedRows.length) : namedRows.length,
    asOf: getAsOf(chosen, list),
    has: (row) => row.state === "open" && named.has(idOf(row)) !== all,
    set: (rows, selected) =>
      edit((next, all) => {
        for (const row of rows.filter(({ state }) => state === "open")) {
          if (selected === all) next.delete(idOf(row));
          else next.set(idOf(row), row);
        }
      }),
    forget: (rows) =>
      edit((next) => {
        for (const row of rows) next.delete(idOf(row));
      }),
    acknowledgeChanges: (asOf) =>
      setChosen((now) => ({
        ...now,
        asOf,
        named: new Map([...now.named].map(([id, row]) => [id, getLatestRow(list, row)])),
      })),
    selectAll: () => setChosen({ ...none, all: true }),
    clear: () => setChosen(none),
  };
}

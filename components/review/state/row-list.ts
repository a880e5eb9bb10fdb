import { replaceEqualDeep } from "@tanstack/react-query";
import type { Counts } from "@/lib/run/report-schema";
import type { ReviewRow, RowRef, RowsPage, ViewState } from "@/lib/triage/review/review-schema";
import { idOf } from "../rows";

/** A decision that is shown before the server has answered. */
export interface Foreseen {
  row: RowRef;
  state: "released" | "fixed" | "rejected";
  /** When the server confirmed it. Any page asked for after that has it, or its undo. */
  savedAt?: number;
}

export interface LoadedPage extends RowsPage {
  askedAt: number;
}

/** The loaded stretch of a view, as it will be once the foreseen decisions are saved. */
export interface RowList {
  /** The ledger entry that the rows reflect. */
  asOf: number;
  total: number;
  /** Of all `total` rows, if the view is filtered. */
  checksum: number | null;
  offset: number;
  rows: ReviewRow[];
  counts: Counts;
}

/** `after`, with the very objects of `before` for what has not changed, so that a row that only moved is not drawn again. */
export function withUnchanged<Page extends RowsPage>(before: Page | undefined, after: Page): Page {
  // Query asks again at each render while it shows the last view, and must then get the same page back.
  if (before && replaceEqualDeep(before, after) === before) return before;
  const known = new Map(before?.rows.map((row) => [idOf(row), row]));
  return {
    ...after,
    outline: replaceEqualDeep(before?.outline, after.outline),
    rows: after.rows.map((row) => replaceEqualDeep(known.get(idOf(row)), row)),
  };
}

export const isAhead = ({ savedAt }: Foreseen, askedAt: number): boolean => savedAt === undefined || savedAt >= askedAt;

/** The checksum of a set of rows once `rows` have left it. */
export const subtractChecksums = (checksum: number | null, rows: ReviewRow[]): number | null =>
  checksum === null ? null : rows.reduce((remainder, row) => remainder ^ row.checksum, checksum);

export function listOf(page: LoadedPage, state: ViewState, foreseen: Foreseen[]): RowList {
  const ahead = new Map(foreseen.filter((one) => isAhead(one, page.askedAt)).map((one) => [idOf(one.row), one.state]));
  const counts = { ...page.outline.counts };
  let { checksum } = page;
  const rows = page.rows.flatMap((row) => {
    const next = row.state === "open" ? ahead.get(idOf(row)) : undefined;
    if (!next) return row;
    counts.open -= 1;
    counts[next] += 1;
    if (state === "all") return { ...row, state: next };
    checksum = subtractChecksums(checksum, [row]);
    return [];
  });
  return {
    asOf: page.as_of,
    checksum,
    total: page.total - (page.rows.length - rows.length),
    offset: page.offset,
    rows,
    counts,
  };
}

export const rowAt = (list: RowList, index: number): ReviewRow | undefined => list.rows[index - list.offset];

/** The loaded version of `row`, or `row` itself if it is not loaded. */
export const getLatestRow = (list: RowList, row: ReviewRow): ReviewRow => rowAt(list, indexOf(list, row) ?? -1) ?? row;

export function indexOf(list: RowList, { run, row }: RowRef): number | undefined {
  const found = list.rows.findIndex((one) => one.row === row && one.run === run);
  return found < 0 ? undefined : list.offset + found;
}

import type { Outline, ReviewRow, RowDetail, RowFailure, RowRef } from "@/lib/triage/review/review-schema";

export const idOf = ({ run, row }: RowRef): string => `${run}:${row}`;

export const isStanding = ({ status }: RowFailure): boolean => status === "fails" || status === "warns";

/** The worst failure that marks a cell. */
export const failureAt = (row: ReviewRow, column: string): RowFailure | undefined =>
  row.failures.find((failure) => failure.status !== "passes" && failure.columns.includes(column));

/** The column to look at first: that of the check in question, else of the worst failure. */
export function firstFailingColumn({ failures }: ReviewRow, check?: string): string | undefined {
  const marking = failures.filter(({ columns }) => columns.length > 0);
  return (marking.find((failure) => failure.check === check) ?? marking[0])?.columns[0];
}

/** "row 9 · ORD-9509". */
export function nameOf(row: ReviewRow, key: string[], columns: string[]): string {
  const values = key.map((name) => row.cells[columns.indexOf(name)]).filter(Boolean);
  return values.length > 0 ? `row ${row.row} · ${values.join(" ").slice(0, 60)}` : `row ${row.row}`;
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

const MOST_IN_FILE_ORDER = 10;

export const isWide = ({ columns }: Pick<Outline, "columns">): boolean => columns.length > MOST_IN_FILE_ORDER;

/** The key comes first. In a wide file the columns with failures follow it, or they would be screens apart. */
export function columnOrder({ key, failing, columns }: Pick<Outline, "key" | "failing" | "columns">): string[] {
  return [...new Set([...key, ...(isWide({ columns }) ? failing : []), ...columns.map(({ name }) => name)])];
}

/** A row's detail has its own run's columns, and a page has those of all runs in review. */
export const inColumnsOf = ({ columns }: Outline, detail: RowDetail): ReviewRow => ({
  ...detail,
  cells: columns.map(
    ({ name }) => detail.columns.includes(name) && (detail.cells[detail.columns.indexOf(name)] ?? null),
  ),
});

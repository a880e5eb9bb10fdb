import { toast } from "sonner";
import { api } from "@/components/api/client";
import { messageOf } from "@/lib/errors";
import { type CausePart, MOST_IN_PAGE, type ReviewRow } from "@/lib/triage/review/review-schema";
import { columnOrder, firstFailingColumn } from "../rows";
import type { Verdict } from "../state/prompt";
import { rowAt } from "../state/row-list";
import { allMatching, type Target } from "../state/target";
import type { Review, Steering } from "../state/use-review";

export function showCause({ view, setPane }: Steering, cause: Pick<CausePart, "check" | "cause"> | undefined): void {
  view.change({ check: cause?.check ?? null, cause: cause?.cause ?? null });
  setPane("rows");
}

/** Steps through the causes, by way of all rows. From a cause that has been cleared, it goes to the largest. */
export function stepCause(review: Review, step: 1 | -1): void {
  const stops = [undefined, ...(review.causes.data?.causes ?? [])];
  const isCleared = review.rows.ready && review.rows.total === 0;
  const next =
    isCleared && step > 0
      ? stops.find((stop) => stop && stop !== review.wholeCause)
      : stops.at((stops.indexOf(review.wholeCause) + step) % stops.length);
  showCause(review, next);
}

export function stepColumn({ cursor, outline }: Review, step: number): void {
  const names = columnOrder(outline);
  const next = Math.max(0, Math.min(names.indexOf(cursor.column ?? "") + step, names.length - 1));
  cursor.moveTo(cursor.index, names[next]);
}

export function extendSelection({ cursor, rows, selection }: Review, step: 1 | -1): void {
  if (!cursor.row) return;
  selection.set([cursor.row, rowAt(rows, cursor.index + step) ?? cursor.row], true);
  cursor.moveBy(step);
}

/** Ascending, then descending, then in the order of the file. */
export function toggleSort({ view }: Review, column: string): void {
  const { sort, descending } = view.sorted;
  if (sort !== column) view.change({ sort: column, order: null });
  else view.change(descending ? { sort: null, order: null } : { order: "desc" });
}

export function askVerdict({ target, setPrompt }: Review, verdict: Verdict): void {
  if (target) setPrompt({ kind: "verdict", target, verdict });
}

/** The unique check that the rows in question fail. */
export function duplicateCheck({ target, wholeCause }: Review): string | undefined {
  if (wholeCause?.kind === "unique" && !wholeCause.warns) return wholeCause.check;
  return target?.rows[0]?.failures.find(({ kind, status }) => kind === "unique" && status === "fails")?.check;
}

/** All rows of the view that fail the unique check `check`. */
function getKeepTarget({ rows, view, outline, causes }: Review, check: string): Target | undefined {
  const isViewOfCheck = view.filter.check === check;
  const count = isViewOfCheck ? rows.total : causes.data?.causes.find((one) => one.check === check)?.rows;
  const filter = isViewOfCheck ? view.filter : { ...view.filter, check, cause: undefined };
  const checksum = isViewOfCheck ? rows.checksum : null;
  return count ? allMatching(filter, { count, checksum, asOf: rows.asOf }, [], outline) : undefined;
}

/** In the selected rows' groups or, with no selection, in all groups of the view. */
export function keepOfEach(review: Review, keep: "first" | "last"): void {
  const { selection, rows, setPrompt } = review;
  const check = duplicateCheck(review);
  const target = selection.count > 0 ? review.target : check && getKeepTarget(review, check);
  if (target && check && rows.ready) setPrompt({ kind: "verdict", target, verdict: { action: "keep", check, keep } });
}

export async function editCell(
  { outline, rows, setPrompt }: Review,
  row: ReviewRow,
  column: string,
  asOf: number = rows.asOf,
): Promise<void> {
  if (row.malformed !== null) return setPrompt({ kind: "record", row, asOf });
  const value = row.cells[outline.columns.findIndex(({ name }) => name === column)];
  if (value === false || value === undefined) return void toast(`This row's file has no column ${column}.`);
  if (value === null || value.length <= MOST_IN_PAGE) return setPrompt({ kind: "cell", row, asOf, column, value });
  try {
    const whole = await api("GET /runs/{run}/rows/{row}", { params: { run: row.run, row: row.row } });
    setPrompt({ kind: "cell", row, asOf, column, value: whole.cells[whole.columns.indexOf(column)] || null });
  } catch (error) {
    toast.error(messageOf(error));
  }
}

export function startFix(review: Review): void {
  const { target, cursor, wholeCause, setPrompt } = review;
  if (!target) return;
  const [row] = target.rows;
  const column = row && row.row !== cursor.at?.row ? firstFailingColumn(row) : cursor.column;
  if (row && target.count === 1) void editCell(review, row, column ?? "", target.selection.as_of);
  else setPrompt({ kind: "bulk-fix", target, column: wholeCause?.columns[0] ?? column });
}

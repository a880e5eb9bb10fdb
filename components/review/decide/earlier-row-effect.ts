import type { EarlierRow } from "@/lib/triage/review/review-schema";
import { idOf } from "../rows";
import type { Verdict } from "../state/prompt";
import type { Target } from "../state/target";
import type { Review } from "../state/use-review";

/** Defined if `target` is the one row in the panel, and fails a check against another run's row. */
function getEarlierFailure(
  { detail }: Review,
  { rows: [row], count }: Target,
): { check: string; earlier: EarlierRow } | undefined {
  if (!row || count > 1 || !detail || idOf(detail) !== idOf(row)) return undefined;
  const failure = detail.failures.find(({ earlier, status }) => earlier && status === "fails");
  return failure?.earlier && { check: failure.check, earlier: failure.earlier };
}

/** The key's unique check, if another run has accepted the key of the row in `target`. */
export function getTakenKeyCheck(review: Review, target = review.target): string | undefined {
  const failure = target && getEarlierFailure(review, target);
  return failure?.earlier.scope === "key" ? failure.check : undefined;
}

/** What `verdict` does to the rows that other runs have accepted. Undefined if it cannot affect any. */
export function describeEarlierRowEffect(review: Review, target: Target, verdict: Verdict): string | undefined {
  if (verdict.action === "reject") return undefined;
  const failure = getEarlierFailure(review, target);
  if (failure && (verdict.action !== "keep" || verdict.check === failure.check)) {
    const { row, file, scope } = failure.earlier;
    const name = `row ${row} of ${file}`;
    if (verdict.action !== "keep") return `Both rows will be downstream: this one, and ${name}.`;
    if (scope !== "key") return `The kept row stays open, because ${name} has the same value.`;
    return verdict.keep === "first"
      ? `This row is rejected. The earlier one, ${name}, stays downstream.`
      : `This retracts the earlier one, ${name}, once the kept row is accepted.`;
  }

  const checkId = verdict.action === "keep" ? verdict.check : target.selection.filter?.check;
  const isTargeted = (id: string | undefined): boolean =>
    (checkId ?? id) === id &&
    (target.rows.length === 0 || target.rows.some(({ failures }) => failures.some(({ check }) => check === id)));
  const cause = review.causes.data?.causes.find(({ check, cross_run }) => cross_run && isTargeted(check));
  if (!cause) return undefined;
  if (verdict.action !== "keep") return "Where another run has accepted the same value, both rows will be downstream.";
  if (cause.cross_run !== "key") return "Where another run has accepted the same value, the kept row stays open.";
  return verdict.keep === "first"
    ? "Where another run has accepted the key, that earlier row stays downstream and these are rejected."
    : "Where another run has accepted the key, keeping the later row retracts that earlier one.";
}

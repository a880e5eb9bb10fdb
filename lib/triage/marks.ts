import { quarantines } from "@/lib/checks/registry";
import type { Check } from "@/lib/contract/contract";
import type { RunFacts } from "@/lib/run/run";
import { literal, literals, type Sql } from "@/lib/sql/quote";

/**
 * A column of `held` that sums up the live failures: a bit for each check that the row fails, unwaived. It spares a
 * filter the join of a million rows with their failures. The checks that get no bit of their own share the lowest.
 */
export const MARKS: Sql = "_marks";

const MOST_MARKED = 62;

/** The checks with a bit of their own, which are those that failed the most rows. The first has bit 1. */
export function markedChecks({ version, record }: RunFacts): Check[] {
  const failed = new Map(record.checks.map((check) => [check.id, check.failed]));
  return version.contract.checks
    .filter(quarantines)
    .toSorted((a, b) => (failed.get(b.id) ?? 0) - (failed.get(a.id) ?? 0))
    .slice(0, MOST_MARKED);
}

const bitsOf = (marked: Check[], checks: Check[]): bigint =>
  checks.reduce((bits, check) => bits | (BigInt(1) << BigInt(marked.indexOf(check) + 1)), BigInt(0));

/** The marks of a row that fails the list of ids `failed`, among which only those in `possible` can be. */
export function marksOf(run: RunFacts, failed: Sql, possible: string[]): Sql {
  const marked = markedChecks(run);
  const own = marked.filter(({ id }) => possible.includes(id));
  const bits = own.map(
    (one) => `CASE WHEN list_contains(${failed}, ${literal(one.id)}) THEN ${bitsOf(marked, [one])} ELSE 0 END`,
  );
  if (marked.length === MOST_MARKED)
    bits.push(`CAST(NOT list_has_all([${literals(marked.map(({ id }) => id))}], ${failed}) AS INTEGER)`);
  return `coalesce(${["CAST(0 AS BIGINT)", ...bits].join(" + ")}, 0)`;
}

/** Whether a row fails one of `checks`, which are marked ones. */
export const hasMark = (run: RunFacts, checks: Check[]): Sql =>
  `(${MARKS} & ${bitsOf(markedChecks(run), checks)} <> 0)`;

import { columnsOf, quarantines } from "@/lib/checks/registry";
import type { Check } from "@/lib/contract/contract";
import { invalid } from "@/lib/errors";
import type { RunFacts } from "@/lib/run/run";
import { allOf, anyOf, literal, literals, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { type Filter, NOW_PASSES } from "./filter-schema";
import { hasMark, MARKS, markedChecks } from "./marks";
import { pickedRows } from "./picks";
import { FAILURE_STATUSES, type ViewState } from "./review/review-schema";
import { holdsText } from "./search";

/** `3 pcs` and `12 pcs` have the shape `9 pcs`. */
export const shapeOf = (text: Sql): Sql => `regexp_replace(${text}, '[0-9]+', '9', 'g')`;

/** The checks that a filter narrows to, or null if it does not speak of checks. */
export function checksMatching({ version }: RunFacts, { check, severity, dimension, column }: Filter): Check[] | null {
  if ([check, severity, dimension, column].every((wanted) => wanted === undefined)) return null;
  return version.contract.checks.filter(
    (one) =>
      (check === undefined || one.id === check) &&
      (severity === undefined || one.severity === severity) &&
      (dimension === undefined || one.dimension === dimension) &&
      (column === undefined || columnsOf(one).includes(column)),
  );
}

function causeCondition(cause: string): Sql {
  if (cause === "missing") return "value IS NULL";
  if (cause.startsWith("value:")) return `value = ${literal(cause.slice("value:".length))}`;
  if (cause.startsWith("shape:")) return `${shapeOf("value")} = ${literal(cause.slice("shape:".length))}`;
  throw invalid(`"${cause}" is not a cause. Write value:TEXT, shape:SHAPE, missing or ${NOW_PASSES}.`);
}

const STANDING = ["fails", "warns"];

/** Open rows are found by what is wrong with them now, the others by anything that ever was. */
export const statusesOf = (state: ViewState): string[] => (state === "open" ? STANDING : [...FAILURE_STATUSES]);

/** A condition on the live failures. */
export function failureCondition(run: RunFacts, filter: Filter, statuses: string[]): Sql {
  const { cause } = filter;
  const checks = checksMatching(run, filter);
  return allOf([
    cause !== NOW_PASSES && `status IN (${literals(statuses)})`,
    checks && (checks.length > 0 ? `"check" IN (${literals(checks.map(({ id }) => id))})` : "false"),
    cause !== undefined && cause !== NOW_PASSES && causeCondition(cause),
  ]);
}

/** The checks that only warn, and did. */
export const warningChecks = ({ version, record }: RunFacts): Check[] => {
  const failed = new Set(record.checks.filter((one) => one.level === "row" && one.failed > 0).map(({ id }) => id));
  return version.contract.checks.filter((check) => !quarantines(check) && failed.has(check.id));
};

/**
 * The failures that a filter asks for, in two parts: the checks that a row's `MARKS` answer for, and a condition on the
 * live failures for the rest, or null if there is no rest.
 */
export function failuresWanted(
  run: RunFacts,
  filter: Filter,
  statuses: string[],
): { marked: Check[]; rest: Sql | null } {
  if (filter.cause !== undefined || statuses.some((status) => !STANDING.includes(status)))
    return { marked: [], rest: failureCondition(run, filter, statuses) };
  const checks = checksMatching(run, filter) ?? run.version.contract.checks;
  const marked = markedChecks(run).filter((check) => checks.includes(check));
  const warning = warningChecks(run);
  const others = checks.filter((check) => !marked.includes(check) && (quarantines(check) || warning.includes(check)));
  const rest = `status IN (${literals(statuses)}) AND "check" IN (${literals(others.map(({ id }) => id))})`;
  return { marked, rest: others.length > 0 ? rest : null };
}

/**
 * A condition on rows of `held`, which needs the live failures. Only failures with one of `statuses` count.
 * The columns at the positions `ruledOut` are known not to hold the text that is searched for.
 */
export function filterCondition(run: RunFacts, filter: Filter, statuses = STANDING, ruledOut: number[] = []): Sql {
  const { cause, q, pick, entry } = filter;
  const nowPasses = cause === NOW_PASSES;
  const { marked, rest } = failuresWanted(run, filter, statuses);
  return allOf([
    (checksMatching(run, filter) !== null || (cause !== undefined && !nowPasses)) &&
      anyOf([
        marked.length > 0 && hasMark(run, marked),
        rest && `${ROW} IN (SELECT ${ROW} FROM failures WHERE ${rest})`,
      ]),
    nowPasses && `${MARKS} = 0`,
    pick !== undefined && `${ROW} IN ${pickedRows(run, pick)}`,
    entry !== undefined && `${ROW} IN (SELECT ${ROW} FROM images WHERE _seq = ${Number(entry)})`,
    q && holdsText(run, q, ruledOut),
  ]);
}

export const isFiltered = (filter: Filter): boolean => Object.values(filter).some((value) => value !== undefined);

/** Such a condition is quicker to work out twice than its rows are to copy once. */
export const readsOnlyMarks = (run: RunFacts, filter: Filter, statuses = STANDING): boolean =>
  !isFiltered({ q: filter.q, pick: filter.pick, entry: filter.entry }) &&
  failuresWanted(run, filter, statuses).rest === null;

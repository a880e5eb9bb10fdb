import { allOf, anyOf, type Sql } from "@/lib/sql/quote";
import type { RowCheck } from "./compile";
import { verdictOf } from "./verdicts";

type JoinedLookup = NonNullable<RowCheck["lookup"]>;

/** Lookups on the same columns are joined to each other first, so that a whole file is joined to them only once. */
function joinAsOne(group: JoinedLookup[]): Sql {
  const keysOf = ({ table, values }: JoinedLookup): Sql[] => values.map((_, at) => `${table}.key${at}`);
  const meet = (lookups: JoinedLookup[], others: Sql[]): Sql =>
    allOf(others.map((other, at) => `coalesce(${lookups.map((lookup) => keysOf(lookup)[at]).join(", ")}) = ${other}`));
  const merged = group
    .map((lookup, nth) =>
      nth === 0 ? lookup.table : `FULL JOIN ${lookup.table} ON ${meet(group.slice(0, nth), keysOf(lookup))}`,
    )
    .join(" ");
  return `LEFT JOIN ${group.length > 1 ? `(${merged})` : merged} ON ${meet(group, group[0]?.values ?? [])}`;
}

/**
 * The rows of `subject` that may fail a check, or for which `also` holds, with their verdicts, in no set order.
 * A screened check has no lookup yet, so it gives its screen's verdict.
 */
export function suspectsOf(subject: Sql, checks: RowCheck[], also?: Sql): Sql {
  const lookups = checks.flatMap(({ lookup, screen }) => (lookup && !screen ? lookup : []));
  const joins = [...new Set(lookups.map(({ values }) => values.join()))].map((shared) =>
    joinAsOne(lookups.filter(({ values }) => values.join() === shared)),
  );
  const screens = checks.flatMap(({ screen }) => screen ?? []);
  const own = screens.length > 0 ? `subject.* EXCLUDE (${screens.map(({ name }) => name).join(", ")})` : "subject.*";
  const verdicts = checks.map((one) => `${(one.screen ?? one).verdict} AS ${verdictOf(one)}`);
  return `(SELECT ${[own, ...verdicts].join(", ")}
    FROM (SELECT ${["*", ...screens.map(({ test, name }) => `${test} AS ${name}`)].join(", ")} FROM ${subject}) AS subject ${joins.join(" ")}
    WHERE ${anyOf([...checks.map(({ suspect }) => suspect), also])})`;
}

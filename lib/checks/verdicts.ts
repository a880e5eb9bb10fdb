import { anyOf, literal, literals, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { FAIL, type RowCheck } from "./compile";

/** The column that holds a check's verdict. */
export const verdictOf = ({ position }: Pick<RowCheck, "position">): Sql => `_k${position}`;
export const failed = (check: RowCheck): Sql => `${verdictOf(check)} = ${FAIL}`;
export const failedAny = (checks: RowCheck[]): Sql => anyOf(checks.map(failed));

/** Of these texts. Parquet takes it as text, at a fifth of the cost. */
export const enumOf = (texts: string[]): Sql =>
  texts.length > 0 ? `ENUM(${literals([...new Set(texts)])})` : "VARCHAR";

/** The element of `texts` at the zero-based `index`, as an enum. */
export const buildEnumLookup = (texts: (string | null)[], index: Sql): Sql =>
  `CAST([${texts.map(literal).join(", ")}] AS ${enumOf(texts.filter((text) => text !== null))}[])[${index} + 1]`;

/** The ids of the checks that a judged row failed. */
export function failedIds(checks: RowCheck[]): Sql {
  const ids = checks.map(({ check }) => check.id);
  return `list_where(CAST([${literals(ids)}] AS ${enumOf(ids)}[]), CAST([${checks.map(failed).join(", ")}] AS BOOLEAN[]))`;
}

export interface JudgeOptions {
  /** Works out the lookups that are not frozen within the query, rather than from their tables. */
  live?: boolean;
  /** Adds each failure's sentence, as `_d0`, `_d1`.. */
  details?: boolean;
}

const withLookups = (subject: Sql, checks: RowCheck[], live = false): Sql =>
  `${subject} AS subject ${checks
    .flatMap(({ lookup }) =>
      lookup
        ? `LEFT JOIN ${live && !lookup.frozen ? `(${lookup.query})` : lookup.table} AS ${lookup.table} ON ${lookup.join}`
        : [],
    )
    .join(" ")}`;

/** The rows of `subject` with a verdict for each check, in no set order. */
export function judged(subject: Sql, checks: RowCheck[], { live, details }: JudgeOptions = {}): Sql {
  const columns = checks.flatMap((one) => [
    `${one.verdict} AS ${verdictOf(one)}`,
    ...(details ? [`CASE WHEN ${one.verdict} = ${FAIL} THEN ${one.detail} END AS _d${one.position}`] : []),
  ]);
  return `(SELECT ${["subject.*", ...columns].join(", ")} FROM ${withLookups(subject, checks, live)})`;
}

/** One row for each failure in the judged `table`: `_row`, `value`, and what `more` adds, such as the check's id. */
export function failuresOf(table: Sql, checks: RowCheck[], more: (check: RowCheck) => Sql[], live = false): Sql {
  const selects = checks.map((one) => {
    const columns = [ROW, `${one.value} AS value`, ...more(one)];
    return `SELECT ${columns.join(", ")} FROM ${withLookups(table, [one], live)} WHERE ${failed(one)}`;
  });
  return `(${selects.join(" UNION ALL ")})`;
}

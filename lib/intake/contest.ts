import { z } from "zod";
import { NUMERIC_TYPES } from "@/lib/contract/vocabulary";
import type { DuckDb } from "@/lib/engine/duckdb";
import { allOf, literal, type Sql } from "@/lib/sql/quote";
import { keptTextAt, valueAt } from "@/lib/sql/rows";
import { arrivedText, isMissing, readText } from "./cell-sql";
import type { Census } from "./census";
import { stripAffixes } from "./number-affixes";
import { matchWhole } from "./number-sql";
import type { SpelledColumn } from "./reading";
import { type ScanRules, unspelledAt } from "./scan-sql";
import { ANY_TIME, DATE_FORMATS, DECIMAL_MARKS, EXCEL_SERIAL, groupedPattern, ISO_DATE, trimmed } from "./spellings";

/** A lead of less than this share of a column's cells is a tie, where the spellings give different values. */
const CLEAR_LEAD = 0.01;

/** How the spellings of one column fare over all of its cells. A spelling is a decimal mark or a date format. */
export interface Contest {
  /** The spelling that reads the most cells, then those tied with it. Empty if the cells say nothing. */
  leaders: string[];
  /** Whether more than a few stray cells put the one leader ahead. */
  clear: boolean;
  /** The kinds of cell, if they had to be counted. */
  groups: CellGroup[];
}

const cellGroupSchema = z.object({
  /** The spellings that read these cells. */
  readers: z.array(z.string()),
  /** Whether they give different values. */
  disputed: z.boolean(),
  holdsComma: z.boolean(),
  /** The mark that would make a disputed number a fraction. */
  fractionMark: z.string(),
  cells: z.number(),
  /** A few cells: the text, then its value for each of `readers`. */
  examples: z.array(z.array(z.string())),
});
export type CellGroup = z.infer<typeof cellGroupSchema>;

export interface ScannedColumn {
  table: Sql;
  position: number;
  column: SpelledColumn;
  census: Census;
  /** Whether the table marks cells that have no spelling. */
  hasKinds: boolean;
}

/** Numbers that fare alike under every spelling and are never disputed, and one for them all. None overflows. */
const LIKE_NUMBERS: [pattern: string, one: string][] = [
  ["-?\\d+", "0"],
  ...DECIMAL_MARKS.map((mark): [string, string] => [`-?${groupedPattern(mark, "{2,99}")}`, `1${mark}000${mark}000`]),
];

const shapeOf = (format: string): string => format.replace(/%[dmy]/g, "9").replace("%B", "%b");

export async function holdContest(db: DuckDb, scanned: ScannedColumn, rules: ScanRules): Promise<Contest> {
  const { column, census } = scanned;
  const numeric = NUMERIC_TYPES.includes(column.type);
  const cells = census.read + census.unread;
  if (numeric ? census.marked === 0 : cells === 0) return { leaders: [], clear: false, groups: [] };
  // Text among date cells is a stray, as it would be among ISO dates.
  if (census.unspelled > cells) return { leaders: [ISO_DATE], clear: true, groups: [] };

  // Another spelling can gain on the guess only by the cells that the guess leaves unread.
  const guess = numeric ? (column.mark ?? ".") : (column.format ?? ISO_DATE);
  const dateFormats = [...DATE_FORMATS, EXCEL_SERIAL].filter(
    (format) => census.read <= census.unread || shapeOf(format) === shapeOf(guess),
  );
  const spellings = numeric ? DECIMAL_MARKS : dateFormats;
  if (spellings.length === 1 || census.telling - census.unread >= cells * CLEAR_LEAD) {
    return { leaders: [guess], clear: true, groups: [] };
  }
  return judge(spellings, await countGroups(db, scanned, spellings, rules));
}

function judge(spellings: readonly string[], groups: CellGroup[]): Contest {
  const cellsOf = (some: CellGroup[]): number => some.reduce((sum, group) => sum + group.cells, 0);
  const reads = (spelling: string): number => cellsOf(groups.filter((group) => group.readers.includes(spelling)));
  const [best = "", ...others] = spellings.toSorted((a, b) => reads(b) - reads(a));
  if (reads(best) === 0) return { leaders: [], clear: false, groups };
  const close = others.filter((other) => reads(best) - reads(other) < cellsOf(groups) * CLEAR_LEAD);
  const tied = close.filter((other) =>
    groups.some(({ disputed, readers }) => disputed && readers.includes(best) && readers.includes(other)),
  );
  return { leaders: [best, ...tied], clear: close.length === 0, groups };
}

function countGroups(
  db: DuckDb,
  { table, position, column, hasKinds }: ScannedColumn,
  spellings: readonly string[],
  rules: ScanRules,
): Promise<CellGroup[]> {
  const numeric = NUMERIC_TYPES.includes(column.type);
  const plain = { ...rules, missing: [] };
  // Numbers are compared before scale or wholeness is applied, and timestamps by their dates.
  const values = spellings.map((spelling) => {
    const as: SpelledColumn = numeric
      ? { name: column.name, type: "number", allow_rounding: true, mark: spelling === "," ? "," : "." }
      : { name: column.name, type: "date", format: spelling, locale: column.locale, allow_rounding: true };
    return `{spelling: ${literal(spelling)}, value: CAST(${readText(plain, as, "text")} AS VARCHAR)}`;
  });
  const text = numeric
    ? `CASE ${LIKE_NUMBERS.map(([pattern, one]) => `WHEN regexp_full_match(arrived, '${pattern}') THEN '${one}'`).join(" ")} ELSE ${stripAffixes(column, "arrived", matchWhole)} END`
    : `regexp_replace(${trimmed("arrived")}, ${literal(ANY_TIME)}, '')`;
  const [value, kept] = [valueAt(position), keptTextAt(position)];
  // Dates are few, so they are counted before they are written out.
  const [counted, grouping] = column.type === "date" ? ["count(*)", `GROUP BY ${value}, ${kept}`] : ["1", ""];
  return db.all(
    `WITH texts AS (
      SELECT ${text} AS text, sum(cells) AS cells
      FROM (SELECT ${arrivedText(column, value, kept)} AS arrived, ${counted} AS cells FROM ${table}
        WHERE ${allOf([hasKinds && `${unspelledAt(position)} IS NOT TRUE`])} ${grouping})
      WHERE NOT ${isMissing(rules, "arrived")} GROUP BY ALL
    ), readings AS (
      SELECT text, cells, list_filter([${values.join(", ")}], lambda each: each.value IS NOT NULL) AS found FROM texts
    ), read AS (
      SELECT text, cells, list_transform(found, lambda each: each.spelling) AS readers,
        list_transform(found, lambda each: each.value) AS results FROM readings
    )
    SELECT readers, coalesce(list_min(results) <> list_max(results), false) AS disputed, contains(text, ',') AS "holdsComma",
      regexp_extract(text, '([.,])0*[1-9]', 1) AS "fractionMark", sum(cells) AS cells,
      arg_min(list_prepend(text, results), text, 3) AS examples
    FROM read GROUP BY ALL ORDER BY ALL`,
    cellGroupSchema,
  );
}

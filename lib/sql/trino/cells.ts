import { readBoolean, scaleOf, WIDE_DECIMAL } from "@/lib/intake/cell-sql";
import { stripAffixes } from "@/lib/intake/number-affixes";
import { DOUBLE_DIGITS, MIN_NORMAL_DOUBLE } from "@/lib/intake/number-sql";
import type { Reading, SpelledColumn } from "@/lib/intake/reading";
import {
  CLOCK,
  GROUP_MARKS,
  HALF_DAY,
  ISO_DATE,
  momentPattern,
  numberPattern,
  otherMark,
  SUBMICROSECOND_TIME,
  trimmed,
} from "@/lib/intake/spellings";
import { literal, literals, type Sql } from "../quote";
import { trinoPattern } from "./pattern";

// Trino's side of lib/intake/cell-sql.ts. Nothing is settled from the data here: text is read in one spelling.

const TYPES = {
  string: "varchar",
  integer: "bigint",
  number: "double",
  boolean: "boolean",
  date: "date",
  timestamp: "timestamp(6) with time zone",
};

export const trinoType = (column: SpelledColumn): Sql =>
  column.type === "decimal" ? `decimal(${WIDE_DECIMAL}, ${scaleOf(column)})` : TYPES[column.type];

export const contains = (text: Sql, pattern: string): Sql => `regexp_like(${text}, ${literal(trinoPattern(pattern))})`;
export const matches = (text: Sql, pattern: string): Sql =>
  `regexp_like(${text}, ${literal(`\\A(?:${trinoPattern(pattern)})\\z`)})`;

export const isMissing = ({ missing }: Pick<Reading, "missing">, text: Sql): Sql =>
  `coalesce(${trimmed(text)} IN (${literals(["", ...missing.map((word) => word.trim())])}), true)`;

/** The typed value of text that is not missing; NULL if it is unreadable. */
export function readText({ timezone }: Pick<Reading, "timezone">, column: SpelledColumn, cell: Sql): Sql {
  if (column.type === "string") return cell;
  const text = trimmed(cell);
  if (column.type === "date" || column.type === "timestamp") return readMoment(column, timezone, text);
  return column.type === "boolean" ? readBoolean(column, text) : readAffixedNumber(column, text);
}

/** The lambda keeps the affix patterns from being repeated at each use of the text. */
function readAffixedNumber(column: SpelledColumn, text: Sql): Sql {
  const stripped = stripAffixes(column, text, matches);
  if (stripped === text) return readNumber(column, text);
  return `transform(ARRAY[${stripped}], _number -> ${readNumber(column, "_number")})[1]`;
}

/**
 * Whether the double `value` has the digits of `text`. Trino prints a double only in its shortest form, so beyond
 * that a whole number is compared exactly, and any other number passes if it has the 17 digits of `%.17g`.
 */
export function preservesDigits(text: Sql, value: Sql): Sql {
  const extractSignificand = (number: Sql): Sql => `trim(regexp_replace(${number}, '[eE].*|[^0-9]', ''), '0')`;
  const digits = extractSignificand(text);
  return `CASE WHEN length(${digits}) <= ${DOUBLE_DIGITS} AND abs(${value}) >= ${MIN_NORMAL_DOUBLE} THEN true
    WHEN ${digits} = ${extractSignificand(`format('%s', ${value})`)} THEN true
    WHEN abs(${value}) BETWEEN 1e15 AND 9e18 AND ${value} = floor(${value}) THEN ${digits} = ${extractSignificand(`CAST(TRY_CAST(${value} AS bigint) AS varchar)`)}
    ELSE ${value} <> 0 AND length(${digits}) = ${DOUBLE_DIGITS + 2} END`;
}

/** A number of any of Trino's types in the column's; NULL if that would round it. */
export function exactly(column: SpelledColumn, value: Sql, type: Sql): Sql {
  const cast = `TRY_CAST(${value} AS ${trinoType(column)})`;
  const finite = column.type === "number" ? `is_finite(${cast})` : `TRY_CAST(${cast} AS ${type}) = ${value}`;
  return `CASE WHEN ${finite} THEN ${cast} END`;
}

function readNumber(column: SpelledColumn, text: Sql): Sql {
  const mark = column.mark ?? ".";
  const plain = `translate(${text}, ${literal(`${mark}−${otherMark(mark)}${GROUP_MARKS}`)}, '.-')`;
  // Unless the contract pins the mark, 1,234 has two readings.
  const isAmbiguous = column.mark ? "false" : `(strpos(${text}, ',') > 0 AND ${matches(text, "[^.,]*,[^.,]*")})`;
  const double = exactly(column, `TRY_CAST(${plain} AS double)`, "double");
  const decimal = `TRY_CAST(TRY_CAST(${plain} AS decimal(${WIDE_DECIMAL}, ${scaleOf(column)})) AS ${trinoType(column)})`;
  const exact = `CASE WHEN NOT ${contains(text, `[eE]|[${mark}]\\d{${scaleOf(column)}}0*[1-9]`)} THEN ${decimal}
    WHEN ${contains(text, "[eE](?:-|[+]?0*(?:\\d|10)$)")} THEN ${double} END`;
  const number = column.allow_rounding
    ? double
    : `CASE WHEN ${preservesDigits(text, `TRY_CAST(${plain} AS double)`)} THEN ${double} END`;
  return `CASE WHEN ${matches(text, numberPattern(mark))} AND NOT ${isAmbiguous} THEN ${column.type === "number" ? number : exact} END`;
}

function readMoment({ type, allow_rounding }: SpelledColumn, timezone: string, text: Sql): Sql {
  const part = (pattern: string, group = 0): Sql => `regexp_extract(${text}, ${literal(pattern)}, ${group})`;
  const day = part("\\d+-\\d+-\\d+");
  const isIso = `${matches(text, momentPattern(ISO_DATE, allow_rounding ? "timestamp" : type))} AND NOT ${contains(text, allow_rounding ? HALF_DAY : `${HALF_DAY}|${SUBMICROSECOND_TIME}`)}`;
  if (type === "date") return `CASE WHEN ${isIso} THEN TRY_CAST(${day} AS date) END`;
  // Cut to microseconds, which a cast would round.
  const time = `replace(${part(CLOCK.replace("\\d+", "\\d{1,6}"))}, ',', '.')`;
  const clock = `TRY_CAST(${day} || ' ' || coalesce(${time}, '00:00') AS timestamp(6))`;
  const offset = (group: number): Sql => part(":[\\d.,]+ ?([-+])(\\d\\d):?(\\d\\d)?\\z", group);
  const minutes = `CAST(${offset(1)} || '1' AS integer) * (CAST(${offset(2)} AS integer) * 60 + CAST(coalesce(${offset(3)}, '0') AS integer))`;
  // A bare date is the start of its day, as in DuckDB.
  const midnight = `TRY_CAST(${day} || ' 00:00' AS timestamp(6))`;
  const lastSecond = instantOf(`date_add('second', -1, ${midnight})`, timezone);
  return `CASE WHEN NOT (${isIso}) THEN NULL
    WHEN ${contains(text, ":.*[-+ZzCT]")} THEN with_timezone(date_add('minute', -coalesce(${minutes}, 0), ${clock}), 'UTC')
    WHEN ${contains(text, ":")} THEN ${instantOf(clock, timezone)}
    ELSE coalesce(date_add('second', 1, ${lastSecond}), ${instantOf(midnight, timezone)}) END`;
}

export const clockIn = (instant: Sql, timezone: string): Sql =>
  `CAST(at_timezone(${instant}, ${literal(timezone)}) AS timestamp(6))`;

/** As in DuckDB, a time that happens twice is the later one, and one that is skipped is NULL. */
export function instantOf(clock: Sql, timezone: string): Sql {
  if (timezone === "UTC") return `with_timezone(${clock}, 'UTC')`;
  const underOffsetOf = (days: number): Sql => {
    const near = `date_add('day', ${days}, clock)`;
    const ahead = `date_diff('second', ${near}, ${clockIn(instantOf(near, "UTC"), timezone)})`;
    return instantOf(`date_add('second', -${ahead}, clock)`, "UTC");
  };
  return `transform(ARRAY[${clock}], clock ->
    CASE WHEN ${clockIn(underOffsetOf(1), timezone)} = clock THEN ${underOffsetOf(1)}
      WHEN ${clockIn(underOffsetOf(-1), timezone)} = clock THEN ${underOffsetOf(-1)} END)[1]`;
}

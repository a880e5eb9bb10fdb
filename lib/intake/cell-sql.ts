import { anyOf, literal, literals, type Sql } from "@/lib/sql/quote";
import { hasAffixes, stripAffixes } from "./number-affixes";
import { DOUBLE_DIGITS, extractSignificand, matchWhole, preservesDigits } from "./number-sql";
import type { Reading, SpelledColumn } from "./reading";
import { GROUP_MARKS, groupedPattern, numberPattern, otherMark, SPACES, trimmed } from "./spellings";
import { readMoment, utcClock } from "./time-sql";

export const NARROW_DECIMAL = 18;
export const WIDE_DECIMAL = 38;

export const scaleOf = (column: SpelledColumn): number => (column.type === "decimal" ? (column.scale ?? 2) : 0);

const SQL_TYPES = {
  string: "VARCHAR",
  integer: "BIGINT",
  number: "DOUBLE",
  boolean: "BOOLEAN",
  date: "DATE",
  timestamp: "TIMESTAMPTZ",
};

export const sqlType = (column: SpelledColumn): Sql =>
  column.type === "decimal"
    ? `DECIMAL(${column.precision ?? WIDE_DECIMAL}, ${scaleOf(column)})`
    : SQL_TYPES[column.type];

/** A test of the first byte alone, which shows for nearly every cell that it is not blank. */
export const startsWithInk = (text: Sql): Sql => `(${text} >= '!' AND ${text} < '\u00a0')`;

/** Empty or only spaces. Never NULL. */
export const isBlank = (text: Sql): Sql => `CASE WHEN ${startsWithInk(text)} THEN false
  WHEN ${text} <> '' THEN regexp_full_match(${text}, ${literal(`[${SPACES}]*`)}) ELSE true END`;

/** Never NULL. */
export function isMissing(reading: Pick<Reading, "missing">, text: Sql): Sql {
  if (reading.missing.length === 0) return isBlank(text);
  const words = reading.missing.map((word) => word.trim());
  const holdsWord = anyOf(words.map((word) => `contains(${text}, ${literal(word)})`));
  // DuckDB turns IN with a long list into a join, which loses the order of the rows.
  const isWord = (cell: Sql): Sql =>
    words.length < 5 ? `${cell} IN (${literals(words)})` : `list_position([${literals(words)}], ${cell}) IS NOT NULL`;
  return `(${isBlank(text)} OR CASE WHEN ${isWord(text)} THEN true WHEN ${holdsWord} THEN ${isWord(trimmed(text))} ELSE false END)`;
}

/** The typed value of text in the column's settled spelling; NULL if it is missing or unreadable. */
export function readText(reading: Pick<Reading, "missing" | "timezone">, column: SpelledColumn, text: Sql): Sql {
  const value = typedValue(column, reading.timezone, text);
  if (reading.missing.length > 0) return `CASE WHEN NOT ${isMissing(reading, text)} THEN ${value} END`;
  if (column.type !== "string") return value;
  return `CASE WHEN ${startsWithInk(text)} THEN ${text} WHEN NOT ${isBlank(text)} THEN ${text} END`;
}

/** The inverse of `exportText`; NULL if the text is unreadable. A timestamp with no offset is in the reading's zone. */
export function fromExportText(reading: Pick<Reading, "timezone">, column: SpelledColumn, text: Sql): Sql {
  const { name, type, scale, precision, allow_rounding } = column;
  return typedValue({ name, type, scale, precision, allow_rounding }, reading.timezone, text);
}

/** A typed value as an export spells it. */
export function exportText(column: SpelledColumn, value: Sql): Sql {
  if (column.type === "string") return value;
  if (column.type === "timestamp") return `(replace(${isoText(utcClock(value))}, ' ', 'T') || 'Z')`;
  return column.type === "date" ? isoText(value) : `CAST(${value} AS VARCHAR)`;
}

/** DuckDB calls the year 0000 the first before Christ. The placeholder 0001-01-01 falls in it, east of Greenwich. */
const isoText = (moment: Sql): Sql => `CASE WHEN ${moment} >= DATE '0001-01-01' THEN CAST(${moment} AS VARCHAR)
  ELSE regexp_replace(CAST(${moment} AS VARCHAR), '^0001(.{6}) [(]BC[)]', '0000\\1') END`;

/** The exact text of a cell as it arrived, from its typed value and kept text; NULL for an empty cell. */
export const arrivedText = (column: SpelledColumn, value: Sql, keptText: Sql): Sql =>
  `coalesce(${keptText}, ${usualText(column, value)})`;

/** How the file usually writes a value. A cell written just so keeps no text. */
export function usualText(column: SpelledColumn, value: Sql): Sql {
  if (column.layout) return `strftime(${column.type === "date" ? value : utcClock(value)}, ${literal(column.layout)})`;
  const text = exportText(column, value);
  return column.mark === "," ? `replace(${text}, '.', ',')` : text;
}

function typedValue(column: SpelledColumn, timezone: string, text: Sql): Sql {
  switch (column.type) {
    case "string":
      return text;
    case "boolean":
      return readBoolean(column, trimmed(text));
    case "date":
    case "timestamp":
      return readMoment(column, timezone, text);
    default:
      if (!hasAffixes(column)) return readNumber(column, text);
      // The lambda strips the affixes once. DuckDB would evaluate them again in each branch of a CASE.
      return `list_transform([${stripAffixes(column, text, matchWhole)}], lambda _number: ${readNumber(column, "_number")})[1]`;
  }
}

export function readBoolean(column: SpelledColumn, text: Sql): Sql {
  const own = (listed: string[] | undefined, value: boolean): Sql => {
    const words = listed?.map((word) => word.trim()).filter(Boolean);
    return words?.length ? `WHEN ${text} IN (${literals(words)}) THEN ${value}` : "";
  };
  return `CASE ${own(column.true_values, true)} ${own(column.false_values, false)}
    WHEN lower(${text}) = 'true' THEN true WHEN lower(${text}) = 'false' THEN false END`;
}

function readNumber(column: SpelledColumn, text: Sql): Sql {
  const mark = column.mark ?? ".";
  const spelled = `regexp_full_match(${text}, ${literal(`[${SPACES}]*${numberPattern(mark)}[${SPACES}]*`)})`;
  const ungrouped = `regexp_replace(${text}, ${literal(`[${otherMark(mark)}${GROUP_MARKS}${SPACES}]`)}, '', 'g')`;
  const plain = `replace(${mark === "." ? ungrouped : `replace(${ungrouped}, ',', '.')`}, '−', '-')`;
  const value = `TRY_CAST(${plain} AS ${sqlType(column)})`;
  if (column.type === "number") {
    const isExact = column.allow_rounding ? "true" : preservesDigits(text, value);
    return `CASE WHEN ${spelled} AND isfinite(${value}) THEN CASE WHEN ${isExact} THEN ${value} END END`;
  }
  // Padded or grouped, but surely exact: one match and no rewriting by a pattern, at half the cost.
  const digits = `(?:\\d+|${groupedPattern(otherMark(mark))})(?:[${mark}]\\d{0,${scaleOf(column)}}0*)?`;
  const pointed = `replace(replace(${text}, '${otherMark(mark)}', ''), ',', '.')`;
  const simple = `WHEN regexp_full_match(${text}, ' *-?${digits} *') THEN TRY_CAST(${pointed} AS ${sqlType(column)})`;
  // A cast would round.
  const exact = `NOT regexp_matches(${text}, ${literal(`[eE]|[${mark}]\\d{${scaleOf(column)}}0*[1-9]`)})`;
  // From 1E+11 on, an exponent is how a spreadsheet saves a number whose last digits it has lost.
  const exactExponent = `regexp_matches(${text}, '[eE](?:-|[+]?0*(?:\\d|10)\\b)')
    AND CAST(${value} AS DOUBLE) = TRY_CAST(${plain} AS DOUBLE)`;
  return `CASE ${simple} WHEN NOT ${spelled} THEN NULL WHEN ${exact} OR ${exactExponent} THEN ${value} END`;
}

/**
 * An `integer` or `decimal` from a value that its source stores as a number and prints with an exponent, as Postgres
 * does from 1e+15 on. NULL if the type would round it, or if it has more digits than a double is sure to hold.
 */
export function readNativeExponent(column: SpelledColumn, text: Sql): Sql {
  const value = `TRY_CAST(${text} AS ${sqlType(column)})`;
  const digits = extractSignificand(text);
  return `CASE WHEN ${matchWhole(text, "-?\\d+(?:[.]\\d+)?[eE][+]?\\d+")}
    AND ${digits} = ${extractSignificand(`CAST(${value} AS VARCHAR)`)}
    AND (length(${digits}) <= ${DOUBLE_DIGITS} OR abs(TRY_CAST(${text} AS DOUBLE)) < ${2 ** 53}) THEN ${value} END`;
}

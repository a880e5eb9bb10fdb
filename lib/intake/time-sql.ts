import { literal, type Sql } from "@/lib/sql/quote";
import { DAY } from "@/lib/time";
import { shiftCentury } from "./century";
import { hasMonthName, translateMonthFormat, translateMonthNames } from "./month-names";
import type { SpelledColumn } from "./reading";
import {
  ANY_TIME,
  BEFORE_TIME,
  CLOCK,
  DATE_FORMATS,
  datePattern,
  EXCEL_SERIAL,
  ISO_DATE,
  momentPattern,
  OFFSET,
  SUBMICROSECOND_TIME,
  trimmed,
} from "./spellings";
import { hasUtcLiteral, parseWithZoneName } from "./time-zone-names";

// Casts between TIMESTAMP and TIMESTAMPTZ go through a calendar even in UTC; going by microseconds is far faster.
export const utcClock = (instant: Sql): Sql => `make_timestamp(epoch_us(${instant}))`;

/** NULL for a time that the zone's clocks skip, which DuckDB would move forward. Of two equal times it is the later. */
export function instantOf(clock: Sql, timezone: string): Sql {
  if (timezone === "UTC") return `make_timestamptz(epoch_us(${clock}))`;
  const instant = `timezone(${literal(timezone)}, ${clock})`;
  return `CASE WHEN timezone(${literal(timezone)}, ${instant}) = ${clock} THEN ${instant} END`;
}

/** A second after the day before has its last one, since some zones skip midnight and some have it twice. */
function startOfDay(midnight: Sql, timezone: string): Sql {
  if (timezone === "UTC") return instantOf(midnight, timezone);
  const lastSecond = instantOf(`(${midnight} - INTERVAL 1 SECOND)`, timezone);
  return `coalesce(make_timestamptz(epoch_us(${lastSecond}) + 1000000), ${instantOf(midnight, timezone)})`;
}

/** For a clock that strptime read by `format`, which may give only the day. */
export const instantBy = (format: string, clock: Sql, timezone: string): Sql =>
  (/%-?[HIcXT]/.test(format) ? instantOf : startOfDay)(clock, timezone);

/** The column's formats in order of precedence. */
export const listFormats = ({ format, fallback_formats = [] }: SpelledColumn): string[] =>
  format === undefined ? [ISO_DATE] : [format, ...fallback_formats];

/** The date or timestamp that text spells in the first of the column's formats that reads it, else NULL. */
export function readMoment(column: SpelledColumn, timezone: string, cell: Sql): Sql {
  const values = listFormats(column).map((format) => {
    if (!column.locale || !hasMonthName(format)) return readInFormat(column, format, timezone, cell);
    // The recognised formats have no connecting words, as in `14 de marzo de 2026` or `14 марта 2026 г.`.
    const text = DATE_FORMATS.includes(format) ? `regexp_replace(${cell}, ' de( )|\\pZ[гр][.]', '\\1', 'g')` : cell;
    const value = readInFormat(column, translateMonthFormat(format), timezone, "translated");
    return `list_transform([${translateMonthNames(text, column.locale)}], lambda translated: ${value})[1]`;
  });
  return values.length > 1 ? `coalesce(${values.join(", ")})` : values.join("");
}

function readInFormat(column: SpelledColumn, format: string, timezone: string, cell: Sql): Sql {
  const text = trimmed(cell);
  if (format === EXCEL_SERIAL) return readExcelSerial(column, timezone, text);
  const unitDigits = UNIX_UNIT_DIGITS.get(format);
  if (unitDigits) return readUnixTime(column, unitDigits, timezone, text);
  if (!DATE_FORMATS.includes(format)) return readFormatted(column, format, timezone, text);
  const midnight = `try_strptime(regexp_replace(${text}, ${literal(ANY_TIME)}, ''), ${literal(format)})`;
  const day = `CAST(${shiftCentury(column, format, midnight)} AS DATE)`;
  const value = column.type === "date" ? day : withTime(day, format, timezone, text);
  const casts = column.type === "timestamp" && format === ISO_DATE ? castIso(timezone, cell) : "";
  const pattern = momentPattern(format, column.allow_rounding ? "timestamp" : column.type);
  const precisionGuard =
    column.type === "timestamp" && !column.allow_rounding
      ? `WHEN regexp_matches(${text}, ${literal(SUBMICROSECOND_TIME)}) THEN NULL`
      : "";
  return `CASE ${casts} ${precisionGuard} WHEN regexp_full_match(${text}, ${literal(pattern)}) THEN ${value} END`;
}

/** The date of `clock`; NULL if that drops a time of day and the column does not allow it. */
const truncateToDate = (column: SpelledColumn, clock: Sql): Sql =>
  `CASE WHEN ${column.allow_rounding ?? false} OR CAST(${clock} AS TIME) = TIME '00:00' THEN CAST(${clock} AS DATE) END`;

/** Days since 1899-12-30, to the millisecond as in Excel. */
function readExcelSerial(column: SpelledColumn, timezone: string, text: Sql): Sql {
  const serial = `TRY_CAST(replace(${text}, ',', '.') AS DOUBLE)`;
  const clock = `(TIMESTAMP '1899-12-30' + to_milliseconds(round(${serial} * ${DAY})))`;
  const instant = `CASE WHEN ${serial} % 1 = 0 THEN ${startOfDay(clock, timezone)} ELSE ${instantOf(clock, timezone)} END`;
  const value = column.type === "date" ? truncateToDate(column, clock) : instant;
  return `CASE WHEN regexp_full_match(${text}, '[1-9]\\d{4}(?:[.,]\\d+)?') THEN ${value} END`;
}

/** By format, the decimal digits between its unit and a microsecond. */
const UNIX_UNIT_DIGITS = new Map([
  ["unix_seconds", 6],
  ["unix_milliseconds", 3],
]);

function readUnixTime(column: SpelledColumn, unitDigits: number, timezone: string, text: Sql): Sql {
  // The digit limits keep the year within four digits, so that milliseconds are not taken for seconds.
  const integerPart = `(?:\\d{1,${17 - unitDigits}}|-\\d{1,${16 - unitDigits}})`;
  const pattern = `${integerPart}(?:[.,]\\d{1,${unitDigits}}${column.allow_rounding ? "\\d" : "0"}*)?`;
  const microseconds = `CAST(TRY_CAST(replace(${text}, ',', '.') AS DECIMAL(38, ${unitDigits})) * ${10 ** unitDigits} AS BIGINT)`;
  const instant = `make_timestamptz(${microseconds})`;
  const utcDate = truncateToDate({ ...column, allow_rounding: false }, utcClock(instant));
  const date = `coalesce(${utcDate}, ${truncateToDate(column, `timezone(${literal(timezone)}, ${instant})`)})`;
  return `CASE WHEN regexp_full_match(${text}, ${literal(pattern)}) THEN ${column.type === "date" ? date : instant} END`;
}

/** The forms that programs write, for which a cast is exact and much faster than taking the text apart. */
function castIso(timezone: string, text: Sql): Sql {
  const clock = "\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d(?:[.]\\d{1,6}0*)?";
  return `WHEN regexp_full_match(${text}, '${clock}') THEN ${instantOf(`TRY_CAST(${text} AS TIMESTAMP)`, timezone)}
    WHEN regexp_full_match(${text}, '${clock}(?:Z|[-+](?:0\\d|1[0-5])(?::[0-5]\\d)?)') THEN TRY_CAST(${text} AS TIMESTAMPTZ)`;
}

function withTime(day: Sql, format: string, timezone: string, text: Sql): Sql {
  const written = `replace(regexp_extract(${text}, ${literal(CLOCK)}), ',', '.')`;
  const hour = `TRY_CAST(split_part(${written}, ':', 1) AS INTEGER)`;
  const halfDay = `upper(regexp_extract(${text}, ':\\d\\d[.,\\d]* ?([AaPp])[Mm]', 1))`;
  const shift = `CASE WHEN ${halfDay} = '' THEN 0 WHEN ${hour} <= 12
    THEN (CASE WHEN ${halfDay} = 'P' THEN 12 ELSE 0 END) - (CASE WHEN ${hour} = 12 THEN 12 ELSE 0 END) END`;
  const clock = `(${day} + TRY_CAST(${written} AS TIME) + to_hours(${shift}))`;
  const offset = `regexp_extract(${text}, ${literal(`^${datePattern(format)}${BEFORE_TIME}.*?(${OFFSET})$`)}, 1)`;
  // The offset is read as that of the epoch's own midnight, which leaves it in microseconds.
  const ahead = `epoch_us(TRY_CAST('1970-01-01 00:00:00' || coalesce(nullif(regexp_extract(${offset}, '[-+].*'), ''), 'Z') AS TIMESTAMPTZ))`;
  return `CASE WHEN NOT contains(${text}, ':') THEN ${startOfDay(`CAST(${day} AS TIMESTAMP)`, timezone)}
    WHEN ${offset} = '' THEN ${instantOf(clock, timezone)} ELSE make_timestamptz(epoch_us(${clock}) + ${ahead}) END`;
}

function readFormatted(column: SpelledColumn, format: string, timezone: string, text: Sql): Sql {
  // DuckDB's %z does not read Z.
  const spelled = format.endsWith("%z") ? `regexp_replace(${text}, 'Z$', '+00')` : text;
  const unshifted = format.includes("%Z")
    ? parseWithZoneName(text, format, timezone)
    : `try_strptime(${spelled}, ${literal(format)})`;
  const hasOffset = /%[zZ]/.test(format);
  const parsed =
    hasOffset && format.includes("%y")
      ? instantOf(shiftCentury(column, format, utcClock(unshifted)), "UTC")
      : shiftCentury(column, format, unshifted);
  // strptime takes `epoch` and `infinity` whatever the format, and `26` for a four-digit year.
  const sound = `regexp_matches(${text}, '\\d') AND year(${parsed}) >= ${format.includes("%Y") ? 100 : 1}`;
  const instant = hasOffset
    ? parsed
    : instantBy(format, `CAST(${parsed} AS TIMESTAMP)`, hasUtcLiteral(format) ? "UTC" : timezone);
  const day = `CAST(${hasOffset ? `timezone(${literal(timezone)}, ${parsed})` : parsed} AS DATE)`;
  const precisionGuard =
    format.includes("%n") && !column.allow_rounding
      ? `WHEN regexp_matches(${text}, '[.,]\\d{6}0*[1-9]') THEN NULL`
      : "";
  return `CASE ${precisionGuard} WHEN ${sound} THEN ${column.type === "date" ? day : instant} END`;
}

import { literal, type Sql } from "@/lib/sql/quote";
import type { DecimalMark } from "./reading";

// The patterns here mean the same to RE2 and to JavaScript, and match text whose outer spaces are gone.

export const SPACES = " \t\r\n\u00a0\u202f";
export const trimmed = (text: Sql): Sql => `trim(${text}, ${literal(SPACES)})`;

export const GROUP_MARKS = " \u00a0\u202f'’";
export const DECIMAL_MARKS: readonly DecimalMark[] = [".", ","];
export const otherMark = (mark: DecimalMark): DecimalMark => (mark === "." ? "," : ".");

/** Digits in threes, parted by any of `marks` as often as `times` says. */
export const groupedPattern = (marks: string, times = "+"): string => `[1-9]\\d{0,2}(?:[${marks}]\\d{3})${times}`;

export function numberPattern(mark: DecimalMark): string {
  const grouped = [groupedPattern(otherMark(mark)), groupedPattern(GROUP_MARKS)];
  return `[-+−]?(?:(?:\\d+|${grouped.join("|")})(?:[${mark}]\\d*)?|[${mark}]\\d+)(?:[eE][-+]?\\d+)?`;
}

export const ISO_DATE = "%Y-%m-%d";
export const EXCEL_SERIAL = "excel_serial";
/** A time with a nonzero digit below the microsecond. */
export const SUBMICROSECOND_TIME = ":\\d\\d[.,]\\d{6}0*[1-9]";

/** The spellings of a date that are recognised with no `format`. Of two that read as many cells, the earlier wins. */
export const DATE_FORMATS: readonly string[] = [
  ISO_DATE,
  ...["%Y", "%y"].flatMap((year) => [
    ...[".", "/", "-"].flatMap((mark) => [`%d${mark}%m${mark}${year}`, `%m${mark}%d${mark}${year}`]),
    ...["%b", "%B"].flatMap((month) => [`%d ${month} ${year}`, `%d-${month}-${year}`]),
  ]),
  ...["%b", "%B"].flatMap((month) => [`${month} %d, %Y`, `${month} %d %Y`, `%d. ${month} %Y`]),
  "%d%b%Y",
  "%d/%b/%Y",
  "%Y/%m/%d",
  "%Y.%m.%d",
  "%y-%m-%d",
  "%Y%m%d",
];

const FIELDS: Record<string, string> = {
  "%Y": "\\d{4}",
  "%y": "\\d\\d",
  "%m": "(?:0?[1-9]|1[0-2])",
  "%d": "(?:0?[1-9]|[12]\\d|3[01])",
  "%b": "[A-Za-z]{3}",
  "%B": "[A-Za-z]{3,9}",
  ".": "[.]",
};

export const datePattern = (format: string): string =>
  format === "%Y%m%d" ? "\\d{4}[01]\\d[0-3]\\d" : format.replace(/%.|\./g, (field) => FIELDS[field] ?? field);

export const BEFORE_TIME = "(?:[Tt]|,? +)";
/** Whatever follows a date, if it starts as a time does. */
export const ANY_TIME = `${BEFORE_TIME}\\d+:.*`;
export const CLOCK = "\\d\\d?:\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?";
export const HALF_DAY = " ?[AaPp][Mm]";
export const OFFSET = " ?(?:[Zz]|UTC|GMT|[-+](?:0\\d|1[0-5])(?::?[0-5]\\d)?)";
const MIDNIGHT = "(?:0?0:00(?::00(?:[.]0+)?)?|12:00(?::00)? ?[Aa][Mm])(?:Z|[+]00(?::?00)?)?";

/** A date in one of `DATE_FORMATS`, with the time that may follow it: any for a timestamp, midnight for a date. */
export function momentPattern(format: string, type: string): string {
  const time = type === "date" ? MIDNIGHT : `${CLOCK}(?:${HALF_DAY})?(?:${OFFSET})?`;
  return `${datePattern(format)}(?:${BEFORE_TIME}${time})?`;
}

export const wholly = (pattern: string): RegExp => new RegExp(`^(?:${pattern})$`);

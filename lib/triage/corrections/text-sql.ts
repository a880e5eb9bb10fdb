import { FORMULA } from "@/lib/delivery/export-schema";
import type { DecimalMark } from "@/lib/intake/reading";
import { ANY_TIME, DATE_FORMATS, GROUP_MARKS, numberPattern, otherMark, trimmed } from "@/lib/intake/spellings";
import { literal, literals, type Sql } from "@/lib/sql/quote";

/* SQL expressions that parse cell text in the formats that spreadsheets write, whatever the column's type. */

export const matchPattern = (text: Sql, pattern: string): Sql =>
  `coalesce(regexp_matches(${text}, ${literal(pattern)}), false)`;

/** Removes the apostrophe that a CSV export puts before a formula. */
export const removeFormulaGuard = (text: Sql): Sql =>
  `CASE WHEN starts_with(${text}, '''') AND ${matchPattern(`substr(${text}, 2)`, FORMULA)} THEN substr(${text}, 2) ELSE ${text} END`;

/** The number as text with a decimal point and no grouping, plus sign or redundant zeros; NULL if `text` is no number. */
export function normalizeNumber(text: Sql, separator: DecimalMark): Sql {
  const ungrouped = `regexp_replace(${trimmed(text)}, ${literal(`^[+]|[${otherMark(separator)}${GROUP_MARKS}]`)}, '', 'g')`;
  const padded = `regexp_replace(translate(${ungrouped}, ',−e', '.-E'), '^(-?)[.]', '\\10.')`;
  const unpadded = `regexp_replace(regexp_replace(${padded}, '^(-?)0+(\\d)', '\\1\\2'), '[.]0*$|([.]\\d*[1-9])0+$', '\\1')`;
  return `CASE WHEN regexp_full_match(${trimmed(text)}, ${literal(numberPattern(separator))}) THEN ${unpadded} END`;
}

/** Accounting formats write -3 as `(3)` or `3-`. */
export const normalizeMinusSign = (text: Sql): Sql =>
  `regexp_replace(${text}, '^(?:[(]([\\d.,]+)[)]|([\\d.,]+)-)$', '-\\1\\2')`;

export const isScientific = (number: Sql): Sql => `coalesce(contains(${number}, 'E'), false)`;
const countDecimals = (number: Sql): Sql => `length(regexp_extract(${number}, '[.](\\d+)', 1))`;
export const countSignificantDigits = (number: Sql): Sql =>
  `length(trim(regexp_replace(${number}, 'E.*|\\D', '', 'g'), '0'))`;
export const countIntegerDigits = (number: Sql): Sql => `length(regexp_extract(${number}, '\\d+'))`;
const castToDouble = (number: Sql): Sql => `TRY_CAST(${number} AS DOUBLE)`;

export const SPREADSHEET_PRECISION = 15;
/** Excel's General format writes at most this many digits, or 5 decimals with an exponent. */
const GENERAL_FORMAT_DIGITS = 10;

/** Both arguments are results of `normalizeNumber`. */
export const isSameNumber = (left: Sql, right: Sql): Sql =>
  `coalesce(${left} = ${right} OR ((${isScientific(left)} OR ${isScientific(right)})
    AND ${countSignificantDigits(left)} = ${countSignificantDigits(right)} AND ${castToDouble(left)} = ${castToDouble(right)}), false)`;

/** Whether a spreadsheet could have saved `original` as `saved` by dropping digits. Both are results of `normalizeNumber`. */
export function isRoundedNumber(original: Sql, saved: Sql): Sql {
  const difference = `abs(${castToDouble(original)} - ${castToDouble(saved)})`;
  const isWithinHalfUnit = (exponent: Sql): Sql => `${difference} <= 0.500001 * pow(10, ${exponent})`;
  const mantissaDecimals = `CASE WHEN ${countDecimals(saved)} >= 2 THEN ${countDecimals(saved)} ELSE 5 END`;
  const generalDecimals = `greatest(0, ${GENERAL_FORMAT_DIGITS} - ${countIntegerDigits(original)})`;
  return `coalesce(CASE WHEN ${countSignificantDigits(saved)} >= ${countSignificantDigits(original)} THEN false
    WHEN ${isScientific(saved)} THEN ${isWithinHalfUnit(`TRY_CAST(split_part(${saved}, 'E', 2) AS DOUBLE) - ${mantissaDecimals}`)}
    WHEN ${countSignificantDigits(original)} > ${SPREADSHEET_PRECISION} AND ${countSignificantDigits(saved)} <= ${SPREADSHEET_PRECISION}
      AND ${difference} <= 1e-14 * abs(${castToDouble(original)}) THEN true
    ELSE ${countDecimals(saved)} <= ${generalDecimals} AND ${generalDecimals} < ${countDecimals(original)}
      AND ${isWithinHalfUnit(`-${generalDecimals}`)} END, false)`;
}

export const DATE_ORDERS = ["day_first", "month_first"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

const TIME_SUFFIX = `(${ANY_TIME})?$`;
export const YEAR_LAST_DATE = `^(\\d\\d?)[./-] ?(\\d\\d?)[./-] ?(\\d{4}|\\d\\d)${TIME_SUFFIX}`;
const YEAR_FIRST_DATE = `^(\\d{4})[./-](\\d\\d?)[./-](\\d\\d?)${TIME_SUFFIX}`;
/** Two-digit years come first, since strptime's `%Y` reads `26` as the year 26. */
const MONTH_NAME_FORMATS = DATE_FORMATS.filter((format) => /%b/i.test(format)).reverse();

/** The two-digit year that ends the date in `text`, else NULL. */
export const extractShortYear = (text: Sql): Sql =>
  `TRY_CAST(regexp_extract(${text}, ${literal(`^\\d\\d?[./ -]+(?:\\d\\d?|[A-Za-z]{3,9})[./ -]+(\\d\\d)${TIME_SUFFIX}`)}, 1) AS INTEGER)`;

/** Rewrites the date in trimmed `text` as ISO 8601 and keeps the time after it; NULL if it is no date in that `order`. */
export function normalizeDate(text: Sql, order: DateOrder): Sql {
  const reorder = (pattern: string, replacement: string): Sql =>
    `regexp_replace(${text}, ${literal(pattern)}, '${replacement}')`;
  const date = `CASE WHEN ${matchPattern(text, YEAR_FIRST_DATE)} THEN try_strptime(${reorder(YEAR_FIRST_DATE, "\\1-\\2-\\3")}, '%Y-%m-%d')
    WHEN ${matchPattern(text, YEAR_LAST_DATE)}
      THEN try_strptime(${reorder(YEAR_LAST_DATE, order === "day_first" ? "\\1/\\2/\\3" : "\\2/\\1/\\3")}, ['%d/%m/%y', '%d/%m/%Y'])
    WHEN ${matchPattern(text, "^(?:\\d\\d?\\W*[A-Za-z]{3,9}|[A-Za-z]{3,9} \\d\\d?,? )\\W*\\d\\d")}
      THEN try_strptime(${reorder(ANY_TIME, "")}, [${literals(MONTH_NAME_FORMATS)}]) END`;
  return `(strftime(${date}, '%Y-%m-%d') || regexp_extract(${text}, ${literal(ANY_TIME)}))`;
}

/** Whether `saved`, parsed from `text`, is `original` with at most its seconds or their fraction dropped. In microseconds. */
export const isSameInstant = (original: Sql, saved: Sql, text: Sql): Sql =>
  `coalesce(abs(${original} - ${saved}) < 1000
    OR (abs(${original} - ${saved}) < 1000000 AND NOT ${matchPattern(text, ":\\d\\d[.,]\\d")})
    OR (${original} - ${saved} BETWEEN 0 AND 59999999 AND NOT ${matchPattern(text, ":\\d\\d:\\d\\d")}), false)`;

/** Spreadsheets write booleans in the user's language. */
export const parseBoolean = (text: Sql): Sql =>
  `CASE WHEN lower(${text}) IN ('true', 'wahr', 'vrai', 'verdadero', 'vero', 'waar', 'verdadeiro') THEN 'true'
    WHEN lower(${text}) IN ('false', 'falsch', 'faux', 'falso', 'onwaar') THEN 'false' END`;

/** The characters of bytes 0x80 to 0x9F in Windows-1252, and the code points with those values. */
const WINDOWS_1252_CHARACTERS = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
const C1_CONTROLS = String.fromCharCode(...Array.from({ length: 32 }, (_, index) => 0x80 + index));

/** Whether `saved` is `original` decoded from UTF-8 as Windows-1252, or encoded with `?` for unsupported characters. */
export function isEncodingDamage(original: Sql, saved: Sql): Sql {
  const characters = `string_split(translate(${saved}, ${literal(WINDOWS_1252_CHARACTERS)}, ${literal(C1_CONTROLS)}), '')`;
  const bytes = `array_to_string(list_transform(${characters}, lambda item: printf('%02X', unicode(item))), '')`;
  const replaceUnsupported = (supported: string): Sql =>
    `regexp_replace(${original}, ${literal(`[^${supported}]`)}, '?', 'g')`;
  return `CASE WHEN strlen(${original}) > length(${original}) THEN coalesce(${bytes} = hex(encode(${original}))
    OR ${saved} IN (${replaceUnsupported("\\x00-\\x7f")}, ${replaceUnsupported(`\\x00-\\xff${WINDOWS_1252_CHARACTERS}`)}), false) ELSE false END`;
}

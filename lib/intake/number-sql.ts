import { literal, type Sql } from "@/lib/sql/quote";

/** A double holds every decimal number of up to this many significant digits. */
export const DOUBLE_DIGITS = 15;
/** Below this magnitude a double is subnormal and holds fewer digits. */
export const MIN_NORMAL_DOUBLE: Sql = "2.3e-308";

export const matchWhole = (text: Sql, pattern: string): Sql => `regexp_full_match(${text}, ${literal(pattern)})`;

/** The digits of a number's text, without its exponent and its leading and trailing zeros. */
export const extractSignificand = (text: Sql): Sql => `trim(regexp_replace(${text}, '[eE].*|\\D', '', 'g'), '0')`;

/** Whether the double `value`, printed in its shortest form or with as many digits as `text` has, gives those digits. */
export function preservesDigits(text: Sql, value: Sql): Sql {
  const digits = extractSignificand(text);
  const printed = `printf('%.' || least(length(${digits}) - 1, 99) || 'e', ${value})`;
  return `CASE WHEN strlen(${text}) <= ${DOUBLE_DIGITS} AND NOT contains(lower(${text}), 'e') THEN true
    WHEN length(${digits}) <= ${DOUBLE_DIGITS} AND abs(${value}) >= ${MIN_NORMAL_DOUBLE} THEN true
    WHEN ${digits} = ${extractSignificand(`CAST(${value} AS VARCHAR)`)} THEN true
    WHEN ${digits} <> '' THEN ${digits} = ${extractSignificand(printed)} END`;
}

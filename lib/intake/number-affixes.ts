import { literal, type Sql } from "@/lib/sql/quote";
import type { SpelledColumn } from "./reading";
import { GROUP_MARKS, SPACES } from "./spellings";

// An affix is what stands around a number's digits: a unit, a currency symbol, an accounting sign or an apostrophe.
// The patterns here have the same meaning in DuckDB and in Trino.

/** One symbol, or a dollar sign with its country prefix, as in `R$`. */
export const CURRENCY_SYMBOL = "[A-Z]{0,2}[$]|\\p{Sc}";

const PADDING = `[${SPACES}]*`;
const MINUS = "[-−]";
/** Ends in a digit, because `12,-` is twelve and not minus twelve. */
const DIGITS = `[0-9](?:[0-9.,${GROUP_MARKS}]*[0-9])?(?:[eE][-+]?[0-9]+)?`;
const MAGNITUDE = `[.,]?${DIGITS}`;

export const escapePattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** The contract's `unit`, else the inferred currency symbol. */
export const getUnit = (column: SpelledColumn): string | undefined => column.unit ?? column.currency;

export const hasAffixes = (column: SpelledColumn): boolean => Boolean(getUnit(column) ?? column.accounting);

export interface AffixPatterns {
  positive: string;
  /** Negative by a leading minus. */
  negative: string;
  /** Negative by brackets or a trailing minus. */
  accounting: string;
}

/** Patterns of a whole cell with at most one sign and at most one match of `unitPattern`. */
export function buildAffixPatterns(unitPattern: string | undefined): AffixPatterns {
  const join = (...parts: string[]): string => parts.join(PADDING);
  const unit = `(?:${unitPattern})`;
  const listIfUnit = (...forms: string[]): string[] => (unitPattern === undefined ? [] : forms);
  // After a word, a point may end an abbreviation: `Rs.50` is not half a rupee.
  const prefixed = join(unit, /\p{L}$/u.test(unitPattern ?? "") ? DIGITS : MAGNITUDE);
  const amount = `(?:${[MAGNITUDE, ...listIfUnit(prefixed, join(MAGNITUDE, unit))].join("|")})`;
  const listSignedForms = (sign: string): string[] => [
    sign + amount,
    ...listIfUnit(join(sign, prefixed), join(sign, MAGNITUDE, unit), join(unit, sign, MAGNITUDE)),
  ];
  const bracket = (inner: string): string => join("[(]", inner, "[)]");
  const matchCell = (...forms: string[]): string => `${PADDING}'?(?:${forms.join("|")})${PADDING}`;
  return {
    positive: matchCell(amount, ...listSignedForms("[+]")),
    negative: matchCell(...listSignedForms(MINUS)),
    accounting: matchCell(
      bracket(amount),
      join(amount, MINUS),
      ...listIfUnit(join(unit, bracket(MAGNITUDE)), join(bracket(MAGNITUDE), unit), join(MAGNITUDE, MINUS, unit)),
    ),
  };
}

/** `text` without the column's affixes, with a leading minus if it is negative. Any other text is unchanged. */
export function stripAffixes(column: SpelledColumn, text: Sql, matches: (text: Sql, pattern: string) => Sql): Sql {
  if (!hasAffixes(column)) return text;
  const unit = getUnit(column);
  const unitPattern = unit && escapePattern(unit);
  const { positive, negative, accounting } = buildAffixPatterns(unitPattern);
  const prefix = `^(?:${unitPattern ? `${unitPattern}|` : ""}[-−+('${SPACES}])*`;
  const magnitude = `regexp_extract(${text}, ${literal(`${prefix}(${MAGNITUDE})`)}, 1)`;
  return `CASE WHEN ${matches(text, positive)} THEN ${magnitude}
    WHEN ${matches(text, `${negative}|${accounting}`)} THEN '-' || ${magnitude} ELSE ${text} END`;
}

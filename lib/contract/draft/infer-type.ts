import type { Column } from "@/lib/contract/contract";
import {
  DATE_FORMATS,
  DECIMAL_MARKS,
  momentPattern,
  numberPattern,
  SUBMICROSECOND_TIME,
  wholly,
} from "@/lib/intake/spellings";
import { hints } from "./name-hints";
import { nearlyAll, presentIn, type Sampled, tally } from "./sample";
import { stripDefaultAffixes } from "./strip-affixes";

type Typing = Omit<Column, "name">;

const BOOLEAN_WORDS = [
  ["yes", "no"],
  ["y", "n"],
  ["t", "f"],
  ["ja", "nein"],
] as const;
const SURELY_MISSING = /^(#?n\/a|null|\\N)$/i;
/** Among texts these may be values: NA is Namibia. */
const MAYBE_MISSING = /^(na|none|nan|-|--|\.|\?)$/i;

/** The words that stand for no value, as `read.missing`, which applies to every column. */
export function inferMissingWords(columns: readonly Sampled[]): string[] {
  const [missing, meant] = [new Set<string>(), new Set<string>()];
  for (const column of columns) {
    const texts = presentIn(column).map((text) => text.trim());
    const words = new Set(texts.filter((text) => SURELY_MISSING.test(text) || MAYBE_MISSING.test(text)));
    if (words.size === 0) continue;
    const isText = inferType({ ...column, cells: texts.filter((text) => !words.has(text)) }).type === "string";
    for (const word of words) (isText && MAYBE_MISSING.test(word) ? meant : missing).add(word);
  }
  return [...missing].filter((word) => !meant.has(word)).sort();
}

export function inferType(column: Sampled): Typing {
  const texts = presentIn(column).map((text) => text.trim());
  return (
    asBoolean(texts) ??
    asMoment(column.name, texts) ??
    asNumber(column.name, stripDefaultAffixes(texts)) ?? { type: "string" }
  );
}

function asBoolean(texts: string[]): Typing | null {
  if (nearlyAll(texts, (text) => /^(true|false)$/i.test(text))) return { type: "boolean" };
  const seen = tally(texts).map(([text]) => text);
  for (const [yes, no] of BOOLEAN_WORDS) {
    const [true_values = [], false_values = []] = [yes, no].map((word) =>
      seen.filter((text) => text.toLowerCase() === word),
    );
    const words = new Set([...true_values, ...false_values]);
    if (true_values.length > 0 && false_values.length > 0 && nearlyAll(texts, (text) => words.has(text))) {
      return { type: "boolean", true_values, false_values };
    }
  }
  return null;
}

function asMoment(name: string, texts: string[]): Typing | null {
  // Eight digits, or three short numbers with dots, are as often a code or a version.
  const formats = DATE_FORMATS.filter((format) => hints(name, "date") || !/^%Y%m%d$|\.%y$/.test(format));
  const anyDate = wholly(formats.map((format) => momentPattern(format, "timestamp")).join("|"));
  if (!nearlyAll(texts, (text) => anyDate.test(text))) return null;
  const submicrosecond = new RegExp(SUBMICROSECOND_TIME);
  if (texts.some((text) => submicrosecond.test(text))) return { type: "timestamp", allow_rounding: true };
  return { type: texts.some((text) => /\d:\d\d/.test(text)) ? "timestamp" : "date" };
}

function asNumber(name: string, texts: string[]): Typing | null {
  const [best, rival] = DECIMAL_MARKS.map((mark) => {
    const pattern = wholly(numberPattern(mark));
    return { mark, pattern, numbers: texts.filter((text) => pattern.test(text)) };
  }).sort((a, b) => b.numbers.length - a.numbers.length);
  if (!best || !nearlyAll(texts, (text) => best.pattern.test(text)) || isCode(name, best.numbers)) return null;

  const fractions = best.numbers.map((text) => text.split(best.mark)[1] ?? "");
  // With `1,234` the places depend on a reading that is settled later.
  const unsettled = rival?.numbers.length === best.numbers.length && best.numbers.some((text) => /[.,]/.test(text));
  if (unsettled || best.numbers.some((text) => /e/i.test(text))) return { type: "number" };
  const places = fractions.reduce((most, digits) => Math.max(most, digits.replace(/0+$/, "").length), 0);
  if (places <= 4 && hints(name, "money")) return { type: "decimal", ...(places > 2 && { scale: 4 }) };
  if (fractions.every((digits) => digits === "") || (places === 0 && hints(name, "identifier")))
    return { type: "integer" };
  return { type: fractions.every((digits) => digits.length === 2) ? "decimal" : "number" };
}

/** Digits that name something rather than count it, and would lose their zeros or their tail as a number. */
function isCode(name: string, numbers: string[]): boolean {
  if (hints(name, "digitsAsText") || numbers.some((text) => /^0\d|^\d{19,}$/.test(text))) return true;
  if (isPhoneNumberColumn(name, numbers) || isVersionColumn(name, numbers)) return true;
  const width = numbers[0]?.length ?? 0;
  const fixedWidth = numbers.every((text) => text.length === width && /^\d+$/.test(text));
  return fixedWidth && width >= (hints(name, "identifier") ? 4 : 12);
}

const isQuantityName = (name: string): boolean =>
  hints(name, "money") || hints(name, "neverNegative") || hints(name, "signed");

/** International phone numbers: a plus sign and at least 8 digits, in a column with no negative, fraction or short signed value. */
function isPhoneNumberColumn(name: string, numbers: string[]): boolean {
  const signedNumbers = numbers.filter((text) => !/^[\d ]+$/.test(text));
  return !isQuantityName(name) && nearlyAll(signedNumbers, (text) => /^\+(?: ?\d){8,15}$/.test(text));
}

/** Versions, where `1.10` follows `1.9` and differs from `1.1`. Prices have a fixed scale, or fractions such as `.05` and `.99`. */
function isVersionColumn(name: string, numbers: string[]): boolean {
  if (isQuantityName(name) || !numbers.every((text) => /^\d+(\.\d+)?$/.test(text))) return false;
  const versions = new Set(numbers.filter((text) => text.includes(".")));
  if (hints(name, "version")) return versions.size > 0;
  const minors = new Set([...versions].map((text) => text.slice(text.indexOf(".") + 1)));
  if ([...minors].some((minor) => /^0\d/.test(minor) || Number(minor) > Math.max(30, minors.size * 2))) return false;
  return [...versions].some(
    (text) =>
      /\.[1-9]0$/.test(text) &&
      (versions.has(text.slice(0, -1)) || (versions.has(text.replace(/\.10$/, ".9")) && text.endsWith(".10"))),
  );
}

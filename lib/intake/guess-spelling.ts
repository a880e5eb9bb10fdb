import type { ReadingRules } from "@/lib/contract/contract";
import { NUMERIC_TYPES, TIME_TYPES } from "@/lib/contract/vocabulary";
import { NARROW_DECIMAL, scaleOf, WIDE_DECIMAL } from "./cell-sql";
import { hasAffixes } from "./number-affixes";
import type { SpelledColumn } from "./reading";
import {
  ANY_TIME,
  BEFORE_TIME,
  DATE_FORMATS,
  DECIMAL_MARKS,
  ISO_DATE,
  momentPattern,
  numberPattern,
  wholly,
} from "./spellings";

/** A column with the spelling that its first cells suggest. A wrong guess costs a second scan and nothing else. */
export function guessSpelling<Guessed extends SpelledColumn>(
  column: Guessed,
  sample: readonly string[],
  rules: ReadingRules,
): Guessed {
  const texts = sample.map((text) => text.trim()).filter(Boolean);
  if (NUMERIC_TYPES.includes(column.type)) {
    const numbers = hasAffixes(column) ? texts.map((text) => text.replace(/^\D+|\D+$/g, "")) : texts;
    const mark = rules.read.decimal ?? mostMatching(DECIMAL_MARKS, numberPattern, numbers) ?? ".";
    const precision = scaleOf(column) <= NARROW_DECIMAL / 2 ? NARROW_DECIMAL : WIDE_DECIMAL;
    return { ...column, mark, ...(column.type === "decimal" && { precision }) };
  }
  if (!TIME_TYPES.includes(column.type)) return column;
  const format = column.format ?? mostMatching(DATE_FORMATS, (each) => momentPattern(each, "timestamp"), texts);
  const { locale } = rules.read;
  return withFormat({ ...column, ...(locale && { locale }) }, format ?? ISO_DATE, texts);
}

/** The column read in `format`, with the layout that most of its cells are likely to have. */
export function withFormat<Guessed extends SpelledColumn>(
  column: Guessed,
  format: string,
  sample: readonly string[],
): Guessed {
  return { ...column, format, layout: DATE_FORMATS.includes(format) ? layoutOf(column, format, sample) : undefined };
}

function mostMatching<Spelling>(
  spellings: readonly Spelling[],
  pattern: (spelling: Spelling) => string,
  texts: readonly string[],
): Spelling | undefined {
  let best: Spelling | undefined;
  let most = 0;
  for (const spelling of spellings) {
    if (most === texts.length) break;
    const whole = wholly(pattern(spelling));
    const count = texts.filter((text) => whole.test(text)).length;
    if (count > most) [best, most] = [spelling, count];
  }
  return best;
}

const TIME = new RegExp(`(${BEFORE_TIME})\\d\\d?:\\d\\d(:\\d\\d)?([.]\\d{3}|[.]\\d{6})?( ?[AP]M)?(Z|[+]00(?::00)?)?$`);

function layoutOf(column: SpelledColumn, format: string, sample: readonly string[]): string | undefined {
  const unpadded = sample.some((text) => /\b\d\b/.test(text.replace(/\d+:.*/, "")));
  const day = unpadded ? format.replace(/%([dm])/g, "%-$1") : format;
  if (column.type === "date") {
    const isDate = wholly(momentPattern(format, "date"));
    const midnights = sample.filter((text) => isDate.test(text)).map((text) => text.match(ANY_TIME)?.[0] ?? "");
    return day + (commonest(midnights) ?? "");
  }
  const hour = sample.some((text) => / \d:/.test(text)) ? "%-" : "%";
  const time = commonest(sample.flatMap((text) => timeLayout(text, hour) ?? []));
  // Times with an offset have no layout.
  return time ? day + time : sample.some((text) => text.includes(":")) ? undefined : day;
}

function timeLayout(text: string, hour: "%" | "%-"): string | undefined {
  const [, before, seconds, fraction, halfDay, utc = ""] = TIME.exec(text) ?? [];
  const rest = `${seconds ? ":%S" : ""}${seconds && fraction ? (fraction.length === 4 ? ".%g" : ".%f") : ""}`;
  return before && `${before}${hour}${halfDay ? "I" : "H"}:%M${rest}${halfDay?.replace(/[AP]M/, "%p") ?? ""}${utc}`;
}

/** The year that most of these dates seem to be in. */
export const usualYear = (texts: readonly string[]): number | undefined =>
  commonest(texts.flatMap((text) => /(?:19|20)\d\d/.exec(text)?.map(Number) ?? []));

function commonest<Item>(items: readonly Item[]): Item | undefined {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}

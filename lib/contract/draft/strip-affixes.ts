import { buildAffixPatterns, CURRENCY_SYMBOL, escapePattern } from "@/lib/intake/number-affixes";
import { tally } from "./sample";

const SYMBOL = new RegExp(CURRENCY_SYMBOL, "u");
const MAGNITUDE = /[.,]?\d(?:.*\d)?/;

/** `texts` without the affixes that intake reads by default: accounting signs, an apostrophe and the majority's currency symbol. */
export function stripDefaultAffixes(texts: readonly string[]): string[] {
  const [[symbol, count = 0] = []] = tally(texts.map((text) => SYMBOL.exec(text)?.[0]));
  const { positive, negative, accounting } = buildAffixPatterns(
    symbol && count * 2 > texts.length ? escapePattern(symbol) : undefined,
  );
  const positivePattern = new RegExp(`^(?:${positive})$`, "u");
  const negativePattern = new RegExp(`^(?:${negative}|${accounting})$`, "u");
  return texts.map((text) => {
    const magnitude = MAGNITUDE.exec(text)?.[0] ?? text;
    if (positivePattern.test(text)) return /^'?[+]/.test(text) ? `+${magnitude}` : magnitude;
    return negativePattern.test(text) ? `-${magnitude}` : text;
  });
}

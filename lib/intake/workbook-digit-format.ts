/** One `;`-separated section of a number format, as it applies to a non-negative integer. */
export interface DigitSection {
  /** A condition such as `[<=99999]`. */
  condition?: { operator: string; bound: number };
  /** Literal zeros before the first digit placeholder, as in `"0"#`. */
  prefix: string;
  minDigitCount: number;
}

const SECTION = /(?:"[^"]*"|\\.|[^;])+/g;
const NON_PLACEHOLDER = /"[^"]*"|[\\_*].|\[[^\]]*\]/g;

function parseSection(code: string): DigitSection {
  const [, operator, bound] = /\[([<>=]+)(-?[\d.]+)\]/.exec(code) ?? [];
  const condition = operator ? { operator, bound: Number(bound) } : undefined;
  const pattern = code.replace(NON_PLACEHOLDER, "");
  // A decimal point, thousands separator, percentage, exponent or fraction formats a quantity, not an identifier.
  if (/^[^.]*\.[^.]*$|[,%?]|E[+-]/i.test(pattern)) return { condition, prefix: "", minDigitCount: 0 };
  const leadingLiterals = /^(?:"[^"]*"|\\.|\[[^\]]*\]|[( ])*/.exec(code)?.[0] ?? "";
  return {
    condition,
    prefix: /^0+$/.exec(leadingLiterals.replace(/\[[^\]]*\]|["\\( ]/g, ""))?.[0] ?? "",
    minDigitCount: pattern.replace(/[^0#]/g, "").replace(/^#+/, "").length,
  };
}

/** The sections of a format that displays leading zeros, such as `000-00-0000`; undefined for any other format. */
export function parseDigitFormat(code: string): DigitSection[] | undefined {
  const sections = (code.match(SECTION) ?? []).map(parseSection);
  return sections.some(({ prefix, minDigitCount }) => prefix !== "" || minDigitCount > 1) ? sections : undefined;
}

function matchesCondition(value: number, { condition }: DigitSection): boolean {
  if (!condition) return true;
  return condition.operator.includes(value < condition.bound ? "<" : value > condition.bound ? ">" : "=");
}

/** `digits` with the leading zeros that the format displays, and without its punctuation. */
export function padDigits(digits: string, sections: readonly DigitSection[]): string {
  const section = sections.find((each) => matchesCondition(Number(digits), each));
  return section ? section.prefix + digits.padStart(section.minDigitCount, "0") : digits;
}

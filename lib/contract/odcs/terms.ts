import type { Dimension } from "../vocabulary";

/* What the two kinds of contract call the same thing, and the way there and back. */

export const OPTION_KINDS: Record<string, string> = {
  minimum: "min",
  maximum: "max",
  exclusiveMinimum: "gt",
  exclusiveMaximum: "lt",
  minLength: "min_length",
  maxLength: "max_length",
};

/** Forms of text that both know by the same name. ODCS's `uri` is wider than a URL. */
export const TEXT_FORMATS: readonly unknown[] = ["email", "uuid", "ipv4", "url"];

export const ODCS_DIMENSIONS: Record<Dimension, string> = {
  completeness: "completeness",
  uniqueness: "uniqueness",
  validity: "conformity",
  consistency: "consistency",
  accuracy: "accuracy",
  freshness: "timeliness",
};

/** ODCS's other names for a dimension. */
export const DIMENSION_SYNONYMS: Record<string, Dimension> = {
  coverage: "completeness",
  ac: "accuracy",
  cf: "validity",
  cp: "completeness",
  cs: "consistency",
  cv: "completeness",
  tm: "freshness",
  uq: "uniqueness",
};

export const keyOf = (map: Record<string, string>, value: unknown): string | undefined =>
  Object.keys(map).find((key) => map[key] === value);

export const lookUp = <Value>(map: Record<string, Value>, key: string): Value | undefined =>
  Object.hasOwn(map, key) ? map[key] : undefined;

/** What is between `open` and `close`, if they wrap all of `text` and its brackets pair up without them. */
export function unwrap(text: string, open: string, close: string, literals: RegExp): string | undefined {
  if (!text.startsWith(open) || !text.endsWith(close)) return undefined;
  const inner = text.slice(open.length, -close.length);
  let depth = 0;
  for (const character of inner.replace(literals, "")) {
    depth += character === "(" ? 1 : character === ")" ? -1 : 0;
    if (depth < 0) return undefined;
  }
  return depth === 0 ? inner : undefined;
}

const PATTERN_LITERALS = /\\.|\[(?:\\.|[^\]\\])*\]/gs;
const ANYWHERE = ["(?s:.*)(?:", ")(?s:.*)"] as const;

/** As in JSON Schema, an ODCS pattern may match anywhere in the value. Lazaret's must match all of it. */
export function wholePattern(pattern: string): string {
  const isAnchored = /^\^[^|]*\$$/.test(pattern.replace(PATTERN_LITERALS, "x"));
  return (
    unwrap(pattern, "^(?:", ")$", PATTERN_LITERALS) ?? (isAnchored ? pattern : ANYWHERE[0] + pattern + ANYWHERE[1])
  );
}

/** Undefined for a pattern that only RE2 can read. */
export function odcsPattern(pattern: string): string | undefined {
  const inner = unwrap(pattern, ...ANYWHERE, PATTERN_LITERALS);
  const written = inner !== undefined && wholePattern(inner) === pattern ? inner : `^(?:${pattern})$`;
  const isRe2Only = /\(\?[a-zA-Z-]|\\[AzQpPC]|\\x\{|\[:\^?\w+:\]/.test(written);
  return !isRe2Only && wholePattern(written) === pattern ? written : undefined;
}

/** The letters of Java's DateTimeFormatter, which ODCS uses. The first that gives a directive is the one written. */
const TIME_LETTERS: Record<string, string> = {
  yyyy: "%Y",
  uuuu: "%Y",
  yy: "%y",
  MMMM: "%B",
  MMM: "%b",
  MM: "%m",
  M: "%-m",
  dd: "%d",
  d: "%-d",
  EEEE: "%A",
  EEE: "%a",
  HH: "%H",
  H: "%-H",
  hh: "%I",
  h: "%-I",
  mm: "%M",
  ss: "%S",
  SSS: "%g",
  SSSSSS: "%f",
  a: "%p",
  XXX: "%z",
  XX: "%z",
  X: "%z",
  Z: "%z",
  z: "%Z",
  zzz: "%Z",
};

/** The base year of `yy` in Java. */
export const JAVA_CENTURY_START = 2000;

/** Undefined if a part of it has no counterpart. */
export function strptimeFormat(format: string): string | undefined {
  const parts = [...format.matchAll(/'([^']*)'|([A-Za-z])\2*|./gs)].map(([part, quoted, letter]) => {
    if (letter) return part === "T" ? part : lookUp(TIME_LETTERS, part);
    return /^[[\]]$/.test(part) ? undefined : (quoted === "" ? "'" : (quoted ?? part)).replaceAll("%", "%%");
  });
  return parts.includes(undefined) ? undefined : parts.join("");
}

export function odcsFormat(format: string): string | undefined {
  if (!format.includes("%")) return undefined;
  const written = format.replace(/%-?.|[A-Za-z]+/gs, (part) => keyOf(TIME_LETTERS, part) ?? `'${part}'`);
  return strptimeFormat(written) === format ? written : undefined;
}

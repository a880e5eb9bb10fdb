import type { Column } from "@/lib/contract/contract";
import { NUMERIC_TYPES } from "@/lib/contract/vocabulary";
import { inferCodeList } from "./infer-code-list";
import { inferPattern } from "./infer-pattern";
import { inferSameFor } from "./infer-same-for";
import { hints } from "./name-hints";
import { nearlyAll, nearlyHolds, presentIn, type Sampled, VERY_FEW } from "./sample";

/** A check as it stands under its column: `required: true`. */
export interface Rule {
  column: string;
  kind: string;
  argument: unknown;
}

export type TypedSample = Sampled & Column;

/** From this many rows on, the values may speak for themselves, with no hint from the name. */
const MANY_ROWS = 100;

/** Rough signs only: a rule that its real check does not bear out is dropped. */
const LOOKS: Record<string, (name: string, text: string) => boolean> = {
  email: (_, text) => /^[^\s@]+@[^\s@]+\.[^\s@]+$/.test(text.slice(0, 100)),
  url: (_, text) => /^https?:\/\//i.test(text),
  uuid: (_, text) => /^[\da-f]{8}-[\da-f-]{27}$/i.test(text),
  ipv4: (_, text) => /^(\d{1,3}\.){3}\d{1,3}$/.test(text),
  country: (name, text) => /^[A-Z]{2}$/.test(text) && hints(name, "country"),
  currency: (name, text) => /^[A-Z]{3}$/.test(text) && hints(name, "currency"),
};

/** Rules that the sample bears out and that are likely to hold for the next file too: never a bound or length as seen. */
export function inferRules(columns: readonly TypedSample[]): Rule[] {
  const nameable = columns.filter(({ type }) => type === "string" || type === "integer");
  const key = nameable.find((column, at) => isKey(column, at === 0 && column === columns[0]));
  const deciders = inferSameFor(nameable.filter((column) => column !== key && !hints(column.name, "neverNegative")));
  return columns.flatMap((column) => {
    const texts = presentIn(column);
    const decider = deciders.get(column.name);
    const rules = {
      required: nearlyHolds(column.cells.length - texts.length, column.cells.length, VERY_FEW) || undefined,
      unique: column === key || undefined,
      min: isNeverNegative(column, texts) ? 0 : undefined,
      ...(column.type === "string" && formOf(column.name, texts)),
      same_for: decider && [decider],
    };
    return Object.entries(rules).flatMap(([kind, argument]) =>
      argument === undefined ? [] : [{ column: column.name, kind, argument }],
    );
  });
}

function isKey(column: TypedSample, first: boolean): boolean {
  const texts = presentIn(column);
  const rows = column.cells.length;
  const named = hints(column.name, "identifier") && !hints(column.name, "digitsAsText");
  const plausible = rows >= MANY_ROWS ? named || (first && !texts.some((text) => text.includes(" "))) : named && first;
  return plausible && nearlyHolds(rows - new Set(texts).size, rows, VERY_FEW);
}

/** The sample starts with this many consecutive rows of the file. */
const LEADING_ROWS = 40;

/** Whether a column counts the file's rows from 0 or 1, and so starts again in the next file. */
export function isRowNumber({ cells }: Sampled): boolean {
  const leading = cells.slice(0, LEADING_ROWS);
  const countMismatches = (start: number): number =>
    leading.filter((cell, index) => cell === null || Number(cell) !== start + index).length;
  return [0, 1].some((start) => nearlyHolds(countMismatches(start), leading.length));
}

const isNeverNegative = ({ name, type }: Column, texts: string[]): boolean =>
  NUMERIC_TYPES.includes(type) &&
  hints(name, "neverNegative") &&
  !hints(name, "signed") &&
  nearlyAll(texts, (text) => !/^\s*[-−]/.test(text));

/** At most one rule on the form of a text, so that one mistake is one failure. */
function formOf(name: string, texts: string[]): Record<string, unknown> {
  const look = Object.entries(LOOKS).find(([, fits]) => nearlyAll(texts, (text) => fits(name, text)));
  if (look) return { looks_like: look[0] };
  const openEnded = hints(name, "openEnded") || hints(name, "identifier") || hints(name, "digitsAsText");
  const codes = openEnded ? null : inferCodeList(texts);
  return codes ? { in: codes } : { pattern: inferPattern(texts) ?? undefined };
}

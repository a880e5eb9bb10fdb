import { closest, distance } from "fastest-levenshtein";

const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");

/** `Did you mean "required"?`, if one of `known` is near enough to be what was meant. */
export function didYouMean(typed: string, known: readonly string[]): string | null {
  if (known.length === 0) return null;
  const nearest = closest(plain(typed), known.map(plain));
  const edits = distance(plain(typed), nearest);
  if (edits > Math.max(2, nearest.length / 3) || edits >= Math.max(plain(typed).length, nearest.length)) return null;
  return `Did you mean "${known.find((name) => plain(name) === nearest)}"?`;
}

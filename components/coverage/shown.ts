import { type Cell, isGap } from "@/lib/coverage/coverage-schema";

/** The sets of cells that the headline counts, and to which the matrix can be narrowed. */
export const SHOWN = ["checked", "unchecked", "failing", "passing", "not_run"] as const;
export type Shown = (typeof SHOWN)[number];

export function isShown(cell: Cell, shown: Shown | undefined): boolean {
  if (shown === "checked") return !isGap(cell);
  return shown === "unchecked" ? isGap(cell) : shown === undefined || cell.state === shown;
}

export const shownWords = (shown: Shown): string => (shown === "unchecked" ? "not checked" : shown.replace("_", " "));

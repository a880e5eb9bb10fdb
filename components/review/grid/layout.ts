import type { CSSProperties } from "react";
import type { RowRef } from "@/lib/triage/review/review-schema";
import type { GridColumn } from "./use-grid-table";

/** A column that is drawn now, with its place. */
export interface Placed {
  column: GridColumn;
  name: string;
  /** Its place among a row's cells. */
  at: number;
  numeric: boolean;
  pinned: boolean;
  /** For `aria-colindex`. */
  position: number;
  style: CSSProperties;
}

export interface Layout {
  /** The width of the first cell: the box, the state and the row's number. */
  lead: number;
  columns: Placed[];
}

export const cellId = ({ run, row }: RowRef, position: number): string => `cell-${run}-${row}-${position}`;

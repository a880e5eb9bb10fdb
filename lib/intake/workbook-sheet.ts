import type { GridRow } from "./grid";

export type TakeRow = (row: GridRow, line: number) => void;

/** A sheet of a workbook of any format. */
export interface SheetSource {
  name: string;
  hidden: boolean;
  /** Whether serial dates count from 1904. */
  from1904: boolean;
  /** Calls `take` with each non-blank row and its 1-based number. It may stop once `done` returns true. */
  readRows(take: TakeRow, done?: () => boolean): Promise<void>;
}

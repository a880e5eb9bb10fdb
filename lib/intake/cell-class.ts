/** A rough classification of a cell that needs no contract: `value` is a number, date or time in any spelling. */
export type CellClass = "blank" | "placeholder" | "value" | "text";

const PLACEHOLDER = /^(#?n\/?a|null|none|nan|unknown|tbd|\\N|[-.?]+)$/i;
const NUMERIC_VALUE =
  /^(?:="|')?[-+−(\p{Sc}\s.,]*\d[-+−\d.,:/'’\s]*(?:[TeE][-+\d.:]+)?(?:Z|UTC|[AP]M)?[-)%"\p{Sc}\s]*$/u;
const MONTH_NAME_DATE = /^(?:\d\d?[-./ ]*\p{L}{3,9}|\p{L}{3,9} \d\d?,? )[-./ ]*(?:19|20)?\d\d(?: \d\d?:.*)?$/u;
const MAX_VALUE_LENGTH = 50;

export function classifyCell(cell: string | null | undefined): CellClass {
  const text = cell?.trim() ?? "";
  if (text === "") return "blank";
  if (text.length > MAX_VALUE_LENGTH) return "text";
  if (PLACEHOLDER.test(text)) return "placeholder";
  return NUMERIC_VALUE.test(text) || MONTH_NAME_DATE.test(text) ? "value" : "text";
}

export const countFilledCells = (row: readonly CellClass[]): number => row.filter((cell) => cell !== "blank").length;

/** The median count of filled cells, weighted by that count so that many short label rows do not lower it. */
export function getTypicalFilledCount(rows: readonly CellClass[][]): number {
  const counts = rows.map(countFilledCells).sort((a, b) => a - b);
  let remaining = counts.reduce((sum, count) => sum + count, 0) / 2;
  for (const count of counts) {
    remaining -= count;
    if (remaining < 0) return count;
  }
  return 0;
}

/** The indexes of the columns that hold values, and no more texts than values. */
export function findValueColumns(rows: readonly CellClass[][]): number[] {
  const columnCount = rows.reduce((max, row) => Math.max(max, row.length), 0);
  return Array.from({ length: columnCount }, (_, index) => index).filter((index) => {
    const valueCount = rows.filter((row) => row[index] === "value").length;
    return valueCount > 0 && valueCount >= rows.filter((row) => row[index] === "text").length;
  });
}

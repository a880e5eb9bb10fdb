import { classifyCell, countFilledCells, findValueColumns, getTypicalFilledCount } from "@/lib/intake/cell-class";
import { FEW, type Sampled } from "./sample";

const SUMMARY_LABEL = /^\W*((grand |sub-?)?totals?|sum|average|(gesamt|zwischen)?summe|gesamt|totale|totaal)\b/i;
const FOOTER_LABEL = /\b(balance|saldo|count|rows|records|exported|generated|printed|source|page|end of)\b|:$/i;
/** Up to this many rows with one text cell are labels even in a text column. More may be sparse data. */
const MAX_LABEL_COUNT = 6;

/** The indexes of the sampled rows that are section labels, units, subtotals or footers. */
export function findNonDataRows(columns: readonly Sampled[]): Set<number> {
  const rows = (columns[0]?.cells ?? []).map((_, index) => columns.map(({ cells }) => classifyCell(cells[index])));
  const typicalCount = getTypicalFilledCount(rows);
  if (typicalCount < 2) return new Set();
  const valueColumns = findValueColumns(rows.filter((row) => countFilledCells(row) > 1));
  const profiles = rows.map((row, index) => {
    const firstIndex = row.findIndex((cell) => cell !== "blank");
    const filledCount = countFilledCells(row);
    return {
      index,
      label: row[firstIndex] === "text" ? (columns[firstIndex]?.cells[index] ?? "") : undefined,
      isLabelInValueColumn: row[firstIndex] === "text" && valueColumns.includes(firstIndex),
      isSingleCell: filledCount === 1,
      isSparse: filledCount < typicalCount,
      mismatchCount: valueColumns.filter((column) => row[column] === "text").length,
      hasValue: valueColumns.some((column) => row[column] === "value"),
    };
  });
  const labelCount = profiles.filter(({ label, isSingleCell }) => isSingleCell && label !== undefined).length;
  const areLabelsRare = typicalCount > 2 && labelCount <= Math.max(MAX_LABEL_COUNT, rows.length * FEW);

  const areRowsCoded = profiles.every(
    ({ label, isSingleCell }) => isSingleCell || /\d/.test(label ?? "") || SUMMARY_LABEL.test(label ?? ""),
  );
  const isOutlier = (label: string): boolean => FOOTER_LABEL.test(label) || (areRowsCoded && !/\d/.test(label));

  const indexes = new Set<number>();
  let isInFooter = true;
  for (const {
    index,
    label,
    isLabelInValueColumn,
    isSingleCell,
    isSparse,
    mismatchCount,
    hasValue,
  } of profiles.toReversed()) {
    const isSectionLabel =
      isSingleCell && label !== undefined && (isLabelInValueColumn || areLabelsRare || isOutlier(label));
    const isSummary = SUMMARY_LABEL.test(label ?? "") && (isSparse || mismatchCount > 0);
    const isSubheader = mismatchCount >= 2 && !hasValue;
    const isFooter: boolean =
      isInFooter &&
      label !== undefined &&
      (isSparse ? mismatchCount > 0 || FOOTER_LABEL.test(label) : isLabelInValueColumn && !/\d/.test(label));
    if (isSectionLabel || isSummary || isSubheader || isFooter) indexes.add(index);
    else isInFooter = false;
  }
  return rows.length - indexes.size >= Math.max(2, indexes.size) ? indexes : new Set();
}

export const omitRows = (columns: readonly Sampled[], rowIndexes: ReadonlySet<number>): Sampled[] =>
  columns.map(({ name, cells }) => ({ name, cells: cells.filter((_, index) => !rowIndexes.has(index)) }));

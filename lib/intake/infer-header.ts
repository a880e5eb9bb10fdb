import { type CellClass, classifyCell, countFilledCells, findValueColumns, getTypicalFilledCount } from "./cell-class";

interface HeadRow {
  line: number;
  cells: string[];
}

export interface InferredHeader<Row> {
  header: Row;
  /** Another row scores nearly as high, or the header looks like data. */
  isUncertain: boolean;
}

/** After this many consecutive data rows, no later row is a header candidate. */
const DATA_RUN_LENGTH = 3;
/** Scores range from 0 to about 1. A smaller difference between two rows is not conclusive. */
const SCORE_MARGIN = 0.2;
const COMMENT_PREFIX = /^\s*(#|\/\/|\/\*|--\s)/;
const YEAR = /^(19|20)\d\d$/;
const UNIT = /^([[(].*[\])]|°.*|deg ?\w|%|\p{Sc}|[kmcµ]?[gmsvw]|[hk]?pa|m?bar|k?wh|k?hz|ppm|rpm|pcs|\w{1,2}\/\w)$/iu;

const maskDigits = (text: string): string => text.replace(/\d+/g, "0");

/** How much `cell` looks like the name of a column that holds `columnCells`, from 0 to 1. */
function scoreName(cell: string, columnCells: readonly string[]): number {
  const cellClass = classifyCell(cell);
  if (cellClass === "blank" || cellClass === "placeholder") return 0;
  if (cellClass === "value") return YEAR.test(cell) && !columnCells.some((other) => YEAR.test(other)) ? 0.8 : 0.2;
  const shape = maskDigits(cell);
  if (columnCells.some((other) => maskDigits(other) === shape)) return 0.3;
  if (UNIT.test(cell) || /: |=|^\d+ |\d[-./]\d+[-./]\d|^page \d/i.test(cell)) return 0.4;
  if (cell.endsWith(":")) return 0.85;
  return cell.length > 40 || /\d{3}|\d[./]\d/.test(cell) ? 0.7 : 1;
}

/** The mean score of the cells of `row` as names of the columns that `body` fills. */
function scoreHeader(row: HeadRow, body: readonly HeadRow[], columnIndexes: readonly number[]): number {
  const names = row.cells.map((cell) => cell.trim());
  const dataRows = body.filter(({ line, cells }) => line > row.line && cells.join() !== row.cells.join()).slice(0, 20);
  const total = columnIndexes.reduce((sum, index) => {
    const name = names[index] ?? "";
    // The index column of a data frame has no name.
    if (index === 0 && name === "" && columnIndexes.every((other) => other === 0 || names[other])) return sum + 0.7;
    const columnCells = dataRows.map(({ cells }) => cells[index]?.trim() ?? "");
    return sum + scoreName(name, columnCells) * (names.indexOf(name) < index ? 0.6 : 1);
  }, 0);
  const score = total / columnIndexes.length;
  if (!COMMENT_PREFIX.test(names[0] ?? "") || names[0] === "#") return score;
  // Some tools write the header itself as a comment, but not as a sentence.
  return score * (names.some((name) => name.replace(COMMENT_PREFIX, "").trim().includes(" ")) ? 0.6 : 0.85);
}

/** Finds the header among the first `rows` of a file with no declared columns, by how well each names the rows below it. */
export function inferHeader<Row extends HeadRow>(rows: readonly Row[]): InferredHeader<Row> | undefined {
  const [firstRow] = rows;
  if (!firstRow) return undefined;
  const classes = new Map(rows.map((row) => [row, row.cells.map(classifyCell)]));
  const getClasses = (row: Row): CellClass[] => classes.get(row) ?? [];
  const typicalCount = getTypicalFilledCount([...classes.values()]);
  const isFull = (row: Row): boolean => countFilledCells(getClasses(row)) > typicalCount * (2 / 3);
  const fullRows = rows.filter(isFull);
  // The later rows are the least likely to be a preamble.
  const body = fullRows.slice(Math.min(Math.floor(fullRows.length / 2), 30));
  const valueColumns = findValueColumns(body.map(getClasses));
  const columnIndexes = [
    ...new Set(body.flatMap((row) => getClasses(row).flatMap((cell, index) => (cell === "blank" ? [] : index)))),
  ];
  if (columnIndexes.length === 0) return { header: firstRow, isUncertain: false };

  const isData = (row: Row | undefined): boolean => {
    if (!row) return false;
    const count = (cellClass: CellClass): number =>
      valueColumns.filter((index) => getClasses(row)[index] === cellClass).length;
    return count("value") > count("text") && countFilledCells(getClasses(row)) * 2 > typicalCount;
  };
  const hasValues = valueColumns.length > 0;
  const runStart = rows.findIndex((_, index) => {
    const run = rows.slice(index, index + DATA_RUN_LENGTH);
    return run.every(hasValues ? isData : (row) => isFull(row) && !COMMENT_PREFIX.test(row.cells[0] ?? ""));
  });
  const firstDataRow = rows.find(isData);
  const searchEnd = runStart < 0 ? rows.length : runStart + (hasValues ? 1 : 2);
  // Below a summary table, a longer table starts after a blank line or with more columns.
  const startsLongerTable = (row: Row, index: number): boolean => {
    const previousRow = rows[index - 1];
    if (!previousRow || index < searchEnd || index * 2 > rows.length || !isData(rows[index + 1])) return false;
    const isText = getClasses(row).every((cell) => cell === "text");
    return (
      isText &&
      (row.line > previousRow.line + 1 || rows.slice(0, index).every(({ cells }) => cells.length < row.cells.length))
    );
  };
  const candidates = rows.flatMap((row, index) => {
    const nextRow = rows[index + 1];
    const isSecondTable = startsLongerTable(row, index);
    const isEligible = index < searchEnd && nextRow && (!isData(row) || row === firstDataRow || index === runStart);
    if (index > 0 && !isEligible && !isSecondTable) return [];
    // A title is not written in lower case. Otherwise, of two equal rows the one directly above the data is the header.
    const lowerCaseCount = row.cells.filter((cell) => /^\s*\p{Ll}/u.test(cell)).length;
    const isLikely = lowerCaseCount > 0 ? lowerCaseCount === countFilledCells(getClasses(row)) : isData(nextRow);
    const bonus = (hasValues && isLikely && !isData(row) ? 0.1 : 0) + (isSecondTable ? 0.05 : 0);
    const penalty = nextRow && nextRow.line > row.line + 1 ? 0.05 : 0;
    return [{ row, score: scoreHeader(row, fullRows, columnIndexes) + bonus - penalty }];
  });
  const maxScore = Math.max(...candidates.map(({ score }) => score));
  // In a table of only text any row looks like a header, so a later one needs a conclusive lead.
  const best = candidates.find(({ score }) => score >= maxScore - (hasValues ? 0 : SCORE_MARGIN));
  if (!best) return undefined;
  const hasRival = candidates.some(
    ({ row, score }) =>
      row.cells.join() !== best.row.cells.join() &&
      (hasValues
        ? score > best.score - SCORE_MARGIN * 1.5
        : row.line < best.row.line
          ? isFull(row)
          : score > best.score),
  );
  return { header: best.row, isUncertain: hasRival || (isData(best.row) && best.score < 0.75) };
}

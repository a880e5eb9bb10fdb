import { isBlankText } from "./header";

const [LF, CR, SPACE, QUOTE] = [10, 13, 32, 34];

/** Where one record of delimited text lies. */
export interface CsvRecord {
  start: number;
  /** Where its line end begins. */
  end: number;
  /** Where the next record begins. */
  next: number;
  /** 0 if a quote is not closed where it should be. The record is then one line, and the next line starts afresh. */
  width: number;
  spansLines: boolean;
}

const isLineEnd = (byte: number | undefined): boolean => byte === LF || byte === CR;

/**
 * The record that starts at `start`, or null if `bytes` end before it is known to and more may follow.
 * Quotes are taken as DuckDB takes them, so that a record reads the same by either: a quote opens a cell only at its
 * start or after one space, and spaces may follow the closing one. `cells`, if given, receives the cells' text.
 */
export function readRecord(
  bytes: Buffer,
  start: number,
  delimiter: Buffer,
  complete: boolean,
  cells?: string[],
): CsvRecord | null {
  const length = bytes.length;
  const first = delimiter[0];
  let at = start;
  let width = 0;
  let spansLines = false;
  for (;;) {
    const opening = bytes[at] === SPACE && first !== SPACE ? at + 1 : at;
    if (bytes[opening] === QUOTE) {
      for (at = opening + 1; at < length; at++) {
        const byte = bytes[at];
        if (byte === QUOTE) {
          if (bytes[at + 1] !== QUOTE) break;
          at++;
        } else if (isLineEnd(byte)) spansLines = true;
      }
      if (at >= length) return complete ? brokenLine(bytes, start, true) : null;
      cells?.push(bytes.toString("utf8", opening + 1, at).replaceAll('""', '"'));
      for (at++; bytes[at] === SPACE && first !== SPACE; ) at++;
      if (at + delimiter.length > length && !complete) return null;
      if (at < length && !isLineEnd(bytes[at]) && !isDelimiter(bytes, at, delimiter))
        return brokenLine(bytes, start, complete);
    } else {
      const from = at;
      for (; at < length; at++) {
        const byte = bytes[at];
        if (byte === first ? isDelimiter(bytes, at, delimiter) : isLineEnd(byte)) break;
      }
      cells?.push(bytes.toString("utf8", from, at));
    }
    width++;
    if (at >= length || bytes[at] !== first) return endedAt(bytes, start, at, complete, width, spansLines);
    at += delimiter.length;
  }
}

const isDelimiter = (bytes: Buffer, at: number, delimiter: Buffer): boolean =>
  delimiter.length === 1 ? bytes[at] === delimiter[0] : delimiter.equals(bytes.subarray(at, at + delimiter.length));

function endedAt(
  bytes: Buffer,
  start: number,
  end: number,
  complete: boolean,
  width: number,
  spansLines: boolean,
): CsvRecord | null {
  if (end + 1 >= bytes.length && !complete) return null;
  const next = Math.min(bytes.length, end + (bytes[end] === CR && bytes[end + 1] === LF ? 2 : 1));
  return { start, end, next, width, spansLines };
}

/** The line at `start`, as a record that cannot be split. */
export function brokenLine(bytes: Buffer, start: number, complete: boolean): CsvRecord | null {
  let end = start;
  while (end < bytes.length && !isLineEnd(bytes[end])) end++;
  return endedAt(bytes, start, end, complete, 0, false);
}

/** Removes the formula `="00123"`, with which exports keep a spreadsheet from converting text. */
const unwrapFormula = (cell: string): string =>
  cell.startsWith('="') ? (/^="((?:[^"]|"")*)"$/.exec(cell)?.[1]?.replaceAll('""', '"') ?? cell) : cell;

/** None if the record cannot be split. */
export function cellsOf(bytes: Buffer, record: CsvRecord, delimiter: Buffer, read = readRecord): string[] {
  const cells: string[] = [];
  if (record.width > 0) read(bytes, record.start, delimiter, true, cells);
  return cells.map(unwrapFormula);
}

export const isBlankRecord = (cells: readonly string[]): boolean => cells.length > 0 && cells.every(isBlankText);

export const LINE_END = /\r\n|\r|\n/g;

/** Whether each line of a record would be a row by itself, so that a stray quote has probably joined them. */
export function swallowsRows(cells: readonly string[], delimiter: string): boolean {
  if (cells.length < 2) return false;
  const skeleton = cells.map((cell) => (/[\r\n]/.test(cell) ? cell : "x")).join(delimiter);
  const lines = skeleton.split(LINE_END).filter((line) => line !== "");
  // With two columns, one comma per line is also what an address has, so a delimiter before a space does not count.
  const countCells = (line: string): number =>
    (cells.length === 2 && delimiter !== "\t" ? line.replaceAll(`${delimiter} `, "") : line).split(delimiter).length;
  return lines.length > 1 && lines.every((line) => countCells(line) === cells.length);
}

/** Whether a delimiter is a separator and the space that follows it. */
export const isSpaced = (delimiter: string): boolean => /^\S $/.test(delimiter);

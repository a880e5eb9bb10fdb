import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { appendFile } from "node:fs/promises";
import type { CsvLayout } from "./csv-layout";
import { detectQuoting, RECORD_READERS } from "./csv-quoting";
import { brokenLine, type CsvRecord, cellsOf, isBlankRecord, isSpaced, swallowsRows } from "./csv-records";
import { type CsvDialect, quoteCell } from "./csv-sql";
import { CHUNK_BYTES, readBytes, scratchPath } from "./file-bytes";
import { isBlankText } from "./header";
import { checkSize, LIMITS } from "./limits";
import { NonDataFilter } from "./non-data-rows";
import { consumeRecords } from "./record-stream";
import type { Intake } from "./source";
import { SumsRequired } from "./total-rows";

/** A file with one kind of line end, no blank record, and the same number of cells in every record. */
export interface RegularCsv {
  path: string;
  dialect: CsvDialect;
  records: number;
  /** Malformed records that have too few cells. */
  short: number;
  /** A first cell that starts with this holds, after it, the raw text of a malformed record. Null if there is none. */
  marker: string | null;
  notices: string[];
}

class UnevenSurplus extends Error {}

const QUOTING_NOTICES = {
  standard: [],
  backslash: ["A backslash before a quote, a delimiter or a backslash was read as an escape."],
  none: ["Quotes were read as text, because they do not enclose the cells."],
};

const NOTHING = Buffer.alloc(0);

/**
 * Finds the records of a file in one pass over its bytes. A regular file is left where it is. From the first record
 * that is not regular, a copy is written, into which runs of sound records go as they are.
 */
export async function makeRegular(intake: Intake, layout: CsvLayout, tracksSums = false): Promise<RegularCsv> {
  const { delimiter, header, width, lineEnd, top, skip } = layout;
  const dialect = { delimiter, width, skip: skip ?? 0, longest: top.length };
  const regular: RegularCsv = { path: intake.path, dialect, records: 0, short: 0, marker: null, notices: [] };
  const [separator, ending] = [Buffer.from(delimiter), Buffer.from(lineEnd)];
  const pads = intake.rules.read.short_rows === "pad";
  const padding = Buffer.from(delimiter.repeat(width));
  const head = await readBytes(intake.path, CHUNK_BYTES, top.length);
  const quoting = detectQuoting(head, delimiter, width, head.length < CHUNK_BYTES);
  const readRecord = RECORD_READERS[quoting];
  const unspaced = isSpaced(delimiter) && quoting === "standard" ? unspacedReader(delimiter) : undefined;
  const filter = new NonDataFilter(header, layout.sample, intake.rules.read.missing ?? [], tracksSums);
  /** Whether the current chunk may have cells that DuckDB would read differently. */
  let mayNeedRewrite = false;
  /** Whether a record lacked the surplus of the rows above it. It is a footer unless such a row follows. */
  let hasFooter = false;

  const markMalformed = (bytes: Buffer, { start, end }: CsvRecord): Buffer => {
    regular.marker ??= randomUUID();
    return Buffer.from(quoteCell(regular.marker + bytes.toString("utf8", start, end)) + delimiter.repeat(width - 1));
  };
  const encodeCells = (cells: readonly string[]): Buffer =>
    Buffer.from(cells.map(quoteCell).join(delimiter) + delimiter.repeat(width - cells.length));

  /** What to write in place of a record's text, or null if it is sound. */
  const replacementOf = (bytes: Buffer, record: CsvRecord): Buffer | null => {
    const respaced = unspaced?.(bytes, record);
    if (filter.needsCells(bytes, record.start, record.end)) {
      if (filter.rejectRecord(respaced ?? cellsOf(bytes, record, separator, readRecord)))
        return markMalformed(bytes, record);
    }
    if (respaced?.length === width) return encodeCells(respaced);
    const needsRewrite =
      mayNeedRewrite && (quoting !== "standard" || bytes.subarray(record.start, record.end).includes('="'));
    const isShort = record.width > 0 && record.width < width;
    const padded = (): Buffer =>
      Buffer.concat([bytes.subarray(record.start, record.end), padding.subarray(record.width * separator.length)]);
    const isPlain = !respaced && !needsRewrite && width <= header.length && !maySwallowRows(bytes, record, separator);
    if (isPlain && hasInk(bytes, record, separator)) {
      if (record.width === width) return null;
      if (isShort && pads && width === header.length) return padded();
    }
    const cells = cellsOf(bytes, record, separator, readRecord);
    const raw = bytes.toString("utf8", record.start, record.end);
    // In a file of one column, this is how writers tell a missing value from a blank line.
    if (width === 1 && raw === '""') return null;
    if (isBlankRecord(cells)) return NOTHING;
    const fits = record.width === width && cells.slice(header.length).every(isBlankText);
    if (width !== header.length) {
      if (fits ? hasFooter : record.width >= width || (pads && width < header.length)) throw new UnevenSurplus();
      hasFooter ||= !fits && record.width >= header.length;
    }
    if (!respaced && !swallowsRows(cells, delimiter)) {
      if (fits) return needsRewrite ? encodeCells(cells) : null;
      if (isShort && pads && !hasFooter) return needsRewrite ? encodeCells(cells) : padded();
      if (isShort) regular.short++;
    }
    return markMalformed(bytes, record);
  };

  let offset = top.length;
  const startCopy = async (): Promise<void> => {
    regular.path = scratchPath(intake.scratch);
    // With a line to skip, the start of a record is never taken for a byte-order mark.
    dialect.skip = 1;
    await appendFile(regular.path, `skipped${lineEnd}`);
    if (offset === top.length) return;
    const sound = createReadStream(intake.path, { start: top.length, end: offset - 1, highWaterMark: CHUNK_BYTES });
    for await (const chunk of sound) await appendFile(regular.path, chunk);
  };

  const consume = async (bytes: Buffer, complete: boolean): Promise<number> => {
    const pieces: Buffer[] = [];
    let [copied, at] = [0, 0];
    mayNeedRewrite = quoting !== "standard" || bytes.includes('="');
    while (at < bytes.length) {
      // A quote still open after the most that a row may hold is never closed.
      const overlong = bytes.length - at > LIMITS.rowBytes;
      const record = readRecord(bytes, at, separator, complete) ?? (overlong ? brokenLine(bytes, at, false) : null);
      if (!record) break;
      if (overlong) checkSize(`A row of ${intake.name}`, record.end - at, "rowBytes");
      const replacement = replacementOf(bytes, record);
      if (replacement !== NOTHING) regular.records++;
      dialect.longest = Math.max(dialect.longest, replacement?.length ?? record.end - at);
      const endBytes = record.next - record.end;
      if (replacement || (endBytes > 0 && (endBytes !== ending.length || bytes[record.end] !== ending[0]))) {
        pieces.push(bytes.subarray(copied, replacement ? at : record.end), replacement ?? NOTHING);
        if (replacement !== NOTHING) pieces.push(ending);
        copied = record.next;
      }
      at = record.next;
    }
    if (regular.path === intake.path && (pieces.length > 0 || skip === null)) await startCopy();
    if (regular.path !== intake.path)
      await appendFile(regular.path, Buffer.concat([...pieces, bytes.subarray(copied, at)]));
    offset += at;
    return at;
  };

  try {
    await consumeRecords(intake, top.length, consume);
    return { ...regular, notices: [...QUOTING_NOTICES[quoting], ...filter.listNotices()] };
  } catch (error) {
    if (error instanceof UnevenSurplus) return makeRegular(intake, { ...layout, width: header.length }, tracksSums);
    if (error instanceof SumsRequired) return makeRegular(intake, layout, true);
    throw error;
  }
}

/** For a file with a space after each separator: the cells of a record that lacks one before a quote, else null. */
function unspacedReader(delimiter: string): (bytes: Buffer, record: CsvRecord) => string[] | null {
  const [spaced, bare] = [Buffer.from(delimiter), Buffer.from(delimiter.trimEnd())];
  const beforeQuote = `${bare}"`;
  return (bytes, record) => {
    if (!bytes.subarray(record.start, record.end).includes(beforeQuote)) return null;
    const [cells, asSpaced] = [cellsOf(bytes, record, bare), cellsOf(bytes, record, spaced)];
    const alike = cells.length === asSpaced.length && cells.every((cell, at) => cell.trim() === asSpaced[at]?.trim());
    return alike ? null : cells.map((cell) => cell.replace(/^ /, ""));
  };
}

/** Whether a record holds separators enough for two rows, without cutting it into cells. */
function maySwallowRows(bytes: Buffer, { start, end, width, spansLines }: CsvRecord, separator: Buffer): boolean {
  if (!spansLines) return false;
  let separators = 0;
  for (let at = start; at < end; at++) if (bytes[at] === separator[0]) separators++;
  return separators >= 2 * (width - 1);
}

/** Whether a record is surely not blank, without cutting it into cells. */
function hasInk(bytes: Buffer, { start, end }: CsvRecord, separator: Buffer): boolean {
  for (let at = start; at < end; at++) {
    const byte = bytes[at] ?? 0;
    if (byte > 34 && byte < 127 && byte !== separator[0] && (separator.length === 1 || !separator.includes(byte)))
      return true;
  }
  return false;
}

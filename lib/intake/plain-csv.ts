import { stat } from "node:fs/promises";
import { anyOf, literals, type Sql } from "@/lib/sql/quote";
import { isBlank, startsWithInk } from "./cell-sql";
import { type CsvLayout, sourceFacts } from "./csv-layout";
import { isSpaced } from "./csv-records";
import { cellAt, cellsUpTo, readCsv } from "./csv-sql";
import { readBytes } from "./file-bytes";
import { NonDataFilter } from "./non-data-rows";
import type { TextSource } from "./source";
import { SumsRequired } from "./total-rows";

/** Of a file's start. Between these and its last line, a quote costs a recount, and an irregular record a scan. */
export const PROBED_BYTES = 2 ** 20;
const TAIL_BYTES = 2 ** 14;

/**
 * The file as it is, unless it shows a quote, a blank line, a footer or another line that is not data. The scan raises an error at a blank record or a
 * surplus that is not empty. A quoted cell loses its quotes, so the bytes do not balance, and `recount` must.
 */
export async function plainSource(
  path: string,
  layout: CsvLayout,
  recount: () => Promise<number | null>,
): Promise<TextSource | null> {
  const { delimiter, width, header, lineEnd, skip, sample, top } = layout;
  if (skip === null || isSpaced(delimiter)) return null;
  const { size: fileBytes } = await stat(path);
  const head = await readBytes(path, PROBED_BYTES, top.length);
  const tail = (await readBytes(path, TAIL_BYTES, Math.max(top.length, fileBytes - TAIL_BYTES))).toString();
  const lines = tail.split(/[\r\n]/);
  const last = lines.findLastIndex(Boolean);
  const hasFooter = last > 0 && lines[last]?.split(delimiter).length !== width;
  // Not in the tail, as blank lines that end a file do no harm.
  const hasBlankLine = head.subarray(0, -TAIL_BYTES).includes(lineEnd + lineEnd);
  if (hasFooter || head.includes('"') || hasBlankLine) return null;
  const probedLines = [...sample.map((cells) => cells.join(delimiter)), ...lines.slice(1)].filter(Boolean);
  if (hasNonData(probedLines, layout)) return null;

  // As if the file ended with exactly one line end.
  const filled = fileBytes - top.length - Math.min(tail.length, lines.length - 1 - last);
  const sum = filled === 0 ? 0 : filled + lineEnd.length;
  const cells = cellsUpTo(width);
  const irregular = anyOf([
    mayStartNonData(cellAt(0), header),
    // A text wrapper keeps its quotes, so the byte count would not show it.
    ...cells.map((cell) => `starts_with(${cell}, '="')`),
    ...cells.slice(header.length).map((cell) => `NOT ${isBlank(cell)}`),
    `CASE WHEN ${startsWithInk(cellAt(0))} THEN false ELSE ${isBlank(`concat(${cells.join(", ")})`)} END`,
  ]);
  const between = Buffer.byteLength(delimiter) * (width - 1) + lineEnd.length;
  const usual = between + Buffer.byteLength(sample.flat().join("")) / Math.max(sample.length, 1);
  const size = { bytes: fileBytes, records: sum / usual };
  const bytes = `${sumOf(cells.map((cell) => `strlen(${cell})`))} + ${between}`;
  return {
    ...sourceFacts(layout, width),
    from: readCsv(path, { delimiter, width, size, skip }),
    records: size.records,
    balance: {
      sum,
      recount,
      // Two bytes a row. A longer row counts for nothing, so its file is recounted.
      perRecord: `CASE WHEN ${irregular} THEN error('irregular record') ELSE TRY_CAST(${bytes} AS USMALLINT) END`,
    },
  };
}

/**
 * True if a record's first cell could start a repeated header, dashes or a total. `makeRegular` then
 * decides. Bit masks of the first character and of the length spare nearly every row the comparison of strings.
 */
function mayStartNonData(cell: Sql, header: readonly string[]): Sql {
  const names = header.filter(Boolean);
  const starts = [...names, "total", "subtotal"];
  const prefixes = ["--", "=", "__", "\ufeff"];
  const isAmong = (value: Sql, candidates: number[]): Sql => {
    const mask = candidates.reduce((bits, candidate) => bits | (1n << BigInt(candidate & 63)), 0n);
    return `(CAST(${mask} AS UBIGINT) >> CAST((${value}) & 63 AS UBIGINT)) & 1 = 1`;
  };
  const inBothCases = [...starts, ...prefixes].flatMap((text) => [text.toLowerCase(), text.toUpperCase()]);
  // Not `list_contains`, which DuckDB expands to one `lower` for each element.
  const isStart = `list_position([${literals(starts.map((text) => text.toLowerCase()))}], lower(${cell})) IS NOT NULL`;
  return `CASE WHEN ${isAmong(
    `unicode(${cell})`,
    inBothCases.map((text) => text.codePointAt(0) ?? 0),
  )} THEN ${anyOf([
    ...prefixes.map((prefix) => `starts_with(${cell}, '${prefix}')`),
    `CASE WHEN ${isAmong(
      `strlen(${cell})`,
      starts.map((text) => Buffer.byteLength(text)),
    )} THEN ${isStart} ELSE false END`,
  ])} ELSE false END`;
}

/** Whether one of `lines`, which have no quotes, may be a repeated header, dashes or a total. */
function hasNonData(lines: readonly string[], { header, delimiter }: CsvLayout): boolean {
  const filter = new NonDataFilter(header, [], [], false);
  try {
    return lines.some((line) => {
      const bytes = Buffer.from(line);
      return filter.needsCells(bytes, 0, bytes.length) && filter.rejectRecord(line.split(delimiter));
    });
  } catch (error) {
    if (error instanceof SumsRequired) return true;
    throw error;
  }
}

/** In halves, because DuckDB limits the depth of an expression. */
function sumOf(terms: Sql[]): Sql {
  const half = terms.length >> 1;
  return half === 0 ? terms.join("") : `(${sumOf(terms.slice(0, half))} + ${sumOf(terms.slice(half))})`;
}

import type { ReadingRules } from "@/lib/contract/contract";
import { invalid } from "@/lib/errors";
import { classifyCell } from "./cell-class";
import { brokenLine, type CsvRecord, cellsOf, isBlankRecord, LINE_END, readRecord } from "./csv-records";
import { cellAt } from "./csv-sql";
import { readBytes } from "./file-bytes";
import {
  absentHeader,
  type Candidate,
  countMatches,
  findHeader,
  HEADER_SEARCH,
  isBlankText,
  movedHeader,
  noHeader,
  redactUnmatchedHeader,
  searchDepth,
  settleHeader,
} from "./header";
import { checkColumnCount, checkSize, LIMITS } from "./limits";
import type { Intake, TextSource } from "./source";
import { numberPattern, wholly } from "./spellings";
import { pinLine } from "./two-readings";

const DELIMITERS = new Map([
  [",", "commas"],
  [";", "semicolons"],
  ["\t", "tabs"],
  ["|", "bars"],
]);
const SAMPLE_RECORDS = 100;

/** What the start of a delimited file says about the whole of it. */
export interface CsvLayout {
  delimiter: string;
  header: string[];
  /** The cells of a record: the header's number, unless most of the first records differ from it by the same empty ones. */
  width: number;
  lineEnd: "\n" | "\r\n";
  /** The file up to the end of the header. */
  top: Buffer;
  /** The lines of that, or null if they are too irregular for DuckDB to skip. */
  skip: number | null;
  sample: string[][];
  notices: string[];
  settled: ReadingRules["read"];
}

interface HeadRecord extends Candidate, CsvRecord {}

interface Split {
  delimiter: string;
  records: HeadRecord[];
  header: HeadRecord | undefined;
}

export async function findLayout({ path, name, rules, onHeaderSearch }: Intake): Promise<CsvLayout> {
  for (let size = 2 ** 16; ; size *= 8) {
    const head = await readBytes(path, size);
    const complete = head.length < size;
    const start = head.toString("utf8", 0, 3) === "\ufeff" ? 3 : 0;
    const sepLine = /^("?)sep=(.)\1[,;\t]*(?:\r\n|\r|\n)/i.exec(head.toString("utf8", start, start + 256));
    // A shell, and YAML in single quotes, leave `\t` as two characters.
    const given = rules.read.delimiter?.replace(/\\t|^tab$/gi, "\t") ?? sepLine?.[2];
    if (given && (Buffer.byteLength(given) > 4 || /["\r\n\0]/.test(given))) {
      throw invalid(
        `${JSON.stringify(given)} cannot separate the cells of ${name}. A delimiter is up to four bytes, with no quote or line end.`,
      );
    }
    const preferred = [...DELIMITERS.keys()].find((delimiter) => delimiter === rules.read.prefer?.delimiter);
    const usual = /\.(tsv|tab)(\.gz)?$/i.test(name) ? "\t" : (preferred ?? ",");
    const others = [...DELIMITERS.keys()].filter((delimiter) => delimiter !== usual && head.includes(delimiter));
    const from = { at: start + Buffer.byteLength(sepLine?.[0] ?? ""), line: sepLine ? 2 : 1 };
    const splitBy = (delimiter: string): Split => split(head, from, delimiter, complete, rules);
    const best = (given ? [] : others)
      .map(splitBy)
      .reduce((most, each) => (fitsBetter(each, most, rules) ? each : most), splitBy(given ?? usual));
    const enough = complete || (best.header && best.records.length >= HEADER_SEARCH);
    if (!enough && size <= LIMITS.rowBytes) continue;
    const spaced =
      (given && !/^[^ ]$/.test(given)) || !head.includes(`${best.delimiter} `) ? best : splitBy(`${best.delimiter} `);
    const chosen = !given && isDecimalColumn(best, rules) ? splitBy(";") : splitsAlike(spaced, best) ? spaced : best;
    if (chosen.header) {
      onHeaderSearch?.(chosen.records.filter(({ width }) => width > 0));
      const layout = describe(head, start, chosen, chosen.header, { name, rules });
      const unpinned = (): Split[] =>
        [...DELIMITERS.keys()].map((each) => split(head, from, each, complete, { ...rules, read: {} }));
      return { ...layout, notices: [...layout.notices, ...outgrownPins(chosen, unpinned, rules)] };
    }
    if (!complete && best.records.length === 0) checkSize(`A row of ${name}`, size, "rowBytes");
    throw noHeader(name, rules);
  }
}

function split(
  head: Buffer,
  from: { at: number; line: number },
  delimiter: string,
  complete: boolean,
  rules: ReadingRules,
): Split {
  const separator = Buffer.from(delimiter);
  const records: HeadRecord[] = [];
  const wanted = searchDepth(rules) + SAMPLE_RECORDS;
  for (let { at, line } = from; at < head.length && records.length < wanted; ) {
    const overlong = head.length - at > LIMITS.rowBytes;
    const record = readRecord(head, at, separator, complete) ?? (overlong ? brokenLine(head, at, false) : null);
    if (!record) break;
    const cells = cellsOf(head, record, separator);
    if (!isBlankRecord(cells)) records.push({ ...record, line, cells });
    line += record.spansLines ? head.toString("latin1", at, record.end).split(LINE_END).length : 1;
    at = record.next;
  }
  const splittable = records.filter((record) => record.width > 0);
  const absent = absentHeader(splittable, rules);
  const nowhere = { start: from.at, end: from.at, next: from.at, spansLines: false };
  const header = absent ? { ...absent, ...nowhere, width: absent.cells.length } : findHeader(splittable, rules);
  return { delimiter, records, header };
}

/** Says so where declared columns are absent only because the file no longer is as the contract pins it. */
function outgrownPins(pinned: Split, unpinned: () => Split[], rules: ReadingRules): string[] {
  const found = ({ header }: Split): number => countMatches(header?.cells ?? [], rules.columns);
  if (found(pinned) === rules.columns.length) return [];
  const best = unpinned().reduce((most, each) => (found(each) > found(most) ? each : most), pinned);
  if (best === pinned) return [];
  if (best.delimiter === pinned.delimiter) return movedHeader(best.header, rules);
  const source = rules.read.delimiter ? "the contract's read.delimiter" : "the top of the file";
  const pin = pinLine({ path: ["read", "delimiter"], value: best.delimiter });
  return [
    `The header is separated by ${DELIMITERS.get(best.delimiter)}, though ${source} says otherwise. To read it so, write ${pin}.`,
  ];
}

/** By the declared columns that the header has, then by leftover delimiters, then by the records that split into as many cells, then by that number. */
function fitsBetter(one: Split, other: Split, rules: ReadingRules): boolean {
  const merits = (candidate: Split): number[] => {
    const { header, records } = candidate;
    if (!header) return [-1, 0, 0, 0];
    const alike = records.filter((record) => record.width >= header.width && record.line >= header.line).length;
    return [
      countMatches(header.cells, rules.columns),
      rules.columns.length === 0 ? scoreSeparation(candidate, header) : 0,
      header.width > 1 ? alike : 0,
      header.width,
    ];
  };
  const rival = merits(other);
  const lead = merits(one).map((merit, index) => merit - (rival[index] ?? 0));
  return (lead.find(Boolean) ?? 0) > 0;
}

/**
 * A wrong delimiter leaves the right one inside the cells. Adds 2 if the cells of `header` hold no other delimiter,
 * and 1 if those of most rows hold none. Returns 0 unless most rows have the width of `header`.
 */
function scoreSeparation({ records }: Split, header: HeadRecord): number {
  const body = records.filter(({ line }) => line > header.line);
  const rows = body.filter(({ width }) => width >= header.width);
  if (header.width < 2 || rows.length * 2 <= body.length || rows.length * 4 < records.length) return 0;
  const hasDelimiter = ({ cells }: HeadRecord, pattern: RegExp): boolean =>
    cells.some((cell) => pattern.test(cell) && classifyCell(cell) !== "value");
  const unseparatedCount = rows.filter((row) => hasDelimiter(row, /[,;\t|]/)).length;
  return (hasDelimiter(header, /[;\t|]|,\S/) ? 0 : 2) + (unseparatedCount * 2 < rows.length ? 1 : 0);
}

/** A lone column of numbers with decimal commas: a spreadsheet that separates by semicolons leaves them unquoted. */
function isDecimalColumn({ delimiter, records, header }: Split, { columns: [column], read }: ReadingRules): boolean {
  if (delimiter !== "," || header?.width !== 1 || read.decimal === ".") return false;
  const body = records.filter(({ line }) => line > header.line);
  const cut = body.filter(({ width }) => width > 1);
  const isLikely = (!column || column.type === "number" || column.type === "decimal") && cut.length * 2 > body.length;
  const number = wholly(numberPattern(","));
  return (
    (isLikely || (read.decimal === "," && cut.length > 0)) && cut.every(({ cells }) => number.test(cells.join(",")))
  );
}

/** Whether a space follows every separator, in the header and the rows alike, and so is part of it. */
function splitsAlike(spaced: Split, plain: Split): boolean {
  const widths = ({ header, records }: Split): string =>
    records.flatMap(({ line, width }) => (header && header.width > 1 && line >= header.line ? width : [])).join();
  return widths(plain) !== "" && widths(spaced) === widths(plain);
}

function describe(
  head: Buffer,
  start: number,
  { delimiter, records }: Split,
  header: HeadRecord,
  { name, rules }: Pick<Intake, "name" | "rules">,
): CsvLayout {
  checkColumnCount(name, header.width);
  const above = records.indexOf(header);
  const body = records.slice(above + 1);
  const named = header.cells.findLastIndex((cell) => !isBlankText(cell)) + 1;
  // A footer may lack the surplus of the rows. `makeRegular` verifies the width over the whole file.
  const rows = body.filter(({ width }) => width >= named);
  const usualWidth = rows[(rows.length - 1) >> 1]?.width ?? 0;
  const usualRows = rows.filter(
    ({ width, cells }) => width === usualWidth && cells.slice(header.width).every(isBlankText),
  );
  const uniform = usualRows.length * 2 > rows.length;

  const top = head.toString("latin1", start, header.next);
  const firstLine = top || head.toString("latin1", start, head.indexOf("\n") + 1);
  const lineEnd = firstLine.endsWith("\r\n") ? "\r\n" : "\n";
  const lineEnds = top.match(LINE_END) ?? [];
  const plainTop = !header.spansLines && !head.subarray(start, header.start).includes('"');
  const skippable = plainTop && top.endsWith(lineEnd) && lineEnds.every((each) => each === lineEnd);

  const { notices, settled } = settleHeader(header.line, above, rules);
  if (!rules.read.delimiter && delimiter !== ",") {
    const pin = pinLine({ path: ["read", "delimiter"], value: delimiter });
    notices.unshift(`Cells are separated by ${DELIMITERS.get(delimiter) ?? `"${delimiter}"`}. To pin it, add ${pin}.`);
  }
  const redacted = redactUnmatchedHeader(header.cells, rules);
  notices.push(...redacted.notices);
  return {
    delimiter,
    header: redacted.cells,
    width: uniform && usualWidth <= LIMITS.columns ? usualWidth : header.width,
    lineEnd,
    top: head.subarray(0, header.next),
    skip: skippable ? lineEnds.length : null,
    sample: body.slice(0, SAMPLE_RECORDS).map((record) => record.cells),
    notices,
    settled: { ...settled, delimiter },
  };
}

/** What a source of `width` columns takes from the layout. */
export function sourceFacts(
  { header, delimiter, sample, notices, settled }: CsvLayout,
  width: number,
): Omit<TextSource, "from" | "records"> {
  return {
    header: header.slice(0, width),
    textAt: cellAt,
    sample,
    favoursPoint: delimiter.trimEnd() === ",",
    notices,
    settled,
  };
}

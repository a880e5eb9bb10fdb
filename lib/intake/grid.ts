import { appendFileSync } from "node:fs";
import { cellAt, quoteCell, readCsv } from "./csv-sql";
import { scratchPath } from "./file-bytes";
import { isBlankText } from "./header";
import { checkColumnCount, checkSize, LIMITS } from "./limits";
import { typeCountedCsv } from "./read-csv";
import { CELL_KINDS, type CellKind, type Intake, type LoadedRows, type TextSource } from "./source";

/** A record's cells by position, with holes where it has none. */
export type GridRow = ({ text: string; kind: CellKind } | undefined)[];

export const textsOf = (row: GridRow): string[] => Array.from(row, (cell) => cell?.text ?? "");

export const isBlankRow = (row: GridRow): boolean => !row.some((cell) => cell && !isBlankText(cell.text));

/** The raw text of a malformed record, and a letter for the kind of each cell, come before the cells. */
const LEADING = 2;
const SAMPLE_ROWS = 100;
/** Small, so that the garbage collector seldom finds pending text alive. */
const MOST_PENDING = 2 ** 16;

/** A scratch CSV for the formats that DuckDB cannot read exactly. Later rows may be wider than earlier ones. */
export class Grid {
  private readonly path: string;
  private pending = "skipped\n";
  private readonly sample: string[][] = [];
  private longest = 0;
  private width = 0;
  private written = 0;
  private records = 0;
  private lineEnds = 0;

  constructor(private readonly intake: Intake) {
    this.path = scratchPath(intake.scratch);
  }

  add(row: GridRow): void {
    checkColumnCount(this.intake.name, row.length);
    if (!this.isSampled) this.sample.push(textsOf(row));
    let [kinds, cells] = ["", ""];
    for (const cell of row) {
      kinds += cell?.kind ?? CELL_KINDS.text;
      cells += cell ? `,${cell.kind === CELL_KINDS.text ? quoteCell(cell.text) : cell.text}` : ",";
    }
    this.addWritten(kinds, cells);
  }

  /** A row that is CSV already, with a comma before each cell. It is not sampled. */
  addWritten(kinds: string, cells: string): void {
    this.width = Math.max(this.width, kinds.length);
    this.append(`,${kinds}${cells}\n`);
  }

  get isSampled(): boolean {
    return this.sample.length === SAMPLE_ROWS;
  }

  addMalformed(raw: string): void {
    this.append(`${quoteCell(raw)},\n`);
  }

  load(names: readonly string[], found: Pick<TextSource, "favoursPoint" | "notices" | "settled">): Promise<LoadedRows> {
    this.flush();
    const header = Array.from({ length: Math.max(names.length, this.width) }, (_, index) => names[index] ?? "");
    const { path, longest, sample } = this;
    const dialect = {
      delimiter: ",",
      width: LEADING + header.length,
      skip: 1,
      size: { bytes: this.written, records: this.records },
      longest,
      padded: true,
    };
    // DuckDB cannot pad in parallel over line ends in cells.
    const spansLines = this.lineEnds > this.records + 1;
    return typeCountedCsv(this.intake, (serial) => ({
      ...found,
      from: readCsv(path, { ...dialect, serial: serial || spansLines }),
      header,
      textAt: (index) => cellAt(LEADING + index),
      kindAt: (index) => `${cellAt(1)}[${index + 1}]`,
      malformed: `nullif(${cellAt(0)}, '')`,
      sample,
      records: this.records,
      balance: { sum: this.records },
    }));
  }

  private append(line: string): void {
    // A UTF-16 unit takes up to three bytes.
    const bytes = line.length * 3;
    if (bytes > LIMITS.rowBytes) checkSize(`A row of ${this.intake.name}`, Buffer.byteLength(line), "rowBytes");
    this.longest = Math.max(this.longest, bytes);
    this.records++;
    this.pending += line;
    if (this.pending.length > MOST_PENDING) this.flush();
  }

  /** At once, because the parsers that add rows cannot wait. */
  private flush(): void {
    this.written += this.pending.length;
    checkSize(`Unpacked, ${this.intake.name}`, this.written, "fileBytes");
    appendFileSync(this.path, this.pending);
    for (const end of "\r\n") {
      for (let at = this.pending.indexOf(end); at >= 0; at = this.pending.indexOf(end, at + 1)) this.lineEnds++;
    }
    this.pending = "";
  }
}

import { availableParallelism } from "node:os";
import { ROW_GROUP } from "@/lib/engine/copy";
import { filePath } from "@/lib/engine/duckdb";
import { literal, type Sql } from "@/lib/sql/quote";

export const cellAt = (index: number): Sql => `c${index}`;
export const cellsUpTo = (width: number): Sql[] => Array.from({ length: width }, (_, index) => cellAt(index));

export const quoteCell = (text: string): string => `"${text.includes('"') ? text.replaceAll('"', '""') : text}"`;

export interface CsvDialect {
  delimiter: string;
  width: number;
  /** A quote is then a character like any other. */
  neverQuoted?: boolean;
  skip?: number;
  /** The bytes of the longest record, where that is known. */
  longest?: number;
  /** Of the whole file, where that is about known. */
  size?: { bytes: number; records: number };
  /** Slower, but sure where threads that start in the middle of a file may not find a record's start. */
  serial?: boolean;
  /** Lets a record have fewer cells than `width`. */
  padded?: boolean;
}

const SMALL_SHARE_BYTES = 4_000_000;
const LARGEST_SHARE_BYTES = 24_000_000;

/**
 * What one thread reads at a time, which DuckDB takes from the longest line allowed. It writes the rows of a share that
 * is less than a row group into a table twice, so a share is more than that unless the records are too long for it.
 * Each thread gets as many, or the last of a small file would be read with the others idle.
 */
function shareBytes({ size: { bytes, records } = { bytes: 0, records: 0 }, longest = 0 }: CsvDialect): number {
  const threads = availableParallelism();
  const rounds = Math.floor(records / (ROW_GROUP * 1.2 * threads));
  const shares = rounds > 0 ? rounds * threads : Math.max(1, records / (ROW_GROUP * 1.2));
  return Math.max(SMALL_SHARE_BYTES, 4 * longest, Math.min(Math.ceil(bytes / shares), LARGEST_SHARE_BYTES));
}

/**
 * A strict scan with the text columns c0, c1, and so on. Nothing is sniffed but the line end, which is that of the
 * first line: told that it is CRLF, DuckDB 2.0 reads the whole file as one line.
 */
export function readCsv(path: string, dialect: CsvDialect): Sql {
  const quote = literal(dialect.neverQuoted ? "" : '"');
  const share = shareBytes(dialect);
  // DuckDB lets one surplus cell pass if it spells NULL. No cell outside quotes can spell a line end.
  return `read_csv(${filePath(path)}, auto_detect = false, header = false, strict_mode = true, compression = 'none',
    hive_partitioning = false, columns = {${cellsUpTo(dialect.width)
      .map((cell) => `${cell}: 'VARCHAR'`)
      .join(", ")}},
    delim = ${literal(dialect.delimiter)}, quote = ${quote}, escape = ${quote}, skip = ${dialect.skip ?? 0},
    nullstr = ${literal("\n")}, allow_quoted_nulls = false, null_padding = ${Boolean(dialect.padded)},
    max_line_size = ${share}, buffer_size = ${share}, parallel = ${!dialect.serial})`;
}

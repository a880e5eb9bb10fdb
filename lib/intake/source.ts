import type { ReadingRules } from "@/lib/contract/contract";
import type { DuckDb } from "@/lib/engine/duckdb";
import type { Sql } from "@/lib/sql/quote";
import type { Candidate } from "./header";
import type { Reading } from "./reading";

/** One file on its way into the relation `into`. */
export interface Intake {
  db: DuckDb;
  path: string;
  /** The user's name for the file. */
  name: string;
  rules: ReadingRules;
  into: string;
  scratch: string;
  /** By column name, the currency symbols of the dataset's earlier files. */
  previousCurrencies?: ReadonlyMap<string, string>;
  /** For a draft: every key of a nested JSON object is a column, declared or not. */
  expandsNestedKeys?: boolean;
  /** The time that two-digit years are resolved against. Default: now. */
  runTime?: Date;
  /** For a draft, which has no contract to set `century_start` in: ambiguous two-digit years are read as past years. */
  allowsAmbiguousCentury?: boolean;
  /** Called as DuckDB begins a scan. */
  onScan?(): void;
  /** Called with the first records of a text file or sheet, among which the header was searched. */
  onHeaderSearch?(records: readonly Candidate[]): void;
}

export interface LoadedRows {
  reading: Reading;
  total: number;
  /** Frees the rows' memory. Their relation cannot be read after it. */
  drop(): Promise<void>;
}

/** A number or date that its format stores as such has no spelling: its text has a decimal point, or is ISO 8601. */
export const CELL_KINDS = { text: "t", number: "n", date: "d" } as const;
export type CellKind = (typeof CELL_KINDS)[keyof typeof CELL_KINDS];

/** What every reader makes of its format: records of text cells, in the file's order. */
export interface TextSource {
  /** What follows FROM. It may be scanned twice. */
  from: Sql;
  /** A thread takes a whole row group of the file at a time, however wide. */
  hasLargeBatches?: true;
  header: string[];
  /** The text under the header's name at `index`. NULL and '' both mean an empty cell. */
  textAt: (index: number) => Sql;
  /** The `CellKind` there. Without it every cell is text. */
  kindAt?: (index: number) => Sql;
  /** The raw text of a record that could not be split, whose cells are empty; NULL for any other. */
  malformed?: Sql;
  /** About how many there are. */
  records: number;
  /** What the records must add up to, or the scan has lost some. Each counts 1, unless `perRecord` says otherwise. */
  balance?: {
    sum: number;
    perRecord?: Sql;
    /** Asked if they do not: how many records a sound scan has, or null if the file cannot be scanned as it is. */
    recount?(): Promise<number | null>;
  };
  /** The text cells of the first records. They only guide the guess of each spelling, never the result. */
  sample: string[][];
  /** Whether `1.234`, in a column that holds no comma, has a decimal point. */
  favoursPoint: boolean;
  notices: string[];
  settled: ReadingRules["read"];
}

import type { Column, ReadingRules } from "@/lib/contract/contract";

/** How one file was read. Plain JSON, frozen with its run, and free of cell values. */
export interface Reading {
  /** The declared columns in the contract's order, then the file's other columns as strings. Names are distinct. */
  columns: ReadColumn[];
  timezone: string;
  /** Texts that mean no value, besides an empty cell. */
  missing: string[];
  /** Sentences about what was settled, each with the contract line that would pin it. */
  notices: string[];
  /** The `read` keys that would pin what was settled about the file as a whole. */
  settled?: ReadingRules["read"];
}

export type DecimalMark = "." | ",";

/** A column with its spelling. That of a date or timestamp is its `format`, pinned or settled; with none it is ISO 8601. */
export interface SpelledColumn extends Column {
  /** The decimal mark of a numeric column. The point unless set. */
  mark?: DecimalMark;
  /** The currency symbol of a numeric column with no `unit`: that of the dataset's earlier files, else of most cells. */
  currency?: string;
  /** Whether brackets, a trailing minus and a leading apostrophe are read. A unit or a currency implies it. */
  accounting?: boolean;
  /** Digits of a `decimal`. A file whose values fit in 18 is read with 18, which is several times faster than 38. */
  precision?: number;
  /** How the dates or timestamps whose text was not kept were written, for `strftime`. */
  layout?: string;
  /** The language of month names, from `read.locale`. */
  locale?: string;
}

export interface ReadColumn extends SpelledColumn {
  /** `absent` and `ambiguous` (two headers could be it) are declared columns that could not be read. */
  source: "declared" | "extra" | "absent" | "ambiguous";
}

/** Whether the file had this column, declared or not. */
export const isInFile = ({ source }: ReadColumn): boolean => source === "declared" || source === "extra";

import type { ColumnType, Dimension, LoadMode, OnFail, Severity } from "./vocabulary";

/** A contract with its defaults filled in. Plain JSON: it is stored with each version. */
export interface Contract extends ReadingRules {
  dataset: string;
  description: string | null;
  owner: string | null;
  key: string[];
  /** Null if the contract does not set `load_mode`. */
  loadMode: LoadMode | null;
  references: Record<string, Reference>;
  runbook: string | null;
  extraColumns: "keep" | "warn" | "block";
  /** In the contract's order, with the always-on checks and one `type` check for each column that is not a string. */
  checks: Check[];
  /** Milliseconds. */
  expectedEvery: number | null;
  resolveWithin: number | null;
  retain: number | null;
}

/** The part of a contract that intake needs. */
export interface ReadingRules {
  columns: Column[];
  timezone: string;
  read: {
    delimiter?: string;
    encoding?: string;
    /** Counted from 1, as an editor or a spreadsheet numbers its lines. With none, the columns are in the contract's order. */
    header_row?: number | "none";
    sheet?: string;
    decimal?: "." | ",";
    locale?: string;
    missing?: string[];
    short_rows?: "fail" | "pad";
    /** Tie-breaks for a file that has two readings. `formats` is keyed by column name. */
    prefer?: { delimiter?: string; sheet?: string; decimal?: "." | ","; formats?: Record<string, string> };
  };
}

export interface Reference {
  /** The path as the contract writes it, or the name of its table. */
  file: string;
  /** Set if it is a table, which is read from the source of each table that is checked. */
  table?: string;
  read: ReadingRules["read"];
  /** Formats pinned for its date and timestamp columns. */
  columns: Record<string, { format?: string; century_start?: number }>;
}

export interface Column {
  name: string;
  type: ColumnType;
  /** Present for `decimal`. */
  scale?: number;
  format?: string;
  /** The formats after the first, if the contract lists several. */
  fallback_formats?: string[];
  /** The first of the 100 years that a two-digit year can mean. */
  century_start?: number;
  /** The unit or currency that the cells of a numeric column may have. */
  unit?: string;
  /** Whether a `number` or `timestamp` may lose digits that its type cannot hold. */
  allow_rounding?: boolean;
  true_values?: string[];
  false_values?: string[];
  description?: string;
}

export interface Check<Argument = unknown> {
  id: string;
  kind: string;
  column: string | null;
  argument: Argument;
  dimension: Dimension;
  severity: Severity;
  onFail: OnFail;
  blockAbove: Amount | null;
  where: Condition | null;
  /** The parsed argument of `expression` and `aggregate`. */
  condition: Condition | null;
  acrossRuns: boolean;
  /** True for a check that the contract does not mention. */
  implicit: boolean;
  description: string | null;
  guidance: string | null;
  step: string | null;
  /** Where the contract states it. */
  line: number | null;
}

/** `20` or `1%`. */
export interface Amount {
  value: number;
  percent: boolean;
}

/** A contract's SQL, cut at its column names so that it can be set over any relation. */
export interface Condition {
  text: string;
  parts: (string | { column: string })[];
}

export const conditionColumns = (condition: Condition | null): string[] => [
  ...new Set(condition?.parts.flatMap((part) => (typeof part === "string" ? [] : [part.column]))),
];

import type { z } from "zod";
import type { Check, Column, Condition, Contract } from "@/lib/contract/contract";
import type { ColumnType, Dimension, OnFail } from "@/lib/contract/vocabulary";
import type { Reading } from "@/lib/intake/reading";
import type { Dialect } from "@/lib/sql/dialect";
import type { Sql } from "@/lib/sql/quote";
import type { FailureMessage } from "./failure-message";

/** The runbook's default entry for a kind, written for someone who has never seen the dataset. */
export interface Guidance {
  meaning: string;
  why: string;
  release: string;
  fix: string;
  reject: string;
}

/** What a run checks, and the noun that its messages use for it. */
export type InputType = "file" | "table";

interface KindBase<Argument> {
  name: string;
  dimension: Dimension;
  argument: z.ZodType<Argument>;
  /** Whether an entry names a `column`. */
  column: "needed" | "optional" | "none";
  types?: readonly ColumnType[];
  /** It has no default id. */
  needsId?: true;
  /** A row's verdict depends on its peers, so a decision on one row can change another's. */
  comparesRows?: true;
  /** `where` would have no meaning. */
  seesAllRows?: true;
  /** The `on_fail` values allowed, the default first. */
  onFail?: readonly OnFail[];
  /** Its argument is SQL, over one row or over the whole file. */
  condition?: "row" | "file";
  /** The columns that it judges: by default, its `column`. */
  columns?(check: Check<Argument>): string[];
  /** The other columns that its verdict depends on. */
  alsoReads?(check: Check<Argument>): string[];
  /** Sentences on what is wrong with an entry whose columns exist. */
  mistakes?(check: Check<Argument>, contract: Contract): string[];
  /** A statement that raises if the engine does not accept the argument. */
  probe?(check: Check<Argument>, dialect: Dialect): Sql;
  rule(check: Check<Argument>, inputType: InputType): string;
  guidance: Guidance;
}

export interface RowKind<Argument = unknown> extends KindBase<Argument> {
  level: "row";
  /** It judges what has no typed form, so its failure cannot be waived and an unreadable value does not excuse it. */
  judgesUnreadable?: true;
  sql(check: Check<Argument>, scope: Scope): RowSql;
}

export interface FileKind<Argument = unknown> extends KindBase<Argument> {
  level: "file";
  judge(check: Check<Argument>, file: CheckedFile, scope: Scope): Promise<Finding> | Finding;
}

export type Kind<Argument = unknown> = RowKind<Argument> | FileKind<Argument>;

export interface RowSql {
  /** True where the row fails. NULL passes. */
  fails: Sql;
  /** True where the row cannot be judged, for a cause other than an unreadable value. */
  unjudged?: Sql;
  messages: FailureMessage[];
  /** The failure's value: by default, the text of the columns that it judges. */
  value?: Sql;
  lookup?: Lookup;
  /** Needs no lookup, and is true for at least every row that fails. A run then builds the lookup from those alone. */
  screen?: Sql;
}

/** A table that each row is joined to. It has `key0`, `key1`.. for `on`, at most one row for each, and any fields. */
export interface Lookup {
  on: string[];
  query: Sql;
  /** Stored with the run, so that its decisions see what it saw. Otherwise it is worked out anew from `peers`. */
  frozen: boolean;
  /** Without rows, the check is `not_run` for this reason. */
  ifEmpty?: string;
  /** A row of the lookup for which `when` holds stops the run with `message`. */
  stops?: { when: Sql; message: Sql };
}

export interface Cell {
  column: Column;
  value: Sql;
  /** As it arrived, or as it was fixed. */
  text: Sql;
  /** `name=text`, cut short for a sentence. */
  shown: Sql;
  missing: Sql;
  unreadable: Sql;
  /** A value of this column's type as an export spells it. */
  spell(value: Sql): Sql;
  /** A value from the contract, or `now`, in this column's type. */
  constant(text: string): Sql;
}

/** What one check's SQL is written against. Each relation has the columns of `lib/sql/rows`, and obeys `where`. */
export interface Scope {
  dialect: Dialect;
  /** The check's own column, unless another is named. */
  cell(name?: string | null): Cell;
  condition(condition: Condition | null): Sql;
  reading: Reading;
  /** The instant at which an ISO date begins in the contract's time zone. */
  startOfDay(date: Sql): Sql;
  /** A column of this check's lookup. */
  field(name: string): Sql;
  /** Every row of the file. */
  file(): Sql;
  /** The rows that are not rejected and may share `columns` with a row being judged. */
  peers(columns: string[], options?: PeerOptions): Sql;
  /** The accepted rows of the latest earlier runs. */
  history(): Sql;
  /** Rows with the `columns` that the dataset's other runs have accepted. Null unless the check compares across runs. */
  otherRuns(columns: string[]): Sql | null;
  /** Columns of a reference file, each read as the given type, as `_v0`, `_v1`.. */
  reference(name: string, columns: Column[]): Sql;
}

export interface PeerOptions {
  /** No clean row shares `columns` with any row as it arrived, so clean rows matter only after an edit. */
  cleanRowsAreAlone?: true;
}

/** An active run whose rows a file sends again, or may. */
export interface Overlap {
  run: string;
  file: string;
  /**
   * `equal_file`: the file equals that run, in a `load_mode` in which values may change back.
   * `changed_key`: that run knows its records by other columns or types, so nothing says which of them the file has.
   */
  cause: "shared_rows" | "equal_file" | "changed_key";
  sharedRowCount?: number;
}

/** What comparing a file with its dataset's other runs found. */
export interface FeedFindings {
  /** Largest first. */
  overlaps: Overlap[];
  /** The accepted rows of the runs that it replaces or, for a snapshot, follows. */
  previousAcceptedCount: number;
  /** Those of them that have no counterpart in the file. */
  retractedCount: number;
}

export interface CheckedFile {
  inputType: InputType;
  feed: FeedFindings;
  reading: Reading;
  now: Date;
  total: number;
  quarantined: number;
  /** The row counts of the runs in its history. */
  recentTotals: number[];
  /** The one row of a query. */
  one<Row>(sql: Sql, row: z.ZodType<Row>): Promise<Row>;
}

export interface Finding {
  status: "passed" | "failed" | "not_run";
  detail: string | null;
  /** `detail` without run ids and command-line advice, for screens and alerts. */
  brief?: string;
}

export const finding = (failed: boolean, detail: string | null): Finding => ({
  status: failed ? "failed" : "passed",
  detail,
});

export const rowKind = <Argument>(kind: Omit<RowKind<Argument>, "level">): RowKind<Argument> => ({
  ...kind,
  level: "row",
});
export const fileKind = <Argument>(kind: Omit<FileKind<Argument>, "level">): FileKind<Argument> => ({
  ...kind,
  level: "file",
});

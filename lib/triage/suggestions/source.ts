import type { RowCheck } from "@/lib/checks/compile";
import type { Cell } from "@/lib/checks/kind";
import type { ReadColumn } from "@/lib/intake/reading";
import type { RunFacts } from "@/lib/run/run";
import { cutShort, phrase } from "@/lib/sql/phrase";
import type { Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import type { Bench } from "../projections";

/** One column's failing cells, for which a source is asked. */
export interface Failing {
  bench: Bench;
  run: RunFacts;
  column: ReadColumn;
  position: number;
  cell: Cell;
  /** The rows whose cell fails, with a verdict for each of `checks`. */
  rows: Sql;
  /** All of the run's checks. */
  checks: RowCheck[];
  /** Those that judge this column. */
  own: RowCheck[];
  /** Those of them that one of the rows fails. */
  failing: RowCheck[];
}

/**
 * A source answers with queries of `_row`, `value` (as an export spells it), `certain` and `evidence`, best first.
 * They are only candidates: the run's checks have the last word.
 */
export type Source = (failing: Failing) => Sql[] | Promise<Sql[]>;

export const fails = ({ failing }: Failing, ...kinds: string[]): boolean =>
  failing.some(({ check }) => kinds.includes(check.kind));

/** Worked out once as it stands. The planner would otherwise copy its expressions into each filter and join above it. */
export const once = (query: Sql): Sql => `(WITH step AS MATERIALIZED (${query}) FROM step)`;

/** For a source that needs only the cell's text: `query` sees each `text` once, and selects it instead of `_row`. */
export function byText({ rows, cell }: Failing, query: (texts: Sql) => Sql): Sql {
  const texts = `(SELECT DISTINCT ${cell.text} AS text FROM ${rows} WHERE ${cell.text} IS NOT NULL)`;
  return `SELECT ${ROW}, value, certain, evidence FROM ${rows} JOIN ${once(query(texts))} ON text = ${cell.text}`;
}

const MOST_QUOTED = 60;

/** Text as it stands in a sentence of evidence. */
export const quoted = (text: Sql): Sql => phrase`"${cutShort(text, MOST_QUOTED)}"`;

export const countText = (count: Sql): Sql => `format('{:,}', CAST(${count} AS BIGINT))`;

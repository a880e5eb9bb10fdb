import { z } from "zod";
import type { Engine } from "@/lib/engine/engine";
import type { RunRow } from "@/lib/run/run";
import { literal, type Sql } from "@/lib/sql/quote";
import type { Workspace } from "@/lib/workspace/workspace";
import type { RowHasher } from "./identity";

/**
 * The engine that has a dataset's rows: DuckDB for files and Postgres, the cluster for Trino. Whatever compares records
 * is written once against this interface, in the SQL that both engines share.
 */
export interface RecordStore {
  workspace: Workspace;
  engine: Engine;
  hasher: RowHasher;
  /** Whether the run's rows, or their hashes, can be read here. */
  hasRun(run: RunRow): boolean;
  /** Materializes `query` until the store's connection or work ends. */
  createTable(label: string, query: Sql): Promise<Sql>;
  /** Appends the rows of `query` to a table in DuckDB. */
  fetchInto(table: Sql, query: Sql): Promise<void>;
  /**
   * The record index of those `runs` that the store has, for one identity (see `buildIdentityColumns`): a row for each
   * row as it arrived, and one for each decision that accepted it or is its latest.
   *
   *   _run, _row
   *   _seq             the decision; 0 for the row as it arrived
   *   _state           a row state, or `superseded`. Where `_seq` is 0, the row's present state
   *   _is_current      this is the row as it stands now
   *   _displaced_seq   the decision that kept it in place of other runs' rows with its key; else NULL
   *   _hash, _is_identified
   */
  readIndex(runs: RunRow[], keyColumns: string[], options?: { skipCleanRows: boolean }): Promise<Sql>;
  /** The `_run`, `_row` and `_seq` of a run's accepted rows. No row is hashed. */
  readAcceptedRows(run: RunRow): Promise<Sql>;
}

/** Conditions on the record index. */
export const IS_ACCEPTED: Sql = "_state IN ('clean', 'released', 'fixed')";
export const IS_ACCEPTED_NOW: Sql = `_is_current AND ${IS_ACCEPTED}`;
export const IS_ARRIVAL: Sql = "_seq = 0";

/** A relation with `_run` and a column for each of `columns`, to join a run's attributes to its rows. */
export function buildRunAttributes<Run extends { id: string }>(
  runs: Run[],
  columns: Record<Sql, (run: Run, index: number) => number | boolean>,
): Sql {
  const rows = runs.map((run, index) =>
    [run.id, ...Object.values(columns).map((getValue) => getValue(run, index))].map(literal).join(", "),
  );
  return `(SELECT * FROM (VALUES (${rows.join("), (")})) AS attributes (${["_run", ...Object.keys(columns)].join(", ")}))`;
}

/** The number of rows of each run in `rows`, a relation with `_run`. */
export async function countRowsByRun({ engine }: RecordStore, rows: Sql): Promise<Map<string, number>> {
  const counts = await engine.all(
    `SELECT _run AS run, count(*) AS row_count FROM ${rows} AS counted GROUP BY _run`,
    z.object({ run: z.string(), row_count: z.number() }),
  );
  return new Map(counts.map(({ run, row_count }) => [run, row_count]));
}

export const sumCounts = (counts: Map<string, number>): number =>
  [...counts.values()].reduce((sum, count) => sum + count, 0);

import { z } from "zod";
import { foldedName } from "@/lib/column-names";
import { getComparisonType } from "@/lib/records/identity";
import { buildRunAttributes, type RecordStore } from "@/lib/records/record-store";
import { getRun, type RunRow } from "@/lib/run/run";
import type { Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import type { Workspace } from "@/lib/workspace/workspace";

const DELTA_COLUMNS: Sql = `_run, ${ROW}, _seq, key_run, key_row, _action`;

/**
 * Turns each row to add that equals a row to retract into a `move`, which keeps the key that downstream has.
 * `compared` has the columns of a delta, and `_hash`.
 */
export async function pairEqualRows(
  { workspace, store }: { workspace: Workspace; store: RecordStore },
  compared: Sql,
  adding: RunRow[],
  retracting: RunRow[],
): Promise<Sql> {
  const typings = buildTypings(workspace, [...new Set([...adding, ...retracting])]);
  const numberRows = async (action: string, runs: RunRow[]): Promise<Sql> =>
    `(SELECT *, row_number() OVER (PARTITION BY value_hash, typing ORDER BY key_run, key_row) AS occurrence FROM (
      SELECT change._run, change.${ROW}, key_run, key_row, typing, coalesce(change._hash, indexed._hash) AS value_hash
      FROM ${compared} AS change JOIN ${typings} AS runs ON runs._run = change._run
      LEFT JOIN ${await store.readIndex(runs, [])} AS indexed
        ON indexed._run = change._run AND indexed.${ROW} = change.${ROW} AND indexed._seq = change._seq
      WHERE _action = '${action}') AS hashed)`;
  const pairs = await store.createTable(
    "pairs",
    `SELECT added._run, added.${ROW}, retracted.key_run, retracted.key_row
      FROM ${await numberRows("add", adding)} AS added JOIN ${await numberRows("retract", retracting)} AS retracted
        ON retracted.value_hash = added.value_hash AND retracted.typing = added.typing AND retracted.occurrence = added.occurrence`,
  );
  return store.createTable(
    "paired",
    `SELECT ${DELTA_COLUMNS} FROM ${compared} AS change WHERE _action = 'keep'
    UNION ALL SELECT change._run, change.${ROW}, _seq, coalesce(pair.key_run, change.key_run), coalesce(pair.key_row, change.key_row),
        CASE WHEN pair._run IS NULL THEN 'add' ELSE 'move' END
      FROM ${compared} AS change LEFT JOIN ${pairs} AS pair ON pair._run = change._run AND pair.${ROW} = change.${ROW} WHERE _action = 'add'
    UNION ALL SELECT change._run, change.${ROW}, _seq, change.key_run, change.key_row, _action
      FROM ${compared} AS change LEFT JOIN ${pairs} AS pair ON pair.key_run = change.key_run AND pair.key_row = change.key_row
      WHERE _action = 'retract' AND pair._run IS NULL`,
  );
}

/** Equal text is another value under another type, so rows pair only between runs that agree on each column's type. */
function buildTypings(workspace: Workspace, runs: RunRow[]): Sql {
  const typesByRun = runs.map(
    ({ id }) =>
      new Map(
        getRun(workspace, id).record.reading.columns.map((column) => [
          foldedName(column.name),
          getComparisonType(column),
        ]),
      ),
  );
  const names = new Set(typesByRun.flatMap((types) => [...types.keys()]));
  const retyped = [...names].filter((name) => new Set(typesByRun.flatMap((types) => types.get(name) ?? [])).size > 1);
  const signatures = typesByRun.map((types) => retyped.map((name) => types.get(name)).join());
  return buildRunAttributes(runs, { typing: (_, index) => signatures.indexOf(signatures[index] ?? "") });
}

/**
 * A row is delivered under its own `_run` and `_row`. Where downstream holds another row under that key, the other is
 * retracted and sent again under its own, which may in turn be taken.
 */
export async function freeTakenKeys(store: RecordStore, delta: Sql): Promise<Sql> {
  const marked = `(SELECT holder._run, holder.${ROW}, holder._seq, holder.key_run, holder.key_row, holder._action,
      added._run IS NOT NULL AND holder._action IN ('keep', 'move') AS is_taken
    FROM ${delta} AS holder LEFT JOIN (SELECT _run, ${ROW} FROM ${delta} AS delta WHERE _action = 'add') AS added
      ON added._run = holder.key_run AND added.${ROW} = holder.key_row)`;
  const { taken } = await store.engine.one(
    `SELECT count(*) AS taken FROM ${marked} AS marked WHERE is_taken`,
    z.object({ taken: z.number() }),
  );
  if (taken === 0) return delta;
  const freed = await store.createTable(
    "freed",
    `SELECT ${DELTA_COLUMNS} FROM ${marked} AS marked WHERE NOT is_taken
    UNION ALL SELECT _run, ${ROW}, _seq, key_run, key_row, 'retract' FROM ${marked} AS marked WHERE is_taken
    UNION ALL SELECT _run, ${ROW}, _seq, _run, ${ROW}, 'add' FROM ${marked} AS marked WHERE is_taken`,
  );
  return freeTakenKeys(store, freed);
}

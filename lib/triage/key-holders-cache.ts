import type { Check } from "@/lib/contract/contract";
import { findKeyHolders, type KeyLookup, selectKeyedRows } from "@/lib/records/taken-keys";
import { getDatasetVersion } from "@/lib/run/dataset-runs";
import { quarantinedRows } from "@/lib/run/stored-rows";
import type { Sql } from "@/lib/sql/quote";
import { type Bench, inTurn } from "./projections";

/** Past this, hashing every quarantined row's key costs more than looking up the few that a decision is about. */
const MAX_CACHED_ROWS = 100_000;

/**
 * `findKeyHolders` for rows of `subject` whose key is as it arrived. Reading the other runs' index takes longer as the
 * history grows, so the holders of all quarantined rows' keys are kept in the projection until another run changes.
 */
export function findUneditedKeyHolders(
  { workspace, db, projection }: Bench,
  lookup: KeyLookup,
  check: Check,
  subject: Sql,
): Promise<Sql | null> {
  const { run, schema, keyHolders } = projection;
  const findHolders = (rows: Sql): Promise<Sql | null> =>
    findKeyHolders(lookup, check, async () => selectKeyedRows(lookup, check, rows));
  if (run.record.counts.open > MAX_CACHED_ROWS) return findHolders(subject);
  const table = `${schema}.key_holders_${run.version.contract.checks.indexOf(check)}`;
  return inTurn(db, table, async () => {
    const version = getDatasetVersion(workspace, lookup.place.dataset, run.id);
    if (keyHolders.get(table)?.version !== version) {
      const holders = await findHolders(quarantinedRows(run));
      if (holders) await db.run(`CREATE OR REPLACE TABLE ${table} AS FROM ${holders}`);
      keyHolders.set(table, { version, exists: holders !== null });
    }
    return keyHolders.get(table)?.exists ? table : null;
  });
}

import { z } from "zod";
import { getKeyColumns } from "@/lib/contract/record-key";
import type { DuckDb } from "@/lib/engine/duckdb";
import { LocalRecordStore } from "@/lib/records/local-store";
import { findOverlaps } from "@/lib/records/overlaps";
import { IS_ARRIVAL } from "@/lib/records/record-store";
import {
  createKeyLookup,
  createTakenKeysTable,
  findKeyHolders,
  isGuardedRun,
  listCrossRunChecks,
  selectKeyedRows,
} from "@/lib/records/taken-keys";
import { otherRuns, placeOf } from "@/lib/run/other-runs";
import type { Run } from "@/lib/run/run";
import { literal, literals, type Sql } from "@/lib/sql/quote";
import { counted } from "@/lib/words";
import type { Workspace } from "@/lib/workspace/workspace";
import { acceptedRows } from "./accepted-rows";

export interface ConflictQuery {
  /** Only runs that have changed since this ledger entry are looked at. */
  sinceSeq: number;
  /** A run that is about to be withdrawn. */
  ignoredRunId?: string;
}

/** For a run that is about to become active: a clause on how it would double other runs' rows, or null if it would not. */
export async function findRunConflict(
  workspace: Workspace,
  db: DuckDb,
  run: Run,
  { sinceSeq, ignoredRunId }: ConflictQuery,
): Promise<string | null> {
  const { contract } = run.version;
  const isGuarded = isGuardedRun(workspace, run);
  const checks = listCrossRunChecks(contract, isGuarded).filter(({ onFail }) => onFail !== "warn");
  const changedRuns = otherRuns(workspace, placeOf(run)).filter(
    ({ id, head }) => head > sinceSeq && id !== ignoredRunId,
  );
  if (changedRuns.length === 0 || run.row.purged) return null;
  if (run.record.lake) return checks[0] ? `other runs have changed since ${checks[0].id} compared it with them` : null;

  const store = new LocalRecordStore(workspace, db);
  if (isGuarded) {
    const keyColumns = getKeyColumns(contract);
    const readHashes = async (): Promise<Sql> =>
      `(FROM ${await store.readIndex([run.row], keyColumns)} WHERE ${IS_ARRIVAL})`;
    const unknown = changedRuns.filter(({ id }) => !run.record.overlaps.includes(id));
    const [overlap] = await findOverlaps(workspace, store, { total: run.row.total, readHashes }, unknown, keyColumns);
    if (overlap) return `run ${overlap.run} (${overlap.file}) has ${counted(overlap.sharedRowCount ?? 0, "row")} of it`;
  }
  const lookup = createKeyLookup(store, run);
  for (const check of checks) {
    const rows = `(FROM ${await acceptedRows(db, workspace, run)} WHERE NOT list_contains(_waived, ${literal(check.id)}))`;
    const allHolders = await findKeyHolders(lookup, check, async () => selectKeyedRows(lookup, check, rows));
    if (!allHolders) continue;
    // A row that was kept in place of this run's row displaces it again.
    const holders = `(FROM ${allHolders} WHERE _run IN (${literals(changedRuns.map(({ id }) => id))}) AND _displaced_seq IS NULL)`;
    await createTakenKeysTable(lookup, check, "conflicts", rows, holders);
    const { rowCount, holder } = await db.one(
      `SELECT (SELECT count(*) FROM conflicts) AS "rowCount", min(_run) AS holder FROM ${holders} SEMI JOIN conflicts USING (_hash)`,
      z.object({ rowCount: z.number(), holder: z.string().nullable() }),
    );
    if (rowCount > 0) return `${counted(rowCount, "accepted row")} of it would fail ${check.id} against run ${holder}`;
  }
  return null;
}

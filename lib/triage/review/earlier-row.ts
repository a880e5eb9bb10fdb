import { z } from "zod";
import type { Check } from "@/lib/contract/contract";
import { findKeyCheck } from "@/lib/contract/record-key";
import type { DuckDb } from "@/lib/engine/duckdb";
import { usualText } from "@/lib/intake/cell-sql";
import { isInFile } from "@/lib/intake/reading";
import { LocalRecordStore } from "@/lib/records/local-store";
import {
  createKeyLookup,
  findKeyHolders,
  isGuardedRun,
  listCrossRunChecks,
  selectKeyedRows,
} from "@/lib/records/taken-keys";
import { loadAcceptedRows, otherRuns, placeOf } from "@/lib/run/other-runs";
import { getRun, type Run } from "@/lib/run/run";
import type { Sql } from "@/lib/sql/quote";
import { ROW, valueAt } from "@/lib/sql/rows";
import type { Workspace } from "@/lib/workspace/workspace";
import { withProjection } from "../projections";
import { type CrossRunScope, type EarlierRow, earlierRowSchema } from "./review-schema";

/** Undefined unless the check `checkId` compares `run` with at least one other run in the workspace. */
export function getCrossRunScope(workspace: Workspace, run: Run, checkId: string): CrossRunScope | undefined {
  const { contract } = run.version;
  const check = listCrossRunChecks(contract, isGuardedRun(workspace, run)).find(({ id }) => id === checkId);
  if (!check || run.record.lake || otherRuns(workspace, placeOf(run)).length === 0) return undefined;
  return check === findKeyCheck(contract) ? "key" : "value";
}

/** The accepted row of another run that has the same values for `check` as the single row in `subject`. */
export async function findEarlierRow(
  workspace: Workspace,
  run: Run,
  check: Check,
  subject: Sql,
): Promise<EarlierRow | undefined> {
  const scope = getCrossRunScope(workspace, run, check.id);
  if (!scope) return undefined;
  return withProjection(workspace, run, async ({ db }) => {
    const lookup = createKeyLookup(new LocalRecordStore(workspace, db), run);
    const holders = await findKeyHolders(lookup, check, async () => selectKeyedRows(lookup, check, subject));
    if (!holders) return undefined;
    // Of several holders, the one that was kept last is downstream.
    const [holder] = await db.all(
      `SELECT _run AS run, ${ROW} AS "row" FROM ${holders} ORDER BY _displaced_seq DESC NULLS LAST, _run, ${ROW} LIMIT 1`,
      earlierRowSchema.pick({ run: true, row: true }),
    );
    if (!holder) return undefined;
    const holderRun = getRun(workspace, holder.run);
    await loadAcceptedRows(db, workspace, "earlier_rows", [holderRun.row], run.record.reading);
    const differences = await listDifferences(db, run, subject, `(FROM earlier_rows WHERE ${ROW} = ${holder.row})`);
    return { ...holder, file: holderRun.record.file, scope, differences };
  });
}

/** Compares typed values, so 2.50 equals 2.5. Null if `earlier` is empty, as it is for a purged run. */
async function listDifferences(db: DuckDb, run: Run, subject: Sql, earlier: Sql): Promise<EarlierRow["differences"]> {
  const columns = run.record.reading.columns.flatMap((column, index) =>
    isInFile(column) ? { column, value: valueAt(index) } : [],
  );
  const [comparison] = await db.all(
    `SELECT [${columns.map(({ column, value }) => usualText(column, `earlier.${value}`)).join(", ")}] AS texts,
      [${columns.map(({ value }) => `earlier.${value} IS DISTINCT FROM own.${value}`).join(", ")}] AS differs
    FROM ${earlier} AS earlier, ${subject} AS own`,
    z.object({ texts: z.array(z.string().nullable()), differs: z.array(z.boolean()) }),
  );
  if (!comparison) return null;
  return columns.flatMap(({ column }, index) =>
    comparison.differs[index] ? { column: column.name, value: comparison.texts[index] ?? null } : [],
  );
}

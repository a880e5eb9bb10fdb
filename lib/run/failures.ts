import { didYouMean } from "@/lib/contract/did-you-mean";
import { copyToParquet } from "@/lib/engine/copy";
import type { DuckDb } from "@/lib/engine/duckdb";
import { invalid } from "@/lib/errors";
import { allOf, literal } from "@/lib/sql/quote";
import type { Workspace } from "@/lib/workspace/workspace";
import { withWorkspaceDb } from "@/lib/workspace/workspace-db";
import { type CheckResult, type Failure, failureSchema } from "./report-schema";
import { getRun, type RunFacts, requireValues } from "./run";
import { foundFailures } from "./stored-rows";

export interface FailuresWanted {
  check?: string;
  /** The last failure of the page before. */
  after?: Pick<Failure, "row" | "check">;
  limit: number;
}

export function checkOfRun({ id: run, record }: RunFacts, id: string): CheckResult {
  const found = record.checks.find((check) => check.id === id);
  if (found) return found;
  throw invalid(
    `Run ${run} has no check "${id}". ${
      didYouMean(
        id,
        record.checks.map((check) => check.id),
      ) ?? "Its report lists them."
    }`,
  );
}

/** A page of the row failures that a run found, warnings included, by row and then check id. */
export function listFailures(
  workspace: Workspace,
  id: string,
  { check, after, limit }: FailuresWanted,
): Promise<Failure[]> {
  const run = getRun(workspace, id);
  requireValues(run.row);
  const wanted = allOf([
    check !== undefined && `"check" = ${literal(checkOfRun(run, check).id)}`,
    after && `"row" >= ${after.row} AND ("row" > ${after.row} OR "check" > ${literal(after.check)})`,
  ]);
  return withWorkspaceDb(workspace, (db) =>
    db.all(`FROM ${foundFailures(run)} WHERE ${wanted} LIMIT ${limit}`, failureSchema),
  );
}

/** Writes the documented `failures.parquet` of a run to `path`, with each message formatted. */
export async function exportFailures(db: DuckDb, run: RunFacts, path: string): Promise<void> {
  await copyToParquet(db, `FROM ${foundFailures(run)}`, path, { columns: Object.keys(failureSchema.shape).length });
}

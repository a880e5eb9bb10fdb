import { z } from "zod";
import { getContract } from "@/lib/contract/version";
import { refused } from "@/lib/errors";
import { getRun, type Run, runsWithRows } from "@/lib/run/run";
import { isLive } from "@/lib/run/run-graph";
import { listed } from "@/lib/words";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { withWorkspaceDb } from "@/lib/workspace/workspace-db";
import { requireDecidable } from "../decision";
import type { CorrectionsScope } from "./corrections-schema";
import { getRunField, readParquet } from "./match-records";
import type { StagedFile } from "./stage-file";

const MAX_NAMED_RUNS = 1000;

/** The run of `scope`, or the runs of its dataset that have open rows. */
export function listScopeRuns(workspace: Workspace, scope: CorrectionsScope): Run[] {
  if ("run" in scope) {
    const run = getRun(workspace, scope.run);
    requireDecidable(run);
    return [run];
  }
  const { dataset } = getContract(workspace, scope.dataset).contract;
  const runs = runsWithRows(workspace, dataset, "open").map((id) => getRun(workspace, id));
  if (runs.length === 0) throw refused(`Dataset "${dataset}" has no open rows to correct.`);
  return runs;
}

/** The runs whose rows `file` may hold. In a dataset, a run named by `_run` counts even if it has no open rows left. */
export async function selectTargetRuns(
  workspace: Workspace,
  scope: CorrectionsScope,
  scopeRuns: Run[],
  file: StagedFile,
): Promise<Run[]> {
  const records = await withWorkspaceDb(workspace, (db) =>
    db.all(
      `SELECT DISTINCT left(${getRunField(file)}, 40) AS id FROM ${readParquet(file.path)} ORDER BY id NULLS FIRST LIMIT ${MAX_NAMED_RUNS}`,
      z.object({ id: z.string().nullable() }),
    ),
  );
  const namedIds = records.flatMap(({ id }) => id ?? []);
  const hasUnnamedRecords = namedIds.length < records.length;
  const runIds = new Set(scopeRuns.map(({ id }) => id).filter((id) => hasUnnamedRecords || namedIds.includes(id)));
  if ("dataset" in scope && namedIds.length > 0) {
    const namedRuns = query
      .selectFrom("runs")
      .selectAll()
      .where("dataset", "=", scope.dataset)
      .where("id", "in", namedIds);
    for (const row of workspace.all(namedRuns)) if (isLive(row) && !row.purged) runIds.add(row.id);
  }
  if (runIds.size === 0) {
    const expected = "run" in scope ? `run ${scope.run}` : `an active run of dataset "${scope.dataset}"`;
    throw refused(
      `The rows of ${file.name} belong to run ${listed(namedIds, "and", 3)}, not to ${expected}. Nothing was changed.`,
    );
  }
  return [...runIds].map((id) => getRun(workspace, id));
}

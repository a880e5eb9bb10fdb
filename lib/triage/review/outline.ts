import { getContract } from "@/lib/contract/version";
import { invalid } from "@/lib/errors";
import { isInFile } from "@/lib/intake/reading";
import { countsSchema, isBlocked } from "@/lib/run/report-schema";
import { getRun, type Run, type RunFacts, runsWithRows } from "@/lib/run/run";
import type { Workspace } from "@/lib/workspace/workspace";
import type { Outline, Scope } from "./review-schema";

/** Oldest first. */
export function runsIn(workspace: Workspace, { run, dataset }: Scope): Run[] {
  if (run !== undefined && dataset === undefined) return [getRun(workspace, run)];
  if (run !== undefined || dataset === undefined) throw invalid("Name either a run or a dataset.");
  return runsWithRows(workspace, getContract(workspace, dataset).dataset, "open").map((id) => getRun(workspace, id));
}

/** The columns that the run's file had. */
export const presentColumns = ({ record }: RunFacts): Outline["columns"] =>
  record.reading.columns.filter(isInFile).map(({ name, type }) => ({ name, type }));

/** What Review needs to know besides the rows. Where runs differ, the newest leads. */
export function outlineOf(workspace: Workspace, scope: Scope, runs: Run[] = runsIn(workspace, scope)): Outline {
  const newest = runs.at(-1);
  const { contract, steps } = newest?.version ?? getContract(workspace, scope.dataset ?? "");
  const columns = new Map<string, Outline["columns"][number]>();
  for (const column of runs.toReversed().flatMap(presentColumns)) {
    if (!columns.has(column.name)) columns.set(column.name, column);
  }
  const failing = new Set(
    runs.flatMap(({ record }) =>
      record.checks.flatMap((one) => (one.level === "row" && one.failed > 0 ? one.columns : [])),
    ),
  );
  const sums = countsSchema.keyof().options.map((name) => [name, runs.reduce((sum, { row }) => sum + row[name], 0)]);
  return {
    dataset: contract.dataset,
    runs: runs.map(({ id, record, row }) => ({ run: id, file: record.file, at: record.at, blocked: isBlocked(row) })),
    columns: [...columns.values()],
    key: contract.key.filter((name) => columns.has(name)),
    failing: [...columns.keys()].filter((name) => failing.has(name)),
    steps: steps.filter((step) => runs.every(({ version }) => version.steps.includes(step))),
    counts: countsSchema.parse(Object.fromEntries(sums)),
    replaced_by: newest?.row.replaced_by ?? null,
    superseded: Boolean(newest?.row.superseded),
    withdrawn: Boolean(newest?.row.withdrawn),
    purged: Boolean(newest?.row.purged),
  };
}

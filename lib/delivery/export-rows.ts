import { join } from "node:path";
import type { DuckDb } from "@/lib/engine/duckdb";
import { invalid, refused } from "@/lib/errors";
import { checkOfRun } from "@/lib/run/failures";
import { isBlocked } from "@/lib/run/report-schema";
import { getRun, type Run, requireValues } from "@/lib/run/run";
import { cleanRows } from "@/lib/run/stored-rows";
import { ROW, valueAt } from "@/lib/sql/rows";
import { acceptedRows } from "@/lib/triage/accepted-rows";
import { isFiltered } from "@/lib/triage/filter";
import { withScratch } from "@/lib/workspace/stored-files";
import type { Workspace } from "@/lib/workspace/workspace";
import { withWorkspaceDb } from "@/lib/workspace/workspace-db";
import type { Exported, ExportRequest } from "./export-schema";
import { heldSheet } from "./held-sheet";
import type { Sheet } from "./sheet";
import { writeSheet } from "./write-sheet";

/** Writes the rows to a file that exists for the length of `use`. Open and rejected rows may be of several runs. */
export async function withExport<Result>(
  workspace: Workspace,
  ids: string[],
  request: ExportRequest,
  use: (path: string, exported: Exported) => Promise<Result>,
): Promise<Result> {
  const runs = [...new Set(ids)].map((id) => getRun(workspace, id));
  const [run, second] = runs;
  if (!run) throw refused(`There are no ${request.rows} rows to export.`);
  for (const { row } of runs) requireValues(row);
  const { rows, filter } = request;
  const isHeld = rows === "open" || rows === "rejected";
  if (!isHeld && (second || isFiltered(filter ?? {})))
    throw invalid(`A filter or several runs can narrow open and rejected rows, not ${rows} ones.`);
  if (filter?.check !== undefined && !second) checkOfRun(run, filter.check);

  return withScratch(workspace, async (scratch) => {
    const path = join(scratch, `export.${request.format}`);
    const exported = await withWorkspaceDb(workspace, async (db) => {
      const sheet = isHeld
        ? await heldSheet(workspace, runs, { rows, filter }, scratch)
        : await typedSheet(db, workspace, run, rows);
      return writeSheet(db, sheet, path, request);
    });
    return use(path, exported);
  });
}

async function typedSheet(db: DuckDb, workspace: Workspace, run: Run, rows: "accepted" | "clean"): Promise<Sheet> {
  const { id, row } = run;
  if (row.withdrawn) throw refused(`Run ${id} was withdrawn, so its ${rows} rows cannot leave.`);
  if (row.replaced_by)
    throw refused(
      `Run ${id} was replaced by ${row.replaced_by}, so its ${rows} rows are out of date. Export that run.`,
    );
  if (isBlocked(row)) throw refused(`Run ${id} is blocked, so its ${rows} rows cannot leave until it is unblocked.`);
  const isAllClean = rows === "clean" || row.released + row.fixed === 0;
  return {
    from: isAllClean ? cleanRows(run) : `(FROM ${await acceptedRows(db, workspace, run)} ORDER BY ${ROW})`,
    fields: run.record.reading.columns.map((column, at) => ({ ...column, value: `r.${valueAt(at)}` })),
  };
}

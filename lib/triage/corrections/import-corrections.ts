import { createHash } from "node:crypto";
import { z } from "zod";
import type { Actor } from "@/lib/actor";
import { refused } from "@/lib/errors";
import type { Run } from "@/lib/run/run";
import { literal, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { withScratch } from "@/lib/workspace/stored-files";
import type { Workspace } from "@/lib/workspace/workspace";
import { withWorkspaceDb } from "@/lib/workspace/workspace-db";
import { attemptDecision } from "../attempt";
import { stepOfChecks } from "../choose";
import { commitDecision, type Part, stepOf } from "../decision";
import { type Grounds, groundsSchema } from "../decision-schema";
import { assertDistinctKeys } from "../distinct-keys";
import { createFixOutcome, listFixSamples } from "../fix";
import { sealOutcome } from "../outcome";
import { type Bench, withProjection } from "../projections";
import { supersedeOpenRows } from "../supersede";
import { APPLICABLE } from "../try-edits";
import {
  type CorrectionsPreview,
  type CorrectionsResult,
  type CorrectionsScope,
  correctionCountsSchema,
  formatCorrections,
  MAX_LISTED_ROWS,
  skippedRowSchema,
} from "./corrections-schema";
import { evaluateRun, listSkippedRows } from "./evaluate-run";
import { matchRecords } from "./match-records";
import { listScopeRuns, selectTargetRuns } from "./scope";
import { listExportColumns, type StagedFile, type StageRequest, stageFile } from "./stage-file";

const MAX_ROWS_IN_ERROR = 10;

export interface CorrectionsSource {
  scope: CorrectionsScope;
  file: StageRequest["file"];
  /** Reads the file. The server passes a function that does so in a child process. */
  stage?(request: StageRequest): Promise<StagedFile>;
}

export interface ImportRequest extends CorrectionsSource, Grounds {
  /** The `digest` of a preview. The import is refused if it would now do something else. */
  expect?: string;
}

interface ImportContext {
  workspace: Workspace;
  file: StagedFile;
  tempDirectory: string;
}

/** What `importCorrections` would do. It records nothing. */
export const previewCorrections = (workspace: Workspace, source: CorrectionsSource): Promise<CorrectionsPreview> =>
  withStagedFile(workspace, source, (context, runs) => evaluateCorrections(context, runs));

/** Records the changed cells of a corrected export as one fix decision. Skipped rows stay as they are. */
export async function importCorrections(
  workspace: Workspace,
  request: ImportRequest,
  actor: Actor,
): Promise<CorrectionsResult> {
  const { reason, step } = groundsSchema.parse({ reason: request.reason, step: request.step });
  return withStagedFile(workspace, request, async (context, targetRuns) => {
    let corrections!: CorrectionsPreview;
    const runIds = targetRuns.map(({ id }) => id);
    const result = await attemptDecision(workspace, "fix", runIds, { actor }, async (runs) => {
      const parts: Part[] = [];
      corrections = await evaluateCorrections(context, runs, async (bench, run, columns) => {
        const outcome = await sealOutcome(bench.db, run.id, await createFixOutcome(bench, columns));
        const checkStep = await stepOfChecks(bench, { runs: [{ run: run.id }] });
        parts.push({ run, step: stepOf(run, step, checkStep), outcome });
      });
      if (request.expect !== undefined && request.expect !== corrections.digest)
        throw refused(
          "Some of these rows were decided or edited after the preview. Nothing was changed; preview the file again.",
        );
      if (parts.length === 0)
        throw refused(
          `${context.file.name} has no correction to apply. ${formatCorrections(corrections, MAX_ROWS_IN_ERROR)}`,
          { corrections },
        );
      await assertDistinctKeys(workspace, parts);
      return () => commitDecision(workspace, { action: "fix", reason, parts }, { actor });
    });
    // A corrected key makes its row a version of another record.
    if (targetRuns[0]) await supersedeOpenRows(workspace, targetRuns[0].row.dataset);
    return { ...result, corrections };
  });
}

async function withStagedFile<Result>(
  workspace: Workspace,
  { scope, file, stage = (request) => stageFile(workspace, request) }: CorrectionsSource,
  handleFile: (context: ImportContext, runs: Run[]) => Promise<Result>,
): Promise<Result> {
  const scopeRuns = listScopeRuns(workspace, scope);
  return withScratch(workspace, async (tempDirectory) => {
    const staged = await stage({ file, columnNames: listExportColumns(scopeRuns), outputDirectory: tempDirectory });
    const runs = await selectTargetRuns(workspace, scope, scopeRuns, staged);
    return handleFile({ workspace, file: staged, tempDirectory }, runs);
  });
}

/** Calls `onEdits` for each run in which at least one row is edited, while its `TRIED` table exists. */
async function evaluateCorrections(
  { workspace, file, tempDirectory }: ImportContext,
  runs: Run[],
  onEdits?: (bench: Bench, run: Run, columns: string[]) => Promise<void>,
): Promise<CorrectionsPreview> {
  const matches = await matchRecords(workspace, runs, file, tempDirectory);
  const preview = await summarizeMatches(workspace, file, matches);
  const hash = createHash("sha256");
  for (const run of runs) {
    await withProjection(workspace, run, async (bench) => {
      const { db } = bench;
      if (!(await db.exists(`FROM ${matches} WHERE run = ${literal(run.id)} AND cause IS NULL`))) return;
      const columns = await evaluateRun(bench, file, matches);
      const outcomeCounts = await db.all(
        "SELECT outcome, count(*) AS count FROM results GROUP BY outcome",
        z.object({ outcome: correctionCountsSchema.keyof(), count: z.int() }),
      );
      for (const { outcome, count } of outcomeCounts) preview[outcome] += count;
      preview.skipped_rows.push(...(await listSkippedRows(bench)));
      const { checksum } = await db.one(
        `SELECT CAST(bit_xor(md5_number(to_json((${ROW}, _state, _waived, _edits, changes)))) AS VARCHAR) AS checksum FROM ${APPLICABLE}`,
        z.object({ checksum: z.string().nullable() }),
      );
      if (checksum === null) return;
      hash.update(`${run.id}:${checksum};`);
      preview.samples.push(...(await listFixSamples(bench, ["accepted", "open"])));
      await onEdits?.(bench, run, columns);
    });
  }
  const skippedRows = preview.skipped_rows.sort((left, right) => left.record - right.record);
  return { ...preview, skipped_rows: skippedRows.slice(0, MAX_LISTED_ROWS), digest: hash.digest("hex") };
}

/** The preview of the records that need no comparison: unmatched ones, and exact copies of an earlier record. */
const summarizeMatches = (
  workspace: Workspace,
  file: StagedFile,
  matches: Sql,
): Promise<Omit<CorrectionsPreview, "digest">> =>
  withWorkspaceDb(workspace, async (db) => ({
    records: file.recordCount,
    accepted: 0,
    still_open: 0,
    unchanged: await db.count(`FROM ${matches} WHERE cause IS NULL AND is_copy`),
    already_applied: 0,
    skipped: await db.count(`FROM ${matches} WHERE cause IS NOT NULL`),
    skipped_rows: await db.all(
      `SELECT record, run, ${ROW} AS "row", cause, message FROM ${matches} WHERE cause IS NOT NULL ORDER BY record LIMIT ${MAX_LISTED_ROWS}`,
      skippedRowSchema,
    ),
    ignored_columns: file.ignoredColumns,
    samples: [],
  }));

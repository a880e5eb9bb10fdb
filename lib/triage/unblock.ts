import { z } from "zod";
import type { DuckDb } from "@/lib/engine/duckdb";
import { isLazaretError, refused } from "@/lib/errors";
import { isInFile } from "@/lib/intake/reading";
import { checkFile } from "@/lib/run/check-file";
import { hasStalePredecessor, loadRunGraph, updateReplacements } from "@/lib/run/dataset-runs";
import { isBlocked, type Report } from "@/lib/run/report-schema";
import { getRun, MATCHES, ORIGINAL, type Run, runFile } from "@/lib/run/run";
import type { RunGraph } from "@/lib/run/run-graph";
import { hasFileRowNumbers } from "@/lib/run/run-relation";
import { quarantinedRows, storedParquet } from "@/lib/run/stored-rows";
import { literal, literals } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { listed } from "@/lib/words";
import { entriesOfRun } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { withOwnDb } from "@/lib/workspace/workspace-db";
import { attemptDecision, type Commit } from "./attempt";
import { gatherCarried } from "./carried-decisions";
import { carryOver, commitCarried } from "./carry-over";
import { commitDecision, type Decider, noRows, requireDecidable, stepOf } from "./decision";
import { type DecisionResult, type Grounds, groundsSchema } from "./decision-schema";
import type { Outcome } from "./outcome";
import { projectionIn } from "./projections";
import { loadRowHistory } from "./row-versions";
import { findRunConflict } from "./run-conflicts";
import { supersedeOpenRows } from "./supersede";

/**
 * Lets a blocked run's accepted rows go downstream. A blocked replacement takes effect here. If other runs have changed
 * so that some of its clean rows no longer are, its file is checked again, and the run that this makes is unblocked.
 */
export async function unblock(
  workspace: Workspace,
  id: string,
  grounds: Grounds,
  decider: Decider,
): Promise<DecisionResult> {
  const parsed = groundsSchema.parse(grounds);
  const attempt = (runId: string, isRecheck: boolean): Promise<DecisionResult> =>
    attemptDecision(
      workspace,
      "unblock",
      [runId],
      decider,
      () => prepareUnblock(workspace, getRun(workspace, runId), parsed, decider, isRecheck),
      {
        isRunLevel: true,
      },
    );
  const run = getRun(workspace, id);
  const result = await attempt(id, false).catch(async (error) => {
    if (!isLazaretError(error) || !error.details.isOutdated || run.record.lake) throw error;
    const { run: newRunId } = await checkAgain(workspace, run, decider);
    return { ...(await attempt(newRunId, true)), run: newRunId };
  });
  await supersedeOpenRows(workspace, run.row.dataset, decider.at);
  return result;
}

async function prepareUnblock(
  workspace: Workspace,
  run: Run,
  grounds: Grounds,
  decider: Decider,
  isRecheck: boolean,
): Promise<Commit> {
  const { id, row, record, version } = run;
  requireDecidable(run);
  const blocking = version.contract.checks.find(
    (check) => check.step && record.checks.some((one) => one.id === check.id && one.blocks),
  );
  const step = stepOf(run, grounds.step, blocking?.step);
  if (!isBlocked(row) && !isRecheck)
    throw refused(`Run ${id} is ${row.unblocked ? "already unblocked" : "not blocked"}.`);
  const absent = record.reading.columns.filter((column) => !isInFile(column)).map(({ name }) => name);
  if (absent.length > 0)
    throw refused(
      `Run ${id} cannot be unblocked while it has no column ${listed(absent, "or")}. Ask for a resend, or change the contract and check the file again.`,
    );

  const carried = await withOwnDb(workspace, async (db) => {
    const graph = loadRunGraph(workspace, row.dataset);
    const conflict = await findRunConflict(workspace, db, run, { sinceSeq: row.seq });
    if (conflict) throw createOutdatedError(run, conflict);
    return hasStalePredecessor(graph, row) && MATCHES in record.files ? catchUp(workspace, db, graph, run) : null;
  });
  return () => {
    if (carried) commitCarried(workspace, carried, decider.actor, decider.at);
    workspace.run(query.updateTable("runs").set({ unblocked: 1 }).where("id", "=", id));
    const parts = [{ run, step, outcome: noRows(id) }];
    const entry = commitDecision(workspace, { action: "unblock", reason: grounds.reason, parts }, decider);
    updateReplacements(workspace, row.dataset, entry.seq);
    return entry;
  };
}

const createOutdatedError = ({ id, record }: Run, cause: string): Error =>
  refused(
    `Run ${id} is out of date: ${cause}. Check the ${record.source ? "table" : "file"} again, then unblock that run.`,
    {
      isOutdated: true,
    },
  );

/** Throws if the new run is blocked for a cause that whoever unblocks has not seen. */
async function checkAgain(workspace: Workspace, run: Run, { actor, at }: Decider): Promise<Report> {
  const { record, row } = run;
  const report = await checkFile(workspace, {
    file: { path: runFile(run, ORIGINAL), name: record.file },
    contract: { dataset: row.dataset, version: record.contractVersion },
    source: record.source ?? undefined,
    at: new Date(record.at),
    replaces: run.id,
    isRecheck: true,
    actor,
    loggedAt: at,
  });
  const hasNewOverlap = report.overlaps.some((id) => !record.overlaps.includes(id));
  const newCause = report.checks.find(
    ({ id, kind, blocks }) =>
      blocks && (kind === "overlap" ? hasNewOverlap : !record.checks.some((old) => old.id === id && old.blocks)),
  );
  if (newCause)
    throw refused(
      `Other runs have changed since run ${run.id} was checked, so it was checked again, as run ${report.run}. That run is also blocked by ${newCause.id}. ${newCause.detail ?? ""}`.trim(),
      { run: report.run },
    );
  return report;
}

/** Carries over what was decided on the previous versions of its rows while this run waited. Its own decisions stand. */
async function catchUp(workspace: Workspace, db: DuckDb, graph: RunGraph, run: Run): Promise<Outcome | null> {
  const matches = storedParquet(run, MATCHES);
  const matched = await db.all(`SELECT DISTINCT from_run AS id FROM ${matches}`, z.object({ id: z.string() }));
  const previousRuns = matched
    .map(({ id }) => graph.getRun(id))
    .filter(({ purged, withdrawn }) => !purged && !withdrawn);
  const rows = quarantinedRows(run);
  for (const row of previousRuns) {
    const history = await loadRowHistory(db, workspace, { ...getRun(workspace, row.id), row });
    const decidedSince = `SELECT ${ROW} FROM ${history?.table} WHERE _is_current AND _seq > ${run.row.seq} AND (_state = 'rejected' OR cardinality(_edits) > 0)`;
    const unreachable = `FROM ${matches} ANTI JOIN ${rows} USING (${ROW}) WHERE from_run = ${literal(row.id)} AND from_row IN (${decidedSince})`;
    if (history && (await db.exists(unreachable)))
      throw createOutdatedError(
        run,
        `a row that it holds as clean has since had a fix or a rejection in run ${row.id}`,
      );
  }
  const uniqueIds = run.version.contract.checks.filter(({ kind }) => kind === "unique").map(({ id }) => id);
  const carried = await gatherCarried(db, workspace, {
    matches,
    previousRuns,
    sameBytesRunId: previousRuns.find(
      ({ id, sha256 }) => sha256 === run.row.sha256 && hasFileRowNumbers(getRun(workspace, id)),
    )?.id,
    reading: run.record.reading,
    rows: `(SELECT *, list_has_any(CAST(_failed AS VARCHAR[]), CAST([${literals(uniqueIds)}] AS VARCHAR[])) AS _is_duplicate FROM ${rows})`,
  });
  const carrySeqs = entriesOfRun(workspace, run.id, ["carry"]).map(({ seq }) => seq);
  const ownRows = `SELECT ${ROW} FROM held WHERE _seq NOT IN (${[0, ...carrySeqs].join(", ")})`;
  return carryOver(workspace, await projectionIn(db, workspace, run), carried, ownRows);
}

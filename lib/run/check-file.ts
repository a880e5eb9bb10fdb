import { link, mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import type { Actor } from "@/lib/actor";
import { refuseToUndoBrowserEdits } from "@/lib/contract/browser-edits";
import {
  type ContractSource,
  type NamedFile,
  type PreparedContract,
  prepareContract,
  preparedVersion,
} from "@/lib/contract/prepare";
import { getKeyColumns } from "@/lib/contract/record-key";
import { commitContract, placeReferences } from "@/lib/contract/store";
import { getContract } from "@/lib/contract/version";
import { DEFAULT_MEMORY_LIMIT, type DuckDb, withDuckDb } from "@/lib/engine/duckdb";
import { isLazaretError } from "@/lib/errors";
import { announceRun } from "@/lib/incident/follow-run";
import { failUnread } from "@/lib/incident/unreadable-file";
import { loadRows } from "@/lib/intake/load-rows";
import { findRunsWithSameRows } from "@/lib/records/content-digest";
import { assertNotExport } from "@/lib/triage/corrections/export-guard";
import { countsAfter } from "@/lib/triage/decision";
import { hasRules } from "@/lib/triage/rules/store";
import { supersedeOpenRows } from "@/lib/triage/supersede";
import { MOVED, untilCommitted } from "@/lib/workspace/ledger";
import { withScratch } from "@/lib/workspace/stored-files";
import type { Workspace } from "@/lib/workspace/workspace";
import { commitRun } from "./commit-run";
import { advanceEffectiveTime, countPurges, describeRunStates, loadRunGraph } from "./dataset-runs";
import { affectsEarlierRuns, DRY_RUN_ID } from "./dry-run";
import { exportFailures } from "./failures";
import { loadedRows, type MadeRun, makeRun, type RunRows, type Stage } from "./make-run";
import { type Original, receiveOriginal } from "./original";
import { OutFiles } from "./out-files";
import { getPreviousCurrencies } from "./previous-currencies";
import { getReport, reportOf } from "./report";
import type { Report } from "./report-schema";
import { FAILURES, getRun, ORIGINAL, type RunFacts, type RunRow, runDir } from "./run";
import { isVersioned } from "./run-graph";
import { type IncomingFile, resolveRunRelation } from "./run-relation";

export interface CheckRequest {
  file: NamedFile;
  /** A contract, which is stored as a new version if it differs, or the dataset whose current contract to use. */
  contract: ContractSource | { dataset: string; version?: number };
  actor: Actor;
  /** The run's time. Unless given it is now, and a resend keeps its predecessor's position among the runs. */
  at?: Date;
  /** For example data: when the ledger says it happened. */
  loggedAt?: Date;
  replaces?: string;
  /** What identifies the table that `file` was read from. Its checks are snapshots, unless the contract says otherwise. */
  source?: string;
  /** For rows that are not in `file`, which then only describes them. */
  rows?(db: DuckDb, prepared: PreparedContract): RunRows;
  /** Makes a new run in place of the one that has these bytes, even under the same contract. */
  isRecheck?: boolean;
  /** Records nothing. */
  dryRun?: boolean;
  /** Makes it a dry run if the file affects earlier runs. */
  onlyNew?: boolean;
  memoryLimit?: string;
  onStage?(stage: Stage): void;
  /** A folder for copies of the run's three files. */
  out?: string;
}

/** Checks a file and records the run. Whatever goes wrong, the workspace has all of the run or none of it. */
export function checkFile(workspace: Workspace, request: CheckRequest): Promise<Report> {
  const startTime = new Date();
  return withScratch(workspace, async (outer) => {
    const original = await receiveOriginal(request.file, outer);
    return untilCommitted(async () => {
      const scratch = await mkdtemp(join(outer, "attempt-"));
      const options = { memoryLimit: request.memoryLimit ?? DEFAULT_MEMORY_LIMIT, spillTo: join(scratch, "spill") };
      const purgeCount = countPurges(workspace);
      return withDuckDb((db) => attempt(workspace, db, scratch, original, request, startTime), options).catch(
        (error) =>
          // A purge may have removed the files of a run that this one was being compared with.
          !isLazaretError(error) && countPurges(workspace) > purgeCount ? MOVED : Promise.reject(error),
      );
    }).finally(original.settled);
  });
}

async function attempt(
  workspace: Workspace,
  db: DuckDb,
  scratch: string,
  original: Original,
  request: CheckRequest,
  startTime: Date,
): Promise<Report | typeof MOVED> {
  const { actor, replaces, isRecheck, source = null, onStage = () => {} } = request;
  const prepared = await contractFor(workspace, db, scratch, request);
  const { dataset } = prepared.contract;
  const loadMode = prepared.contract.loadMode ?? (source === null ? null : "snapshot");
  const graph = loadRunGraph(workspace, dataset);
  // Only a file of a known size can be a known file, so most need not wait for their checksum.
  const sha256 = graph.runs.some(({ bytes }) => bytes === original.bytes) ? (await original.checksum()).sha256 : null;
  const incoming: IncomingFile = {
    dataset,
    sha256,
    sameRowsRunIds: [],
    contractDigest: prepared.digest,
    loadMode,
    source,
    at: request.at,
    replaces,
    isRecheck,
  };
  await using outFiles = request.out === undefined ? null : new OutFiles(request.out);
  const answer = async (report: Report, dir: string, dryRunFacts?: RunFacts): Promise<Report> => {
    await outFiles?.publish(report, dir, async () => {
      const path = join(scratch, FAILURES);
      await exportFailures(db, dryRunFacts ?? getRun(workspace, report.run), path);
      return path;
    });
    return report;
  };
  const answerRepeat = async (run: RunRow): Promise<Report> =>
    answer(await repeat(workspace, run, prepared, request), runDir(workspace, run.id));
  const sameBytesRun = resolveRunRelation(workspace, graph, incoming).repeats;
  if (sameBytesRun) return answerRepeat(sameBytesRun);

  const load = async (): Promise<RunRows> => {
    onStage("reading");
    const loaded = await loadRows(db, original.readFrom, prepared.contract, {
      into: "file_rows",
      scratch,
      onScan: original.beginCopy,
      runTime: request.at,
      previousCurrencies: getPreviousCurrencies(workspace, graph),
    }).catch((error) => failUnread(workspace, prepared, request, error));
    if (!source) assertNotExport(request.file.name, loaded.reading);
    return loadedRows(workspace, db, "file_rows", loaded);
  };
  const rows = request.rows?.(db, prepared) ?? (await load());
  if (source === null && loadMode !== "append") {
    const candidates = graph.runs.filter((run) => run.source === null && run.sha256 !== sha256);
    const sameRowsRuns = await findRunsWithSameRows(
      workspace,
      rows.records,
      candidates,
      getKeyColumns(prepared.contract),
    );
    incoming.sameRowsRunIds = sameRowsRuns.map(({ id }) => id);
  }
  const relation = resolveRunRelation(workspace, graph, incoming);
  if (relation.repeats) return answerRepeat(relation.repeats);

  const at = request.at ?? startTime;
  // A resend of an old file must not pass for the newest version of its records.
  const effectiveAt = request.at?.toISOString() ?? relation.replaces?.effective_at ?? at.toISOString();
  const file = request.file.name;
  const made = await makeRun(
    { workspace, db, scratch, prepared, graph, relation, loadMode, file, source, at, effectiveAt, onStage, outFiles },
    rows,
  );
  const checksum = await original.checksum();
  if (request.dryRun || (request.onlyNew && affectsEarlierRuns(made.record)))
    return answer(dryReport(made, dataset), made.dir, made);

  await link(original.copy, join(made.dir, ORIGINAL));
  // Under `append`, a file is compared with no run that it neither equals nor replaces.
  const isCompared = (run: RunRow): boolean =>
    loadMode !== "append" || replaces !== undefined || run.sha256 === checksum.sha256;
  const hasSameRuns = (): boolean =>
    describeRunStates(loadRunGraph(workspace, dataset).runs.filter(isCompared)) ===
    describeRunStates(graph.runs.filter(isCompared));
  const moved = await commitRun(workspace, made, {
    prepared,
    original: checksum,
    actor,
    loggedAt: request.loggedAt,
    stillHolds: hasSameRuns,
  });
  return moved ?? (await answer(await afterRules(workspace, made.id, dataset, request), runDir(workspace, made.id)));
}

/** The report once standing rules have decided. The run's alerts waited for that, so they count what is still open. */
async function afterRules(
  workspace: Workspace,
  run: string,
  dataset: string,
  { loggedAt }: CheckRequest,
): Promise<Report> {
  await supersedeOpenRows(workspace, dataset, loggedAt);
  const notices = hasRules(workspace, dataset, loggedAt)
    ? await (await import("@/lib/triage/rules/apply-rules")).applyRules(workspace, run, loggedAt)
    : [];
  announceRun(workspace, run, loggedAt);
  const report = getReport(workspace, run);
  return { ...report, notices: [...report.notices, ...notices] };
}

async function contractFor(
  workspace: Workspace,
  db: DuckDb,
  scratch: string,
  { contract, actor, dryRun }: CheckRequest,
): Promise<PreparedContract> {
  if ("dataset" in contract)
    return preparedVersion(workspace, getContract(workspace, contract.dataset, contract.version));
  const prepared = await prepareContract(workspace, db, contract, scratch);
  if (actor.via !== "browser" && !dryRun) await refuseToUndoBrowserEdits(workspace, prepared);
  return prepared;
}

async function repeat(
  workspace: Workspace,
  row: RunRow,
  prepared: PreparedContract,
  request: CheckRequest,
): Promise<Report> {
  const { dryRun, actor } = request;
  if (!dryRun) {
    // Its comments or its runbook may be new.
    await placeReferences(workspace, prepared);
    commitContract(workspace, prepared, actor);
    if (request.at && isVersioned(row.load_mode)) advanceEffectiveTime(workspace, row, request.at);
  }
  const report = dryRun ? getReport(workspace, row.id) : await afterRules(workspace, row.id, row.dataset, request);
  const notice = `This ${row.source === null ? "file" : "table"} was already checked under this contract, as run ${row.id}. Nothing was counted again.`;
  return { ...report, repeat: true, notices: [...report.notices, notice] };
}

function dryReport({ record, carried }: MadeRun, dataset: string): Report {
  const counts = carried ? countsAfter(record.counts, carried.moved) : record.counts;
  const report = reportOf(
    { id: DRY_RUN_ID, dataset, ...counts, unblocked: 0, replaced_by: null, purged: 0, withdrawn: 0, superseded: 0 },
    record,
  );
  return { ...report, notices: [...report.notices, "This was a dry run: nothing was recorded."] };
}

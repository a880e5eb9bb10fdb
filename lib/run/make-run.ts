import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { failedAny } from "@/lib/checks/verdicts";
import { unenforcedNotices } from "@/lib/contract/odcs/unenforced";
import type { PreparedContract } from "@/lib/contract/prepare";
import { getKeyColumns } from "@/lib/contract/record-key";
import type { LoadMode } from "@/lib/contract/vocabulary";
import type { DuckDb } from "@/lib/engine/duckdb";
import type { LoadedRows } from "@/lib/intake/source";
import { compareRecords } from "@/lib/records/compare-records";
import { IncomingRecords } from "@/lib/records/incoming-records";
import { LocalRecordStore } from "@/lib/records/local-store";
import { MATCHES_TABLE, ROWS_WITH_DECISIONS } from "@/lib/records/match-versions";
import { listCrossRunChecks } from "@/lib/records/taken-keys";
import type { Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { gatherCarried } from "@/lib/triage/carried-decisions";
import { carryOver } from "@/lib/triage/carry-over";
import type { Outcome } from "@/lib/triage/outcome";
import { Projection } from "@/lib/triage/projection";
import { newId } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import type { Surroundings } from "./build-lookups";
import { assertBalance } from "./counts";
import { getDatasetVersion } from "./dataset-runs";
import { FLAGGED, type Judgement, judgeRows } from "./judge-rows";
import { KeyGuard } from "./key-guard";
import type { Place } from "./other-runs";
import type { OutFiles } from "./out-files";
import { statusOf } from "./results";
import { getRunRow, type Lake, type RunFacts, type RunRecord } from "./run";
import { isCounted, type RunGraph } from "./run-graph";
import type { RunRelation } from "./run-relation";
import { withinTimeLimit } from "./time-limit";
import { type Written, writeRunFiles } from "./write-files";

export type Stage = "reading" | "checking" | "storing";

export interface Making {
  workspace: Workspace;
  db: DuckDb;
  scratch: string;
  prepared: PreparedContract;
  graph: RunGraph;
  relation: RunRelation;
  loadMode: LoadMode | null;
  file: string;
  source: string | null;
  at: Date;
  /** See the column `runs.effective_at`. */
  effectiveAt: string;
  onStage(stage: Stage): void;
  outFiles?: OutFiles | null;
}

/** A run whose files are in scratch, and which the ledger does not know yet. */
export interface MadeRun extends RunFacts {
  /** The decisions that it takes over from earlier runs. */
  carried: Outcome | null;
  /** Just before the commit: takes account of the decisions since it was judged that do not concern it. */
  refreshBasis(): Promise<void>;
  /** Whether the decisions on other runs that it rests on still stand as they did. */
  basisHolds(): boolean;
}

export interface Stored extends Written {
  lake?: Lake;
}

/** A run's rows, wherever they are. */
export interface RunRows {
  records: IncomingRecords;
  /** The `host:port` of the Trino cluster that has them. */
  cluster: string | null;
  judge(surroundings: Surroundings, alsoFlag?: Sql): Promise<Judgement>;
  drop?(): Promise<void>;
  /** Completes the run once the files of its judged rows are in `dir`. */
  stored(runId: string, dir: string, written: Written): Promise<Stored>;
}

/** Rows that intake has loaded into DuckDB. */
export function loadedRows(workspace: Workspace, db: DuckDb, rows: Sql, { reading, total, drop }: LoadedRows): RunRows {
  const records = new IncomingRecords(new LocalRecordStore(workspace, db), rows, reading, total);
  return {
    records,
    cluster: null,
    drop,
    judge: (surroundings, alsoFlag) => judgeRows(db, rows, total, surroundings, alsoFlag),
    stored: (runId, dir, written) => records.saveIndex(db, runId, dir).then(() => written),
  };
}

export async function makeRun(making: Making, rows: RunRows): Promise<MadeRun> {
  const { workspace, db, scratch, prepared, graph, relation, loadMode, source } = making;
  const { contract } = prepared;
  const { records, cluster } = rows;
  const { reading, total } = records;
  const id = newId("r");
  const at = making.at.toISOString();
  const predecessorIds = relation.predecessors.map((run) => run.id);
  const place: Place = { dataset: contract.dataset, runId: id, predecessorIds, loadMode, source, at };
  let datasetVersion = Math.max(0, ...graph.runs.map(({ head }) => head));

  making.onStage("checking");
  const keyColumns = getKeyColumns(contract);
  const comparison = await compareRecords({ ...making, incoming: records, keyColumns, cluster });
  const hasMatches = comparison.previousRuns.length > 0;
  const keyGuard = new KeyGuard(
    new LocalRecordStore(workspace, db),
    records,
    place,
    contract,
    relation.predecessors.filter(isCounted),
  );
  const crossRunChecks = listCrossRunChecks(contract, loadMode === null);
  const surroundings: Surroundings = {
    workspace,
    prepared,
    place,
    reading,
    scratch,
    crossRunChecks,
    inputType: source ? "table" : "file",
    feed: comparison.findings,
    loadTakenKeys: (check, table) => keyGuard.loadTakenKeys(check, table),
  };
  const judgement = await rows.judge(surroundings, hasMatches ? ROWS_WITH_DECISIONS : undefined);
  const uniqueChecks = judgement.checks.filter(({ check }) => check.kind === "unique");
  const carried = hasMatches
    ? await gatherCarried(db, workspace, {
        matches: MATCHES_TABLE,
        previousRuns: comparison.previousRuns,
        sameBytesRunId: relation.sameBytes?.id,
        reading,
        rows: `(SELECT *, ${failedAny(uniqueChecks)} AS _is_duplicate FROM ${FLAGGED})`,
      })
    : null;

  making.onStage("storing");
  const dir = join(scratch, id);
  await mkdir(dir, { mode: 0o700 });
  const matches = `(SELECT ${ROW}, from_run, from_row FROM ${MATCHES_TABLE})`;
  const replacing = carried ? { matches, carried: carried.mustHold } : undefined;
  const written = await withinTimeLimit(db, contract, total, () =>
    writeRunFiles(db, dir, contract, judgement, { replacing, afterClean: rows.drop, outFiles: making.outFiles }),
  );
  const { files, clean, held, lake } = await rows.stored(id, dir, written);
  const counts = { total, clean, open: held, released: 0, fixed: 0, rejected: 0 };
  assertBalance(counts);

  const replaces = relation.replaces ?? comparison.previousSnapshot;
  const record: RunRecord = {
    file: making.file,
    source,
    lake,
    at,
    effectiveAt: making.effectiveAt,
    loadMode,
    counts,
    reading,
    files,
    contractVersion: prepared.version ?? 0,
    status: statusOf(judgement.results, judgement.quarantined),
    quarantined: judgement.quarantined,
    checks: judgement.results,
    skipped: judgement.skipped,
    messageTemplates: written.messageTemplates,
    notices: [
      ...(source ? [`The rows are those of ${source}.`] : []),
      ...(replaces?.purged ? [`Run ${replaces.id} was purged, so none of its decisions carry over.`] : []),
      ...comparison.notices,
      ...reading.notices,
      ...judgement.notices,
      ...unenforcedNotices(prepared.text),
    ],
    lineage: relation.replaces?.lineage ?? id,
    replaces: replaces?.id ?? null,
    predecessors: predecessorIds,
    overlaps: comparison.findings.overlaps.map(({ run }) => run),
    inheritedRows: comparison.inheritedRows,
  };
  const run: RunFacts = { id, dir, version: prepared, record };
  const outcome = carried?.rowCount ? await carryOver(workspace, await Projection.load(db, run), carried) : null;
  return {
    ...run,
    record: { ...record, changes: { ...comparison.changes, carried: outcome?.count ?? 0 } },
    carried: outcome,
    async refreshBasis() {
      const latestVersion = getDatasetVersion(workspace, contract.dataset);
      // A carried fix may have a key that the file lacks, and a cluster's keys are not in the index.
      const canRefresh = cluster === null && !carried?.columns.length;
      if (latestVersion !== datasetVersion && canRefresh && !(await keyGuard.hasNewlyTakenKeys()))
        datasetVersion = latestVersion;
    },
    basisHolds: () =>
      (carried?.matchedRuns ?? []).every(({ id: runId, head }) => getRunRow(workspace, runId).head === head) &&
      (crossRunChecks.length === 0 || datasetVersion === getDatasetVersion(workspace, contract.dataset)),
  };
}

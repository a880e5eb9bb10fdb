import { getContract } from "@/lib/contract/version";
import { counted, formatCount } from "@/lib/words";
import type { Workspace } from "@/lib/workspace/workspace";
import { countsOf } from "./counts";
import type { Counts, Report } from "./report-schema";
import { noSuchRun, type RunRecord, type RunRow, recordOf, runsWithRecords } from "./run";

type Standing = Counts &
  Pick<RunRow, "id" | "dataset" | "unblocked" | "replaced_by" | "superseded" | "withdrawn" | "purged">;

export const reportOf = (row: Standing, record: RunRecord): Report => ({
  run: row.id,
  dataset: row.dataset,
  status: record.status,
  repeat: false,
  unblocked: row.unblocked === 1,
  counts: countsOf(row),
  checks: record.checks,
  notices: record.notices,
  summary: summaryOf(record),
  file: record.file,
  at: record.at,
  contract_version: record.contractVersion,
  unchecked_columns: record.reading.columns.filter(({ source }) => source === "extra").map(({ name }) => name),
  replaces: record.replaces,
  replaced_by: row.replaced_by,
  superseded: row.superseded === 1,
  withdrawn: row.withdrawn === 1,
  purged: row.purged === 1,
  load_mode: record.loadMode,
  changes: record.changes ?? null,
  overlaps: record.overlaps,
  in_lake: record.lake && true,
});

export function getReport(workspace: Workspace, run: string): Report {
  const row = workspace.get(runsWithRecords.where("runs.id", "=", run));
  if (!row) throw noSuchRun(run);
  return reportOf(row, recordOf(row));
}

export interface RunsWanted {
  dataset?: string;
  /** Only runs that come after this one in the list. */
  after?: string;
  limit?: number;
}

/** Newest first, in the order that they were recorded. */
export function listReports(workspace: Workspace, { dataset, after, limit = -1 }: RunsWanted = {}): Report[] {
  let runs = runsWithRecords.orderBy("runs.seq", "desc").limit(limit);
  if (dataset !== undefined) runs = runs.where("runs.dataset", "=", getContract(workspace, dataset).dataset);
  if (after !== undefined)
    runs = runs.where("runs.seq", "<", ({ selectFrom }) =>
      selectFrom("runs as last").select("last.seq").where("last.id", "=", after),
    );
  return workspace.all(runs).map((row) => reportOf(row, recordOf(row)));
}

function summaryOf({ counts: { total }, quarantined, checks }: RunRecord): string {
  const rows =
    quarantined > 0
      ? `${formatCount(quarantined)} of ${counted(total, "row")} quarantined.`
      : `${counted(total, "row")}, none quarantined.`;
  const findings = checks.flatMap(({ kind, level, status, blocks, id, failed, brief, detail }) => {
    if (status !== "failed") return [];
    // Its own finding would repeat the first sentence.
    if (kind === "max_quarantined") return ["That is more than the contract allows."];
    return level === "file"
      ? [brief ?? detail]
      : blocks
        ? [`${id} blocks the run with ${counted(failed, "failure")}.`]
        : [];
  });
  return [...(total > 0 || findings.length === 0 ? [rows] : []), ...new Set(findings.slice(0, 3))].join(" ");
}

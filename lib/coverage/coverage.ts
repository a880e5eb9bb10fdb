import type { Contract } from "@/lib/contract/contract";
import { datasetNames, getContract } from "@/lib/contract/version";
import { latestRuns } from "@/lib/run/overview";
import { getReport } from "@/lib/run/report";
import type { Report } from "@/lib/run/report-schema";
import { DAY } from "@/lib/time";
import { computeCheckDigest } from "@/lib/workspace/check-digest";
import type { Workspace } from "@/lib/workspace/workspace";
import { columnCoverage, datasetCoverage } from "./cells";
import { checkRecords } from "./check-records";
import { type Coverage, type DatasetCoverage, isGap, PERIODS, type Period } from "./coverage-schema";
import { trendsOf } from "./trends";

export interface CoverageWanted {
  dataset?: string;
  /** Left out: the shortest period that holds the latest run. */
  days?: Period;
}

const failing = ({ cells }: DatasetCoverage): number => cells.filter(({ state }) => state === "failing").length;
const gaps = ({ cells }: DatasetCoverage): number => cells.filter(isGap).length;

/** `report` without the results of checks whose definition differs in the `current` contract. */
function omitChangedChecks(workspace: Workspace, report: Report, current: Contract): Report {
  const mapDigests = ({ checks }: Contract): Map<string, string> =>
    new Map(checks.map((check) => [check.id, computeCheckDigest(check)]));
  const runDigests = mapDigests(getContract(workspace, report.dataset, report.contract_version).contract);
  const currentDigests = mapDigests(current);
  return { ...report, checks: report.checks.filter(({ id }) => runDigests.get(id) === currentDigests.get(id)) };
}

/** What the current contracts check, judged by each dataset's last run, and how that has gone over time. */
export function getCoverage(workspace: Workspace, { dataset, days }: CoverageWanted = {}, now = new Date()): Coverage {
  const names = dataset === undefined ? datasetNames(workspace) : [dataset];
  const subjects = names.map((name) => {
    const [latest] = latestRuns(workspace, name, 1);
    const { contract } = getContract(workspace, name);
    return { contract, last: latest ? omitChangedChecks(workspace, getReport(workspace, latest.run), contract) : null };
  });
  const idle = Math.min(...subjects.map(({ last }) => (last ? now.getTime() - Date.parse(last.at) : Infinity)));
  const period = days ?? PERIODS.find((length) => idle < (length - 1) * DAY) ?? PERIODS[0];
  const records = subjects.flatMap(({ contract }) => checkRecords(workspace, contract));
  return {
    datasets: subjects
      .map(({ contract, last }) => datasetCoverage(contract, last))
      .sort((a, b) => failing(b) - failing(a) || gaps(b) - gaps(a)),
    columns: dataset === undefined ? null : subjects.flatMap(({ contract, last }) => columnCoverage(contract, last)),
    trends: trendsOf(workspace, names, period, now),
    never_failed: records.filter(({ runs, failures }) => runs > 0 && failures === 0).sort((a, b) => b.runs - a.runs),
    mostly_waived: records.filter(({ waived, failures }) => 2 * waived > failures).sort((a, b) => b.waived - a.waived),
  };
}

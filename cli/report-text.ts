import { SEVERITIES } from "@/lib/contract/vocabulary";
import { describeChanges, hasPreviousVersions } from "@/lib/run/describe-changes";
import { type CheckResult, type Counts, isBlocked, type Report, ROW_STATES } from "@/lib/run/report-schema";
import { counted, formatCount } from "@/lib/words";
import { table } from "./output";
import { printable } from "./printable";

export const balanceText = (counts: Counts): string =>
  `${counted(counts.total, "row")} = ${ROW_STATES.map((state) => `${formatCount(counts[state])} ${state}`).join(" + ")}`;

export function statusText({ status, unblocked, replaced_by, withdrawn, purged }: Report): string {
  return [
    status,
    unblocked && "unblocked",
    replaced_by && `replaced by ${replaced_by}`,
    withdrawn && "withdrawn",
    purged && "purged",
  ]
    .filter(Boolean)
    .join(", ");
}

const worstFirst = (a: CheckResult, b: CheckResult): number =>
  Number(b.blocks) - Number(a.blocks) ||
  Number(b.failed > 0) - Number(a.failed > 0) ||
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
  b.failed - a.failed;

function resultText({ status, blocks, on_fail }: CheckResult): string {
  if (status !== "failed") return status.replace("_", " ");
  return blocks ? "BLOCKS" : on_fail === "warn" ? "warns" : "failed";
}

function nextStep(report: Report): string | false {
  if (report.replaced_by || report.withdrawn || report.purged) return false;
  if (isBlocked(report)) return "Nothing of this run goes downstream while it is blocked.";
  return (
    report.counts.open > 0 &&
    `Clear the open rows with \`lazaret serve\`, or start from \`lazaret causes ${report.run}\`.`
  );
}

/** `isLocal` says that the run is in this workspace, so that a person at a terminal can be told the next command. */
export function reportText(report: Report, { isLocal }: { isLocal: boolean }): string {
  // No other check judges a malformed record, which is not worth a line for each.
  const malformed = report.checks.find(({ kind }) => kind === "structure")?.failed ?? 0;
  const notable = report.checks
    .filter(({ status, not_judged }) => status !== "passed" || not_judged > malformed)
    .sort(worstFirst);
  // Absent columns are said once, and not again for each of their checks.
  const lacksColumns = notable.some(({ id, status }) => id === "columns" && status === "failed");
  const unrun = notable.filter(({ level, status }) => lacksColumns && level === "row" && status === "not_run");
  const rows = notable.filter((check) => check.level === "row" && !unrun.includes(check));
  const files = notable.filter(({ level }) => level === "file");
  const head = (check: CheckResult): string[] => [check.id, resultText(check), check.dimension, check.severity];
  const quiet = report.checks.length - notable.length;
  const unchecked = report.unchecked_columns;
  return [
    [
      `${report.dataset}: ${report.file}, run ${report.run} (${statusText(report)})`,
      report.summary,
      balanceText(report.counts),
      ...(report.changes && hasPreviousVersions(report.changes) ? [describeChanges(report.changes)] : []),
    ]
      .map(printable)
      .join("\n"),
    rows.length > 0 &&
      table(
        ["Row check", "Result", "Dimension", "Severity", "Failed", "Not judged", "Rule"],
        rows.map((check) => [...head(check), check.failed, check.not_judged, check.detail ?? check.rule]),
      ),
    files.length > 0 &&
      table(
        ["File check", "Result", "Dimension", "Severity", "Found"],
        files.map((check) => [...head(check), check.detail]),
      ),
    [
      `${counted(quiet, notable.length > 0 ? "other check" : "check")} passed.`,
      ...(unrun.length > 0 ? [`${counted(unrun.length, "row check")} could not run.`] : []),
      ...(unchecked.length > 0 ? [`Unchecked columns: ${unchecked.join(", ")}.`] : []),
      ...report.notices,
    ]
      .map(printable)
      .join("\n"),
    isLocal && process.stdout.isTTY && nextStep(report),
  ]
    .filter(Boolean)
    .join("\n\n");
}

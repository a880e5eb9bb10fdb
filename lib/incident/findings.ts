import { SEVERITIES, type Severity } from "@/lib/contract/vocabulary";
import type { CheckResult, Report } from "@/lib/run/report-schema";
import { isBlocked } from "@/lib/run/report-schema";
import type { RunRow } from "@/lib/run/run";
import { counted, formatCount, listed } from "@/lib/words";
import type { AlertKind } from "./alerts/alert-schema";

/** One thing that someone should hear of. */
export interface Finding {
  kind: AlertKind;
  severity: Severity;
  summary: string;
  checks: CheckResult[];
}

export const worstOf = (all: readonly { severity: Severity }[]): Severity =>
  SEVERITIES.find((severity) => all.some((one) => one.severity === severity)) ?? "low";

/** A blocked run may be abandoned with its rows open, as none of it goes downstream. */
export const rowsToDecide = (run: RunRow): number =>
  isBlocked(run) || run.replaced_by || run.withdrawn || run.purged ? 0 : run.open;

export const isStale = ({ kind, status }: CheckResult): boolean => kind === "fresh_within" && status === "failed";

const said = ({ id, failed, level, brief, detail }: CheckResult): string =>
  level === "file" ? (brief ?? detail ?? `${id} failed.`) : `${counted(failed, "row")} failed ${id}.`;

/** Beside the count of quarantined rows, a warning's count would pass for their cause. */
const warned = (check: CheckResult): string =>
  check.level === "row" ? said(check).replace(/\.$/, ", which only warns.") : said(check);

/** What a run, as it stands now, needs someone for. The first is the gravest. */
export function findingsOf({ checks, counts, status, unblocked }: Report): Finding[] {
  const failed = checks
    .filter((check) => check.status === "failed")
    .toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || b.failed - a.failed);
  const holding = failed.filter(({ level, on_fail }) => level === "row" && on_fail !== "warn");
  const stale = failed.filter(isStale);
  const warnings = failed.filter((check) => check.on_fail === "warn" && !check.blocks && !isStale(check));
  const findings: Finding[] = [];
  const add = (kind: AlertKind, about: CheckResult[], summary: string, least: Severity = "low"): number =>
    findings.push({ kind, severity: worstOf([...about, { severity: least }]), summary, checks: about });

  if (isBlocked({ status, unblocked })) {
    const blocking = failed.filter(({ blocks }) => blocks);
    const causes = blocking.slice(0, 3).map(said).join(" ");
    add("run_blocked", [...new Set([...blocking, ...holding])], `Nothing goes downstream. ${causes}`, "high");
  } else if (counts.open > 0) {
    const decided = counts.total - counts.clean - counts.open;
    const rest = decided > 0 ? `, and ${formatCount(decided)} more already decided` : "";
    add(
      "rows_quarantined",
      holding,
      `${formatCount(counts.open)} of ${counted(counts.total, "row")} quarantined${rest}.`,
    );
  }
  if (stale.length > 0) add("file_stale", stale, [...new Set(stale.map(said))].join(" "));
  if (warnings.length > 0) {
    const ids = warnings.map(({ id }) => id);
    add("warning", warnings, warnings.length > 3 ? `Warnings from ${listed(ids)}.` : warnings.map(warned).join(" "));
  }
  return findings;
}

import { SEVERITIES } from "@/lib/contract/vocabulary";
import type { CheckResult } from "@/lib/run/report-schema";

const STATUSES: CheckResult["status"][] = ["failed", "not_run", "passed"];

const onlyWarns = ({ on_fail, level }: CheckResult): boolean => level === "row" && on_fail === "warn";

/**
 * What blocks, then what failed by severity and size, then what only warned, then what did not run.
 * Passed checks keep the contract's order.
 */
export function worstFirst(a: CheckResult, b: CheckResult): number {
  const byStatus = STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status);
  if (byStatus !== 0 || a.status !== "failed") return byStatus;
  return (
    Number(b.blocks) - Number(a.blocks) ||
    Number(onlyWarns(a)) - Number(onlyWarns(b)) ||
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    b.failed - a.failed
  );
}

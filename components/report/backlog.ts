import type { Report } from "@/lib/run/report-schema";
import { getInactiveState } from "./run-state";

/** The open rows that someone can still decide: none once the run is replaced, withdrawn or purged. */
export const backlogOf = (report: Report): number =>
  getInactiveState(report) || report.purged ? 0 : report.counts.open;

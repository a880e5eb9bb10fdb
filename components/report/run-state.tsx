import type { ReactElement } from "react";
import { Badge } from "@/components/ui/badge";
import type { Report } from "@/lib/run/report-schema";
import { counted } from "@/lib/words";

type RunState = Pick<Report, "withdrawn" | "superseded" | "replaced_by">;

/** Why a run can no longer be decided on or exported. Null while it can. */
export function getInactiveState(run: RunState): "withdrawn" | "superseded" | "replaced" | null {
  if (run.withdrawn) return "withdrawn";
  if (!run.replaced_by) return null;
  return run.superseded ? "superseded" : "replaced";
}

/** Identifies a run without its id. */
export const formatRunLabel = ({ file, at, counts }: Report): string =>
  `${file} · ${at.slice(0, 10)} · ${counted(counts.total, "row")}`;

const BADGE_LABELS = { withdrawn: "Withdrawn", superseded: "Superseded", replaced: "Replaced" };

export function RunStateBadges({ report }: { report: Report }): ReactElement {
  const state = getInactiveState(report);
  return (
    <>
      {state && <Badge>{BADGE_LABELS[state]}</Badge>}
      {report.purged && <Badge>Purged</Badge>}
    </>
  );
}

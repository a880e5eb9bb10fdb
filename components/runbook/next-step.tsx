import { ArrowRight } from "lucide-react";
import type { ReactElement } from "react";
import { Only } from "@/components/access/caller";
import { backlogOf } from "@/components/report/backlog";
import { getInactiveState } from "@/components/report/run-state";
import { links } from "@/components/shell/links";
import { ButtonLink } from "@/components/ui/button";
import type { Incident } from "@/lib/incident/incident-schema";
import type { Report } from "@/lib/run/report-schema";
import { isBlocked } from "@/lib/run/report-schema";
import { counted } from "@/lib/words";
import { Acknowledge, Ask } from "./incident-actions";

interface NextStepProps {
  incident: Incident;
  report?: Report;
  /** The first step that is not done. */
  step?: { name: string; href: string };
}

function advice({ status, subject }: Incident, report: Report | undefined, blocked: boolean): string {
  if (report?.withdrawn) return "This run was withdrawn, so nothing is left to decide.";
  if (report?.superseded) return "A later snapshot supersedes this run, and the work goes on there.";
  if (report?.replaced_by) return "A newer run replaced this one, and the work goes on there.";
  if (status === "resolved") return "It is over. Notes and ticks can still be added.";
  if (status === "open") return "Nobody has this yet.";
  if (blocked) return "Nothing of this run goes downstream. Have it resent, or resolve the block from its report.";
  if (report && report.counts.open > 0)
    return `${counted(report.counts.open, "row needs", "rows need")} a decision: release, fix or reject.`;
  if (subject === "run") return "No row is waiting. Resolve the incident once you have seen to the rest.";
  return "It ends by itself when the file is checked. If none will come, resolve it.";
}

/** What to do now, with the one button that does it. */
export function NextStep({ incident, report, step }: NextStepProps): ReactElement {
  const { incident: id, status } = incident;
  const live = status !== "resolved";
  const isInactive = Boolean(report && getInactiveState(report));
  const blocked = report && !isInactive ? isBlocked(report) : false;
  const open = report && !blocked ? backlogOf(report) : 0;
  const variant = status === "open" ? "secondary" : "primary";
  return (
    <div className="flex flex-wrap items-center gap-x-6 gap-y-3 border-t bg-canvas p-4 print:hidden">
      <div className="min-w-0 flex-1 basis-64">
        <p className="font-medium">
          {advice(incident, report, blocked)}
          {status === "open" && !isInactive && (
            <Only for="reviewer" otherwise=" A reviewer or an admin can take it.">
              {" "}
              Acknowledge it, so that others know you do.
            </Only>
          )}
        </p>
        {step && (
          <p className="text-muted text-xs">
            Next step:{" "}
            <a href={step.href} className="link">
              {step.name}
            </a>
          </p>
        )}
      </div>
      <div className="flex flex-wrap gap-2 max-sm:w-full max-sm:*:h-10 max-sm:*:grow">
        <Only for="reviewer">{status === "open" && <Acknowledge incident={id} />}</Only>
        {report?.replaced_by && <ButtonLink href={links.runbook(report.replaced_by)}>Open the newer run</ButtonLink>}
        {live && report && (blocked || open > 0) && (
          <ButtonLink variant={variant} href={blocked ? links.report(report.run) : links.review(report.run)}>
            {blocked ? "Open the report" : `Review ${counted(open, "row")}`} <ArrowRight />
          </ButtonLink>
        )}
        <Only for="reviewer">
          {live && open === 0 && <Ask incident={id} action="resolve" variant={blocked ? "secondary" : variant} />}
          {status === "acknowledged" && <Ask incident={id} action="assign" />}
          {!live && !isInactive && <Ask incident={id} action="reopen" />}
        </Only>
      </div>
    </div>
  );
}

import type { ReactElement } from "react";
import { worstFirst } from "@/components/report/order";
import { getInactiveState } from "@/components/report/run-state";
import { Callout } from "@/components/ui/callout";
import { Card, Section } from "@/components/ui/section";
import { Sentence } from "@/components/ui/sentence";
import { FILE_GUIDANCE } from "@/lib/incident/check-entry";
import type { IncidentRecord } from "@/lib/incident/record";
import type { RunbookStep } from "@/lib/incident/runbook-schema";
import type { Report } from "@/lib/run/report-schema";
import { CheckEntries } from "./check-entries";
import { CheckEntryBody } from "./check-entry";
import { IncidentCard } from "./incident-card";
import { NextStep } from "./next-step";
import { RunbookPage } from "./runbook-page";
import { stepAnchor } from "./step-list";
import { Steps } from "./steps";

/** The first step that is not ticked, but never one before where people already are. */
function nextOf(steps: RunbookStep[], over: boolean): number {
  const logs = (...actions: string[]): number =>
    steps.findLastIndex(({ log }) => log.some((one) => actions.includes(one.type === "event" ? one.action : one.type)));
  const from = Math.max(logs("decision"), logs("acknowledge") + 1, over ? logs("resolve") + 1 : 0);
  return steps.findIndex(({ ticked }, at) => at >= from && !ticked);
}

export function IncidentScreen({
  record: { incident, runbook },
  report,
}: {
  record: IncidentRecord;
  report?: Report;
}): ReactElement {
  const next =
    incident && !(report && getInactiveState(report)) ? nextOf(runbook.steps, incident.status === "resolved") : -1;
  const name = runbook.steps[next]?.name;
  const failed = (report?.checks ?? [])
    .filter(({ status }) => status === "failed")
    .sort(worstFirst)
    .flatMap((check) => runbook.entries.filter(({ id }) => id === check.id));
  const lead = incident ? (
    <IncidentCard incident={incident} report={report} onCall={runbook.owner}>
      <NextStep incident={incident} report={report} step={name ? { name, href: `#${stepAnchor(next)}` } : undefined} />
    </IncidentCard>
  ) : (
    <Callout tone="clean">This run needed nobody, so it has no incident.</Callout>
  );
  return (
    <RunbookPage
      runbook={runbook}
      next={next}
      title={incident?.summary ?? report?.summary ?? ""}
      about={[runbook.dataset, report?.file].filter(Boolean).join(" · ")}
      lead={lead}
    >
      {failed.length > 0 && (
        <Section title="What failed" note="Worst first, each with what to do about it.">
          <CheckEntries entries={failed} report={report} />
        </Section>
      )}
      {incident && incident.subject !== "run" && (
        <Section title="What happened">
          {incident.detail && (
            <Callout tone="high">
              <Sentence>{incident.detail}</Sentence>
            </Callout>
          )}
          <Card className="p-4">
            <CheckEntryBody entry={{ ...FILE_GUIDANCE[incident.subject], level: "file", owner: runbook.owner }} />
          </Card>
        </Section>
      )}
      <Steps runbook={runbook} next={next} incident={incident?.incident} run={report?.run} />
    </RunbookPage>
  );
}

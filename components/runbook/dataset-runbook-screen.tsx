import { Pencil } from "lucide-react";
import type { ReactElement } from "react";
import { Only } from "@/components/access/caller";
import { links } from "@/components/shell/links";
import { ButtonLink } from "@/components/ui/button";
import { Section } from "@/components/ui/section";
import type { Incident } from "@/lib/incident/incident-schema";
import type { Runbook } from "@/lib/incident/runbook-schema";
import { CheckEntries } from "./check-entries";
import { IncidentList } from "./incident-list";
import { RunbookPage } from "./runbook-page";
import { Steps } from "./steps";

interface DatasetRunbookProps {
  runbook: Runbook;
  unresolved: Incident[];
  /** The latest few. */
  resolved: Incident[];
}

export function DatasetRunbookScreen({ runbook, unresolved, resolved }: DatasetRunbookProps): ReactElement {
  const edit = (
    <Only for="admin">
      <ButtonLink href={links.contract(runbook.dataset, { tab: "runbook" })}>
        <Pencil /> {runbook.generated ? "Write your own" : "Edit"}
      </ButtonLink>
    </Only>
  );
  const lead = unresolved.length > 0 && (
    <Section title="Incidents that need someone">
      <IncidentList incidents={unresolved} />
    </Section>
  );
  return (
    <RunbookPage runbook={runbook} next={-1} title="Runbook" about={runbook.dataset} actions={edit} lead={lead}>
      <Steps runbook={runbook} next={-1} />
      <Section title="When a check fails" note="What it means, and when to release, fix or reject.">
        <CheckEntries entries={runbook.entries} />
      </Section>
      {resolved.length > 0 && (
        <Section title="Latest resolved incidents" className="print:hidden">
          <IncidentList incidents={resolved} />
        </Section>
      )}
    </RunbookPage>
  );
}

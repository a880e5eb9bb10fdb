import { findStep } from "@/lib/contract/steps";
import { invalid, refused } from "@/lib/errors";
import { getRunRow } from "@/lib/run/run";
import type { Decider } from "@/lib/triage/decision";
import { counted, listed } from "@/lib/words";
import { earlierTry } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import { rowsToDecide } from "./findings";
import { type Incident, type IncidentRequest, incidentRequestSchema } from "./incident-schema";
import { entriesOfIncident, getIncident, getIncidentRow, tickedSteps } from "./incidents";
import { type Doing, logEvent, reopenIncident, resolveIncident, stepsOfIncident } from "./lifecycle";
import type { IncidentRow } from "./tables";

/** What a person does to an incident, which `id` names by its own id or its run's. */
export function actOnIncident(
  workspace: Workspace,
  id: string,
  asked: IncidentRequest,
  { actor, request, at = new Date() }: Decider,
): Incident {
  const parsed = incidentRequestSchema.safeParse(asked);
  if (!parsed.success) throw invalid(parsed.error.issues.map(({ message }) => message).join("\n"));
  return workspace.transaction(() => {
    if (!earlierTry(workspace, request, asked.action))
      act(workspace, getIncidentRow(workspace, id), parsed.data, { actor, request, at });
    return getIncident(workspace, id);
  });
}

function act(workspace: Workspace, row: IncidentRow, asked: IncidentRequest, doing: Doing): unknown {
  const { action } = asked;
  const steps = stepsOfIncident(workspace, row);
  const named = (name: string): string => {
    const step = findStep(steps, name);
    if (!step) throw invalid(`This incident's runbook has the steps ${listed(steps, "and", 20)}, and no "${name}".`);
    return step;
  };
  const ticked = tickedSteps(entriesOfIncident(workspace, row.id));
  if (row.status === "resolved" && (action === "acknowledge" || action === "resolve"))
    throw refused("This incident is already resolved.");

  switch (asked.action) {
    case "acknowledge": {
      if (row.status === "acknowledged") throw refused(`${row.owner} already has this incident.`);
      const change = {
        status: "acknowledged" as const,
        owner: doing.actor.name,
        acknowledged_at: doing.at.toISOString(),
      };
      return logEvent(workspace, row, { action, change }, doing);
    }
    case "assign":
      return asked.owner !== row.owner && logEvent(workspace, row, { action, change: { owner: asked.owner } }, doing);
    case "note": {
      const step =
        asked.step === undefined ? (steps.find((one) => !ticked.has(one)) ?? steps.at(-1)) : named(asked.step);
      return logEvent(workspace, row, { action, step, reason: asked.text }, doing);
    }
    case "tick":
    case "untick": {
      const step = named(asked.step);
      return ticked.has(step) !== (action === "tick") && logEvent(workspace, row, { action, step }, doing);
    }
    case "resolve": {
      const open = row.run === null ? 0 : rowsToDecide(getRunRow(workspace, row.run));
      if (open > 0) throw refused(`This run still has ${counted(open, "open row")} to release, fix or reject.`);
      return resolveIncident(workspace, row, asked.reason, doing);
    }
    case "reopen": {
      if (row.status !== "resolved") throw refused("This incident is not resolved.");
      const successor = row.run && getRunRow(workspace, row.run).replaced_by;
      if (successor) throw refused(`Its run was replaced by ${successor}. Go on there.`);
      return reopenIncident(workspace, row, asked.reason, doing);
    }
  }
}

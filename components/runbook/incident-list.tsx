import type { ReactElement } from "react";
import { Link } from "@/components/ui/link";
import { SeverityMark } from "@/components/ui/marks";
import { Card } from "@/components/ui/section";
import { Time } from "@/components/ui/time";
import { type Incident, incidentPath } from "@/lib/incident/incident-schema";
import { IncidentBadge } from "./incident-status";

export function IncidentList({ incidents }: { incidents: Incident[] }): ReactElement {
  return (
    <Card>
      <ul className="divide-y">
        {incidents.map((incident) => (
          <li key={incident.incident}>
            <Link
              href={incidentPath(incident)}
              className="flex flex-wrap items-center gap-x-4 gap-y-1.5 px-4 py-2.5 -outline-offset-2 hover:bg-canvas"
            >
              <span className="flex min-w-0 flex-1 basis-72 gap-2.5">
                <SeverityMark severity={incident.severity} iconOnly className="mt-0.75 self-start" />
                <span className="wrap-anywhere min-w-0">
                  <span className="block font-medium">{incident.summary}</span>
                  <span className="block text-faint text-xs">
                    {[incident.dataset, incident.file].filter(Boolean).join(" · ")} · <Time at={incident.opened_at} />
                  </span>
                </span>
              </span>
              <span className="flex items-center gap-2.5 text-muted text-xs max-sm:ml-6 sm:flex-row-reverse">
                <IncidentBadge status={incident.status} />
                {incident.owner}
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </Card>
  );
}

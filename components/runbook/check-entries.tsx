import { ChevronRight } from "lucide-react";
import type { ReactElement } from "react";
import { links } from "@/components/shell/links";
import { Link } from "@/components/ui/link";
import { SeverityMark } from "@/components/ui/marks";
import { Card } from "@/components/ui/section";
import type { CheckEntry } from "@/lib/incident/runbook-schema";
import type { Report } from "@/lib/run/report-schema";
import { counted } from "@/lib/words";
import { CheckEntryBody } from "./check-entry";

/** Each check on a line that opens into its entry. With a `report`, the line says what the run found. */
export function CheckEntries({ entries, report }: { entries: CheckEntry[]; report?: Report }): ReactElement {
  return (
    <Card className="divide-y">
      {entries.map((entry) => {
        const found = report?.checks.find(({ id }) => id === entry.id);
        return (
          <div key={entry.id} className="relative break-inside-avoid">
            <details className="group" open={entries.length === 1}>
              <summary className="flex list-none gap-2 px-3 py-2.5 -outline-offset-2 hover:bg-canvas [&::-webkit-details-marker]:hidden">
                <ChevronRight className="mt-0.75 text-faint group-open:rotate-90 print:hidden" />
                <SeverityMark severity={entry.severity} iconOnly className="mt-0.75 self-start" />
                <span
                  className={found && entry.level === "row" ? "wrap-anywhere min-w-0 pr-20" : "wrap-anywhere min-w-0"}
                >
                  <span className="block font-medium">
                    {found && !found.detail && <span className="font-normal text-muted">Expected: </span>}
                    {found?.brief ?? found?.detail ?? entry.rule}
                  </span>
                  <span className="block text-faint text-xs">
                    <code>{entry.id}</code> · {entry.dimension}
                    {found?.level === "row" && found.on_fail === "warn" && " · only a warning"}
                    {entry.step && ` · logged under ${entry.step}`}
                  </span>
                </span>
              </summary>
              <div className="px-3 pb-3.5 sm:pl-14">
                <CheckEntryBody entry={entry} />
              </div>
            </details>
            {report && found?.level === "row" && (
              <Link
                href={links.review(report.run, { state: "all", check: entry.id })}
                className="link absolute top-2 right-3 py-0.5 tabular-nums"
              >
                {counted(found.failed, "row")}
              </Link>
            )}
          </div>
        );
      })}
    </Card>
  );
}

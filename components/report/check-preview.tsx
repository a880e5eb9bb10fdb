import type { ReactElement } from "react";
import { Callout } from "@/components/ui/callout";
import { Sentence } from "@/components/ui/sentence";
import type { Report } from "@/lib/run/report-schema";
import { counted } from "@/lib/words";
import { ChangeCounts } from "./change-counts";

/** What the dry run `report` would do if it were recorded. */
export function CheckPreview({ report: { changes, checks, counts, overlaps } }: { report: Report }): ReactElement {
  const blockers = checks.filter(({ blocks }) => blocks);
  return (
    <div className="flex flex-col gap-3">
      {/* An unlinked resend counts every row as new, which would contradict its overlap. */}
      {changes && overlaps.length === 0 && <ChangeCounts changes={changes} />}
      <p className="text-muted">
        {counts.open > 0
          ? `${counted(counts.open, "row")} would be open for review.`
          : "No row would be open for review."}
      </p>
      {blockers.length > 0 && (
        <Callout tone="open" title="The run would be blocked">
          {blockers.map(({ id, brief, detail, rule }) => (
            <p key={id}>
              <Sentence>{brief ?? detail ?? rule}</Sentence>
            </p>
          ))}
        </Callout>
      )}
    </div>
  );
}

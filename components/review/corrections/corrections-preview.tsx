import type { ReactElement } from "react";
import { Badge } from "@/components/ui/badge";
import {
  type CorrectionsPreview,
  formatCorrectionCounts,
  formatRowLabel,
  type SkipCause,
} from "@/lib/triage/corrections/corrections-schema";
import { counted, formatCount, listed } from "@/lib/words";
import { SampleTable } from "../decide/fix-preview";
import { useReview } from "../state/use-review";

const CAUSE_LABELS: Record<SkipCause, string> = {
  refused: "refused",
  ambiguous: "ambiguous",
  conflict: "decided since",
  duplicate: "repeated",
  unmatched: "no match",
  other_run: "another run",
  malformed: "malformed",
};
const MAX_SAMPLE_COUNT = 12;

export function CorrectionsPreviewPanel({ preview }: { preview: CorrectionsPreview }): ReactElement {
  const { runs } = useReview().outline;
  const { samples, skipped, skipped_rows: skippedRows, ignored_columns: ignoredColumns } = preview;
  const getFileName = (runId: string | null): string | undefined =>
    runs.length > 1 ? runs.find(({ run }) => run === runId)?.file : undefined;
  return (
    <section aria-label="Preview" className="rounded-lg border text-xs">
      <p role="status" className="px-3 py-2 font-medium tabular-nums">
        {formatCorrectionCounts(preview)}
      </p>
      {ignoredColumns.length > 0 && (
        <p className="wrap-anywhere px-3 pb-2 text-muted">
          Ignored, as the export has no such column: {listed(ignoredColumns)}.
        </p>
      )}
      {samples.length > 0 && <SampleTable samples={samples.slice(0, MAX_SAMPLE_COUNT)} spansColumns />}
      {skipped > 0 && (
        <>
          <h3 className="border-t px-3 py-2 font-medium">
            {counted(skipped, "row")} skipped
            {skipped > skippedRows.length && `; the first ${formatCount(skippedRows.length)} are listed`}
          </h3>
          <ul
            aria-label="Skipped rows"
            // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable list must be reachable by keyboard.
            tabIndex={0}
            className="flex max-h-48 flex-col gap-1.5 overflow-y-auto px-3 pb-2"
          >
            {skippedRows.map((skippedRow) => (
              <li key={skippedRow.record} className="wrap-anywhere">
                <span className="mr-1.5">
                  {[formatRowLabel(skippedRow), getFileName(skippedRow.run)].filter(Boolean).join(" of ")}
                </span>
                <Badge tone="critical">{CAUSE_LABELS[skippedRow.cause]}</Badge>
                <span className="block text-muted">{skippedRow.message}</span>
              </li>
            ))}
          </ul>
        </>
      )}
    </section>
  );
}

import clsx from "clsx";
import type { ReactElement } from "react";
import { Badge } from "@/components/ui/badge";
import { CellValue } from "@/components/ui/cell-value";
import type { Tone } from "@/components/ui/tone";
import type { FixPreview } from "@/lib/triage/decision-schema";
import { formatCount } from "@/lib/words";
import { nearChange } from "./near-change";
import type { Preview } from "./use-preview";

type Sample = FixPreview["samples"][number];

const OUTCOMES: Record<Sample["outcome"], [Tone, string]> = {
  accepted: ["clean", "passes"],
  open: ["open", "stays open"],
  refused: ["critical", "left out"],
};
const SHOWN = 6;

function summaryOf({ selected, accepted, still_open, refused, unchanged }: FixPreview, isSuggested: boolean): string {
  const others = [
    still_open > 0 && `${formatCount(still_open)} edited but still open`,
    refused > 0 && `${formatCount(refused)} left out, as the edit would be refused`,
    unchanged > 0 && `${formatCount(unchanged)} ${isSuggested ? "with no suggestion" : "unchanged"}`,
  ];
  return [`${formatCount(accepted)} of ${formatCount(selected)} then pass`, ...others].filter(Boolean).join(" · ");
}

/** Some of each outcome, the passing ones first. */
function samplesOf({ samples }: FixPreview): Sample[] {
  const groups = Object.keys(OUTCOMES)
    .map((name) => samples.filter(({ outcome }) => outcome === name))
    .filter(({ length }) => length > 0);
  return groups.flatMap((group) => group.slice(0, SHOWN / groups.length));
}

function Change({ before, after }: Pick<Sample, "before" | "after">): ReactElement {
  const [was, is] = nearChange(before, after);
  return (
    <>
      <td title={before ?? undefined}>
        <CellValue value={was} wrap className="line-clamp-2 text-muted" />
      </td>
      <td title={after ?? undefined}>
        <CellValue value={is} wrap className="line-clamp-2" />
      </td>
    </>
  );
}

export function SampleTable({ samples, spansColumns }: { samples: Sample[]; spansColumns: boolean }): ReactElement {
  return (
    <table className="w-full table-fixed border-t">
      <thead className="text-left text-faint *:*:px-3 *:*:py-1 *:*:font-normal">
        <tr>
          <th className={spansColumns ? "w-20 sm:w-28" : "w-16 sm:w-20"}>Row</th>
          <th>Before</th>
          <th>After</th>
          <th className="w-2/6">Then</th>
        </tr>
      </thead>
      <tbody className="*:*:px-3 *:*:py-1 *:*:align-top">
        {samples.map(({ run, row, column, before, after, outcome, why }) => (
          <tr key={`${run} ${row} ${column}`}>
            <td className="text-muted">
              {row}
              {spansColumns && <span className="block truncate text-2xs text-faint">{column}</span>}
            </td>
            <Change before={before} after={after} />
            <td>
              <Badge tone={OUTCOMES[outcome][0]}>{OUTCOMES[outcome][1]}</Badge>
              {why && (
                <span title={why} className="wrap-anywhere line-clamp-2 text-2xs text-muted">
                  {why}
                </span>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface FixPreviewProps {
  preview: Preview;
  idle: string;
  isSuggested: boolean;
}

export function FixPreviewTable({ preview, idle, isSuggested }: FixPreviewProps): ReactElement {
  const { shown, current, error } = preview;
  const spansColumns = new Set(shown?.samples.map(({ column }) => column)).size > 1;
  return (
    <section aria-label="Preview" aria-busy={Boolean(shown) && !current} className="rounded-lg border text-xs">
      <p
        role="status"
        className={clsx(
          "wrap-anywhere px-3 py-2 tabular-nums",
          error ? "text-critical" : current ? "font-medium" : "text-muted",
        )}
      >
        {error ?? (current ? summaryOf(current, isSuggested) : idle)}
      </p>
      {shown && !error && shown.samples.length > 0 && (
        <SampleTable samples={samplesOf(shown)} spansColumns={spansColumns} />
      )}
    </section>
  );
}

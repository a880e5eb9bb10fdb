import clsx from "clsx";
import { WandSparkles } from "lucide-react";
import type { ReactElement } from "react";
import { Badge } from "@/components/ui/badge";
import { CellValue } from "@/components/ui/cell-value";
import { SeverityMark } from "@/components/ui/marks";
import type { Tone } from "@/components/ui/tone";
import type { ExplainedFailure, RowFailure } from "@/lib/triage/review/review-schema";
import type { Suggestion } from "@/lib/triage/suggestions/suggestion-schema";
import { counted } from "@/lib/words";
import { CommandButton } from "../commands/command-button";
import { useReview } from "../state/use-review";
import { Copies } from "./copies";

const STATUSES: Partial<Record<RowFailure["status"], [Tone, string]>> = {
  warns: ["neutral", "warning"],
  waived: ["released", "waived"],
  passes: ["clean", "now passes"],
};

const LONGEST_IN_BOLD = 140;
const LONGEST_BESIDE = 44;

function Evidence({ failure: { baseline, group } }: { failure: ExplainedFailure }): ReactElement | null {
  const lines = baseline
    ? [
        ["Baseline", String(baseline.expected)],
        ["Allowed", `${baseline.lowest} to ${baseline.highest}`],
      ]
    : group?.map(({ value, rows }) => [`${counted(rows, "row")} of its group`, value]);
  if (!lines?.length) return null;
  const fitsBeside = lines.every(([, value]) => (value?.length ?? 0) <= LONGEST_BESIDE);
  return (
    <dl
      className={clsx(
        "grid gap-x-4 gap-y-0.5 rounded-md bg-sunken px-2.5 py-1.5 text-xs",
        fitsBeside && "grid-cols-[auto_1fr]",
      )}
    >
      {lines.map(([term, value]) => (
        <div key={value} className="contents">
          <dt className="text-muted">{term}</dt>
          <dd title={value ?? undefined} className="line-clamp-2 min-w-0">
            <CellValue value={value ?? null} wrap />
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function SuggestionCard({ suggestion, canApply }: { suggestion: Suggestion; canApply: boolean }): ReactElement {
  const { column, value, confidence, evidence } = suggestion;
  const shown = <CellValue value={value} wrap className="font-semibold" />;
  const fitsBeside = (value?.length ?? 0) <= LONGEST_BESIDE;
  return (
    <section
      aria-label="Suggestion"
      className="flex flex-col gap-1.5 rounded-lg border border-accent/25 bg-accent-soft p-2.5"
    >
      <div className="flex items-center gap-2">
        <WandSparkles className="text-accent" />
        <span className="min-w-0 flex-1">
          <span className="text-muted text-xs">{column}</span> {fitsBeside && shown}
        </span>
        {canApply && <CommandButton command="suggestions">Apply</CommandButton>}
      </div>
      {!fitsBeside && shown}
      <p className="wrap-anywhere text-muted text-xs">
        <b className="font-medium text-ink capitalize">{confidence}.</b> {evidence}
      </p>
    </section>
  );
}

/** It shows what the row's page knew at once, and the evidence when that arrives. */
export function FailureCard({ failure, canDecide }: { failure: RowFailure; canDecide: boolean }): ReactElement {
  const { detail } = useReview();
  const explained = detail?.failures.find(({ check }) => check === failure.check);
  const status = STATUSES[failure.status];
  return (
    <li className="flex flex-col gap-1.5">
      <div className="flex items-center gap-1.5 whitespace-nowrap text-muted text-xs">
        <SeverityMark severity={failure.severity} className="font-medium text-ink" />· {failure.dimension}
        <code title={failure.check} className="ml-auto truncate text-faint">
          {failure.check}
        </code>
        {status && <Badge tone={status[0]}>{status[1]}</Badge>}
      </div>
      <p
        className={clsx(
          "wrap-anywhere",
          failure.status === "passes" ? "text-muted" : failure.detail.length <= LONGEST_IN_BOLD && "font-medium",
        )}
      >
        {failure.detail}
      </p>
      {explained && <Evidence failure={explained} />}
      {detail && explained && (explained.copies || explained.earlier) && <Copies detail={detail} failure={explained} />}
      {canDecide &&
        failure.kind === "unique" &&
        failure.status === "fails" &&
        (explained?.earlier?.scope === "key" ? (
          <div className="flex flex-wrap gap-1.5">
            <CommandButton command="keepThis">Keep this one, retract the earlier</CommandButton>
            <CommandButton command="keepEarlier">Keep the earlier, reject this one</CommandButton>
          </div>
        ) : (
          <CommandButton command="keepThis" className="self-start" />
        ))}
    </li>
  );
}

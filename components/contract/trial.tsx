"use client";

import { useMutation } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import { type ReactElement, useEffect, useRef } from "react";
import { api } from "@/components/api/client";
import { worstFirst } from "@/components/report/order";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { StatusMark } from "@/components/ui/marks";
import { Card, Section } from "@/components/ui/section";
import type { CheckResult, Report } from "@/lib/run/report-schema";
import { counted } from "@/lib/words";
import { type Draft, sameDraft } from "./draft";

function outcome({ status, level, failed, on_fail }: CheckResult): string {
  if (status === "not_run") return "not run";
  if (level === "file") return status;
  return counted(failed, on_fail === "warn" ? "warning" : "row");
}

function TrialResult({ report, last }: { report: Report; last: Report }): ReactElement {
  const lines = report.checks.toSorted(worstFirst).map((check) => {
    const before = last.checks.find(({ id }) => id === check.id);
    const change = !before ? "new" : outcome(before) !== outcome(check) ? `was ${outcome(before)}` : null;
    return { check, change };
  });
  return (
    <Card>
      <p className="border-b px-3 py-2.5 font-medium">{report.summary}</p>
      <ul aria-label="Checks in the trial" className="py-1">
        {lines
          .toSorted((a, b) => Number(Boolean(b.change)) - Number(Boolean(a.change)))
          .map(({ check, change }) => (
            <li key={check.id} title={check.rule} className="flex items-center gap-2 px-3 py-1 text-xs">
              <StatusMark status={check.status} iconOnly />
              <span className="wrap-anywhere mr-auto font-mono">{check.id}</span>
              {change && <Badge tone="accent">{change}</Badge>}
              <span className={`shrink-0 tabular-nums ${check.status === "failed" ? "font-semibold" : "text-faint"}`}>
                {outcome(check)}
              </span>
            </li>
          ))}
      </ul>
    </Card>
  );
}

export function Trial({
  draft,
  last,
  disabled,
}: {
  draft: Draft;
  last: Report | null;
  disabled: boolean;
}): ReactElement {
  const running = useRef<AbortController>(null);
  const trial = useMutation({
    mutationFn: ({ run, body }: { run: string; body: Draft }) => {
      running.current = new AbortController();
      return api("POST /runs/{run}/trial", { params: { run }, body, signal: running.current.signal });
    },
  });
  useEffect(() => () => running.current?.abort(), []);

  if (!last || last.purged) {
    return (
      <Section title="Trial">
        <p className="text-muted">
          {last ? "The last file was purged. " : ""}An edit can be tried here once the next file has been checked.
        </p>
      </Section>
    );
  }
  const cancel = (): void => {
    trial.reset();
    running.current?.abort();
  };
  return (
    <Section
      title="Trial"
      actions={
        <>
          {trial.isPending && (
            <Button size="sm" variant="ghost" onClick={cancel}>
              Cancel
            </Button>
          )}
          <Button
            size="sm"
            busy={trial.isPending}
            disabled={disabled}
            onClick={() => trial.mutate({ run: last.run, body: draft })}
          >
            {!trial.isPending && <FlaskConical />} Try on the last file
          </Button>
        </>
      }
    >
      <p className="wrap-anywhere text-muted text-xs">
        How many rows of <code className="text-ink">{last.file}</code> each check would hold. Nothing is recorded.
      </p>
      {trial.error && <Callout tone="critical">{trial.error.message}</Callout>}
      {trial.data && !sameDraft(trial.variables.body, draft) && (
        <Callout tone="open">The contract has changed since this trial.</Callout>
      )}
      {trial.data && <TrialResult report={trial.data} last={last} />}
    </Section>
  );
}

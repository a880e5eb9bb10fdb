"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactElement, ReactNode } from "react";
import { apiQuery } from "@/components/api/client";
import { CheckPreview } from "@/components/report/check-preview";
import { formatRunLabel } from "@/components/report/run-state";
import { Button } from "@/components/ui/button";
import { DialogActions } from "@/components/ui/dialog";
import type { Check, Step } from "./use-check";

interface PreviewStepProps {
  step: Extract<Step, { name: "preview" }>;
  flow: Check;
  /** The last error, shown above the buttons. */
  children: ReactNode;
}

/** Shown before a file that affects earlier runs is recorded. */
export function PreviewStep({ step: { target, report }, flow, children }: PreviewStepProps): ReactElement {
  const overlappingRunId = report.load_mode === null && !target.replaces ? report.overlaps[0] : undefined;
  const relatedRunId = overlappingRunId ?? report.replaces;
  const { data: relatedRun } = useQuery({
    ...apiQuery("GET /runs/{run}", { params: { run: relatedRunId ?? "" } }),
    enabled: relatedRunId !== null,
  });
  return (
    <div className="flex flex-col gap-4">
      {relatedRun && (
        <p className="wrap-anywhere">
          {overlappingRunId ? "It may be a resend of" : report.load_mode === "snapshot" ? "It follows" : "It replaces"}{" "}
          <b className="font-medium">{formatRunLabel(relatedRun)}</b>.
        </p>
      )}
      <CheckPreview report={report} />
      {children}
      <DialogActions>
        <Button variant="ghost" onClick={() => flow.show({ name: "choose" })}>
          Back
        </Button>
        {overlappingRunId && <Button onClick={() => flow.confirm(target)}>Check it as a separate file</Button>}
        <Button
          variant="primary"
          autoFocus
          onClick={() =>
            overlappingRunId ? flow.check({ ...target, replaces: overlappingRunId }) : flow.confirm(target)
          }
        >
          {overlappingRunId ? "Replace that run" : "Record the run"}
        </Button>
      </DialogActions>
    </div>
  );
}

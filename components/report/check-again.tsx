"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { Link2, RefreshCw } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactElement, useState } from "react";
import { toast } from "sonner";
import { Only } from "@/components/access/caller";
import { api, apiQuery } from "@/components/api/client";
import { formError } from "@/components/api/form-error";
import { links } from "@/components/shell/links";
import { Button, type ButtonLook } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field, Select } from "@/components/ui/field";
import { LoadingState } from "@/components/ui/states";
import type { Report } from "@/lib/run/report-schema";
import { CheckPreview } from "./check-preview";
import { formatRunLabel, getInactiveState } from "./run-state";

const MODES = {
  link: {
    label: "Link as a resend",
    Icon: Link2,
    description:
      "This file is checked again and replaces the run that you choose. That run's decisions carry over, and downstream holds each row once.",
  },
  recheck: {
    label: "Check again",
    Icon: RefreshCw,
    description: "This file is checked under the current contract. The new run replaces this one, with its decisions.",
  },
};

interface CheckAgainProps {
  mode: keyof typeof MODES;
  report: Report;
  /** The run that is selected when the dialog opens. */
  suggestedRun?: Report;
}

function CheckAgainForm({ mode, report, suggestedRun, onClose }: CheckAgainProps & { onClose(): void }): ReactElement {
  const router = useRouter();
  const [replaces, setReplaces] = useState(suggestedRun?.run);
  const isLink = mode === "link";
  const params = { run: report.run };
  const runs = useQuery({
    ...apiQuery("GET /runs", { query: { dataset: report.dataset } }),
    enabled: isLink,
    gcTime: 0,
  });
  const candidates = [
    ...(suggestedRun ? [suggestedRun] : []),
    ...(runs.data?.items ?? []).filter(
      (other) => ![report.run, suggestedRun?.run].includes(other.run) && !getInactiveState(other),
    ),
  ];
  const preview = useQuery({
    ...apiQuery("POST /runs/{run}/check", { params, query: { replaces, dry_run: true } }),
    enabled: !isLink || replaces !== undefined,
    gcTime: 0,
    staleTime: Number.POSITIVE_INFINITY,
  });
  const check = useMutation({
    mutationFn: () => api("POST /runs/{run}/check", { params, query: { replaces } }),
    onSuccess({ run, repeat }) {
      toast.success(repeat ? "Nothing has changed" : isLink ? "Linked as a resend" : "The file was checked again");
      router.push(links.report(run));
      onClose();
    },
  });
  const error = formError(check.error ?? preview.error ?? runs.error);
  return (
    <form
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        check.mutate();
      }}
    >
      {isLink && (
        <Field label="Replaces">
          <Select required value={replaces ?? ""} onChange={({ target }) => setReplaces(target.value)}>
            {!replaces && (
              <option value="">{runs.data && candidates.length === 0 ? "No other run" : "Choose a run"}</option>
            )}
            {candidates.map((candidate) => (
              <option key={candidate.run} value={candidate.run}>
                {formatRunLabel(candidate)}
              </option>
            ))}
          </Select>
        </Field>
      )}
      {preview.isLoading && <LoadingState label="Comparing the rows" lines={2} />}
      {preview.data && <CheckPreview report={preview.data} />}
      {error && <Callout tone="critical">{error}</Callout>}
      <DialogActions>
        <Button onClick={onClose}>Cancel</Button>
        <Button type="submit" variant="primary" disabled={!preview.data} busy={check.isPending}>
          {isLink ? "Replace that run" : "Check the file"}
        </Button>
      </DialogActions>
    </form>
  );
}

/** Checks a run's stored file again, after a dry run has shown the effect. */
export function CheckAgain({ mode, report, suggestedRun, ...look }: CheckAgainProps & ButtonLook): ReactElement {
  const [isOpen, setIsOpen] = useState(false);
  const { label, Icon, description } = MODES[mode];
  return (
    <Only for="reviewer">
      <Button {...look} onClick={() => setIsOpen(true)}>
        <Icon /> {label}
      </Button>
      <Dialog open={isOpen} onOpenChange={setIsOpen} size="md" title={label} description={description}>
        <CheckAgainForm mode={mode} report={report} suggestedRun={suggestedRun} onClose={() => setIsOpen(false)} />
      </Dialog>
    </Only>
  );
}

import { useRouter } from "next/navigation";
import { useEffect, useRef, useState } from "react";
import { toast } from "sonner";
import { ApiError, api } from "@/components/api/client";
import type { UploadProgress } from "@/components/api/upload";
import { type Draft, draftOf } from "@/components/contract/draft";
import { readContract, readText, uploadReference } from "@/components/contract/files";
import { links } from "@/components/shell/links";
import type { UncertainHeader } from "@/lib/contract/draft/uncertain-header";
import { outlineOf, withPin } from "@/lib/contract/edit-source";
import { messageOf } from "@/lib/errors";
import { type ReadingChoice, twoReadingsSchema } from "@/lib/intake/two-readings";
import { DRY_RUN_ID } from "@/lib/run/dry-run";
import type { Report } from "@/lib/run/report-schema";
import { fileCalled } from "./sort-files";
import { type Call, useSentFile } from "./use-sent-file";

export interface Upload {
  files: [File, ...File[]];
  dataset?: string;
  replaces?: string;
}

export interface Target {
  file: File;
  dataset: string;
  replaces?: string;
  /** The user has seen what the file does to earlier runs. */
  isConfirmed?: boolean;
}

type Pin = ReadingChoice["pin"];

export type Step =
  | { name: "choose" }
  | { name: "preview"; target: Target; report: Report }
  | { name: "edit"; file: File; draft: Draft; drafted: boolean }
  | ({ name: "header"; chooseHeader(headerRow: number | "none"): void } & UncertainHeader)
  | { name: "readings"; cause: string; readings: ReadingChoice[]; choose(pin: Pin): void };

export interface Check {
  step: Step;
  /** Set while a request is under way. */
  progress: UploadProgress | null;
  error: string | null;
  show(step: Step): void;
  cancel(): void;
  /** Records a file of only new rows at once. For any other file, it shows the preview. */
  check(target: Target): void;
  confirm(target: Target): void;
  draft(file: File): void;
  bring(file: File, files: File[], contract: File): void;
  saveAndCheck(target: Target, draft: Draft, basedOn: number): void;
}

/** The way from a dropped file to its report. After a failure or a cancel, the step that was showing is still there. */
export function useCheck(onDone: () => void): Check {
  const router = useRouter();
  const withSent = useSentFile();
  const [step, setStep] = useState<Step>({ name: "choose" });
  const [progress, setProgress] = useState<UploadProgress | null>(null);
  const [error, setError] = useState<string | null>(null);
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);

  async function attempt(work: (call: Call) => Promise<void>, onPin?: (pin: Pin) => void): Promise<void> {
    running.current = new AbortController();
    const { signal } = running.current;
    setError(null);
    setProgress({ stage: "running", share: null, text: "Starting" });
    try {
      await work({ signal, onProgress: setProgress });
    } catch (failure) {
      const two = failure instanceof ApiError ? twoReadingsSchema.safeParse(failure.problem.details).data : undefined;
      if (two && onPin) setStep({ name: "readings", ...two, choose: onPin });
      else if (!signal.aborted) setError(messageOf(failure));
    }
    setProgress(null);
  }

  function check(target: Target, first?: (call: Call) => Promise<unknown>, onReferencePin?: (pin: Pin) => void): void {
    const { file, dataset, replaces, isConfirmed } = target;
    const params = { dataset };
    attempt(
      async (call) => {
        await first?.(call);
        const report = await withSent(file, call, (upload, options) =>
          api("POST /datasets/{dataset}/runs", {
            params,
            query: { file: file.name, replaces, upload, only_new: !isConfirmed },
            ...options,
          }),
        );
        if (report.run === DRY_RUN_ID) return setStep({ name: "preview", target, report });
        if (report.repeat)
          toast("This file was checked before", { description: "Here is that run. Nothing was counted twice." });
        router.push(links.report(report.run));
        onDone();
      },
      (pin) => {
        if (onReferencePin && pin.path[0] === "references") return onReferencePin(pin);
        check(target, async () => {
          const saved = await api("GET /datasets/{dataset}/contract", { params });
          await save(dataset, { ...draftOf(saved), text: withPin(saved.text, pin) }, saved.version);
        });
      },
    );
  }

  /** A reference with two readings stops the saving itself, so that choice goes into the unsaved text. */
  function saveAndCheck(target: Target, edited: Draft, basedOn: number): void {
    check(
      target,
      () => save(target.dataset, edited, basedOn),
      (pin) => saveAndCheck(target, { ...edited, text: withPin(edited.text, pin) }, basedOn),
    );
  }

  function draft(file: File, pins: Pin[] = []): void {
    attempt(
      async (call) => {
        const { text, uncertain_header } = await withSent(file, call, (upload, options) =>
          api("POST /drafts", { query: { file: file.name, pin: pins, upload }, ...options }),
        );
        if (uncertain_header) {
          const chooseHeader = (value: number | "none"): void =>
            draft(file, [...pins, { path: ["read", "header_row"], value }]);
          return setStep({ name: "header", ...uncertain_header, chooseHeader });
        }
        setStep({ name: "edit", file, draft: { text, references: {}, runbook: null }, drafted: true });
      },
      (pin) => draft(file, [...pins, pin]),
    );
  }

  return {
    step,
    progress,
    error,
    show(next) {
      setError(null);
      setStep(next);
    },
    cancel: () => running.current?.abort(),
    check,
    confirm: (target) => check({ ...target, isConfirmed: true }),
    draft,
    bring: (file, files, contract) =>
      attempt(async ({ signal }) =>
        setStep({ name: "edit", file, draft: await gather(contract, files, signal), drafted: false }),
      ),
    saveAndCheck,
  };
}

const save = (dataset: string, draft: Draft, basedOn: number): Promise<unknown> =>
  api("PUT /datasets/{dataset}/contract", { params: { dataset }, body: { ...draft, based_on: basedOn } });

/** A contract with those of its files that came with it. The rest stay as its dataset has them, if it exists. */
async function gather(contract: File, files: File[], signal: AbortSignal): Promise<Draft> {
  const text = await readContract(contract, signal);
  const { dataset, references, runbook } = outlineOf(text);
  const { items } = await api("GET /datasets", { signal });
  const known = items.find((item) => item.dataset === dataset);
  const stored =
    known && (await api("GET /datasets/{dataset}/contract", { params: { dataset: known.dataset }, signal }));
  const markdown = fileCalled(files, runbook);
  const draft = {
    text,
    references: { ...stored?.references },
    runbook: markdown ? await readText(markdown) : (stored?.runbook ?? null),
  };
  for (const { name, file } of references) {
    const given = fileCalled(files, file);
    if (given) draft.references[name] = await uploadReference(given, signal);
  }
  return draft;
}

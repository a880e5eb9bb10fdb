"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactElement, useId, useState } from "react";
import { apiQuery } from "@/components/api/client";
import type { UploadProgress } from "@/components/api/upload";
import { readText } from "@/components/contract/files";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field, Select } from "@/components/ui/field";
import { formatSize } from "@/components/ui/figures";
import { Progress } from "@/components/ui/progress";
import { Sentence } from "@/components/ui/sentence";
import { ErrorState, LoadingState } from "@/components/ui/states";
import { ChooseStep } from "./choose-step";
import { EditStep } from "./edit-step";
import { HeaderStep } from "./header-step";
import { PreviewStep } from "./preview-step";
import { ReadingsStep } from "./readings-step";
import { dataFiles, isContractFile } from "./sort-files";
import { type Upload, useCheck } from "./use-check";

const TITLES = {
  choose: "Check a file",
  preview: "What this file would do",
  edit: "Review the contract",
  header: "Which row is the header?",
  readings: "This file can be read in more than one way",
};

function Working({
  progress: { text, share },
  onCancel,
}: {
  progress: UploadProgress;
  onCancel: () => void;
}): ReactElement {
  return (
    <div className="flex flex-col gap-2">
      <p className="flex justify-between gap-4">
        <span role="status">{text}</span>
        {share !== null && <span className="text-muted tabular-nums">{Math.floor(share * 100)}%</span>}
      </p>
      <Progress share={share} label={text} />
      <DialogActions>
        <Button className="mt-2" onClick={onCancel}>
          Cancel
        </Button>
      </DialogActions>
    </div>
  );
}

interface UploadDialogProps {
  upload: Upload;

  onClose: () => void;
}

export function UploadDialog({ upload, onClose }: UploadDialogProps): ReactElement {
  const flow = useCheck(onClose);
  const { step, progress } = flow;
  // Asked again after each attempt, which may have saved a contract.
  const datasets = useQuery({ ...apiQuery("GET /datasets"), enabled: !progress, gcTime: 0 });
  const candidates = useQuery({
    queryKey: ["data files", useId()],
    queryFn: async () => {
      const contract = upload.files.find(isContractFile);
      return dataFiles(upload.files, contract ? await readText(contract) : "");
    },
    gcTime: 0,
    staleTime: Number.POSITIVE_INFINITY,
  });
  const [chosen, setChosen] = useState(0);
  const files = candidates.data ?? [];
  const file = files[chosen];
  const failed = [candidates, datasets].find(({ error, data }) => error && !data);
  const problem = flow.error && (
    <Callout tone="critical">
      <Sentence>{flow.error}</Sentence>
    </Callout>
  );

  function body(): ReactElement {
    if (failed?.error) return <ErrorState message={failed.error.message} onRetry={failed.refetch} />;
    if (!datasets.data || !candidates.data) return <LoadingState lines={3} />;
    if (!file)
      return <Callout>That is a contract with no file to check. Choose the data file together with it.</Callout>;
    const shared = { upload, datasets: datasets.data.items, flow, children: problem };
    if (step.name === "edit") return <EditStep step={step} {...shared} />;
    if (step.name === "header") return <HeaderStep step={step} {...shared} />;
    if (step.name === "readings") return <ReadingsStep key={step.cause} step={step} {...shared} />;
    // The form stays mounted behind the preview, so that Back returns to the same choices.
    return (
      <>
        {step.name === "preview" && !progress && (
          <PreviewStep step={step} flow={flow}>
            {problem}
          </PreviewStep>
        )}
        <div hidden={step.name === "preview"} className="flex flex-col gap-4">
          {files.length > 1 && (
            <Field label="File" hint="A run checks one file. Drop the others afterwards.">
              <Select value={chosen} onChange={({ target }) => setChosen(Number(target.value))}>
                {files.map(({ name }, index) => (
                  <option key={name} value={index}>
                    {name}
                  </option>
                ))}
              </Select>
            </Field>
          )}
          <ChooseStep key={chosen} file={file} {...shared} />
        </div>
      </>
    );
  }

  return (
    <Dialog
      open
      // Escape also dismisses the editor's completions, and one too many must not throw the contract away.
      onOpenChange={(_, reason) =>
        reason === "escape-key" && step.name === "edit" && !progress ? undefined : onClose()
      }
      size={step.name === "choose" || step.name === "preview" || progress ? "md" : "lg"}
      title={progress ? TITLES.choose : TITLES[step.name]}
      description={
        file && (
          <>
            <code className="text-ink">{file.name}</code> · {formatSize(file.size)}
          </>
        )
      }
    >
      {progress && <Working progress={progress} onCancel={flow.cancel} />}
      <div hidden={Boolean(progress)} className="flex flex-col gap-4">
        {body()}
      </div>
    </Dialog>
  );
}

"use client";

import { type ReactElement, type ReactNode, useState } from "react";
import { ContractFiles } from "@/components/contract/contract-files";
import type { Draft } from "@/components/contract/draft";
import { Unenforced } from "@/components/contract/unenforced";
import { useMistakes } from "@/components/contract/use-mistakes";
import { YamlEditor } from "@/components/contract/yaml-editor";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { DialogActions } from "@/components/ui/dialog";
import { outlineOf } from "@/lib/contract/edit-source";
import type { DatasetOverview } from "@/lib/run/overview";
import type { Check, Step, Upload } from "./use-check";

interface EditStepProps {
  step: Extract<Step, { name: "edit" }>;
  upload: Upload;
  datasets: DatasetOverview[];
  flow: Check;
  children: ReactNode;
}

export function EditStep({ step, upload, datasets, flow, children }: EditStepProps): ReactElement {
  const [draft, setDraft] = useState<Draft>(step.draft);
  const verdict = useMistakes(draft);
  const { dataset } = outlineOf(draft.text);
  const existing = datasets.find((each) => each.dataset === dataset);
  const ready = dataset !== null && !(verdict.settled && verdict.mistakes?.length !== 0);
  const replaces = dataset === upload.dataset ? upload.replaces : undefined;
  const submit = (): void => {
    if (ready) flow.saveAndCheck({ file: step.file, dataset, replaces }, draft, existing?.version ?? 0);
  };
  return (
    <div className="flex flex-col gap-4">
      <div className="grid items-start gap-4 md:grid-cols-[minmax(0,1fr)_16rem]">
        <YamlEditor
          text={draft.text}
          onChange={(text) => setDraft((latest) => ({ ...latest, text }))}
          onSubmit={submit}
          verdict={verdict}
          className="h-[min(36rem,60vh)] min-h-64"
        />
        <div className="flex min-w-0 flex-col gap-3">
          {step.drafted && (
            <>
              <p className="text-muted">
                Nothing is saved yet. You can change the contract later too, and try each change on this file.
              </p>
              <p className="text-muted">
                For a feed, add a line such as <code className="whitespace-nowrap">expected_every: 24h</code> to be told
                when no file comes.
              </p>
            </>
          )}
          <Unenforced text={draft.text} />
          <ContractFiles draft={draft} onChange={setDraft} />
        </div>
      </div>
      {existing && (
        <Callout tone="open" title={`${existing.dataset} has a contract already`}>
          If this one differs, it takes the place of version {existing.version}. For a new dataset, change the name
          after <code>dataset:</code>.
        </Callout>
      )}
      {children}
      <DialogActions>
        <Button onClick={() => flow.show({ name: "choose" })}>Back</Button>
        <Button variant="primary" disabled={!ready} onClick={submit}>
          Save and check the file
        </Button>
      </DialogActions>
    </div>
  );
}

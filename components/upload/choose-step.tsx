"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactElement, type ReactNode, useState } from "react";
import { useCan } from "@/components/access/caller";
import { apiQuery } from "@/components/api/client";
import { formatRunLabel, getInactiveState } from "@/components/report/run-state";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Choice } from "@/components/ui/choice";
import { DialogActions } from "@/components/ui/dialog";
import { Field, Select } from "@/components/ui/field";
import { FileButton } from "@/components/ui/file-button";
import type { DatasetOverview } from "@/lib/run/overview";
import { guessDataset, isContractFile } from "./sort-files";
import type { Check, Upload } from "./use-check";

interface ReplacesProps {
  dataset: string;
  file: string;
  value: string;
  onChange: (run: string) => void;
}

function Replaces({ dataset, file, value, onChange }: ReplacesProps): ReactElement | null {
  const { data } = useQuery({ ...apiQuery("GET /runs", { query: { dataset } }), gcTime: 0 });
  const runs = data?.items.filter((report) => !getInactiveState(report)) ?? [];
  if (runs.length === 0 && !value) return null;
  const hint =
    !value && runs.some((run) => run.file === file) ? (
      <span className="text-high">
        A file of this name has been checked already. If this is a corrected resend, choose that run.
      </span>
    ) : (
      "A corrected resend keeps the decisions on its unchanged rows, and nothing is delivered twice."
    );
  return (
    <Field label="Replaces" hint={hint}>
      <Select value={value} onChange={({ target }) => onChange(target.value)}>
        <option value="">Nothing: it is a new file</option>
        {value && !runs.some(({ run }) => run === value) && <option value={value}>{value}</option>}
        {runs.map((report) => (
          <option key={report.run} value={report.run}>
            {formatRunLabel(report)}
          </option>
        ))}
      </Select>
    </Field>
  );
}

interface ChooseStepProps {
  upload: Upload;
  file: File;
  datasets: DatasetOverview[];

  flow: Check;
  /** What went wrong last time, above the buttons. */
  children: ReactNode;
}

export function ChooseStep({ upload, file, datasets, flow, children }: ChooseStepProps): ReactElement {
  const mayEditContracts = useCan("admin");
  const guess = upload.dataset ?? guessDataset(file.name, datasets);
  const [files, setFiles] = useState<File[]>(upload.files);
  const contract = files.find(isContractFile);
  const [way, setWay] = useState(!mayEditContracts ? "dataset" : contract ? "bring" : guess ? "dataset" : "draft");
  const [dataset, setDataset] = useState(guess ?? "");
  const [replaces, setReplaces] = useState(upload.replaces ?? "");
  const option = (value: string): { name: string; checked: boolean; onChange(): void } => ({
    name: "way",
    checked: way === value,
    onChange: () => setWay(value),
  });

  function submit(): void {
    if (way === "dataset") flow.check({ file, dataset, replaces: replaces || undefined });
    else if (way === "draft") flow.draft(file);
    else if (contract) flow.bring(file, files, contract);
  }

  if (!mayEditContracts && datasets.length === 0) {
    return <Callout>There is no dataset yet. Ask an admin to make the first contract.</Callout>;
  }
  return (
    <form
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <fieldset aria-label="Check it against" className="flex min-w-0 flex-col gap-2">
        {datasets.length > 0 && (
          <Choice
            {...option("dataset")}
            label="Use a dataset's contract"
            hint="For the next file of a feed that Lazaret knows."
          >
            {way === "dataset" && (
              <>
                <Field label="Dataset">
                  <Select
                    required
                    value={dataset}
                    onChange={({ target }) => {
                      setDataset(target.value);
                      setReplaces("");
                    }}
                  >
                    {!dataset && <option value="">Choose one</option>}
                    {datasets
                      .map(({ dataset }) => dataset)
                      .sort()
                      .map((name) => (
                        <option key={name}>{name}</option>
                      ))}
                  </Select>
                </Field>
                {dataset && <Replaces dataset={dataset} file={file.name} value={replaces} onChange={setReplaces} />}
              </>
            )}
          </Choice>
        )}
        {mayEditContracts && (
          <>
            <Choice
              {...option("draft")}
              label="Draft a contract"
              hint="Types and checks are proposed from this file, for you to edit."
            />
            <Choice
              {...option("bring")}
              label="Bring a contract"
              hint="Lazaret or ODCS YAML, with the references and the runbook that it names."
            >
              {way === "bring" && (
                <div className="flex items-center gap-3">
                  <FileButton size="sm" multiple onFiles={(chosen) => setFiles([...chosen, ...files])}>
                    Choose the contract
                  </FileButton>
                  <span className="truncate text-muted text-xs">{contract?.name ?? "No .yaml file chosen"}</span>
                </div>
              )}
            </Choice>
          </>
        )}
      </fieldset>
      {children}
      <DialogActions>
        <Button type="submit" variant="primary" autoFocus disabled={way === "bring" && !contract}>
          {way === "dataset" ? "Check the file" : "Continue"}
        </Button>
      </DialogActions>
    </form>
  );
}

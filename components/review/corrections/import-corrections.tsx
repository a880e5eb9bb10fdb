import { useMutation } from "@tanstack/react-query";
import { FileUp } from "lucide-react";
import type { ReactElement } from "react";
import { api } from "@/components/api/client";
import { FileButton } from "@/components/ui/file-button";
import { formatCorrectionCounts } from "@/lib/triage/corrections/corrections-schema";
import { counted } from "@/lib/words";
import { DecisionForm } from "../decide/decision-form";
import { Modal } from "../decide/frames";
import { GroundsFields, useGrounds } from "../decide/grounds";
import { useReview } from "../state/use-review";
import { CorrectionsPreviewPanel } from "./corrections-preview";

/** Previews a corrected export, then saves exactly the previewed edits as one fix. */
export function ImportCorrections(): ReactElement {
  const { view, outline, decisions, cursor, selection, setPrompt } = useReview();
  const { run } = view.filtered;
  const scope = run ? { run } : { dataset: outline.dataset };
  const grounds = useGrounds("import");
  const preview = useMutation({
    mutationFn: (file: File) => api("POST /corrections/preview", { query: { ...scope, file: file.name }, body: file }),
  });
  const save = useMutation({
    async mutationFn({ file, digest }: { file: File; digest: string }) {
      const query = { ...scope, ...grounds.take(), file: file.name, expect: digest };
      const result = await api("POST /corrections", { query, body: file });
      await decisions.registerDecision(result, file.name, [
        `Imported ${file.name}`,
        formatCorrectionCounts(result.corrections),
      ]);
    },
    onError: (_error, { file }) => preview.mutate(file),
  });
  const file = preview.variables;
  const editedCount = preview.data ? preview.data.accepted + preview.data.still_open : 0;

  function handleFile([selectedFile]: [File, ...File[]]): void {
    save.reset();
    preview.mutate(selectedFile);
  }

  function handleSaved(): void {
    setPrompt(null);
    selection.clear();
    cursor.yieldTo(0);
  }

  return (
    <Modal
      title="Import corrections"
      size="md"
      description="Choose an export of open rows that the sender has corrected. You see the changes before anything is saved."
    >
      <DecisionForm
        action={editedCount > 0 ? `Fix ${counted(editedCount, "row")}` : "Fix"}
        disabled={editedCount === 0}
        busy={save.isPending}
        error={(preview.error ?? save.error)?.message ?? null}
        onSubmit={() =>
          file && preview.data && save.mutate({ file, digest: preview.data.digest }, { onSuccess: handleSaved })
        }
      >
        <div className="flex items-center gap-2">
          <FileButton size="sm" autoFocus busy={preview.isPending} disabled={save.isPending} onFiles={handleFile}>
            <FileUp /> {file ? "Choose another file" : "Choose a file"}
          </FileButton>
          <span className="min-w-0 truncate text-muted text-xs">
            {file?.name ?? "CSV, Excel, JSON Lines or Parquet"}
          </span>
        </div>
        {preview.data && <CorrectionsPreviewPanel preview={preview.data} />}
        {editedCount > 0 && <GroundsFields grounds={grounds} autoFocus compact />}
      </DecisionForm>
    </Modal>
  );
}

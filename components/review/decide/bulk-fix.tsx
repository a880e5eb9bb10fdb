import { type ReactElement, useState } from "react";
import { canBeRule, SaveAsRule } from "@/components/rules/save-as-rule";
import type { DecisionRequest } from "@/lib/triage/decision-schema";
import { counted } from "@/lib/words";
import { idOf } from "../rows";
import type { PromptOf } from "../state/prompt";
import { useReview } from "../state/use-review";
import { DecisionForm } from "./decision-form";
import { BLANK_EDIT, type EditDraft, editOf } from "./edit-draft";
import { EditFields } from "./edit-fields";
import { FixPreviewTable } from "./fix-preview";
import { Modal, Sheet } from "./frames";
import { GroundsFields, useGrounds } from "./grounds";
import { scopeWords } from "./scope-words";
import { usePreview } from "./use-preview";
import { useSubmit } from "./use-submit";

/** One edit over many rows, or one row's suggestions. Nothing is saved that has not been previewed. */
export function BulkFix({ prompt }: { prompt: PromptOf<"bulk-fix"> }): ReactElement {
  const { target, column = "", suggested } = prompt;
  const review = useReview();
  const [draft, setDraft] = useState<EditDraft>(
    prompt.draft?.edit ?? { ...BLANK_EDIT, column, op: suggested ? "suggestions" : "set" },
  );
  const grounds = useGrounds("fix", prompt.draft?.reason);
  const { submit, ...status } = useSubmit(prompt, target);
  const edit = editOf(draft);
  const fix = edit ? { selection: target.selection, edits: [edit], skip_refused: true } : null;
  const preview = usePreview(fix, 250);
  const changed = preview.current && preview.current.accepted + preview.current.still_open;
  const isOne = target.rows.length === 1;
  // The side panel has shown one row's suggestions already.
  const [firstRow] = target.rows;
  const panelSuggestions =
    isOne && firstRow && review.cursor.at && idOf(review.cursor.at) === idOf(firstRow)
      ? review.suggestions.map(({ row, column, value }) => ({ run: firstRow.run, row, column, value }))
      : [];
  const isSeen = changed === undefined ? panelSuggestions.length > 0 : changed > 0;
  const Frame = isOne ? Sheet : Modal;

  function onSubmit(form: FormData): void {
    if (!fix) return;
    const preconditions = preview.current
      ? { expect_changes: preview.current.changes_checksum }
      : { expect_suggestions: panelSuggestions };
    const request: DecisionRequest = { action: "fix", ...fix, ...preconditions, ...grounds.take() };
    const foreseen = preview.current?.accepted === 1 ? "fixed" : undefined;
    submit({ request, form, draft: { reason: grounds.typed, edit: draft }, foreseen });
  }

  return (
    <Frame
      title={`Fix ${target.name}`}
      size="md"
      description={isOne ? "With what is suggested for it." : scopeWords(target, review)}
    >
      <DecisionForm
        action={changed ? `Fix ${counted(changed, "row")}` : "Fix"}
        target={target}
        disabled={!fix || !isSeen}
        onSubmit={onSubmit}
        {...status}
      >
        {!isOne && <EditFields draft={draft} onChange={setDraft} />}
        <FixPreviewTable
          preview={preview}
          isSuggested={draft.op === "suggestions"}
          idle={fix ? `Trying it on ${target.name}…` : "The edit is tried before anything is saved."}
        />
        <GroundsFields grounds={grounds} autoFocus={isOne} compact={!isOne} />
        {fix && canBeRule({ action: "fix", ...fix }) && <SaveAsRule />}
      </DecisionForm>
    </Frame>
  );
}

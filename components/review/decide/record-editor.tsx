import { type ReactElement, useState } from "react";
import { Button } from "@/components/ui/button";
import { CellValue } from "@/components/ui/cell-value";
import { Field, Input } from "@/components/ui/field";
import type { Edit } from "@/lib/triage/decision-schema";
import { counted } from "@/lib/words";
import { idOf } from "../rows";
import type { PromptOf } from "../state/prompt";
import { namedRows } from "../state/target";
import { useReview } from "../state/use-review";
import { DecisionForm } from "./decision-form";
import { Modal } from "./frames";
import { GroundsFields, useGrounds } from "./grounds";
import { RowVerdict } from "./row-verdict";
import { usePreview } from "./use-preview";
import { useSubmit } from "./use-submit";

const piecesOf = (raw: string): string[] =>
  [",", ";", "\t", "|"]
    .map((separator) => raw.split(separator))
    .reduce((most, next) => (next.length > most.length ? next : most));

/** A malformed record has no cells, so fixing it sets them all. */
export function RecordEditor({ prompt }: { prompt: PromptOf<"record"> }): ReactElement {
  const { row, draft } = prompt;
  const { outline, detail } = useReview();
  const target = namedRows([row], outline, prompt.asOf);
  const raw = (detail && idOf(detail) === idOf(row) ? detail.malformed : null) ?? row.malformed ?? "";
  const pieces = piecesOf(raw);
  const [columns] = useState(() => outline.columns.filter((_, at) => row.cells[at] !== false));
  const [values, setValues] = useState(draft?.values ?? []);
  const grounds = useGrounds("fix", draft?.reason);
  const { submit, ...status } = useSubmit(prompt, target);
  const edits = columns.map(({ name }, at): Edit => ({ op: "set", column: name, value: values[at] ?? "" }));
  const fix = values.some(Boolean) ? { selection: target.selection, edits } : null;
  const preview = usePreview(fix, 150);
  const surplus = values.slice(columns.length);

  return (
    <Modal
      title={`Fix ${target.name}`}
      size="md"
      description={`Its text has ${counted(pieces.length, "piece")} for ${counted(columns.length, "column")}. Give each column its value.`}
    >
      <DecisionForm
        action={`Fix row ${row.row}`}
        target={target}
        disabled={!fix}
        onSubmit={() =>
          fix &&
          submit({ request: { action: "fix", ...fix, ...grounds.take() }, draft: { reason: grounds.typed, values } })
        }
        {...status}
      >
        <div className="flex flex-wrap items-start justify-between gap-2 rounded-md bg-sunken p-2">
          <CellValue value={raw} wrap className="min-w-0 flex-1 basis-64 self-center" />
          <Button size="sm" autoFocus onClick={() => setValues(pieces)}>
            Fill in order
          </Button>
        </div>
        <div className="grid gap-2 sm:grid-cols-2">
          {columns.map(({ name }, at) => (
            <Field key={name} label={name}>
              <Input
                list="record-pieces"
                placeholder="missing"
                className="font-mono text-xs"
                value={values[at] ?? ""}
                onChange={(event) => setValues(Object.assign([...values], { [at]: event.target.value }))}
              />
            </Field>
          ))}
        </div>
        <datalist id="record-pieces">
          {[...new Set(pieces)].slice(0, 200).map((piece) => (
            <option key={piece} value={piece} />
          ))}
        </datalist>
        {surplus.length > 0 && (
          <p className="text-muted text-xs">
            Left over, and not used: <CellValue value={surplus.join(", ")} wrap className="text-ink" />
          </p>
        )}
        <RowVerdict preview={preview} idle="The values are checked as you type." />
        <GroundsFields grounds={grounds} compact />
      </DecisionForm>
    </Modal>
  );
}

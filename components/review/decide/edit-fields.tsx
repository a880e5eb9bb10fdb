import type { ChangeEvent, ReactElement, ReactNode } from "react";
import { Checkbox } from "@/components/ui/checkbox";
import { Field, Input, Select } from "@/components/ui/field";
import { useReview } from "../state/use-review";
import { type EditDraft, editOf, OPERATIONS, type Operation } from "./edit-draft";

interface EditFieldsProps {
  draft: EditDraft;
  onChange(draft: EditDraft): void;
}

export function EditFields({ draft, onChange }: EditFieldsProps): ReactElement {
  const { outline } = useReview();
  const bind = (
    name: "column" | "value" | "to" | "find" | "with" | "by",
  ): { value: string; onChange(event: ChangeEvent<HTMLInputElement | HTMLSelectElement>): void } => ({
    value: draft[name],
    onChange: (event) => onChange({ ...draft, [name]: event.target.value }),
  });
  const text = (
    label: string,
    name: "value" | "find" | "with" | "by",
    placeholder?: string,
    error?: string,
  ): ReactElement => (
    <Field key={name} label={label} error={error} className="flex-1">
      <Input
        className="font-mono text-xs"
        autoComplete="off"
        spellCheck={false}
        placeholder={placeholder}
        {...bind(name)}
      />
    </Field>
  );
  const fields: Partial<Record<Operation, ReactNode>> = {
    suggestions: (
      <span className="flex h-8 items-center self-end">
        <Checkbox
          label="Only the certain ones"
          checked={draft.certainOnly}
          onCheckedChange={(certainOnly) => onChange({ ...draft, certainOnly })}
        />
      </span>
    ),
    set: text("New value", "value"),
    replace: [text("Find", "find"), text("Replace with", "with", "nothing")],
    multiply: text(
      "Factor",
      "by",
      "0.01",
      /[^\d.\s-]/.test(draft.by) && !editOf(draft) ? "Write a number such as 100 or 0.01." : undefined,
    ),
    case: (
      <Field label="To" className="flex-1">
        <Select {...bind("to")}>
          <option value="upper">UPPER CASE</option>
          <option value="lower">lower case</option>
          <option value="title">Title Case</option>
        </Select>
      </Field>
    ),
  };
  return (
    <>
      <div
        role="radiogroup"
        aria-label="Operation"
        className="grid grid-cols-4 gap-0.5 max-sm:*:first:col-span-2 sm:flex rounded-lg bg-sunken p-0.5"
      >
        {Object.entries(OPERATIONS).map(([op, label]) => (
          <label
            key={op}
            className="relative flex h-7 flex-auto cursor-pointer items-center justify-center rounded-md px-2 font-medium text-muted text-xs outline-accent has-checked:bg-raised has-checked:text-ink has-checked:shadow-card has-checked:ring has-checked:ring-line-strong has-focus-visible:outline-2"
          >
            <input
              type="radio"
              name="operation"
              className="absolute inset-0 cursor-pointer appearance-none outline-none"
              checked={draft.op === op}
              // biome-ignore lint/a11y/noAutofocus: a prompt must have the focus before the next key comes
              autoFocus={draft.op === op}
              onChange={() => onChange({ ...draft, op: op as Operation })}
            />
            {label}
          </label>
        ))}
      </div>
      <div className="flex items-start gap-3">
        {fields[draft.op]}
        <Field label="Column" className="ml-auto w-44 max-w-2/5">
          <Select {...bind("column")}>
            <option value="">{draft.op === "suggestions" ? "Any that fails" : "Choose one"}</option>
            {outline.columns.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
      </div>
    </>
  );
}

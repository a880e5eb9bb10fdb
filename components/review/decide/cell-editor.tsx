import { type ReactElement, useLayoutEffect, useRef, useState } from "react";
import { CellValue } from "@/components/ui/cell-value";
import { Textarea } from "@/components/ui/field";
import type { Edit } from "@/lib/triage/decision-schema";
import { KeyHint } from "../commands/chord";
import { failureAt, idOf } from "../rows";
import type { PromptOf } from "../state/prompt";
import { namedRows } from "../state/target";
import { useReview } from "../state/use-review";
import { DecisionForm } from "./decision-form";
import { GroundsFields, useGrounds } from "./grounds";
import { RowVerdict } from "./row-verdict";
import { usePreview } from "./use-preview";
import { useSubmit } from "./use-submit";

const MARGIN = 8;
const PADDING = 10;

/** Lays `box` over the cell, as far as it can without covering the side panel. */
function placeOver(box: HTMLElement, cell: DOMRect | undefined, grid: DOMRect | undefined): void {
  const within = (wanted: number, size: number, room: number): string =>
    `${Math.max(MARGIN, Math.min(wanted, room - size - MARGIN))}px`;
  box.style.left = within(cell?.width ? cell.left - PADDING : Infinity, box.offsetWidth, grid?.right || innerWidth);
  box.style.top = within(cell?.width ? cell.top - PADDING : 96, box.offsetHeight, innerHeight);
}

/** It floats over the cell and not in the row, so what is typed outlives a row that someone else takes away. */
export function CellEditor({ prompt }: { prompt: PromptOf<"cell"> }): ReactElement {
  const { row, column, value, draft } = prompt;
  const { outline, grid, cursor, suggestions } = useReview();
  const target = namedRows([row], outline, prompt.asOf);
  const [text, setText] = useState(draft?.value ?? value ?? "");
  const grounds = useGrounds("fix", draft?.reason);
  const { submit, ...status } = useSubmit(prompt, target);
  const isAtCursor = cursor.at !== null && idOf(cursor.at) === idOf(row);
  const suggestion = isAtCursor ? suggestions.find((one) => one.column === column) : undefined;
  // A suggestion is spelled as an export would, and typed text as the file would.
  const edit: Edit =
    suggestion && text === (suggestion.value ?? "")
      ? { op: "suggestions", column }
      : { op: "set", column, value: text };
  const fix = text === (value ?? "") ? null : { selection: target.selection, edits: [edit] };
  const preview = usePreview(fix, 80);

  const box = useRef<HTMLDivElement>(null);
  const cell = useRef<DOMRect>(undefined);
  useLayoutEffect(() => {
    const field = box.current?.querySelector("textarea");
    field?.focus({ preventScroll: true });
    field?.select();
  }, []);
  useLayoutEffect(() => {
    cell.current ??= grid.current
      ?.querySelector(`[aria-current] [data-column="${CSS.escape(column)}"]`)
      ?.getBoundingClientRect();
    const element = box.current;
    if (!element) return;
    const observer = new ResizeObserver(() => placeOver(element, cell.current, grid.current?.getBoundingClientRect()));
    observer.observe(element);
    return () => observer.disconnect();
  }, [grid, column]);

  function onSubmit(): void {
    if (!fix) return;
    const foreseen = preview.current?.accepted === 1 ? "fixed" : undefined;
    const expectedSuggestions =
      suggestion && edit.op === "suggestions"
        ? [{ run: row.run, row: row.row, column, value: suggestion.value }]
        : undefined;
    submit({
      request: { action: "fix", ...fix, expect_suggestions: expectedSuggestions, ...grounds.take() },
      draft: { reason: grounds.typed, value: text },
      foreseen,
    });
  }

  return (
    <div
      ref={box}
      role="dialog"
      aria-label={`Fix ${target.name}`}
      className="popup fixed top-0 left-0 z-30 max-h-[calc(100dvh-1rem)] w-[min(26rem,100vw-1rem)] overflow-y-auto p-2.5"
    >
      <DecisionForm action={`Fix row ${row.row}`} target={target} disabled={!fix} onSubmit={onSubmit} {...status}>
        <Textarea
          aria-label={`New ${column}`}
          rows={1}
          spellCheck={false}
          placeholder="missing"
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) =>
            event.key === "ArrowDown" && suggestion && !text.includes("\n") && setText(suggestion.value ?? "")
          }
          className="field-sizing-content max-h-48 resize-none font-mono text-xs"
        />
        <RowVerdict preview={preview} idle={failureAt(row, column)?.detail ?? `Type the new ${column}.`} />
        {suggestion && edit.op === "set" && (
          <button
            type="button"
            tabIndex={-1}
            onClick={() => setText(suggestion.value ?? "")}
            className="-mt-2 flex items-center gap-2 rounded-md bg-sunken px-2 py-1.5 text-left text-muted text-xs hover:bg-hover"
          >
            Suggested <CellValue value={suggestion.value} className="mr-auto text-ink" />
            <KeyHint chord="ArrowDown" />
          </button>
        )}
        <GroundsFields grounds={grounds} compact />
      </DecisionForm>
    </div>
  );
}

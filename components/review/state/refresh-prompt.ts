import { MOST_IN_PAGE } from "@/lib/triage/review/review-schema";
import { counted } from "@/lib/words";
import type { Prompt, Refusal } from "./prompt";
import { getLatestRow } from "./row-list";
import { namedRows, type Target } from "./target";
import type { Review } from "./use-review";

function refreshTarget(target: Target, { rows, selection, outline }: Review, refusal: Refusal): Target {
  const { asOf, count = target.count, checksum } = refusal;
  if (target.rows.length === 0)
    return {
      ...target,
      count,
      name: counted(count, "row"),
      selection: { ...target.selection, as_of: asOf, expect: count, checksum },
    };
  // The rows that someone else has closed are no longer selected.
  const remainingRows = target.rows.filter((row) => selection.has(row));
  const latestRows = (remainingRows.length > 0 ? remainingRows : target.rows).map((row) => getLatestRow(rows, row));
  return namedRows(latestRows, outline, asOf);
}

/** `prompt` with its rows as they stand after `refusal`. */
export function refreshPrompt(prompt: Prompt, review: Review, refusal: Refusal): Prompt {
  if ("target" in prompt) return { ...prompt, target: refreshTarget(prompt.target, review, refusal) };
  const { asOf } = refusal;
  if (!("row" in prompt)) return prompt;
  const row = getLatestRow(review.rows, prompt.row);
  if (prompt.kind === "record") return { ...prompt, row, asOf };
  const cell = row.cells[review.outline.columns.findIndex(({ name }) => name === prompt.column)];
  const isComplete = cell === null || (typeof cell === "string" && cell.length <= MOST_IN_PAGE);
  return { ...prompt, row, asOf, value: isComplete ? cell : prompt.value };
}

import clsx from "clsx";
import { X } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "@/components/ui/button";
import { unjudgedCheck } from "@/lib/triage/unjudged-pick";
import { counted, formatCount } from "@/lib/words";
import { causeWords } from "./causes/cause-title";
import { duplicateCheck } from "./commands/actions";
import { CommandButton } from "./commands/command-button";
import { ExportMenu } from "./export-menu";
import { useReview } from "./state/use-review";
import type { ViewChange } from "./state/use-view";

function FilterChips(): ReactElement {
  const { view, cause } = useReview();
  const { check, severity, dimension, column, q, pick, entry } = view.filter;
  const unjudged = unjudgedCheck(pick);
  const chips: [string | undefined, ViewChange][] = [
    [cause ? causeWords(cause) : [check, view.filter.cause].filter(Boolean).join(" · "), { check: null, cause: null }],
    [severity && `Severity ${severity}`, { severity: null }],
    [dimension, { dimension: null }],
    [column && `Column ${column}`, { column: null }],
    [q && `“${q}”`, { q: null }],
    [pick && (unjudged ? `Not judged by ${unjudged}` : "From Explore"), { pick: null }],
    [entry && "From the Log", { entry: null }],
  ];
  return (
    <>
      {chips.map(
        ([label, change]) =>
          label && (
            <button
              key={Object.keys(change)[0]}
              type="button"
              title={label}
              aria-label={`Remove the filter ${label}`}
              onClick={() => view.change(change)}
              className="flex h-6 min-w-12 max-w-56 items-center gap-1 rounded-md border px-1.5 text-muted text-xs hover:bg-hover"
            >
              <span className="truncate">{label}</span>
              <X className="size-3!" />
            </button>
          ),
      )}
    </>
  );
}

function SelectionActions(): ReactElement {
  const review = useReview();
  const { selection, rows, view } = review;
  return (
    <>
      <p role="status" className="font-medium tabular-nums">
        {selection.all && selection.named.length === 0
          ? `All ${formatCount(selection.count)} matching selected`
          : `${formatCount(selection.count)} selected`}
      </p>
      {selection.count < rows.total && view.filtered.state === "open" && (
        <CommandButton command="selectAll" variant="ghost">
          Select all {formatCount(rows.total)} matching
        </CommandButton>
      )}
      <Button
        size="icon"
        variant="ghost"
        aria-label="Clear the selection"
        className="mr-auto"
        onClick={selection.clear}
      >
        <X />
      </Button>
      <span className="flex flex-wrap gap-1.5">
        <CommandButton command="release" />
        <CommandButton command="fix" />
        <CommandButton command="reject" />
        {duplicateCheck(review) ? (
          <CommandButton command="keepFirst">Keep first</CommandButton>
        ) : (
          <CommandButton command="suggestions">Suggestions</CommandButton>
        )}
      </span>
    </>
  );
}

function ViewActions(): ReactElement {
  const { rows, view, cause, wholeCause, readOnly, outline } = useReview();
  const { state } = view.filtered;
  const canDecide = !readOnly && state === "open" && rows.total > 0;
  return (
    <>
      <p role="status" className="whitespace-nowrap font-medium tabular-nums">
        {rows.loaded && counted(rows.total, state === "all" ? "row" : `${state} row`)}
        {outline.runs.length > 1 && <span className="font-normal text-muted"> in {outline.runs.length} runs</span>}
      </p>
      <span className="flex min-w-0 flex-1 basis-20 gap-1.5">
        <FilterChips />
      </span>
      <span className="flex flex-wrap gap-1">
        {canDecide && wholeCause?.kind === "unique" && !wholeCause.warns && (
          <>
            <CommandButton command="keepFirst">Keep first</CommandButton>
            <CommandButton command="keepLast">Keep last</CommandButton>
          </>
        )}
        {canDecide && cause?.check && (
          <CommandButton command="wait" variant="ghost">
            {cause.waiting ? "Stop waiting" : "Wait"}
          </CommandButton>
        )}
        {rows.total > 0 && <ExportMenu view={view} dataset={outline.dataset} />}
        {canDecide && <CommandButton command="importCorrections" variant="ghost" />}
        {canDecide && <CommandButton command="selectAll">Select all</CommandButton>}
      </span>
    </>
  );
}

/** Above the rows: what they are, or what can be done with the selected ones. */
export function ActionBar(): ReactElement {
  const isSelecting = useReview().selection.count > 0;
  return (
    <div
      className={clsx(
        "flex min-h-10 shrink-0 flex-wrap items-center gap-x-2 gap-y-1 border-b py-1 pr-2 pl-3.5",
        isSelecting && "bg-accent-soft",
      )}
    >
      {isSelecting ? <SelectionActions /> : <ViewActions />}
    </div>
  );
}

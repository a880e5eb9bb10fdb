import { ArrowLeft, ChevronDown, ChevronUp } from "lucide-react";
import { memo, type ReactElement, type ReactNode, useDeferredValue } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { StateMark } from "@/components/ui/marks";
import { EmptyState, ErrorState, LoadingState } from "@/components/ui/states";
import type { Outline, ReviewRow, RowDetail } from "@/lib/triage/review/review-schema";
import { CommandButton } from "../commands/command-button";
import { capitalised, isStanding, nameOf } from "../rows";
import { useReview } from "../state/use-review";
import { FailureCard, SuggestionCard } from "./failure-card";
import { History } from "./history";
import { PanelSection } from "./panel-section";
import { RowCells } from "./row-cells";
import { RunbookEntries } from "./runbook-entries";

function Heading({ children }: { children?: ReactNode }): ReactElement {
  const { cursor, setPane } = useReview();
  return (
    <div className="flex h-10 shrink-0 items-center gap-2 border-b px-2 lg:px-4">
      <Button
        size="icon"
        variant="ghost"
        aria-label="Back to the rows"
        className="lg:hidden"
        onClick={() => setPane("rows")}
      >
        <ArrowLeft />
      </Button>
      {children}
      <span className="ml-auto flex lg:hidden">
        <Button size="icon" variant="ghost" aria-label="Previous row" onClick={() => cursor.moveBy(-1)}>
          <ChevronUp />
        </Button>
        <Button size="icon" variant="ghost" aria-label="Next row" onClick={() => cursor.moveBy(1)}>
          <ChevronDown />
        </Button>
      </span>
    </div>
  );
}

interface BackgroundProps {
  row: ReviewRow | RowDetail;
  columns: Outline["columns"];
}

const Sections = memo(function Sections({ row, columns }: BackgroundProps): ReactElement {
  return (
    <>
      <RunbookEntries run={row.run} checks={row.failures.filter(isStanding).map(({ check }) => check)} />
      <PanelSection title={row.malformed === null ? "Cells" : "As it arrived"}>
        <RowCells row={row} columns={"columns" in row ? row.columns : columns.map(({ name }) => name)} />
      </PanelSection>
    </>
  );
});

/** Most of the panel's weight. It follows a frame behind, so that a key's own frame is short. */
function Background({ row, columns }: BackgroundProps): ReactElement {
  return <Sections row={useDeferredValue(row)} columns={useDeferredValue(columns)} />;
}

export function RowPanel(): ReactElement {
  const { cursor, detail, error, outline, suggestions, readOnly, selection, rows } = useReview();
  const listed = outline.columns.map(({ name }) => name);
  const [row, columns] = cursor.row || !detail ? [cursor.seen, listed] : [detail, detail.columns];
  if (!row || !cursor.at) {
    return (
      <>
        <Heading />
        {error ? (
          <ErrorState message={error.message} />
        ) : rows.total > 0 || !rows.loaded ? (
          <LoadingState label="Loading the row" />
        ) : (
          <EmptyState title="No row" />
        )}
      </>
    );
  }
  const canDecide = !readOnly && row.state === "open" && selection.count === 0;
  const lastEvent =
    !cursor.row && detail?.state !== "open" ? detail?.history.findLast(({ undone_by }) => !undone_by) : undefined;
  const last = lastEvent?.origins.at(-1) ?? lastEvent;
  const file = outline.runs.length > 1 && outline.runs.find(({ run }) => run === row.run)?.file;
  return (
    <>
      <Heading>
        <h2 className="min-w-0 flex-1 truncate font-semibold">{capitalised(nameOf(row, outline.key, columns))}</h2>
        <StateMark state={row.state} className="text-muted text-xs" />
      </Heading>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div tabIndex={0} className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2">
        <div className="flex flex-col gap-4 p-4">
          {file && <p className="-mb-2 truncate text-muted text-xs">From {file}</p>}
          {last && (
            <Callout tone="accent">
              {last.actor} {row.state} this row: “{last.reason}”
            </Callout>
          )}
          {row.state === "open" && !row.failures.some(({ status }) => status === "fails") && (
            <Callout tone="clean">It has no failure left, and stays open until someone releases it.</Callout>
          )}
          {row.failures.length === 0 && row.state === "clean" && <p className="text-muted">It passed every check.</p>}
          <ul aria-label="Failures" className="flex flex-col gap-4 empty:hidden">
            {row.failures.map((failure) => (
              <FailureCard key={failure.check} failure={failure} canDecide={canDecide} />
            ))}
          </ul>
          {suggestions.map((suggestion, at) => (
            <SuggestionCard key={suggestion.column} suggestion={suggestion} canApply={canDecide && at === 0} />
          ))}
        </div>
        {detail && detail.history.length > 0 && (
          <PanelSection title="History">
            <History row={row.row} events={detail.history} />
          </PanelSection>
        )}
        <Background row={detail ?? row} columns={outline.columns} />
      </div>
      {canDecide && (
        <div className="grid shrink-0 grid-cols-3 gap-2 border-t p-3">
          <CommandButton command="release" size="md" />
          <CommandButton command="fix" size="md" />
          <CommandButton command="reject" size="md" />
        </div>
      )}
    </>
  );
}

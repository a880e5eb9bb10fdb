import { CheckCheck, Eraser, SearchX } from "lucide-react";
import type { ReactElement } from "react";
import { links } from "@/components/shell/links";
import { BalanceBar, BalanceCounts } from "@/components/ui/balance";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/states";
import { acceptedCount } from "@/lib/run/counts";
import { counted, formatCount } from "@/lib/words";
import { CommandButton } from "./commands/command-button";
import { useReview } from "./state/use-review";

function AllClear(): ReactElement {
  const {
    rows: { counts },
    view,
    outline,
    decisions,
  } = useReview();
  const { run } = view.scope;
  const actions = (
    <>
      <ButtonLink variant="primary" href={run ? links.runbook(run) : links.dataset(outline.dataset)}>
        {run ? "Go to the runbook" : "See its runs"}
      </ButtonLink>
      {decisions.canUndo && <CommandButton command="undo" size="md" />}
    </>
  );
  const isBlocked = outline.runs.some(({ blocked }) => blocked);
  return (
    <EmptyState icon={<CheckCheck className="text-clean" />} title="All clear" action={actions}>
      {run ? (
        <>
          No row is open. {formatCount(acceptedCount(counts))} of {counted(counts.total, "row")} accepted
          {outline.withdrawn
            ? ", but the run is withdrawn, so none goes downstream."
            : isBlocked
              ? ", but the run is blocked, so nothing goes downstream until it is unblocked."
              : "."}
          <BalanceBar counts={counts} thin className="mt-4" />
          <BalanceCounts
            counts={counts}
            href={(state) => links.review(run, { state })}
            className="mt-2 justify-center"
          />
        </>
      ) : (
        `No run of ${outline.dataset} has an open row.`
      )}
    </EmptyState>
  );
}

/** In place of a grid that would be empty. */
export function NoRows(): ReactElement {
  const {
    rows: { counts },
    view,
    outline,
    readOnly,
  } = useReview();
  const { state } = view.filtered;
  if (outline.purged)
    return (
      <EmptyState icon={<Eraser />} title="No values left">
        {readOnly}
      </EmptyState>
    );
  if (state === "open" && counts.open === 0) return <AllClear />;
  const filters = Object.keys(view.filter);
  if (filters.length === 0) return <EmptyState title={state === "all" ? "No rows" : `No ${state} rows`} />;
  const isCause = state === "open" && filters.every((name) => name === "check" || name === "cause");
  const actions = (
    <>
      {isCause && <CommandButton command="nextCause" variant="primary" size="md" />}
      <CommandButton command="clearFilters" size="md" />
    </>
  );
  return isCause ? (
    <EmptyState icon={<CheckCheck className="text-clean" />} title="This cause is clear" action={actions}>
      {counted(counts.open, "row")} still open for other causes.
    </EmptyState>
  ) : (
    <EmptyState icon={<SearchX />} title={`No ${state === "all" ? "" : `${state} `}row matches`} action={actions} />
  );
}

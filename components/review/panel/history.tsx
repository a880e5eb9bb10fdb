import clsx from "clsx";
import type { ReactElement } from "react";
import { OriginList } from "@/components/log/origin-list";
import { Button } from "@/components/ui/button";
import { CellValue } from "@/components/ui/cell-value";
import { StateMark } from "@/components/ui/marks";
import { Time } from "@/components/ui/time";
import type { RowEvent } from "@/lib/triage/review/review-schema";
import { counted, listed } from "@/lib/words";
import { useReview } from "../state/use-review";

function deedOf({ action, state }: RowEvent): string {
  if (action === "supersede") return state === "open" ? "reopened it" : "closed it as outdated";
  if (action === "carry") return `carried it over, ${state}`;
  if (action === "recheck") return "rechecked it, and it passed";
  if (action === "keep") return state === "rejected" ? "rejected it as a copy" : "kept it";
  if (state === "open") return action === "fix" ? "edited it" : "waived a failure";
  return action === "release" ? "released it" : `${state} it`;
}

/** One `supersede` can close some rows and reopen others, so its reason may not describe this row. */
const describeSupersede = (state: RowEvent["state"]): string =>
  state === "open"
    ? "The newer version of this record was withdrawn or replaced."
    : "A later run has a newer version of this record. This cannot be undone: decide on that version.";

/** Newest first. The latest decision that stands can be undone from here, whoever made it. */
export function History({ row, events }: { row: number; events: RowEvent[] }): ReactElement {
  const { decisions, readOnly } = useReview();
  const standing = events.findLast(({ undone_by }) => undone_by === null);
  return (
    <ol className="flex flex-col gap-3 text-xs">
      {events.toReversed().map((event) => {
        const { decision, action, actor, at, step, reason, count, state, waived, changes, origins, undone_by } = event;
        return (
          <li key={decision} className="flex gap-2">
            <StateMark state={state} iconOnly className="mt-0.5 self-start" />
            <div className="wrap-anywhere flex min-w-0 flex-1 flex-col gap-0.5 text-muted">
              <p className={clsx(undone_by && "line-through")}>
                <b className="font-medium text-ink">{actor}</b> {deedOf(event)}
                {count > 1 && `, with ${counted(count - 1, "other row")}`}
              </p>
              {action === "supersede" ? (
                <p>{describeSupersede(state)}</p>
              ) : (
                <p className={clsx(origins.length === 0 && "text-ink")}>“{reason}”</p>
              )}
              <OriginList origins={origins} />
              {changes.map(({ column, before, after }) => (
                <p key={column}>
                  {column}: <CellValue value={before} /> → <CellValue value={after} className="text-ink" />
                </p>
              ))}
              {waived.length > 0 && <p>Waived {listed(waived)}</p>}
              <p className="text-faint">
                <Time at={at} /> · {step}
                {undone_by && ` · undone by ${undone_by}`}
              </p>
              {event === standing && action !== "supersede" && !readOnly && (
                <Button
                  size="sm"
                  className="mt-1 self-start"
                  // The second click of a double click could land on the button of the next older decision.
                  onClick={({ detail }) =>
                    detail < 2 && decisions.undo(decision, count > 1 ? counted(count, "row") : `row ${row}`)
                  }
                >
                  {count > 1 ? `Undo for all ${counted(count, "row")}` : "Undo this"}
                </Button>
              )}
            </div>
          </li>
        );
      })}
    </ol>
  );
}

import { CircleCheck, Hourglass, Layers } from "lucide-react";
import { memo, type ReactElement, useEffect, useRef } from "react";
import { SeverityMark } from "@/components/ui/marks";
import { ErrorState, LoadingState } from "@/components/ui/states";
import type { Cause, CausePart } from "@/lib/triage/review/review-schema";
import { showCause } from "../commands/actions";
import { KeyHint } from "../commands/chord";
import { COMMANDS } from "../commands/commands";
import { type Steering, useReview } from "../state/use-review";
import { CauseTitle } from "./cause-title";
import { FilterLine } from "./filter-line";

/** A value or a shape with this share of its check's rows shows without being asked for. */
const NOTABLE_SHARE = 0.3;

function Waiting({ mark }: { mark: NonNullable<CausePart["waiting"]> }): ReactElement {
  return (
    <span title={`${mark.actor}: ${mark.reason}`} className="flex items-center gap-1 font-medium text-2xs text-accent">
      <Hourglass className="size-3!" /> Waiting on sender
    </span>
  );
}

interface CauseItemProps extends Steering {
  cause: Cause;
  isOpen: boolean;
  /** The cause or the part that the view is narrowed to. */
  chosen: CausePart | undefined;
}

const CauseItem = memo(function CauseItem({ cause, isOpen, chosen, ...steering }: CauseItemProps): ReactElement {
  const notable = cause.parts.filter(({ rows }) => rows > 1 && rows >= cause.rows * NOTABLE_SHARE);
  // A shape's rows include those of its values: side by side, their counts would not add up.
  const shapes = notable.filter(({ alike }) => alike);
  const unasked = shapes.length > 0 ? shapes : notable;
  const parts = cause.parts.filter((part) => isOpen || part.waiting || unasked.includes(part) || chosen === part);
  return (
    <li>
      <FilterLine
        active={chosen === cause}
        rows={cause.rows}
        onClick={() => showCause(steering, cause)}
        className="py-1.5"
      >
        <span className="mt-0.75 flex">
          {cause.severity ? (
            <SeverityMark severity={cause.severity} iconOnly />
          ) : (
            <CircleCheck className="text-clean" />
          )}
        </span>
        <span className="min-w-0">
          <CauseTitle cause={cause} />
          {cause.warns && <span className="block text-2xs text-muted">Only a warning</span>}
          {cause.waiting && <Waiting mark={cause.waiting} />}
        </span>
      </FilterLine>
      {parts.length > 0 && (
        <ul className="mb-1 ml-3.5 border-l pl-1.5 text-muted text-xs">
          {parts.map((part) => (
            <li key={part.cause}>
              <FilterLine
                active={chosen === part}
                rows={part.rows}
                onClick={() => showCause(steering, part)}
                className="items-baseline py-0.5!"
              >
                <span className="min-w-0">
                  <CauseTitle cause={part} bare />
                  {part.waiting && <Waiting mark={part.waiting} />}
                </span>
              </FilterLine>
            </li>
          ))}
        </ul>
      )}
    </li>
  );
});

export function CauseList(): ReactElement {
  const review = useReview();
  const { causes, view, rows } = review;
  const isAll = view.filter.check === undefined && view.filter.cause === undefined;
  const list = useRef<HTMLElement>(null);
  const place = review.wholeCause && causes.data?.causes.indexOf(review.wholeCause);
  // Keys choose causes that are out of sight, and a decision moves a cause down the list.
  useEffect(() => {
    if (place !== undefined)
      list.current?.querySelector("li [aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  }, [place]);
  return (
    <section ref={list} aria-labelledby="causes">
      <div className="flex h-7 items-center gap-1 px-2 text-faint">
        <h2 id="causes" className="mr-auto font-medium text-xs">
          Causes
        </h2>
        <KeyHint chord={COMMANDS.previousCause.keys[0]} />
        <KeyHint chord={COMMANDS.nextCause.keys[0]} />
      </div>
      <FilterLine
        active={isAll}
        rows={isAll && rows.ready ? rows.total : undefined}
        onClick={() => showCause(review, undefined)}
        className="py-1.5"
      >
        <Layers className="mt-0.75 text-muted" /> All causes
      </FilterLine>
      {causes.data ? (
        <ul>
          {causes.data.causes.map((cause) => (
            <CauseItem
              key={cause.check ?? ""}
              cause={cause}
              isOpen={review.wholeCause === cause}
              chosen={review.cause}
              view={view}
              setPane={review.setPane}
            />
          ))}
        </ul>
      ) : causes.error ? (
        <ErrorState message={causes.error.message} onRetry={causes.refetch} />
      ) : (
        !rows.error && <LoadingState label="Loading the causes" />
      )}
    </section>
  );
}

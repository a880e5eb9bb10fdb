import clsx from "clsx";
import { Minus, Plus, Type } from "lucide-react";
import type { ReactElement } from "react";
import { links } from "@/components/shell/links";
import { Link } from "@/components/ui/link";
import { StatusMark } from "@/components/ui/marks";
import { type Cell, type CellState, isGap } from "@/lib/coverage/coverage-schema";

const GAP = "border-line-strong border-dashed";

const LOOKS: Record<CellState, { word: string; mark: ReactElement; box: string }> = {
  passing: { word: "Passing", mark: <StatusMark status="passed" iconOnly />, box: "border-transparent bg-clean-soft" },
  failing: {
    word: "Failing",
    mark: <StatusMark status="failed" iconOnly />,
    box: "border-transparent bg-critical-soft",
  },
  not_run: { word: "Not run", mark: <StatusMark status="not_run" iconOnly />, box: "border-transparent bg-hover" },
  type_only: { word: "Type only", mark: <Type />, box: `${GAP} bg-sunken text-muted` },
  unchecked: { word: "Unchecked", mark: <Minus />, box: `${GAP} text-muted` },
};

/** For a phone, where a cell has room for its mark alone. */
export function CellLegend(): ReactElement {
  return (
    <p aria-hidden className="flex flex-wrap gap-x-3 gap-y-1 px-4 pt-3 pb-1 text-2xs text-muted sm:hidden">
      {Object.values(LOOKS).map(({ word, mark }) => (
        <span key={word} className="flex items-center gap-1">
          {mark} {word}
        </span>
      ))}
    </p>
  );
}

export interface Place {
  dataset: string;
  /** The dataset's last run. */
  run?: string;
  column?: string;
  /** Why a gap here may have no check to offer. */
  noOffer: string;
}

function hrefOf({ state, dimension, has_rows, offer }: Cell, { dataset, run, column }: Place): string | null {
  if (isGap({ state })) return offer && links.contract(dataset, { add: offer.yaml });
  if (run === undefined) return links.contract(dataset);
  if (has_rows) return links.review(run, { state: "all", dimension, column });
  return state === "failing" ? `${links.report(run)}#file-checks` : links.report(run);
}

function Detail({ cell, place }: { cell: Cell; place: Place }): ReactElement {
  if (!isGap(cell)) {
    return (
      <>
        {`${cell.in_state} of ${cell.checks}`}
        <span className="print:hidden">{cell.checks === 1 ? " check" : " checks"}</span>
      </>
    );
  }
  if (!cell.offer) return <>{place.noOffer}</>;
  const { column, kind } = cell.offer;
  return (
    <span className="text-accent print:hidden">
      <Plus className="-ml-5 mr-1.5 inline align-[-3px]" />
      <span className="sr-only">Add </span>
      {kind}
      {column !== null && place.column === undefined && <span className="sr-only"> on {column}</span>}
    </span>
  );
}

export function CoverageCell({ cell, place }: { cell: Cell; place: Place }): ReactElement {
  const { word, mark, box } = LOOKS[cell.state];
  const href = hrefOf(cell, place);
  const className = clsx(
    "relative block rounded-md border py-2 sm:px-2 sm:py-1 print:flex print:items-center print:py-0",
    href ? box : "border-transparent text-faint",
  );
  const content = (
    <>
      <span className="flex shrink-0 items-center gap-1.5 font-medium text-xs/5 max-sm:justify-center">
        <span aria-hidden className="flex">
          {mark}
        </span>
        <span className="max-sm:sr-only">{word}</span>
      </span>{" "}
      <span
        className={clsx(
          "block truncate pl-5 text-2xs/4 text-muted max-sm:sr-only print:pl-1",
          isGap(cell) && "print:hidden",
        )}
      >
        <Detail cell={cell} place={place} />
      </span>
    </>
  );
  return (
    <td data-state={cell.state} className="p-0.5 sm:p-1 sm:last:pr-3 print:py-0.5">
      {href ? (
        <Link href={href} title={cell.offer?.yaml} className={clsx(className, "hover:border-accent")}>
          {content}
        </Link>
      ) : (
        <div className={className}>{content}</div>
      )}
    </td>
  );
}

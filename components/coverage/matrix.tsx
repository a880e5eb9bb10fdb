import clsx from "clsx";
import type { ReactElement, ReactNode } from "react";
import { links } from "@/components/shell/links";
import { Link } from "@/components/ui/link";
import { Card, Section } from "@/components/ui/section";
import { EmptyState } from "@/components/ui/states";
import { Table, Th } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { DIMENSIONS, type Dimension } from "@/lib/contract/vocabulary";
import type { Cell, ColumnCoverage, DatasetCoverage } from "@/lib/coverage/coverage-schema";
import { counted } from "@/lib/words";
import { CellLegend, CoverageCell, type Place } from "./coverage-cell";
import { isShown, type Shown } from "./shown";

/** What one sheet holds beside the trends. */
const MOST_PRINTED = 24;

interface Line {
  name: string;
  href?: string;
  note: ReactNode;
  cells: Cell[];
  place: Place;
}

/** For someone who has not met the six words before. */
const QUESTIONS: Record<Dimension, string> = {
  completeness: "Is anything missing?",
  uniqueness: "Is anything there twice?",
  validity: "Are values allowed?",
  consistency: "Do values agree?",
  accuracy: "Are values plausible?",
  freshness: "Is it recent?",
};

interface Narrowing {
  shown?: Shown;
  actions?: ReactNode;
}

function Matrix({
  noun,
  lines: all,
  shown,
}: {
  noun: "dataset" | "column";
  lines: Line[];
  shown?: Shown;
}): ReactElement {
  const lines = all.filter(({ cells }) => cells.some((cell) => isShown(cell, shown)));
  if (lines.length === 0)
    return (
      <Card>
        <EmptyState title={`No ${noun} has such a cell`} />
      </Card>
    );
  return (
    <Card className="pb-2 max-sm:pr-2">
      <Table label={`Coverage by ${noun}`} className="table-fixed sm:min-w-240 [&>tbody>tr]:border-t-0!">
        <thead>
          <tr>
            <Th className="sticky left-0 z-1 w-36 bg-surface capitalize max-sm:align-bottom sm:w-52 print:w-44">
              {noun}
            </Th>
            {DIMENSIONS.map((dimension) => (
              <Th key={dimension} className="py-2 max-sm:px-0! max-sm:text-center max-sm:align-bottom">
                <span className="max-sm:rotate-180 max-sm:[writing-mode:vertical-rl] inline-block capitalize sm:text-muted">
                  {dimension}
                </span>
                <span aria-hidden className="block font-normal text-2xs/4 max-sm:hidden">
                  {QUESTIONS[dimension]}
                </span>
              </Th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.map(({ name, href, note, cells, place }, at) => (
            <tr key={name} className={clsx(at >= MOST_PRINTED && "print:hidden")}>
              <th scope="row" title={name} className="sticky left-0 z-1 bg-surface pr-2 pl-4 font-normal">
                {href ? (
                  <Link href={href} className="block truncate rounded-sm font-semibold hover:text-accent">
                    {name}
                  </Link>
                ) : (
                  <span className="block truncate font-medium font-mono text-xs/5">{name}</span>
                )}{" "}
                <span className="block truncate text-2xs/4 text-faint print:hidden">{note}</span>
              </th>
              {cells.map((cell) =>
                isShown(cell, shown) ? (
                  <CoverageCell key={cell.dimension} cell={cell} place={place} />
                ) : (
                  <td key={cell.dimension} />
                ),
              )}
            </tr>
          ))}
        </tbody>
      </Table>
      <CellLegend />
      {lines.length > MOST_PRINTED && (
        <p className="hidden px-4 pt-1 text-faint text-xs print:block">
          The first {MOST_PRINTED} of {counted(lines.length, noun)}. The screen has them all.
        </p>
      )}
    </Card>
  );
}

export function DatasetMatrix({ datasets, shown, actions }: Narrowing & { datasets: DatasetCoverage[] }): ReactElement {
  const lines = datasets.map(({ dataset, last, cells, columns, checked_columns }) => ({
    name: dataset,
    href: links.datasetCoverage(dataset),
    note: (
      <>
        {checked_columns} of {counted(columns, "column")}
        <span className="max-sm:sr-only"> checked</span>
      </>
    ),
    cells,
    place: { dataset, run: last?.run, noOffer: "no column suits it" },
  }));
  return (
    <Section
      title="Datasets"
      note="Worst first, by each one's last run. The always-on checks count for nothing."
      actions={actions}
    >
      <Matrix noun="dataset" lines={lines} shown={shown} />
    </Section>
  );
}

export function ColumnMatrix({
  of,
  columns,
  shown,
  actions,
}: Narrowing & { of: DatasetCoverage; columns: ColumnCoverage[] }): ReactElement {
  const { dataset, last, cells } = of;
  const whole = {
    name: "(whole dataset)",
    note: "with its file checks",
    cells,
    place: { dataset, run: last?.run, noOffer: "no column suits it" },
  };
  const lines = columns.map(({ column, type, cells }) => ({
    name: column,
    note: type ?? "not in the contract",
    cells,
    place: { dataset, run: last?.run, column, noOffer: type ? "no check fits" : "declare it first" },
  }));
  const note = last ? (
    <>
      By the last run,{" "}
      <Link href={links.report(last.run)} className="link">
        {last.file}
      </Link>
      , <Time at={last.at} />. The always-on checks count for nothing.
    </>
  ) : (
    "No file has been checked yet."
  );
  return (
    <Section title="Columns" note={note} actions={actions}>
      <Matrix noun="column" lines={[whole, ...lines]} shown={shown} />
    </Section>
  );
}

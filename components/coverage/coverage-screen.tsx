import { X } from "lucide-react";
import type { ReactElement } from "react";
import { links, withQuery } from "@/components/shell/links";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Page, PageHeader } from "@/components/ui/page";
import { Card } from "@/components/ui/section";
import { EmptyState } from "@/components/ui/states";
import type { Coverage } from "@/lib/coverage/coverage-schema";
import { counted, formatCount } from "@/lib/words";
import { CheckLists } from "./check-lists";
import { ColumnMatrix, DatasetMatrix } from "./matrix";
import { isShown, type Shown, shownWords } from "./shown";
import { type OpenedDay, TrendSection } from "./trends";

export interface CoverageScreenProps {
  coverage: Coverage;
  /** Left out: every dataset. */
  dataset?: string;
  opened?: OpenedDay;
  shown?: Shown;
}

const TALLIED: Shown[] = ["failing", "passing", "not_run", "unchecked"];

export function CoverageScreen({ coverage, dataset, opened, shown }: CoverageScreenProps): ReactElement {
  const { datasets, columns, trends } = coverage;
  const [first] = datasets;
  if (!first) {
    return (
      <Page>
        <PageHeader title="Coverage" />
        <Card>
          <EmptyState title="Nothing is checked yet" action={<ButtonLink href={links.home}>Check a file</ButtonLink>}>
            Once a dataset has a contract, this page shows what it checks and what it leaves out.
          </EmptyState>
        </Card>
      </Page>
    );
  }
  const cells = datasets.flatMap((one) => one.cells);
  const here = dataset === undefined ? links.coverage : links.datasetCoverage(dataset);
  const countOf = (set: Shown): number => cells.filter((cell) => isShown(cell, set)).length;
  const checked = countOf("checked");
  const linkTo = (show: Shown | undefined, words: string): ReactElement => (
    <Link
      href={withQuery(here, { show })}
      scroll={false}
      aria-current={show !== undefined && show === shown}
      className="link aria-[current=true]:text-accent"
    >
      {words}
    </Link>
  );
  const scope = dataset === undefined ? `across ${counted(datasets.length, "dataset")}` : `of ${dataset}`;
  const narrowing = shown && {
    shown,
    actions: (
      <ButtonLink href={here} scroll={false} size="sm" aria-label={`Remove the filter ${shownWords(shown)}`}>
        Only {shownWords(shown)} <X />
      </ButtonLink>
    ),
  };
  return (
    <Page className="print:max-w-none print:gap-4 print:[zoom:0.62]">
      <PageHeader
        title={
          <>
            {linkTo("checked", formatCount(checked))} of {linkTo(undefined, formatCount(cells.length))} dimensions{" "}
            {scope} {checked === 1 ? "is" : "are"} checked.
          </>
        }
        description={
          <p className="flex flex-wrap gap-x-4 gap-y-1">
            {TALLIED.filter((set) => countOf(set) > 0).map((set) => (
              <span key={set}>{linkTo(set, `${formatCount(countOf(set))} ${shownWords(set)}`)}</span>
            ))}
            {checked < cells.length && (
              <span className="text-faint print:hidden">Pick a gap to see the check that would close it.</span>
            )}
          </p>
        }
      />
      {columns ? (
        <ColumnMatrix of={first} columns={columns} {...narrowing} />
      ) : (
        <DatasetMatrix datasets={datasets} {...narrowing} />
      )}
      <TrendSection trends={trends} dataset={dataset} opened={opened} />
      <CheckLists coverage={coverage} />
    </Page>
  );
}

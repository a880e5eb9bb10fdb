import type { ReactElement } from "react";
import { RunTable } from "@/components/dataset/run-table";
import { links, withQuery } from "@/components/shell/links";
import { ButtonLink } from "@/components/ui/button";
import { formatShare } from "@/components/ui/figures";
import { Card, Section } from "@/components/ui/section";
import { EmptyState } from "@/components/ui/states";
import { type Day, PERIODS, type Trends } from "@/lib/coverage/coverage-schema";
import type { Report } from "@/lib/run/report-schema";
import { HOUR } from "@/lib/time";
import { counted, formatCount, formatSpan } from "@/lib/words";
import { TrendCard } from "./trend-card";

const shortDay = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });

export interface OpenedDay {
  day: Day;
  reports: Report[];
}

function DayRuns({ day, reports, close }: OpenedDay & { close: string }): ReactElement {
  return (
    <Section
      id="day"
      title={`Runs of ${shortDay.format(new Date(day.day))}`}
      note={`${formatCount(reports.length)} of ${counted(day.runs, "run")}, with their rows as they stand now.`}
      className="print:hidden"
      actions={
        <ButtonLink href={close} scroll={false} size="sm" variant="ghost">
          Close
        </ButtonLink>
      }
    >
      <Card>
        {reports.length > 0 ? <RunTable reports={reports} withDataset /> : <EmptyState title="No run that day" />}
      </Card>
    </Section>
  );
}

interface TrendsProps {
  trends: Trends;
  dataset?: string;
  opened?: OpenedDay;
}

export function TrendSection({ trends: { days, resolution }, dataset, opened }: TrendsProps): ReactElement {
  const here = dataset === undefined ? links.coverage : links.datasetCoverage(dataset);
  const sum = (of: "runs" | "total" | "clean"): number => days.reduce((total, day) => total + day[of], 0);
  const [total, clean, open] = [sum("total"), sum("clean"), days.at(-1)?.open ?? 0];
  const pointOf = ({ day }: Day): { label: string; href: string } => ({
    label: shortDay.format(new Date(day)),
    href: `${withQuery(here, { days: days.length, day })}#day`,
  });
  const periods = PERIODS.map((period) => (
    <ButtonLink
      key={period}
      href={withQuery(here, { days: period })}
      scroll={false}
      size="sm"
      variant={period === days.length ? "secondary" : "ghost"}
      aria-current={period === days.length}
      className="print:hidden"
    >
      {period} days
    </ButtonLink>
  ));
  return (
    <>
      <Section title="Trends" note={`The last ${days.length} days, in UTC, without replaced runs.`} actions={periods}>
        <div className="grid gap-4 lg:grid-cols-3 lg:has-open:items-start print:grid-cols-3">
          <TrendCard
            title="Pass rate"
            figure={total > 0 ? formatShare(clean, total) : "No rows"}
            href={dataset === undefined ? links.log({ action: "run", from: days[0]?.day }) : links.dataset(dataset)}
            shape="line"
            unit="%"
            points={days.map((day) => ({
              ...pointOf(day),
              value: day.total > 0 ? (100 * day.clean) / day.total : null,
              text:
                day.total > 0
                  ? `${formatShare(day.clean, day.total)}, ${formatCount(day.clean)} of ${counted(day.total, "row")}`
                  : "No rows",
            }))}
          >
            {total > 0 && `${formatCount(clean)} of ${counted(total, "row")} came clean`}
          </TrendCard>
          <TrendCard
            title="Backlog"
            figure={formatCount(open)}
            href={dataset === undefined ? links.home : links.datasetReview(dataset)}
            shape="area"
            unit=""
            points={days.map((day) => ({ ...pointOf(day), value: day.open, text: counted(day.open, "open row") }))}
          >
            {open === 1 ? "row is" : "rows are"} open now
          </TrendCard>
          <TrendCard
            title="Time to resolve"
            figure={resolution.median_ms === null ? "None yet" : formatSpan(resolution.median_ms)}
            href={links.log({ dataset, action: "resolve", from: days[0]?.day })}
            shape="bars"
            unit=" h"
            points={days.map((day) => ({
              ...pointOf(day),
              href: links.log({ dataset, action: "resolve", from: day.day, to: day.day }),
              value: day.median_ms === null ? null : day.median_ms / HOUR,
              text:
                day.median_ms === null
                  ? "None resolved"
                  : `${formatSpan(day.median_ms)}, median of ${counted(day.resolved, "incident")}`,
            }))}
          >
            {resolution.resolved > 0 && `median of ${counted(resolution.resolved, "incident")}`}
          </TrendCard>
        </div>
      </Section>
      {opened && <DayRuns {...opened} close={withQuery(here, { days: days.length })} />}
    </>
  );
}

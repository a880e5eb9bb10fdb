import type { ReactElement } from "react";
import { links } from "@/components/shell/links";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { StatusMark } from "@/components/ui/marks";
import { Card } from "@/components/ui/section";
import { Time } from "@/components/ui/time";
import type { DatasetOverview } from "@/lib/run/overview";
import { counted, formatCount } from "@/lib/words";
import { Trend } from "./trend";

const COLUMNS =
  "grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-8 px-4 lg:grid-cols-[minmax(0,1fr)_minmax(0,1fr)_6rem_6.5rem_8.75rem]";

function LastRun({ overview: { last, blocked, late } }: { overview: DatasetOverview }): ReactElement {
  if (!last) return <p className="flex gap-2 text-faint">No file yet {late && <Badge tone="high">Late</Badge>}</p>;
  return (
    <Link href={links.report(last.run)} className="group min-w-0 rounded-sm">
      <span className="flex items-center gap-2">
        <StatusMark status={last.status} iconOnly />
        <span className="truncate font-mono text-xs/5 group-hover:text-accent">{last.file}</span>
        {blocked && <Badge tone="critical">Blocked</Badge>}
        {late && <Badge tone="high">Next is late</Badge>}
      </span>
      <span className="block truncate pl-5.5 text-faint text-xs">
        <Time at={last.at} /> · {counted(last.counts.total, "row")}
      </span>
    </Link>
  );
}

function DatasetLine({ overview }: { overview: DatasetOverview }): ReactElement {
  const { dataset, description, owner, open, open_runs, oldest_open, trend } = overview;
  return (
    <li className={`${COLUMNS} gap-y-2.5 py-3 hover:bg-canvas`}>
      <Link href={links.dataset(dataset)} className="group min-w-0 rounded-sm">
        <span className="block truncate font-semibold text-base/5 group-hover:text-accent">{dataset}</span>
        <span className="block truncate text-faint text-xs">{description ?? owner}</span>
      </Link>
      <div className="grid min-w-0 max-lg:order-1 max-lg:col-span-full">
        <LastRun overview={overview} />
      </div>
      {open > 0 ? (
        <Link
          href={links.datasetReview(dataset)}
          aria-label={`${counted(open, "open row")} of ${dataset}`}
          className="group rounded-sm text-right"
        >
          <span className="block font-semibold text-base/5 tabular-nums group-hover:text-accent">
            {formatCount(open)} <span className="font-normal text-muted text-xs lg:hidden">open</span>
          </span>
          <span className="block text-faint text-xs">in {counted(open_runs, "run")}</span>
        </Link>
      ) : (
        <p className="text-right text-faint">None open</p>
      )}
      <p className="text-right max-lg:order-2 max-lg:text-left max-lg:text-xs">
        {oldest_open && (
          <Link href={links.review(oldest_open.run)} className="rounded-sm text-muted hover:text-accent">
            <span className="lg:sr-only">Oldest: </span>
            <Time at={oldest_open.at} as="age" />
          </Link>
        )}
      </p>
      <div className="max-lg:order-3 max-lg:-ml-24 max-lg:justify-self-end">
        {trend.length > 0 && <Trend points={trend} />}
      </div>
    </li>
  );
}

export function DatasetList({ datasets }: { datasets: DatasetOverview[] }): ReactElement {
  return (
    <Card id="datasets">
      <div aria-hidden className={`${COLUMNS} h-9 border-b font-medium text-faint text-xs max-lg:hidden`}>
        <span>Dataset</span>
        <span>Last run</span>
        <span className="text-right">Open rows</span>
        <span className="text-right">Oldest open</span>
        <span className="text-right">Quarantined by run</span>
      </div>
      <ul aria-label="Datasets" className="divide-y">
        {datasets.map((overview) => (
          <DatasetLine key={overview.dataset} overview={overview} />
        ))}
      </ul>
    </Card>
  );
}

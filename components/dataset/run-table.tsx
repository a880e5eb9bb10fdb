import type { ReactElement } from "react";
import { backlogOf } from "@/components/report/backlog";
import { getInactiveState, RunStateBadges } from "@/components/report/run-state";
import { links } from "@/components/shell/links";
import { Badge } from "@/components/ui/badge";
import { BalanceBar } from "@/components/ui/balance";
import { Link } from "@/components/ui/link";
import { StatusMark } from "@/components/ui/marks";
import { Table, Td, Th } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { Report } from "@/lib/run/report-schema";
import { formatCount } from "@/lib/words";

function RunLine({ report, withDataset }: { report: Report; withDataset?: boolean }): ReactElement {
  const { run, file, at, status, counts, checks } = report;
  const failed = checks.filter((check) => check.status === "failed").length;
  return (
    <tr className="hover:bg-canvas">
      <Td className="w-full max-w-0">
        <div className="flex items-center gap-2">
          <StatusMark status={status} iconOnly />
          <Link href={links.report(run)} className="truncate rounded-xs font-mono text-xs/5 hover:text-accent">
            {file}
          </Link>
          {status === "blocked" &&
            !getInactiveState(report) &&
            (report.unblocked ? <Badge>Unblocked</Badge> : <Badge tone="critical">Blocked</Badge>)}
          <RunStateBadges report={report} />
        </div>
        <Time at={at} className="pl-5.5 text-faint text-xs md:hidden" />
      </Td>
      {withDataset && <Td className="max-w-48 truncate text-muted max-md:hidden">{report.dataset}</Td>}
      <Td className="whitespace-nowrap text-muted max-md:hidden">
        <Time at={at} as="absolute" />
      </Td>
      <Td numeric className="text-muted max-md:hidden">
        <Link href={`${links.report(run)}#row-checks`} className="rounded-xs hover:text-accent">
          {failed} of {checks.length}
        </Link>
      </Td>
      <Td numeric className="max-sm:hidden">
        <Link href={links.review(run, { state: "all" })} className="rounded-xs hover:text-accent">
          {formatCount(counts.total)}
        </Link>
      </Td>
      <Td className="max-lg:hidden">
        <BalanceBar counts={counts} href={(state) => links.review(run, { state })} thin className="w-44" />
      </Td>
      <Td numeric>
        {backlogOf(report) > 0 ? (
          <Link href={links.review(run)} className="link font-semibold">
            {formatCount(counts.open)}
          </Link>
        ) : (
          <span className="text-faint">{counts.open > 0 ? "–" : 0}</span>
        )}
      </Td>
    </tr>
  );
}

/** `withDataset` adds a column, for runs of several datasets. */
export function RunTable({ reports, withDataset }: { reports: Report[]; withDataset?: boolean }): ReactElement {
  return (
    <Table label="Runs">
      <thead>
        <tr>
          <Th>File</Th>
          {withDataset && <Th className="max-md:hidden">Dataset</Th>}
          <Th className="max-md:hidden">Checked</Th>
          <Th numeric className="max-md:hidden">
            Checks failed
          </Th>
          <Th numeric className="max-sm:hidden">
            Rows
          </Th>
          <Th className="max-lg:hidden">Balance</Th>
          <Th numeric>Open rows</Th>
        </tr>
      </thead>
      <tbody>
        {reports.map((report) => (
          <RunLine key={report.run} report={report} withDataset={withDataset} />
        ))}
      </tbody>
    </Table>
  );
}

import type { ReactElement, ReactNode } from "react";
import { backlogOf } from "@/components/report/backlog";
import { RunStateBadges } from "@/components/report/run-state";
import { Badge } from "@/components/ui/badge";
import { StatusMark } from "@/components/ui/marks";
import { Breadcrumbs, type Crumb } from "@/components/ui/page";
import type { Report } from "@/lib/run/report-schema";
import { formatCount } from "@/lib/words";
import { links } from "./links";
import { type NavItem, NavLinks } from "./nav-links";

interface ScopeBarProps {
  label: string;
  crumbs: Crumb[];
  tabs: NavItem[];
  children?: ReactNode;
}

function ScopeBar({ label, crumbs, tabs, children }: ScopeBarProps): ReactElement {
  return (
    <div className="flex shrink-0 border-b bg-surface max-md:flex-col md:items-center md:gap-2 print:hidden">
      <div className="flex min-w-0 items-center gap-3 px-4 max-md:pt-2.5 md:max-w-1/2 md:border-r">
        <Breadcrumbs crumbs={crumbs} />
        {children}
      </div>
      <div className="min-w-0 max-md:px-1.5">
        <NavLinks label={label} items={tabs} />
      </div>
    </div>
  );
}

const openBadge = (open: number): ReactNode =>
  open > 0 && (
    <Badge tone="open" title="Open rows">
      {formatCount(open)}
    </Badge>
  );

export function RunBar({ report }: { report: Report }): ReactElement {
  const { run, dataset } = report;
  return (
    <ScopeBar
      label="Run"
      crumbs={[
        { label: dataset, href: links.dataset(dataset) },
        { label: report.file, href: links.report(run) },
      ]}
      tabs={[
        { label: "Report", href: links.report(run) },
        { label: "Review", href: links.review(run), badge: openBadge(backlogOf(report)) },
        { label: "Explore", href: links.explore(run) },
        { label: "Runbook", href: links.runbook(run) },
      ]}
    >
      <StatusMark status={report.status} iconOnly />
      <RunStateBadges report={report} />
    </ScopeBar>
  );
}

export function DatasetBar({ dataset, open }: { dataset: string; open: number }): ReactElement {
  return (
    <ScopeBar
      label="Dataset"
      crumbs={[{ label: dataset, href: links.dataset(dataset) }]}
      tabs={[
        { label: "Runs", href: links.dataset(dataset) },
        { label: "Review", href: links.datasetReview(dataset), badge: openBadge(open) },
        { label: "Runbook", href: links.datasetRunbook(dataset) },
        { label: "Coverage", href: links.datasetCoverage(dataset) },
        { label: "Contract", href: links.contract(dataset) },
        { label: "Deliveries", href: links.deliveries(dataset) },
        { label: "Rules", href: links.rules(dataset) },
      ]}
    />
  );
}

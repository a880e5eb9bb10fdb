import { ArrowRight } from "lucide-react";
import type { ReactElement } from "react";
import { links } from "@/components/shell/links";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { StatusMark } from "@/components/ui/marks";
import { Page, PageHeader } from "@/components/ui/page";
import { Card, Section } from "@/components/ui/section";
import { Sentence } from "@/components/ui/sentence";
import { Time } from "@/components/ui/time";
import { PurgeRun } from "@/components/upkeep/purge-run";
import { CheckFileButton } from "@/components/upload/check-file";
import type { CheckInsight } from "@/lib/run/check-insights";
import { hasPreviousVersions } from "@/lib/run/describe-changes";
import type { RunRelations } from "@/lib/run/related-runs";
import { isBlocked, type Report } from "@/lib/run/report-schema";
import { counted } from "@/lib/words";
import { BalanceCard } from "./balance-card";
import { ChangeCounts } from "./change-counts";
import { CheckAgain } from "./check-again";
import { ExportMenu } from "./export-menu";
import { FileChecks } from "./file-checks";
import { isBlockedByGuard } from "./guard-options";
import { Matrix } from "./matrix";
import { ReadingNotes } from "./reading-notes";
import { RowChecks } from "./row-checks";
import { getInactiveState } from "./run-state";
import { Standing } from "./standing";
import { WithdrawRun } from "./withdraw-run";

function Provenance({ report }: { report: Report }): ReactElement {
  const { run, dataset, status, file, at, contract_version: version, replaces } = report;
  return (
    <p className="mt-0.5 flex flex-wrap items-center gap-x-4 gap-y-0.5">
      <StatusMark status={status} className="font-medium text-ink" />
      <span className="hidden print:inline">
        {dataset}, {file}
      </span>
      <span>
        Checked <Time at={at} />
      </span>
      <Link href={links.contract(dataset, { tab: "versions", version })} className="link">
        Contract version {version}
      </Link>
      {replaces && (
        <Link href={links.report(replaces)} className="link">
          {report.load_mode === "snapshot" ? "Follows an earlier snapshot" : "Replaces an earlier run"}
        </Link>
      )}
      <Link href={links.log({ run })} className="link print:hidden">
        Log
      </Link>
      <code className="select-all text-faint">{run}</code>
    </p>
  );
}

interface ReportScreenProps {
  report: Report;
  relations: RunRelations;
  insights: CheckInsight[];
  currentVersion: number;
}

export function ReportScreen({ report, relations, insights, currentVersion }: ReportScreenProps): ReactElement {
  const { run, dataset, counts, summary, changes } = report;
  const inactiveState = getInactiveState(report);
  const live = !inactiveState;
  const hasGuardOptions = live && isBlocked(report) && isBlockedByGuard(report);
  return (
    <Page>
      <PageHeader
        title={<Sentence>{summary}</Sentence>}
        description={<Provenance report={report} />}
        actions={
          !report.purged && (
            <>
              <PurgeRun report={report} />
              {(live || inactiveState === "superseded") && !hasGuardOptions && (
                <WithdrawRun variant="ghost" report={report} restoredRuns={relations.restoredRuns} />
              )}
              {live && relations.isFile && relations.hasOtherActiveRuns && !hasGuardOptions && (
                <CheckAgain mode="link" variant="ghost" report={report} />
              )}
              {live && (
                <CheckFileButton dataset={dataset} replaces={run}>
                  Replace file
                </CheckFileButton>
              )}
              <ExportMenu report={report} />
              {live && counts.open > 0 && (
                <ButtonLink variant="primary" href={links.review(run)} className="max-sm:order-first max-sm:w-full">
                  Review {counted(counts.open, "open row")} <ArrowRight />
                </ButtonLink>
              )}
            </>
          )
        }
      />
      <Standing report={report} relations={relations} currentVersion={currentVersion} />
      <BalanceCard report={report} />
      {changes && hasPreviousVersions(changes) && (
        <Section title="Compared with earlier runs" note="As of the time of the check.">
          <Card className="px-4 py-3">
            <ChangeCounts changes={changes} />
          </Card>
        </Section>
      )}
      <div className="grid gap-6 lg:grid-cols-2">
        <Matrix report={report} />
        <FileChecks report={report} insights={insights} />
      </div>
      <RowChecks report={report} insights={insights} />
      <ReadingNotes report={report} />
    </Page>
  );
}

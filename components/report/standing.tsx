import { Ban, History, LockOpen, Trash2, Undo2 } from "lucide-react";
import type { ReactElement } from "react";
import { links } from "@/components/shell/links";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import type { RunRelations } from "@/lib/run/related-runs";
import type { Report } from "@/lib/run/report-schema";
import { isBlocked } from "@/lib/run/report-schema";
import { listed } from "@/lib/words";
import { backlogOf } from "./backlog";
import { CheckAgain } from "./check-again";
import { GuardOptions, isBlockedByGuard } from "./guard-options";
import { RunAction } from "./run-action";
import { getInactiveState } from "./run-state";
import { UndoWithdrawal } from "./withdraw-run";

interface StandingProps {
  report: Report;
  relations: RunRelations;
  currentVersion: number;
}

/** What has become of the run since it was made, and what can be done about it. */
export function Standing({ report, relations, currentVersion }: StandingProps): ReactElement {
  const { run, dataset, status, unblocked, replaced_by, purged, contract_version } = report;
  const blockers = report.checks.filter(({ blocks }) => blocks);
  const lacksColumns = blockers.some(({ kind }) => kind === "columns");
  const live = !getInactiveState(report) && !purged;
  const hasGuardOptions = live && isBlocked(report) && isBlockedByGuard(report);
  const canCheckAgain = hasGuardOptions && relations.isFile && currentVersion > contract_version;
  const { withdrawal } = relations;
  return (
    <div className="flex flex-col gap-2 empty:hidden">
      {withdrawal && (
        <Callout
          icon={<Undo2 />}
          title="This run has been withdrawn"
          action={!purged && <UndoWithdrawal decision={withdrawal.decision} />}
        >
          By {withdrawal.actor}, <Time at={withdrawal.at} />: “{withdrawal.reason}”. It has left the backlog, and any
          rows that it delivered are retracted.
        </Callout>
      )}
      {replaced_by && !withdrawal && (
        <Callout
          icon={<History />}
          title={report.superseded ? "A later snapshot supersedes this run" : "This run has been replaced"}
          action={<ButtonLink href={links.report(replaced_by)}>Open the newer run</ButtonLink>}
        >
          It is frozen, and its open rows have left the backlog.
          {report.superseded && " It stays in the history."}
        </Callout>
      )}
      {purged && (
        <Callout icon={<Trash2 />} title="This run has been purged">
          Its values are erased. Its counts and decisions remain.
        </Callout>
      )}
      {live && isBlocked({ status, unblocked }) && (
        <Callout
          tone="critical"
          icon={<Ban />}
          title={`Blocked by the ${blockers.length > 1 ? "checks" : "check"} ${listed(blockers.map(({ id }) => `“${id}”`))}`}
          action={!lacksColumns && !hasGuardOptions && <RunAction action="unblock" report={report} />}
        >
          Nothing of this run goes downstream, not even its clean rows.
          {lacksColumns && " Check a corrected file, or change the contract and check this one again."}
        </Callout>
      )}
      {canCheckAgain && (
        <Callout tone="accent" action={<CheckAgain mode="recheck" report={report} />}>
          The contract is now at version {currentVersion}. This file may not be blocked under it.
        </Callout>
      )}
      {hasGuardOptions && <GuardOptions report={report} relations={relations} canUnblock={!lacksColumns} />}
      {live && status === "blocked" && unblocked && (
        <Callout icon={<LockOpen />}>
          This run was blocked, and then{" "}
          <Link href={links.log({ run, action: "unblock" })} className="link">
            unblocked
          </Link>
          . Its accepted rows may go downstream.
        </Callout>
      )}
      {backlogOf(report) > 0 && !canCheckAgain && currentVersion > contract_version && (
        <Callout tone="accent" action={<RunAction action="recheck" report={report} />}>
          The contract is now at{" "}
          <Link href={links.contract(dataset, { tab: "versions" })} className="link">
            version {currentVersion}
          </Link>
          . A recheck accepts the open rows that pass under it.
        </Callout>
      )}
    </div>
  );
}

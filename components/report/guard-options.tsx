import type { ReactElement, ReactNode } from "react";
import { links } from "@/components/shell/links";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/section";
import type { RunRelations } from "@/lib/run/related-runs";
import type { Report } from "@/lib/run/report-schema";
import { counted } from "@/lib/words";
import { CheckAgain } from "./check-again";
import { RunAction } from "./run-action";
import { getInactiveState } from "./run-state";
import { WithdrawRun } from "./withdraw-run";

const isBlockedBy = ({ checks }: Report, kind: string): boolean =>
  checks.some((check) => check.blocks && check.kind === kind);

export const isBlockedByGuard = (report: Report): boolean =>
  isBlockedBy(report, "overlap") || isBlockedBy(report, "max_retracted");

function GuardOption({ title, effect, children }: Record<"title" | "effect" | "children", ReactNode>): ReactElement {
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5">
      <div className="wrap-anywhere min-w-0 flex-1 basis-64">
        <p className="font-medium">{title}</p>
        <p className="text-muted text-xs">{effect}</p>
      </div>
      {children}
    </li>
  );
}

interface GuardOptionsProps {
  report: Report;
  relations: RunRelations;
  canUnblock: boolean;
}

/** The actions that resolve a block by `overlap` or `max_retracted`. */
export function GuardOptions({ report, relations, canUnblock }: GuardOptionsProps): ReactElement {
  const isOverlap = isBlockedBy(report, "overlap");
  // With a load_mode, `overlap` means that the file equals a run that is not the newest.
  const isPossibleResend = isOverlap && report.load_mode === null;
  const original = relations.overlappingRuns.find((other) => !getInactiveState(other));
  const retractedRows = counted(report.changes?.retracted ?? 0, "row is", "rows are");
  const [unblockTitle, unblockEffect] = isPossibleResend
    ? ["These are new rows", "They go downstream in addition to the earlier run's rows."]
    : isOverlap
      ? ["The values changed back", "This file becomes the newest version of its records."]
      : ["The missing records are really gone", `${retractedRows} retracted downstream.`];
  return (
    <Card>
      <ul aria-label="Ways to resolve the block" className="divide-y">
        {isPossibleResend && original && relations.isFile && (
          <GuardOption
            title={
              <>
                It is a resend of{" "}
                <Link href={links.report(original.run)} className="link">
                  {original.file}
                </Link>
              </>
            }
            effect="It replaces that run and takes over its decisions. No row is downstream twice."
          >
            <CheckAgain mode="link" variant="primary" report={report} suggestedRun={original} />
          </GuardOption>
        )}
        {canUnblock && (
          <GuardOption title={unblockTitle} effect={unblockEffect}>
            <RunAction action="unblock" report={report} warning={unblockEffect} />
          </GuardOption>
        )}
        <GuardOption
          title={isOverlap ? "It was sent by mistake" : "It is incomplete, or has only corrected rows"}
          effect={
            isOverlap
              ? "The earlier runs stay as they are."
              : "The earlier run stays as it is. Corrected rows go in through Import corrections, in that run's Review."
          }
        >
          <WithdrawRun report={report} restoredRuns={relations.restoredRuns} />
        </GuardOption>
        <GuardOption
          title="This feed's files are always like this"
          effect={
            <>
              Set <code>load_mode</code>{" "}
              {!isOverlap && (
                <>
                  or <code>max_retracted</code>{" "}
                </>
              )}
              in the contract
              {relations.isFile ? ", then check this file again from here." : ", then check the table again."}
            </>
          }
        >
          <ButtonLink href={links.contract(report.dataset)}>Open the contract</ButtonLink>
        </GuardOption>
      </ul>
    </Card>
  );
}

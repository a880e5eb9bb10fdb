"use client";

import { Undo2 } from "lucide-react";
import type { ReactElement } from "react";
import { toast } from "sonner";
import { Only } from "@/components/access/caller";
import { api } from "@/components/api/client";
import { Confirmed } from "@/components/shell/confirmed";
import { Button, type ButtonLook } from "@/components/ui/button";
import { acceptedCount } from "@/lib/run/counts";
import { isBlocked, type Report } from "@/lib/run/report-schema";
import { counted } from "@/lib/words";
import { backlogOf } from "./backlog";
import { ReasonField } from "./reason-field";
import { formatRunLabel } from "./run-state";

function describeRetraction(report: Report): string {
  if (isBlocked(report)) return "It is blocked, so it has no row to retract.";
  const rowCount = acceptedCount(report.counts);
  if (rowCount === 0) return "It has no accepted row to retract.";
  return report.superseded
    ? "A later snapshot supersedes it, so only the records that it alone still supplies are retracted."
    : `Its ${counted(rowCount, "accepted row is", "accepted rows are")} retracted: the next delivery removes any that went downstream.`;
}

interface WithdrawRunProps extends ButtonLook {
  report: Report;
  restoredRuns: Report[];
}

export function WithdrawRun({ report, restoredRuns, ...look }: WithdrawRunProps): ReactElement {
  const openCount = backlogOf(report);
  async function withdrawRun(form: FormData): Promise<void> {
    await api("POST /runs/{run}/withdraw", {
      params: { run: report.run },
      body: { reason: String(form.get("reason")) },
    });
    toast.success("The run is withdrawn");
  }
  return (
    <Only for="reviewer">
      <Confirmed
        danger
        button={
          <Button {...look}>
            <Undo2 /> Withdraw
          </Button>
        }
        title="Withdraw this run?"
        description="Nothing is erased, and you can undo it."
        action="Withdraw the run"
        send={withdrawRun}
      >
        <ul aria-label="Effects" className="wrap-anywhere flex list-disc flex-col gap-1 pl-5">
          <li>{describeRetraction(report)}</li>
          {openCount > 0 && <li>{counted(openCount, "open row leaves", "open rows leave")} the backlog.</li>}
          {report.load_mode === "upsert" && !isBlocked(report) && (
            <li>A record that it changed returns to its previous accepted version.</li>
          )}
          {restoredRuns.map((restored) => (
            <li key={restored.run}>
              <b className="font-medium">{formatRunLabel(restored)}</b> becomes active again, with its decisions.
            </li>
          ))}
        </ul>
        <ReasonField />
      </Confirmed>
    </Only>
  );
}

export function UndoWithdrawal({ decision }: { decision: string }): ReactElement {
  async function undoWithdrawal(form: FormData): Promise<void> {
    await api("POST /decisions/{decision}/undo", {
      params: { decision },
      body: { reason: String(form.get("reason")) },
    });
    toast.success("The withdrawal is undone");
  }
  return (
    <Only for="reviewer">
      <Confirmed
        button={<Button>Undo the withdrawal</Button>}
        title="Undo the withdrawal?"
        description="The run counts again, with its decisions, and replaces what it replaced before. Unless it is blocked, the next delivery sends its accepted rows."
        action="Undo"
        send={undoWithdrawal}
      >
        <ReasonField defaultValue="Withdrawn by mistake" />
      </Confirmed>
    </Only>
  );
}

"use client";

import { LockOpen, RefreshCw } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactElement } from "react";
import { toast } from "sonner";
import { Only } from "@/components/access/caller";
import { api } from "@/components/api/client";
import { Confirmed } from "@/components/shell/confirmed";
import { links } from "@/components/shell/links";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import type { Report } from "@/lib/run/report-schema";
import { counted } from "@/lib/words";
import { ReasonField } from "./reason-field";

const ACTIONS = {
  unblock: {
    verb: "Unblock",
    Icon: LockOpen,
    title: "Unblock this run?",
    description: "Its accepted rows may then be exported and delivered. Open rows stay in quarantine.",
    usualReason: "",
  },
  recheck: {
    verb: "Recheck",
    Icon: RefreshCw,
    title: "Recheck the open rows?",
    description:
      "Those that pass the current contract and references are accepted, with nothing waived. The rest stay open.",
    usualReason: "The contract changed",
  },
};

export function RunAction({
  action,
  report: { run, counts },
  warning,
}: {
  action: keyof typeof ACTIONS;
  report: Report;
  /** An effect downstream, shown in the dialog. */
  warning?: string;
}): ReactElement {
  const router = useRouter();
  const { verb, Icon, usualReason, ...words } = ACTIONS[action];
  async function send(form: FormData): Promise<void> {
    const body = { reason: String(form.get("reason")) };
    const result = await api(`POST /runs/{run}/${action}`, { params: { run }, body });
    const accepted = counts.open - result.counts.open;
    toast.success(
      action === "unblock" ? "The run is unblocked" : `${counted(accepted, "row passes", "rows pass")} now`,
      { description: result.run && "Other runs had changed, so its file was checked again. This is the new run." },
    );
    if (result.run) router.push(links.report(result.run));
  }
  return (
    <Only for="reviewer">
      <Confirmed
        {...words}
        action={verb}
        send={send}
        button={
          <Button>
            <Icon /> {verb}
          </Button>
        }
      >
        {warning && <Callout tone="open">{warning}</Callout>}
        <ReasonField defaultValue={usualReason} />
      </Confirmed>
    </Only>
  );
}

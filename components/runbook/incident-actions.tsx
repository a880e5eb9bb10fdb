"use client";

import { CheckCheck, Hand, Printer, RotateCcw, UserRound } from "lucide-react";
import { type ReactElement, useId } from "react";
import { toast } from "sonner";
import { useCaller } from "@/components/access/caller";
import { Confirmed } from "@/components/shell/confirmed";
import { Button, type ButtonLook } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { useAct } from "./use-act";

export function Acknowledge({ incident }: { incident: string }): ReactElement {
  const act = useAct(incident);
  const id = useId();
  const outcome = {
    onSuccess: () => toast.dismiss(id),
    onError: ({ message }: Error) => toast.error("Not acknowledged", { id, description: message, duration: 15_000 }),
  };
  return (
    <Button variant="primary" busy={act.isPending} onClick={() => act.mutate({ action: "acknowledge" }, outcome)}>
      <Hand /> Acknowledge
    </Button>
  );
}

const ASKS = {
  resolve: {
    Icon: CheckCheck,
    verb: "Resolve",
    title: "Resolve this incident?",
    description: "Everyone who was alerted is told. You can still add notes and tick steps.",
    label: "How did it end?",
  },
  reopen: {
    Icon: RotateCcw,
    verb: "Reopen",
    title: "Reopen this incident?",
    description: "It shows on Home again, and its channels are alerted.",
    label: "What is left to do?",
  },
  assign: {
    Icon: UserRound,
    verb: "Hand over",
    title: "Hand this incident over?",
    description: "Later alerts name the new owner. Tell them yourself: this sends nothing.",
    label: "New owner",
  },
};

/** An action that takes a few words. */
export function Ask({
  incident,
  action,
  ...look
}: { incident: string; action: keyof typeof ASKS } & ButtonLook): ReactElement {
  const { Icon, verb, label, ...words } = ASKS[action];
  const caller = useCaller();
  const act = useAct(incident);
  function send(form: FormData): Promise<unknown> {
    const text = String(form.get("text"));
    return act.mutateAsync(action === "assign" ? { action, owner: text } : { action, reason: text });
  }
  return (
    <Confirmed
      {...words}
      action={verb}
      send={send}
      button={
        <Button {...look}>
          <Icon /> {verb}
        </Button>
      }
    >
      <Field label={label}>
        <Input name="text" required autoComplete="off" defaultValue={action === "assign" ? caller?.name : ""} />
      </Field>
    </Confirmed>
  );
}

export function Print(): ReactElement {
  return (
    <Button variant="ghost" className="max-sm:hidden" onClick={() => window.print()}>
      <Printer /> Print
    </Button>
  );
}

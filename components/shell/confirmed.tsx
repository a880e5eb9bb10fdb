"use client";

import { type ComponentProps, cloneElement, type ReactElement, useState } from "react";
import { type Change, useChange } from "@/components/api/use-change";
import { Confirm } from "@/components/ui/confirm";

interface ConfirmedProps extends Omit<ComponentProps<typeof Confirm>, keyof Change> {
  button: ReactElement<{ onClick(): void }>;
  /** What it throws is shown in the dialog, which stays open. */
  send(form: FormData): Promise<unknown>;
}

/** A button that asks first, makes one change, and then refreshes the page. */
export function Confirmed({ button, send, ...dialog }: ConfirmedProps): ReactElement {
  const [open, setOpen] = useState(false);
  const change = useChange(send, () => setOpen(false));
  return (
    <>
      {cloneElement(button, { onClick: () => setOpen(true) })}
      <Confirm {...dialog} {...change} open={open} />
    </>
  );
}

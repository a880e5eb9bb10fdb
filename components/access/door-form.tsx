"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactElement, ReactNode } from "react";
import { formError } from "@/components/api/form-error";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";

interface DoorFormProps {
  action: string;
  send(form: FormData): Promise<unknown>;
  /** Loaded afresh once `send` has worked, as all of the page depends on who is signed in. */
  next: string;
  secondary?: boolean;
  children: ReactNode;
}

export function DoorForm({ action, send, next, secondary, children }: DoorFormProps): ReactElement {
  const enter = useMutation({ mutationFn: send, onSuccess: () => location.replace(next + location.hash) });
  return (
    // A form sent before its script has loaded must not put the password in the address.
    <form
      method="post"
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        enter.mutate(new FormData(event.currentTarget));
      }}
    >
      {children}
      {enter.error && <Callout tone="critical">{formError(enter.error)}</Callout>}
      <Button type="submit" variant={secondary ? "secondary" : "primary"} busy={enter.isPending || enter.isSuccess}>
        {action}
      </Button>
    </form>
  );
}

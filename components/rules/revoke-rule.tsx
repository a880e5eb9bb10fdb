"use client";

import type { ReactElement } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { Confirmed } from "@/components/shell/confirmed";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";

export function RevokeRule({ rule, summary }: { rule: string; summary: string }): ReactElement {
  async function revoke(form: FormData): Promise<void> {
    await api("POST /rules/{rule}/revoke", { params: { rule }, body: { reason: String(form.get("reason")) } });
    toast.success("Rule revoked");
  }
  return (
    <Confirmed
      danger
      button={<Button size="sm">Revoke</Button>}
      title="Revoke this rule?"
      description={`${summary} Such rows will wait for a person again. What the rule has decided stands.`}
      action="Revoke rule"
      send={revoke}
    >
      <Field label="Reason">
        <Input name="reason" required maxLength={2000} placeholder="The sender has fixed it" />
      </Field>
    </Confirmed>
  );
}

"use client";

import type { ReactElement } from "react";
import { toast } from "sonner";
import { Only } from "@/components/access/caller";
import { api } from "@/components/api/client";
import { Confirmed } from "@/components/shell/confirmed";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Field, Input } from "@/components/ui/field";
import { Time } from "@/components/ui/time";
import type { RestoreState } from "@/lib/delivery/delivery-schema";

interface Props {
  dataset: string;
  state: RestoreState;
}

function ResumeButton({ dataset, state: { status, last_known } }: Props): ReactElement {
  async function sendLastLoaded(form: FormData): Promise<void> {
    const body = { last_loaded: Number(form.get("last_loaded")) };
    await api("POST /datasets/{dataset}/resume-deliveries", { params: { dataset }, body });
    toast.success("Deliveries are resumed");
  }
  return (
    <Confirmed
      button={<Button>{status === "paused" ? "Resume deliveries" : "Change the number"}</Button>}
      title="Which delivery did downstream load last?"
      description={`If it is past ${last_known}, the next delivery is a reset: downstream removes every row but those of purged runs, and gets the accepted rows again.`}
      action="Resume"
      send={sendLastLoaded}
    >
      <Field label="Last loaded delivery" hint="Read it from your loader's records. Enter 0 if it loaded none.">
        <Input name="last_loaded" type="number" min={0} step={1} required />
      </Field>
    </Confirmed>
  );
}

export function RestoreNotice({ dataset, state }: Props): ReactElement | null {
  const { status, restored_at, restored_by, last_known, last_loaded } = state;
  if (status === "resumed") return null;
  const action = (
    <Only for="admin">
      <ResumeButton dataset={dataset} state={state} />
    </Only>
  );
  const knownDeliveries = last_known === 0 ? "no delivery" : `deliveries up to ${last_known}`;
  return status === "paused" ? (
    <Callout tone="medium" title="Deliveries are paused after a restore" action={action}>
      {restored_by} restored this workspace on <Time at={restored_at} as="absolute" />. The backup has {knownDeliveries}
      , and later ones may have gone out. An admin must give the last number that downstream loaded.
    </Callout>
  ) : (
    <Callout title={`Delivery ${(last_loaded ?? 0) + 1} will be a reset`} action={action}>
      Downstream loaded deliveries up to {last_loaded}, and this workspace has {knownDeliveries}. The reset replaces
      downstream's rows with the accepted rows here, and keeps those of purged runs.
    </Callout>
  );
}

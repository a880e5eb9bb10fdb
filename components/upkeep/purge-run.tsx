"use client";

import { Eraser } from "lucide-react";
import type { ReactElement } from "react";
import { toast } from "sonner";
import { Only } from "@/components/access/caller";
import { api } from "@/components/api/client";
import { Confirmed } from "@/components/shell/confirmed";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Field, Input } from "@/components/ui/field";
import type { Report } from "@/lib/run/report-schema";
import { counted } from "@/lib/words";

export function PurgeRun({ report: { run, counts } }: { report: Report }): ReactElement {
  async function purge(form: FormData): Promise<void> {
    await api("POST /runs/{run}/purge", { params: { run }, body: { reason: String(form.get("reason")) } });
    toast.success("The run's values are erased");
  }
  return (
    <Only for="admin">
      <Confirmed
        danger
        button={
          <Button variant="ghost">
            <Eraser /> Purge
          </Button>
        }
        title="Erase this run's values?"
        description="The file, its rows, its fixes and any run that it replaced are erased, in stored deliveries too. Counts and decisions remain. This cannot be undone."
        action={`Erase ${counted(counts.total, "row")}`}
        send={purge}
      >
        <Callout tone="open" title={counts.open > 0 && `${counted(counts.open, "row is", "rows are")} still open`}>
          Rows that are open or not yet delivered never go downstream.
        </Callout>
        <Field label="Reason" hint="It goes into the log, under your name, and is never erased.">
          <Input name="reason" required />
        </Field>
      </Confirmed>
    </Only>
  );
}

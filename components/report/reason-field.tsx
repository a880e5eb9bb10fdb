import type { ReactElement } from "react";
import { Field, Input } from "@/components/ui/field";

export function ReasonField({ defaultValue }: { defaultValue?: string }): ReactElement {
  return (
    <Field label="Reason" hint="It goes into the log, under your name.">
      <Input name="reason" required defaultValue={defaultValue} />
    </Field>
  );
}

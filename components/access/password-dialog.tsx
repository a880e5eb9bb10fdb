import type { ReactElement } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useChange } from "@/components/api/use-change";
import { Confirm } from "@/components/ui/confirm";
import { Field, Input } from "@/components/ui/field";
import { NewPasswordField } from "./fields";

async function changePassword(form: FormData): Promise<void> {
  await api("PUT /me/password", {
    body: { current: String(form.get("current")), password: String(form.get("password")) },
  });
  toast.success("Password changed");
}

export function PasswordDialog({ onClose }: { onClose(): void }): ReactElement {
  const change = useChange(changePassword, onClose);
  return (
    <Confirm
      {...change}
      title="Change password"
      description="Your other browsers are signed out. Your API tokens keep working until you revoke them."
      action="Change password"
    >
      <Field label="Current password">
        <Input name="current" type="password" autoComplete="current-password" required />
      </Field>
      <NewPasswordField label="New password" />
    </Confirm>
  );
}

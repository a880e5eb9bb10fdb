import type { ReactElement } from "react";
import { Choice } from "@/components/ui/choice";
import { Field, Input } from "@/components/ui/field";
import { PASSWORD_LENGTH, ROLE_POWERS } from "@/lib/access/account-schema";
import type { Role } from "@/lib/access/caller";
import { ROLE_LABELS } from "./role-labels";

export function NewPasswordField({ label, autoFocus }: { label: string; autoFocus?: boolean }): ReactElement {
  return (
    <Field label={label} hint={`At least ${PASSWORD_LENGTH.least} characters. A few words make a good one.`}>
      <Input name="password" type="password" autoComplete="new-password" required autoFocus={autoFocus} />
    </Field>
  );
}

export function NameField({ initial }: { initial?: string }): ReactElement {
  return (
    <Field label="Name" hint="The log shows it. It cannot be changed later, or given to anyone else.">
      <Input name="name" defaultValue={initial} autoComplete="off" required />
    </Field>
  );
}

export function RoleChoices({ roles, initial }: { roles: readonly Role[]; initial: Role }): ReactElement {
  return (
    <fieldset className="flex min-w-0 flex-col gap-1.5">
      <legend className="mb-1.5 font-medium text-xs">Role</legend>
      {roles.map((role) => (
        <Choice
          key={role}
          name="role"
          value={role}
          defaultChecked={role === initial}
          label={ROLE_LABELS[role]}
          hint={ROLE_POWERS[role]}
        />
      ))}
    </fieldset>
  );
}

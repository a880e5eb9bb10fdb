import type { ReactElement } from "react";
import { api } from "@/components/api/client";
import { useChange } from "@/components/api/use-change";
import { Confirm } from "@/components/ui/confirm";
import { Field, Input, Select } from "@/components/ui/field";
import { type IssuedToken, roleSchema, type Token } from "@/lib/access/account-schema";
import { hasRole, ROLES } from "@/lib/access/caller";
import { useCaller } from "./caller";
import { RoleChoices } from "./fields";

function create(form: FormData): Promise<IssuedToken> {
  const days = Number(form.get("days")) || undefined;
  return api("POST /tokens", {
    body: { name: String(form.get("name")), role: roleSchema.parse(form.get("role")), days },
  });
}

export function NewTokenDialog({ done }: { done(token?: IssuedToken): void }): ReactElement {
  const caller = useCaller();
  const change = useChange(create, done);
  const roles = ROLES.filter((role) => caller && hasRole(caller, role));
  return (
    <Confirm
      {...change}
      title="New API token"
      description="What it does is logged under your name."
      action="Create token"
    >
      <Field label="Name" hint="What it is for.">
        <Input name="name" placeholder="Nightly orders" autoComplete="off" required />
      </Field>
      <RoleChoices roles={roles} initial={roles.includes("reviewer") ? "reviewer" : "viewer"} />
      <Field label="Expires">
        <Select name="days" defaultValue="">
          <option value="">When it is revoked</option>
          <option value="30">In 30 days</option>
          <option value="90">In 90 days</option>
          <option value="365">In a year</option>
        </Select>
      </Field>
    </Confirm>
  );
}

export function RevokeDialog({ token, done }: { token: Token; done(): void }): ReactElement {
  const change = useChange(() => api("DELETE /tokens/{token}", { params: { token: token.id } }), done);
  return (
    <Confirm
      {...change}
      danger
      title={`Revoke “${token.name}”?`}
      description="Whatever uses it is refused from now on."
      action="Revoke"
    />
  );
}

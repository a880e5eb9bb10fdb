"use client";

import { KeyRound, Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import { Button } from "@/components/ui/button";
import { Card, Section } from "@/components/ui/section";
import { EmptyState } from "@/components/ui/states";
import { Table, Td, Th } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { IssuedToken, Token } from "@/lib/access/account-schema";
import { useCan } from "./caller";
import { Expiry } from "./expiry";
import { ROLE_LABELS } from "./role-labels";
import { SecretDialog } from "./secret-dialog";
import { NewTokenDialog, RevokeDialog } from "./token-dialogs";

type Task = { to: "create" } | { to: "copy"; token: IssuedToken } | { to: "revoke"; token: Token };

export function Tokens({ tokens }: { tokens: Token[] }): ReactElement {
  const [task, setTask] = useState<Task>();
  const close = (): void => setTask(undefined);
  const create = (
    <Button variant="primary" onClick={() => setTask({ to: "create" })}>
      <Plus /> New token
    </Button>
  );
  return (
    <Section title="API tokens" note={useCan("admin") ? "Everyone's." : "Your own."} actions={create}>
      <Card>
        {tokens.length > 0 ? (
          <TokenTable tokens={tokens} onRevoke={(token) => setTask({ to: "revoke", token })} />
        ) : (
          <EmptyState icon={<KeyRound />} title="No tokens">
            With a token, a pipeline or a script checks files and reads reports over HTTP.
          </EmptyState>
        )}
      </Card>
      {task?.to === "create" && <NewTokenDialog done={(token) => setTask(token && { to: "copy", token })} />}
      {task?.to === "revoke" && <RevokeDialog token={task.token} done={close} />}
      {task?.to === "copy" && (
        <SecretDialog title="Copy the token" secret={task.token.token} onClose={close}>
          Send it in the header <code>Authorization: Bearer</code>.
        </SecretDialog>
      )}
    </Section>
  );
}

function TokenTable({ tokens, onRevoke }: { tokens: Token[]; onRevoke(token: Token): void }): ReactElement {
  return (
    <Table label="API tokens">
      <thead>
        <tr>
          <Th>Name</Th>
          <Th>Role</Th>
          <Th className="max-sm:hidden">Last used</Th>
          <Th className="max-sm:hidden">Expires</Th>
          <Th>
            <span className="sr-only">Actions</span>
          </Th>
        </tr>
      </thead>
      <tbody>
        {tokens.map((token) => (
          <tr key={token.id}>
            <Td className="wrap-anywhere">
              <p className="font-medium">{token.name}</p>
              <p className="text-muted text-xs">
                {token.owner} · created <Time at={token.created} />
              </p>
            </Td>
            <Td>{ROLE_LABELS[token.role]}</Td>
            <Td className="text-muted max-sm:hidden">{token.used ? <Time at={token.used} /> : "Never"}</Td>
            <Td className="text-muted max-sm:hidden">{token.expires ? <Expiry at={token.expires} /> : "Never"}</Td>
            <Td className="text-right">
              <Button size="sm" aria-label={`Revoke ${token.name}`} onClick={() => onRevoke(token)}>
                Revoke
              </Button>
            </Td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

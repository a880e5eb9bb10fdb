"use client";

import { Ellipsis, UserPlus } from "lucide-react";
import { type ReactElement, type ReactNode, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { IconButton } from "@/components/ui/icon-button";
import { Menu, MenuItem } from "@/components/ui/menu";
import { Card, Section } from "@/components/ui/section";
import { Table, Td, Th } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { Invitation, Person } from "@/lib/access/account-schema";
import { counted } from "@/lib/words";
import { useCaller } from "./caller";
import { Expiry } from "./expiry";
import { PeopleDialog, type Task } from "./people-dialogs";
import { ROLE_LABELS } from "./role-labels";

export function People({ people, invitations }: { people: Person[]; invitations: Invitation[] }): ReactElement {
  const me = useCaller()?.id;
  const [task, setTask] = useState<Task>();
  const invite = (
    <Button variant="primary" onClick={() => setTask({ to: "invite" })}>
      <UserPlus /> Invite
    </Button>
  );
  return (
    <>
      <Section title="People" note={counted(people.length, "account")} actions={invite}>
        <Roster label="People" when="Joined">
          {people.map((person) => (
            <Line key={person.id} who={person} isMe={person.id === me} when={<Time at={person.joined} />}>
              <MenuItem onClick={() => setTask({ to: "change-role", person })}>Change role</MenuItem>
              {person.id !== me && <MenuItem onClick={() => setTask({ to: "reset", person })}>Reset password</MenuItem>}
              <MenuItem onClick={() => setTask({ to: "remove", person })}>Remove</MenuItem>
            </Line>
          ))}
        </Roster>
      </Section>
      {invitations.length > 0 && (
        <Section title="Invitations" note="Not yet accepted.">
          <Roster label="Invitations" when="Expires">
            {invitations.map((invitation) => (
              <Line key={invitation.id} who={invitation} when={<Expiry at={invitation.expires} />}>
                <MenuItem onClick={() => setTask({ to: "invite", again: invitation })}>New link</MenuItem>
                <MenuItem onClick={() => setTask({ to: "withdraw", invitation })}>Withdraw</MenuItem>
              </Line>
            ))}
          </Roster>
        </Section>
      )}
      {task && <PeopleDialog task={task} onNext={setTask} />}
    </>
  );
}

function Roster({ label, when, children }: { label: string; when: string; children: ReactNode }): ReactElement {
  return (
    <Card>
      <Table label={label} className="table-fixed">
        <thead>
          <tr>
            <Th>Name</Th>
            <Th className="w-22 sm:w-36">Role</Th>
            <Th className="w-40 max-sm:hidden">{when}</Th>
            <Th className="w-14">
              <span className="sr-only">Actions</span>
            </Th>
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </Table>
    </Card>
  );
}

interface LineProps {
  who: Person | Invitation;
  isMe?: boolean;
  when: ReactNode;
  /** The items of its menu. */
  children: ReactNode;
}

function Line({ who, isMe, when, children }: LineProps): ReactElement {
  const trigger = (
    <IconButton label={`Manage ${who.name}`}>
      <Ellipsis />
    </IconButton>
  );
  return (
    <tr>
      <Td className="wrap-anywhere">
        <p className="font-medium">
          {who.name} {isMe && <Badge className="ml-1">You</Badge>}
        </p>
        <p className="text-muted text-xs">{who.email}</p>
      </Td>
      <Td>{ROLE_LABELS[who.role]}</Td>
      <Td className="text-muted max-sm:hidden">{when}</Td>
      <Td>
        <Menu trigger={trigger}>{children}</Menu>
      </Td>
    </tr>
  );
}

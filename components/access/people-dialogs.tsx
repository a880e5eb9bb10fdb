import type { ReactElement } from "react";
import { api } from "@/components/api/client";
import { useChange } from "@/components/api/use-change";
import { Confirm } from "@/components/ui/confirm";
import { Field, Input } from "@/components/ui/field";
import { Time } from "@/components/ui/time";
import { type Invitation, type IssuedLink, type Person, roleSchema } from "@/lib/access/account-schema";
import { ROLES } from "@/lib/access/caller";
import { isLoopback } from "@/lib/loopback";
import { NameField, RoleChoices } from "./fields";
import { SecretDialog } from "./secret-dialog";

export type Task =
  | { to: "invite"; again?: Invitation }
  | { to: "withdraw"; invitation: Invitation }
  | { to: "change-role" | "reset" | "remove"; person: Person }
  | { to: "pass-on"; link: IssuedLink };

const ONLY_HERE = "This address works only on the server itself. For others, start it with LAZARET_PUBLIC_URL set.";

type Done = (link?: IssuedLink) => void;

export function PeopleDialog({ task, onNext }: { task: Task; onNext(task?: Task): void }): ReactElement {
  const close = (): void => onNext();
  const passOn: Done = (link) => onNext(link && { to: "pass-on", link });
  switch (task.to) {
    case "invite":
      return <Invite again={task.again} done={passOn} />;
    case "withdraw":
      return <Withdraw invitation={task.invitation} done={close} />;
    case "change-role":
      return <ChangeRole person={task.person} done={close} />;
    case "reset":
      return <Reset person={task.person} done={passOn} />;
    case "remove":
      return <Remove person={task.person} done={close} />;
    case "pass-on":
      return (
        <SecretDialog
          title={`Send this link to ${task.link.name}`}
          secret={task.link.url}
          warning={isLoopback(new URL(task.link.url).hostname) && ONLY_HERE}
          onClose={close}
        >
          It works once, for whoever opens it, until <Time at={task.link.expires} as="absolute" />.
        </SecretDialog>
      );
  }
}

function sendInvitation(form: FormData): Promise<IssuedLink> {
  const role = roleSchema.parse(form.get("role"));
  return api("POST /invitations", { body: { name: String(form.get("name")), email: String(form.get("email")), role } });
}

function Invite({ again, done }: { again: Invitation | undefined; done: Done }): ReactElement {
  const change = useChange(sendInvitation, done);
  const description = again ? "The earlier link stops working." : "You get a link to send them.";
  return (
    <Confirm {...change} title="Invite a person" description={description} action="Create the link">
      <NameField initial={again?.name} />
      <Field label="E-mail address">
        <Input
          name="email"
          type="email"
          defaultValue={again?.email}
          readOnly={Boolean(again)}
          autoComplete="off"
          required
        />
      </Field>
      <RoleChoices roles={ROLES} initial={again?.role ?? "reviewer"} />
    </Confirm>
  );
}

function Withdraw({ invitation: { id, name }, done }: { invitation: Invitation; done(): void }): ReactElement {
  const change = useChange(() => api("DELETE /invitations/{invitation}", { params: { invitation: id } }), done);
  return (
    <Confirm
      {...change}
      danger
      title={`Withdraw the invitation of ${name}?`}
      description="Its link stops working."
      action="Withdraw"
    />
  );
}

function ChangeRole({ person: { id, name, role }, done }: { person: Person; done(): void }): ReactElement {
  const send = (form: FormData): Promise<Person> =>
    api("PATCH /people/{person}", { params: { person: id }, body: { role: roleSchema.parse(form.get("role")) } });
  const change = useChange(send, done);
  return (
    <Confirm
      {...change}
      title={`Change the role of ${name}`}
      description="It takes effect at once. A lower role lowers their API tokens too."
      action="Change role"
    >
      <RoleChoices roles={ROLES} initial={role} />
    </Confirm>
  );
}

function Reset({ person: { id, name }, done }: { person: Person; done: Done }): ReactElement {
  const change = useChange(() => api("POST /people/{person}/reset", { params: { person: id } }), done);
  return (
    <Confirm
      {...change}
      danger
      title={`Reset the password of ${name}?`}
      description="They are signed out, and their password and API tokens stop working, also in pipelines. You get a link with which they set a new password."
      action="Reset password"
    />
  );
}

function Remove({ person: { id, name }, done }: { person: Person; done(): void }): ReactElement {
  const change = useChange(() => api("DELETE /people/{person}", { params: { person: id } }), done);
  return (
    <Confirm
      {...change}
      danger
      title={`Remove ${name}?`}
      description="They are signed out, and their API tokens stop working, also in pipelines. What they did stays in the log under their name."
      action="Remove"
    />
  );
}

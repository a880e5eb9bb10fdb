import type { Command } from "commander";
import { z } from "zod";
import { type IssuedLink, newcomerSchema, roleSchema } from "@/lib/access/account-schema";
import { invite, listInvitations, resetPassword, withdrawInvitation } from "@/lib/access/invitations";
import { changeRole, listPeople, removePerson } from "@/lib/access/people";
import { invalid } from "@/lib/errors";
import { action } from "../command";
import { table } from "../output";

const NONE = z.object({});
const ROLE_HELP = "viewer, reviewer or admin";

const passOn = ({ name, url, expires }: IssuedLink): string =>
  `Send this link to ${name}. It works once, until ${expires}.\n${url}`;

export default function define(command: Command): void {
  command.description("list, invite and remove the people who may sign in");
  const about = (name: string, description: string): Command =>
    command.command(name).description(description).argument("<email>", "the person's e-mail address");

  action(
    command.command("list", { isDefault: true }).description("list accounts and invitations"),
    NONE,
    ({ workspace, print }) => {
      const [people, invitations] = [listPeople(workspace), listInvitations(workspace)];
      const rows = [
        ...people.map(({ name, email, role, joined }) => [name, email, role, `joined ${joined}`]),
        ...invitations.map(({ name, email, role, expires }) => [name, email, role, `invited until ${expires}`]),
      ];
      print({ people, invitations }, () =>
        rows.length > 0 ? table(["Name", "E-mail", "Role", ""], rows) : "There are no accounts.",
      );
    },
  );

  const inviting = about("invite", "print a link with which a person joins")
    .requiredOption("--name <name>", "the name that the log will show")
    .option("--role <role>", ROLE_HELP, "reviewer");
  action(
    inviting,
    newcomerSchema.omit({ email: true }).strip(),
    ({ args: [given], options, workspace, actor, print }) => {
      const email = newcomerSchema.shape.email.safeParse(given).data;
      if (!email) throw invalid(`${given} is not an e-mail address.`);
      const link = invite(workspace, { ...options, email }, actor);
      print(link, () => passOn(link));
    },
  );

  action(about("withdraw", "withdraw an invitation"), NONE, ({ args: [email = ""], workspace, actor, print }) => {
    const invitation = withdrawInvitation(workspace, email, actor);
    print(invitation, () => `Withdrew the invitation of ${invitation.name}.`);
  });

  const changing = about("change", "change a person's role").requiredOption("--role <role>", ROLE_HELP);
  action(changing, z.object({ role: roleSchema }), ({ args: [email = ""], options, workspace, actor, print }) => {
    const person = changeRole(workspace, email, options.role, actor);
    print(person, () => `${person.name} has the role ${person.role}.`);
  });

  const resetting = about(
    "reset",
    "end a person's password, sessions and tokens, and print a link that sets a new one",
  );
  action(resetting, NONE, ({ args: [email = ""], workspace, actor, print }) => {
    const link = resetPassword(workspace, email, actor);
    print(link, () => passOn(link));
  });

  const removing = about("remove", "remove a person, with their sessions and tokens");
  action(removing, NONE, ({ args: [email = ""], workspace, actor, print }) => {
    const person = removePerson(workspace, email, actor);
    print(person, () => `Removed ${person.name}.`);
  });
}

import type { Actor } from "@/lib/actor";
import { invalid, notFound, refused } from "@/lib/errors";
import { DAY } from "@/lib/time";
import { newId } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import type { Invitation, IssuedLink, Newcomer, Person } from "./account-schema";
import { LINK_HOLDER } from "./caller";
import { dropPassword, replacePassword, storePassword } from "./passwords";
import { PATHS } from "./paths";
import { addPerson, foldName, getPerson, hasAccounts, refuseIfTaken } from "./people";
import { hashSecret, newSecret } from "./secret";
import { dashboardUrl } from "./site";
import { access, now, record, timeIn } from "./store";
import { listTokens, revokeToken } from "./tokens";

const INVITATION_LIFE = 7 * DAY;
const RESET_LIFE = DAY;

/** An admin in the dashboard has an id. The command line has none. */
type Issuer = Actor & { id?: string };

/** With `person`, it is a reset of that person's password. */
export type Offer = Invitation & { person: string | null };

const offers = access.selectFrom("invitations").select(["id", "name", "email", "role", "expires", "person"]);

/** Those not yet used, the expired ones included. */
export const listInvitations = (workspace: Workspace): Invitation[] =>
  workspace
    .all(offers.where("person", "is", null).orderBy("expires"))
    .map(({ person: _, ...invitation }) => invitation);

export const findOffer = (workspace: Workspace, code: string): Offer | undefined =>
  workspace.get(offers.where("hash", "=", hashSecret(code)).where("expires", ">", now()));

export function getOffer(workspace: Workspace, code: string): Offer {
  const offer = findOffer(workspace, code);
  if (!offer) throw refused("This link was already used, was withdrawn or has expired. Ask an admin for a new one.");
  return offer;
}

/** An address has one link at a time, so a new one ends the last. */
function issue(workspace: Workspace, { email, name, role }: Newcomer, person: string | null, by: Issuer): IssuedLink {
  const origin = dashboardUrl(workspace);
  if (!origin) throw invalid("The dashboard has no address yet. Run `lazaret serve` first, or set LAZARET_PUBLIC_URL.");
  const code = newSecret();
  const invitation = { id: newId("i"), email, name, role, expires: timeIn(person ? RESET_LIFE : INVITATION_LIFE) };
  const issuer = by.id ?? null;
  workspace.run(access.replaceInto("invitations").values({ ...invitation, hash: hashSecret(code), person, issuer }));
  return { ...invitation, url: `${origin}${PATHS.join}?code=${code}` };
}

export function invite(workspace: Workspace, newcomer: Newcomer, by: Issuer): IssuedLink {
  return workspace.transaction(() => {
    const { name, email, role } = newcomer;
    if (by.id === LINK_HOLDER) throw refused("Set up your own account before you invite anyone.");
    if (role !== "admin" && !hasAccounts(workspace)) throw refused("The first account must be an admin's.");
    refuseIfTaken(workspace, newcomer);
    const rival = listInvitations(workspace).find((it) => it.email !== email && foldName(it.name) === foldName(name));
    if (rival) throw refused(`${rival.email} is already invited under the name “${rival.name}”.`);
    const link = issue(workspace, newcomer, null, by);
    record(workspace, by, "invite", { summary: `Invited ${name} (${email}) as ${role}.`, invitation: link.id, role });
    return link;
  });
}

export function withdrawInvitation(workspace: Workspace, idOrEmail: string, actor: Actor): Invitation {
  return workspace.transaction(() => {
    const found = listInvitations(workspace).find(({ id, email }) => [id, email].includes(idOrEmail.toLowerCase()));
    if (!found) throw notFound(`There is no invitation for ${idOrEmail}.`);
    workspace.run(access.deleteFrom("invitations").where("id", "=", found.id));
    const summary = `Withdrew the invitation of ${found.name} (${found.email}).`;
    record(workspace, actor, "withdraw_invitation", { summary, invitation: found.id });
    return found;
  });
}

/** The account may be compromised, so its password, sessions, API tokens and the links that it issued all end now. */
export function resetPassword(workspace: Workspace, who: string, by: Issuer): IssuedLink {
  return workspace.transaction(() => {
    const person = getPerson(workspace, who);
    if (person.id === by.id) throw refused("Change your own password from the account menu.");
    dropPassword(workspace, person.id);
    record(workspace, by, "reset_password", { summary: `Reset the password of ${person.name}.`, person: person.id });
    for (const { id } of listTokens(workspace, person.id)) revokeToken(workspace, id, by);
    workspace.run(access.deleteFrom("invitations").where("issuer", "=", person.id));
    return issue(workspace, person, person.id, by);
  });
}

export function acceptOffer(workspace: Workspace, code: string, passwordHash: string): Person {
  return workspace.transaction(() => {
    const offer = getOffer(workspace, code);
    const person = offer.person ? getPerson(workspace, offer.person) : addPerson(workspace, offer);
    if (offer.person) replacePassword(workspace, person, passwordHash);
    else storePassword(workspace, person.id, passwordHash);
    return person;
  });
}

/** An address that the provider has verified proves as much as holding the link. */
export function acceptInvitationOf(workspace: Workspace, verifiedEmail: string): void {
  workspace.transaction(() => {
    const offer = workspace.get(offers.where("email", "=", verifiedEmail).where("expires", ">", now()));
    if (offer && !offer.person) addPerson(workspace, offer);
  });
}

export function addFirstAdmin(workspace: Workspace, who: Omit<Newcomer, "role">, passwordHash: string): Person {
  return workspace.transaction(() => {
    if (hasAccounts(workspace)) throw refused("Accounts are already set up. Invite people from the settings.");
    const person = addPerson(workspace, { ...who, role: "admin" });
    storePassword(workspace, person.id, passwordHash);
    return person;
  });
}

import { invalid, refused } from "@/lib/errors";
import type { Workspace } from "@/lib/workspace/workspace";
import type { Newcomer, Person } from "./account-schema";
import type { Client } from "./attempts";
import { CLIENT_HEADER, door } from "./door";
import { acceptOffer, addFirstAdmin, getOffer } from "./invitations";
import { isKnownBrowser, markBrowser } from "./known-browser";
import { passwordHashOf, replacePassword } from "./passwords";
import { findPerson } from "./people";
import { access } from "./store";

const clientOf = (workspace: Workspace, email: string, { headers }: Request): Client => ({
  address: headers.get(CLIENT_HEADER) ?? "",
  isKnown: isKnownBrowser(workspace, email, headers),
});

/** The person, with the cookie of their new session. */
async function startSession(workspace: Workspace, email: string, password: string): Promise<Response | undefined> {
  const person = findPerson(workspace, email);
  const hash = person && passwordHashOf(workspace, person.id);
  const session = await (await door().auth()).signIn(email, password);
  if (!session) return undefined;
  // A reset that came while the old password was being verified must end this session too.
  if (!person || passwordHashOf(workspace, person.id) !== hash) {
    workspace.run(access.deleteFrom("sessions").where("token", "=", session.token));
    return undefined;
  }
  markBrowser(workspace, door().site, email, session.cookies);
  return Response.json(person, { headers: session.cookies });
}

async function welcome(workspace: Workspace, { email }: Person, password: string): Promise<Response> {
  door().attempts.forgive(email);
  const session = await startSession(workspace, email, password);
  if (!session) throw refused("An admin changed this account just now. Ask them for a new link.");
  return session;
}

const hashed = async (password: string): Promise<string> => (await door().auth()).hash(password);

export async function signIn(
  workspace: Workspace,
  { email, password }: { email: string; password: string },
  request: Request,
): Promise<Response> {
  const session = await door().attempts.limit(email, clientOf(workspace, email, request), () =>
    startSession(workspace, email, password),
  );
  if (!session) throw invalid("The e-mail address or the password is wrong.");
  return session;
}

/** Accepts an invitation, or finishes a reset. */
export async function join(
  workspace: Workspace,
  { code, password }: { code: string; password: string },
): Promise<Response> {
  // Hashing is costly, so it is not done for just anyone.
  getOffer(workspace, code);
  return welcome(workspace, acceptOffer(workspace, code, await hashed(password)), password);
}

export async function setUpAccounts(
  workspace: Workspace,
  { password, ...who }: Omit<Newcomer, "role"> & { password: string },
): Promise<Response> {
  return welcome(workspace, addFirstAdmin(workspace, who, await hashed(password)), password);
}

/** Ends every session of the person, and gives this browser a new one. */
export async function changePassword(
  workspace: Workspace,
  person: Person,
  { current, password }: { current: string; password: string },
  request: Request,
): Promise<Response> {
  const { attempts, auth, providerName = "single sign-on" } = door();
  const hash = passwordHashOf(workspace, person.id);
  if (!hash) throw refused(`You sign in with ${providerName}, and have no password here.`);
  const newHash = await attempts.limit(person.email, clientOf(workspace, person.email, request), async () =>
    (await (await auth()).verify({ hash, password: current })) ? hashed(password) : undefined,
  );
  if (!newHash || passwordHashOf(workspace, person.id) !== hash) throw invalid("The current password is wrong.");
  replacePassword(workspace, person, newHash);
  return welcome(workspace, person, password);
}

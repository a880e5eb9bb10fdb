import type { Actor } from "@/lib/actor";
import { logError } from "@/lib/api/log";
import { notFound, refused } from "@/lib/errors";
import { DAY, HOUR } from "@/lib/time";
import { newId } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import type { IssuedToken, NewToken, Token } from "./account-schema";
import { type Caller, hasRole } from "./caller";
import { getPerson } from "./people";
import { hashSecret, newSecret } from "./secret";
import { access, now, record, timeIn } from "./store";

/** Lets a secret scanner, or a person, tell what a stray token is for. */
const PREFIX = "lzt_";

const owned = access.selectFrom("tokens").innerJoin("people", "people.id", "person");

/** One person's, or everyone's. */
export function listTokens(workspace: Workspace, owner?: string): Token[] {
  const all = owned
    .select(["tokens.id", "tokens.name", "people.name as owner", "tokens.role", "created", "expires", "used"])
    .orderBy("created");
  return workspace.all(owner === undefined ? all : all.where("person", "=", owner));
}

export const tokensSeenBy = (workspace: Workspace, caller: Caller): Token[] =>
  listTokens(workspace, hasRole(caller, "admin") ? undefined : caller.id);

export function createToken(
  workspace: Workspace,
  who: string,
  { name, role, days }: NewToken,
  actor: Actor,
): IssuedToken {
  return workspace.transaction(() => {
    const owner = getPerson(workspace, who);
    if (!hasRole(owner, role))
      throw refused(`A token cannot be above its owner, and ${owner.name} is a ${owner.role}.`);
    const token = PREFIX + newSecret();
    const row = { id: newId("t"), name, role, created: now(), expires: days ? timeIn(days * DAY) : null, used: null };
    workspace.run(access.insertInto("tokens").values({ ...row, hash: hashSecret(token), person: owner.id }));
    const summary = `Created the ${role} token “${name}” of ${owner.name}.`;
    record(workspace, actor, "create_token", { summary, token: row.id, person: owner.id, role, expires: row.expires });
    return { ...row, owner: owner.name, token };
  });
}

/** With `owner`, only if it is theirs. */
export function revokeToken(workspace: Workspace, id: string, actor: Actor, owner?: string): Token {
  return workspace.transaction(() => {
    const token = listTokens(workspace, owner).find((token) => token.id === id);
    if (!token) throw notFound("There is no token with that id.");
    workspace.run(access.deleteFrom("tokens").where("id", "=", id));
    record(workspace, actor, "revoke_token", {
      summary: `Revoked the token “${token.name}” of ${token.owner}.`,
      token: id,
    });
    return token;
  });
}

/** A token acts under its owner's name, with its own role. */
export function tokenCaller(workspace: Workspace, secret: string): Caller | null {
  const token = workspace.get(
    owned
      .select(["tokens.id", "person", "people.name", "tokens.role", "expires", "used"])
      .where("hash", "=", hashSecret(secret)),
  );
  if (!token || (token.expires !== null && token.expires <= now())) return null;
  if ((token.used ?? "") < timeIn(-HOUR)) noteUse(workspace, token.id);
  return { id: token.person, name: token.name, named: true, role: token.role, via: "api" };
}

function noteUse(workspace: Workspace, id: string): void {
  try {
    workspace.run(access.updateTable("tokens").set({ used: now() }).where("id", "=", id));
  } catch (error) {
    // A full disk must not shut out the monitoring that would report it.
    logError(error, "noting a token's use");
  }
}

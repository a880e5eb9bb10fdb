import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { isLazaretError } from "@/lib/errors";
import { DAY } from "@/lib/time";
import { ledgerHead } from "@/lib/workspace/ledger";
import { query } from "@/lib/workspace/workspace";
import { temporaryWorkspace } from "@/test/temporary";
import { newcomerSchema } from "./account-schema";
import { hasRole, ROLES } from "./caller";
import {
  acceptInvitationOf,
  acceptOffer,
  addFirstAdmin,
  findOffer,
  invite,
  resetPassword,
  withdrawInvitation,
} from "./invitations";
import { changeRole, findPerson, listPeople, removePerson } from "./people";
import { hashSecret } from "./secret";
import { openSite } from "./site";
import { createToken, listTokens, revokeToken, tokenCaller } from "./tokens";

const CLI = { name: "operator", via: "cli" };
const HASH = "the hash of a password";

const codeOf = ({ url }) => new URL(url).searchParams.get("code");

afterEach(() => vi.useRealTimers());

function team() {
  const workspace = temporaryWorkspace();
  openSite(workspace, { host: "127.0.0.1", port: 4640 });
  const owner = addFirstAdmin(workspace, { name: "owner", email: "owner@example.org" }, HASH);
  const ask = (name, role = "viewer", by = CLI, email = `${name}@example.org`) =>
    codeOf(invite(workspace, { name, email, role }, by));
  const add = (...who) => acceptOffer(workspace, ask(...who), HASH);
  return { workspace, owner, ask, add };
}

test("links and tokens expire", () => {
  const { workspace, owner, ask } = team();
  const [invitation, reset] = [ask("auditor"), codeOf(resetPassword(workspace, owner.id, CLI))];
  const { token } = createToken(workspace, owner.id, { name: "nightly", role: "viewer", days: 30 }, CLI);
  const start = Date.now();
  const aliveAfter = (days) => {
    vi.setSystemTime(start + days * DAY);
    return [findOffer(workspace, reset), findOffer(workspace, invitation), tokenCaller(workspace, token)].map(Boolean);
  };
  expect(aliveAfter(0.9)).toEqual([true, true, true]);
  expect(aliveAfter(1)).toEqual([false, true, true]);
  expect(aliveAfter(7)).toEqual([false, false, true]);
  expect(aliveAfter(30)).toEqual([false, false, false]);
  acceptInvitationOf(workspace, "auditor@example.org");
  expect(listPeople(workspace)).toHaveLength(1);
});

test("a link ends when it is replaced or withdrawn, or its issuer is no longer an admin", () => {
  const { workspace, ask, add } = team();
  const [demoted, removed] = [add("demoted", "admin"), add("removed", "admin")].map((it) => ({
    ...it,
    via: "browser",
  }));
  const codes = [ask("a"), ask("b"), ask("c", "admin", demoted), ask("d", "admin", removed), ask("a")];
  withdrawInvitation(workspace, "b@example.org", CLI);
  changeRole(workspace, demoted.id, "reviewer", CLI);
  removePerson(workspace, removed.id, CLI);
  expect(codes.map((code) => findOffer(workspace, code)?.name)).toEqual([
    undefined,
    undefined,
    undefined,
    undefined,
    "a",
  ]);
});

test("a name stays its holder's, in any spelling and after they have left", () => {
  const { workspace, ask, add } = team();
  const takeAs = (name) => () => ask(name, "viewer", CLI, "other@example.org");
  ask("night-shift");
  expect(takeAs("Night Shift")).toThrow("already invited");
  removePerson(workspace, add("night-shift").id, CLI);
  for (const name of ["night-shift", "NIGHT  SHIFT", "night\u200b-shift", "\uff4eight-shift."]) {
    expect(takeAs(name)).toThrow("belongs to night-shift@example.org");
  }
  expect(add("night-shift").name).toBe("night-shift");
  for (const name of ["", "two\nlines", "\u202erenwo", "\u200b"]) {
    expect(newcomerSchema.shape.name.safeParse(name).success).toBe(false);
  }
});

test("every change is in the ledger, without a secret or its hash", () => {
  const { workspace, ask } = team();
  const code = ask("auditor");
  const { id } = acceptOffer(workspace, code, HASH);
  const issued = createToken(workspace, id, { name: "report", role: "viewer" }, CLI);
  revokeToken(workspace, issued.id, CLI);
  const reset = codeOf(resetPassword(workspace, id, CLI));
  acceptOffer(workspace, reset, HASH);
  changeRole(workspace, id, "reviewer", CLI);
  removePerson(workspace, id, CLI);
  const entries = workspace.all(query.selectFrom("entries").selectAll());
  expect(entries.map(({ actor, action }) => `${actor} ${action}`)).toEqual([
    "owner join",
    "operator invite",
    "auditor join",
    "operator create_token",
    "operator revoke_token",
    "operator reset_password",
    "auditor change_password",
    "operator change_role",
    "operator remove_person",
  ]);
  const secrets = [code, reset, issued.token, HASH].flatMap((secret) => [secret, hashSecret(secret)]);
  expect(secrets.filter((secret) => JSON.stringify(entries).includes(secret))).toEqual([]);
});

test("whatever is done, an admin remains, no token is above its owner, and a refusal records nothing", () => {
  const step = fc.tuple(
    fc.constantFrom("add", "change", "remove", "token"),
    fc.constantFrom("owner", "a", "b"),
    fc.constantFrom(...ROLES),
  );
  const property = fc.property(fc.array(step, { minLength: 10, maxLength: 25 }), (steps) => {
    const { workspace, add } = team();
    for (const [what, name, role] of steps) {
      const [email, head] = [`${name}@example.org`, ledgerHead(workspace)];
      try {
        if (what === "add") add(name, role);
        if (what === "change") changeRole(workspace, email, role, CLI);
        if (what === "remove") removePerson(workspace, email, CLI);
        if (what === "token") createToken(workspace, email, { name: "script", role }, CLI);
      } catch (error) {
        expect([isLazaretError(error), ledgerHead(workspace)]).toEqual([true, head]);
      }
      expect(listPeople(workspace).map((person) => person.role)).toContain("admin");
      for (const token of listTokens(workspace)) {
        expect(hasRole(findPerson(workspace, `${token.owner}@example.org`), token.role)).toBe(true);
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Lazaret } from "./server";
import { addMember, emailOf, inviteLink, PASSWORD, setUpAccounts, Visitor } from "./team";
import { temporaryFolder } from "./temporary";

const ME = "/api/v1/me";
const OTHER_PASSWORD = "another long phrase";

async function serve(env = {}) {
  const lazaret = await new Lazaret(temporaryFolder(), env).start();
  onTestFinished(() => lazaret.stop("SIGKILL"));
  return lazaret;
}

async function serveTeam(env = {}) {
  const lazaret = await serve(env);
  return { lazaret, owner: await setUpAccounts(lazaret), nobody: new Visitor(lazaret) };
}

test("the link is the admin until the first account, and dead from then on", async () => {
  const lazaret = await serve();
  const [script, browser] = [new Visitor(lazaret, lazaret.token), new Visitor(lazaret)];
  await browser.fetch(`/?token=${script.token}`);
  expect(await browser.json(ME)).toMatchObject({ role: "admin" });

  const owner = await setUpAccounts(lazaret);
  for (let starts = 0; starts < 2; starts++) {
    expect([await script.status(ME), await browser.status(ME), await owner.status(ME)]).toEqual([401, 401, 200]);
    expect((await browser.fetch(`/?token=${script.token}`)).headers.get("location")).toBe("/sign-in");
    if (starts === 0) await lazaret.restart();
  }
  expect(lazaret.link).toBe(`${lazaret.origin}/`);
  const json = { name: "second", email: emailOf("second"), password: PASSWORD };
  expect(await owner.status("/api/v1/people/first", { json })).toBe(409);
});

test("of several who open one invitation at once, one gets in, under the invited name for good", async () => {
  const { lazaret } = await serveTeam();
  const link = await inviteLink(lazaret, "night-shift", "reviewer");
  const visitors = [1, 2, 3].map(() => new Visitor(lazaret));
  const statuses = await Promise.all(visitors.map(async (it, n) => (await it.join(link, PASSWORD + n)).status));
  expect(statuses.toSorted()).toEqual([200, 409, 409]);
  const winner = visitors[statuses.indexOf(200)];
  expect(await winner.status(`${ME}/name`, { method: "PUT", json: { name: "owner" } })).toBe(409);
  winner.cookie += "; lazaret-name=owner";
  expect(await winner.json(ME)).toMatchObject({ name: "night-shift", role: "reviewer" });
});

test("a person who is demoted or removed, also from the command line, is cut off in mid-stream", async () => {
  const { lazaret, owner } = await serveTeam();
  const member = await addMember(lazaret, "night-shift", "admin");
  const script = await member.withToken("admin");
  // A stream that runs its course ends cleanly, and one that is cut off fails.
  const listen = async () => {
    const streams = await Promise.all([member, script].map((it) => it.fetch("/api/v1/events")));
    return {
      ends: Promise.all(
        streams.map((stream) =>
          stream.text().then(
            () => "ended",
            () => "cut",
          ),
        ),
      ),
    };
  };

  const asAdmin = await listen();
  await owner.json(`/api/v1/people/${emailOf("night-shift")}`, { method: "PATCH", json: { role: "viewer" } });
  expect([await member.status("/api/v1/people"), await script.status("/api/v1/people")]).toEqual([403, 403]);
  expect(await asAdmin.ends).toEqual(["cut", "cut"]);

  const asViewer = await listen();
  await lazaret.json("people", "remove", emailOf("night-shift"));
  expect([await member.status(ME), await script.status(ME)]).toEqual([401, 401]);
  expect(await asViewer.ends).toEqual(["cut", "cut"]);
  expect((await member.signIn("night-shift")).status).toBe(400);
});

test("a request held back until after its sender's demotion changes nothing", async () => {
  const { lazaret, owner } = await serveTeam();
  const member = await addMember(lazaret, "night-shift", "admin");
  const path = `/api/v1/people/${emailOf("night-shift")}`;
  const held = request(lazaret.origin + path, { method: "PATCH", headers: member.headers });
  const outcome = once(held, "response").then(
    ([{ statusCode }]) => statusCode,
    () => 401,
  );
  await new Promise((sent) => held.write('{"role": "admin"', sent));
  await member.json(ME);
  await owner.json(path, { method: "PATCH", json: { role: "viewer" } });
  held.end("}");
  expect([401, 403]).toContain(await outcome);
  expect(await member.json(ME)).toMatchObject({ role: "viewer" });
});

test("a new password ends the other sessions, and signing out ends this one", async () => {
  const { lazaret, owner, nobody } = await serveTeam();
  const elsewhere = new Visitor(lazaret);
  await elsewhere.signIn("OWNER");
  const change = (current) =>
    owner.status(`${ME}/password`, { method: "PUT", json: { current, password: OTHER_PASSWORD } });
  expect([await change("not the password"), await elsewhere.status(ME)]).toEqual([400, 200]);
  expect([await change(PASSWORD), await elsewhere.status(ME), await owner.status(ME)]).toEqual([200, 401, 200]);
  expect((await nobody.signIn("owner")).status).toBe(400);
  expect((await nobody.signIn("owner", OTHER_PASSWORD)).status).toBe(200);

  const { cookie } = owner;
  await owner.json("/api/auth/sign-out", { json: {} });
  expect(await owner.status(ME, { headers: { cookie } })).toBe(401);
});

test("guessing is limited whatever a header says, and locks out neither a known browser nor a reset link", async () => {
  const { lazaret, owner, nobody } = await serveTeam();
  const guess = async (name, n) => {
    const forged = Object.fromEntries(
      ["x-forwarded-for", "x-lazaret-peer", "x-lazaret-client"].map((it) => [it, `192.0.2.${n}`]),
    );
    return (await nobody.signIn(name, `guess ${n}`, forged)).status;
  };
  const judged = async (count, nameOf) =>
    (await Promise.all(Array.from({ length: count }, (_, n) => guess(nameOf(n), n)))).filter((it) => it !== 429);

  expect(await judged(14, () => "owner")).toEqual(Array(10).fill(400));
  expect((await (await nobody.signIn("owner")).json()).detail).toMatch(/for this account. Try again in \d+ minutes/);
  expect((await owner.signIn("owner")).status, "the owner's own browser").toBe(200);
  const madeUp = { cookie: owner.cookie.replace(/(known-\w+=)\w+/, "$1guess") };
  expect((await nobody.signIn("owner", PASSWORD, madeUp)).status).toBe(429);

  const { url } = await lazaret.json("people", "reset", emailOf("owner"));
  expect(await owner.status(ME)).toBe(401);
  await owner.join(url, OTHER_PASSWORD);
  expect(await owner.json(ME)).toMatchObject({ name: "owner", role: "admin" });
  expect((await nobody.signIn("owner", OTHER_PASSWORD)).status).toBe(200);
  expect((await judged(50, (n) => `someone-${n}`)).length).toBeLessThan(50);
});

test("a token cannot outrank its owner, make another or outlive its revocation, and has no daily limit", async () => {
  const { lazaret } = await serveTeam();
  const [member, other] = [
    await addMember(lazaret, "night-shift", "reviewer"),
    await addMember(lazaret, "auditor", "viewer"),
  ];
  expect(await member.status("/api/v1/tokens", { json: { name: "high", role: "admin" } })).toBe(409);
  const script = await member.withToken("reviewer");
  expect(await script.status("/api/v1/tokens", { json: { name: "child", role: "viewer" } })).toBe(409);
  for (let n = 0; n < 30; n++) expect(await script.json(ME)).toMatchObject({ name: "night-shift", via: "api" });

  const [{ id, used }, ...others] = await member.json("/api/v1/tokens");
  expect([typeof used, others, await other.json("/api/v1/tokens")]).toEqual(["string", [], []]);
  expect(await other.status(`/api/v1/tokens/${id}`, { method: "DELETE" })).toBe(404);
  await member.json(`/api/v1/tokens/${id}`, { method: "DELETE" });
  expect(await script.status(ME)).toBe(401);
});

test("the commands manage a team, and no secret reaches the workspace's files or the server's log", async () => {
  const lazaret = await serve();
  const email = emailOf("owner");
  const { url } = await lazaret.json("people", "invite", email, "--name", "owner", "--role", "admin");
  const owner = new Visitor(lazaret);
  await owner.join(url);
  expect(await lazaret.json("people")).toMatchObject({ people: [{ email, role: "admin" }], invitations: [] });
  expect(await lazaret.run("people", "change", email, "--role", "viewer")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("owner is the last admin"),
  });
  const { id, token } = await lazaret.json("token", "create", email, "--name", "nightly", "--days", "30");
  const script = new Visitor(lazaret, token);
  expect(await script.json(ME)).toMatchObject({ role: "reviewer" });
  await lazaret.json("token", "revoke", id);
  expect(await script.status(ME)).toBe(401);

  const files = readdirSync(lazaret.workspace, { recursive: true })
    .map((name) => join(lazaret.workspace, name))
    .filter((path) => statSync(path).isFile());
  expect(files.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  const kept = lazaret.log + files.map((path) => readFileSync(path, "latin1")).join();
  expect([PASSWORD, token, new URL(url).searchParams.get("code")].filter((it) => kept.includes(it))).toEqual([]);
});

test("a password reset ends the account's API tokens and the links that it issued, and no others", async () => {
  const { lazaret, nobody } = await serveTeam();
  const admin = await addMember(lazaret, "deputy", "admin");
  const script = await admin.withToken("admin");
  const json = { name: "guest", email: emailOf("guest"), role: "admin" };
  const invitation = await script.json("/api/v1/invitations", { json });

  const { url } = await lazaret.json("people", "reset", emailOf("deputy"));
  expect(await script.status(ME)).toBe(401);
  expect((await nobody.join(invitation.url)).ok).toBe(false);
  await admin.join(url, OTHER_PASSWORD);
  expect([await admin.status(ME), await script.status(ME), (await lazaret.fetch("/me")).status]).toEqual([
    200, 401, 200,
  ]);
});

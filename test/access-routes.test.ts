import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { hasRole, ROLES } from "@/lib/access/caller";
import { operationsOf } from "@/lib/api/openapi";
import { mailReceiver } from "./receivers";
import { example, KIOSKO, Lazaret, ROOT } from "./server";
import { addMember, setUpAccounts, Visitor } from "./team";

const OPEN = [
  "/api/auth/callback/oidc",
  "/api/auth/join",
  "/api/auth/provider",
  "/api/auth/sign-in",
  "/api/auth/sign-out",
  "/join",
  "/sign-in",
];

/** Not GET, and open to viewers: each touches only the caller's own account, or changes nothing. */
const VIEWERS_MAY = ["PUT /me/name", "PUT /me/password", "POST /tokens", "DELETE /tokens/{token}"];

const FOR_ADMINS = /^\/(people|invitations|channels)\b/;

const filesIn = (folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((file) => `/${folder}/${file}`);
const sourceOf = (file) => readFileSync(join(ROOT, file), "utf8");
const pathOf = (file) => file.replace(/^\/app|\/\([^)]+\)|\/(page|route)\.\w+$/g, "") || "/";

const modules = import.meta.glob("/app/api/v1/**/route.ts", { eager: true });
const operations = operationsOf(modules);
const served = filesIn("app").filter((file) => /\/(page|route)\.[jt]sx?$/.test(file));
const pages = served.filter((file) => file.includes("/page.") && !OPEN.includes(pathOf(file)));

const folder = mkdtempSync(join(tmpdir(), "lazaret-test-"));
const lazaret = new Lazaret(folder);
const nobody = new Visitor(lazaret);
const people = {};
const scripts = {};
const known = {};

beforeAll(async () => {
  const [{ run, dataset }] = await Promise.all([lazaret.json("check", ...KIOSKO), lazaret.start()]);
  const [{ incident }] = (await lazaret.api("/incidents")).items;
  Object.assign(known, { run, dataset, incident });
  const owner = await setUpAccounts(lazaret);
  for (const role of ROLES) {
    people[role] = await addMember(lazaret, `a-${role}`, role);
    scripts[role] = await owner.withToken(role);
  }
});

afterAll(async () => {
  await lazaret.stop();
  rmSync(folder, { recursive: true });
});

describe("nothing is served that the tests below do not try", () => {
  test("a route is an endpoint of the API, or one of the few that are open", () => {
    const others = served.filter((file) => !pages.includes(file) && !(file in modules));
    expect(others.map(pathOf).sort()).toEqual(OPEN);
  });

  test.each(Object.keys(modules))("every method of %s declares a role", (file) => {
    const methods = Object.keys(modules[file]).filter((name) => /^[A-Z]+$/.test(name));
    expect(operationsOf({ [file]: modules[file] }).map(({ method }) => method)).toEqual(methods);
  });

  test("there is no server action", () => {
    const sources = ["app", "components", "lib"].flatMap(filesIn).filter((file) => /\.tsx?$/.test(file));
    expect(sources.filter((file) => /^\s*["']use server["']/m.test(sourceOf(file)))).toEqual([]);
  });

  test("a viewer can change nothing of the team's, and only an admin reaches people and channels", () => {
    const named = (some) => some.map(({ method, path }) => `${method} ${path}`).sort();
    const changes = operations.filter(({ method, role }) => method !== "GET" && role === "viewer");
    expect(named(changes)).toEqual(VIEWERS_MAY.toSorted());
    expect(named(operations.filter(({ path, role }) => FOR_ADMINS.test(path) && role !== "admin"))).toEqual([]);
  });
});

test.each(operations)("$method $path needs the role $role", async ({ method, path, role: needed }) => {
  // The unknown parameter is refused just after the role is checked, so nothing is changed.
  const url = `/api/v1${path.replace(/\{(\w+)\}/g, (_, name) => known[name] ?? "1")}?unknown=1`;
  expect(await nobody.status(url, { method })).toBe(401);
  for (const role of ROLES) {
    const expected = hasRole({ role }, needed) ? 400 : 403;
    expect(await people[role].status(url, { method }), role).toBe(expected);
    expect(await scripts[role].status(url, { method }), `an admin's ${role} token`).toBe(expected);
  }
});

test.each(pages)("%s is shown only to the role that it asks for", async (file) => {
  const asked = /\bcurrent(?:Workspace|Caller)\((?:"(\w+)")?\)/.exec(sourceOf(file));
  const needed = asked?.[1] ?? "viewer";
  const url = pathOf(file).replace(/\[(\w+)\]/g, (_, name) => known[name] ?? expect.fail(`No ${name} is known.`));
  for (const headers of [{}, { rsc: "1" }]) {
    const { status, headers: answer } = await nobody.fetch(url, { headers });
    expect([status, answer.get("location")?.split("?")[0]]).toEqual([303, "/sign-in"]);
  }
  expect(await nobody.status(url, { method: "POST" })).toBe(401);
  for (const role of ROLES) {
    const response = await people[role].fetch(url);
    // A page that has begun to stream cannot change its status, and says so in its body.
    const hidden = response.status === 403 || (await response.text()).includes("NEXT_HTTP_ERROR_FALLBACK;403");
    expect(response.status, role).toBeLessThan(500);
    expect(hidden, role).toBe(!hasRole({ role }, needed));
  }
});

test("the people's page is for admins, also when asked for as a fragment", async () => {
  for (const headers of [{}, { rsc: "1" }]) {
    const seen = async (role) => (await people[role].fetch("/settings/people", { headers, redirect: "follow" })).text();
    expect(await seen("admin")).toContain("owner@example.org");
    expect(await seen("reviewer")).not.toContain("owner@example.org");
  }
});

test("no route of better-auth's own is there", async () => {
  const json = { name: "stranger", email: "stranger@example.org", password: "a long enough phrase" };
  for (const route of [
    "sign-up/email",
    "sign-in/email",
    "sign-in/social",
    "update-user",
    "change-email",
    "link-social",
  ]) {
    expect(await nobody.status(`/api/auth/${route}`, { json }), route).toBe(404);
    expect(await people.viewer.status(`/api/auth/${route}`, { json }), route).toBe(404);
  }
  expect(await lazaret.api("/people")).toHaveLength(1 + ROLES.length);
});

test("a client cannot say who it is", async () => {
  const caller = { id: "link", name: "owner", named: true, role: "admin", via: "api" };
  const headers = { "x-lazaret-caller": encodeURIComponent(JSON.stringify(caller)) };
  expect(await nobody.status("/api/v1/people", { headers })).toBe(401);
  expect(await people.viewer.status("/api/v1/people", { headers })).toBe(403);
  expect(await nobody.status("/sign-in", { headers })).toBe(200);
});

test("no page or endpoint shows a failing channel's recipients or host to anyone but an admin", async () => {
  const mail = await mailReceiver({
    onRcptTo: ({ address }, _, done) => done(address.startsWith("pager") ? new Error("No such user") : undefined),
  });
  onTestFinished(() => void mail.close());
  const target = "rota@recipients.example, pager@recipients.example";
  await lazaret.api("/channels", { json: { kind: "email", target, smtp: `smtp://127.0.0.1:${mail.port}` } });
  const { run } = await lazaret.json("check", example("kiosko/dim_product.csv"), "--dataset", known.dataset);
  const [{ incident }] = (await lazaret.api("/incidents")).items;
  const getText = async (role, path) => (await people[role].fetch(path)).text();
  await expect.poll(() => getText("admin", "/"), { timeout: 30_000 }).toContain("but not for pager@recipients.example");

  const parameters = { ...known, run, incident };
  const paths = [
    ...pages.map(pathOf),
    ...operations
      .filter(({ method, path }) => method === "GET" && path !== "/events")
      .map(({ path }) => `/api/v1${path}`),
  ].map((path) => path.replace(/[[{](\w+)[\]}]/g, (_, name) => parameters[name] ?? "1"));
  for (const role of ["viewer", "reviewer"]) {
    expect(await getText(role, "/")).toContain("One E-mail channel is failing.");
    for (const path of paths) expect(await getText(role, path), path).not.toContain("recipients.example");
  }
});

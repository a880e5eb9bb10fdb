import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CALLER_HEADER, encodeCaller } from "@/lib/api/served";
import { example, KIOSKO, Lazaret } from "@/test/server";
import { serving, servingKiosko } from "@/test/serving";
import { temporaryFolder } from "@/test/temporary";

const ORDERS = readFileSync(example("kiosko/orders_2026-08-14.csv"), "utf8");
const NEXT_DAY = ORDERS.replaceAll("ORD-95", "ORD-96");
const CHECK = "/datasets/orders/runs?file=next.csv";
const SOON = { timeout: 60_000 };

const scratchOf = (lazaret) => readdirSync(join(lazaret.workspace, "scratch"));

/** An upload that has reached the server and is not yet complete. */
async function beginUpload(lazaret) {
  const upload = request(`${lazaret.origin}/api/v1${CHECK}`, {
    method: "POST",
    headers: { authorization: `Bearer ${lazaret.token}` },
  });
  upload.on("error", () => {}).write(NEXT_DAY.slice(0, 100));
  await expect.poll(() => scratchOf(lazaret), SOON).toHaveLength(1);
  return upload;
}

test("a client cannot name itself to the routes", async () => {
  const { origin } = await serving();
  const admin = encodeCaller({ id: "x", name: "x", named: true, role: "admin", via: "api" });
  expect((await fetch(`${origin}/api/v1/runs`, { headers: { [CALLER_HEADER]: admin } })).status).toBe(401);
});

test("an unknown endpoint or method is a problem, and an offer to upgrade is an ordinary request", async () => {
  const lazaret = await serving();
  expect(await (await lazaret.fetch("/nothing")).json()).toMatchObject({ status: 404, fault: "not_found" });
  const wrong = await lazaret.fetch("/runs/r-1", { method: "DELETE" });
  expect([wrong.status, wrong.headers.get("allow"), (await wrong.json()).fault]).toEqual([
    405,
    "GET, HEAD",
    "wrong_method",
  ]);
  expect((await lazaret.fetch("/runs/%E0%A4")).status).toBe(400);
  const offer = request(`${lazaret.origin}/api/v1/runs`, { headers: { connection: "upgrade", upgrade: "h2c" } });
  const [response] = await once(offer.end(), "response");
  expect(response.resume().statusCode).toBe(401);
});

test("a port in use, or a bad setting, is a sentence", async () => {
  const { origin, workspace } = await serving();
  const second = await new Lazaret(workspace).run("serve", "--port", new URL(origin).port);
  expect(second).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(/is in use/) });
  const misset = await new Lazaret(workspace, { LAZARET_JOBS: "many" }).run("serve", "--port", "0");
  expect(misset).toMatchObject({ status: 2, stderr: expect.stringMatching(/LAZARET_JOBS/) });
});

test("the demo goes only into a workspace of its own", async () => {
  const real = new Lazaret(temporaryFolder());
  await real.json("check", ...KIOSKO);
  const refused = await real.run("serve", "--demo", "--port", "0", "--workspace", real.workspace);
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringMatching(/holds real work/) });
  expect(await real.json("runs")).toHaveLength(1);
});

test("a dropped upload leaves nothing", async () => {
  const { lazaret } = await servingKiosko();
  (await beginUpload(lazaret)).destroy();
  await expect.poll(() => scratchOf(lazaret), SOON).toEqual([]);
  expect(await lazaret.json("runs")).toHaveLength(1);
  expect(lazaret.log).not.toMatch(/"level":"error"/);
});

test("a stop lets the upload under way finish, and ends the event streams", async () => {
  const { lazaret } = await servingKiosko();
  const events = await lazaret.fetch("/events");
  const upload = await beginUpload(lazaret);
  const stopped = lazaret.stop();
  await events.text();
  const [response] = await once(upload.end(NEXT_DAY.slice(100)), "response");
  expect(response.resume().statusCode).toBe(200);
  await stopped;
  expect(lazaret.process.exitCode).toBe(0);
  expect(await lazaret.json("runs")).toHaveLength(2);
});

test("the log is JSON with no token, cell value or reason", async () => {
  const { lazaret, run } = await servingKiosko({ LAZARET_LOG_LEVEL: "info" });
  await fetch(lazaret.link, { redirect: "manual" });
  await lazaret.api(CHECK, { method: "POST", body: NEXT_DAY });
  await lazaret.fetch(`/runs/${run}/failures?check=P099`);
  await lazaret.api("/decisions", {
    json: { action: "reject", selection: { runs: [{ run }] }, reason: "A private matter" },
  });
  await lazaret.stop();
  const lines = lazaret.log
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(lines).toContainEqual(expect.objectContaining({ path: "/api/v1/decisions", status: 200 }));
  expect(lazaret.log).not.toMatch(/P099|ORD-|private/);
  expect(lazaret.log).not.toContain(lazaret.token);
});

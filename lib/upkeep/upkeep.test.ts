import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { beginLinkToken, linkToken } from "@/lib/access/link";
import { deliver } from "@/lib/delivery/deliver";
import { troubleText } from "@/lib/incident/alerts/channel-schema";
import { addChannel, troubledChannels } from "@/lib/incident/alerts/channels";
import { sendWaiting } from "@/lib/incident/alerts/send";
import { getReport } from "@/lib/run/report";
import { decisionLog } from "@/lib/triage/log";
import { WEBHOOK_SECRET, webhookReceiver } from "@/test/services";
import { actor, grounds, NOW, openSite } from "@/test/site";
import { temporaryWorkspace } from "@/test/temporary";
import { backup } from "./backup";
import { sweepGarbage } from "./garbage";
import { purge } from "./purge";
import { restore } from "./restore";
import { applyRetention } from "./retain";
import { verify } from "./verify";

const CONTRACT = "references: { r: r.csv }\ncolumns: { who: string, qty: { type: integer, gt: 0, references: r.qty } }";
const deliverAll = ({ workspace }) => deliver(workspace, { dataset: "d", actor }, async () => {});

async function usedSite(contract = CONTRACT) {
  const site = openSite(contract, { "r.csv": "qty\n1\n2\n" });
  const { run } = await site.check(["who,qty", "Marrowgate,1", "Tindlewick,0", "Oskerby,0"]);
  await site.set(run, [2], { who: "Thistlewick", qty: "2" });
  await deliverAll(site);
  return { ...site, run };
}

function overwrite(path) {
  chmodSync(path, 0o600);
  writeFileSync(path, "other bytes");
}

const unguarded =
  (sql) =>
  ({ workspace }) =>
    workspace.sqlite.exec(
      `PRAGMA foreign_keys = OFF; DROP TRIGGER entries_never_change; DROP TRIGGER entries_never_go; ${sql}`,
    );
const firstIn = (folder) => join(folder, readdirSync(folder)[0]);

test.each([
  ["a changed actor", unguarded("UPDATE entries SET actor = 'day-shift' WHERE action = 'fix'"), /chain is broken/],
  ["a removed entry", unguarded("DELETE FROM entries WHERE action = 'fix'"), /are gone from the ledger/],
  [
    "changed values of a fix",
    unguarded("UPDATE sealed SET bytes = CAST(replace(bytes, 'Thistle', 'Whistle') AS BLOB)"),
    /sealed values that do not match/,
  ],
  ["removed values of a fix", unguarded("DELETE FROM sealed"), /lost its sealed values/],
  ["changed counts", unguarded("UPDATE runs SET open = 0, released = 1"), /shows open = 0/],
  ["a purge that nobody logged", unguarded("UPDATE runs SET purged = 1"), /shows purged = 1/],
  [
    "a changed original",
    ({ workspace, run }) => overwrite(workspace.path("runs", run, "original")),
    /original has changed/,
  ],
  [
    "a changed reference",
    ({ workspace }) => overwrite(firstIn(workspace.path("references"))),
    /references.* has changed/,
  ],
  [
    "a missing delivery",
    ({ workspace }) => rmSync(firstIn(firstIn(workspace.path("deliveries")))),
    /deliveries.* is missing/,
  ],
])("verify notices %s", async (_, tamper, problem) => {
  const site = await usedSite();
  expect(await verify(site.workspace)).toMatchObject({ sound: true, runs: 1 });
  tamper(site);
  expect(await verify(site.workspace)).toMatchObject({
    sound: false,
    problems: expect.arrayContaining([expect.stringMatching(problem)]),
  });
});

test("an earlier head proves that the ledger was not cut short", async () => {
  const site = await usedSite();
  const { head } = await verify(site.workspace);
  await backup(site.workspace, join(site.folder, "then.tar"));
  await site.decide("reject", site.run, [3]);
  const now = await verify(site.workspace, head);
  expect(now.sound).toBe(true);
  const rolledBack = temporaryWorkspace();
  await restore(rolledBack, join(site.folder, "then.tar"));
  expect((await verify(rolledBack, now.head)).problems).toEqual([expect.stringMatching(/cut short/)]);
});

test.each(["copy.tar", "copy.tar.gz"])("%s, made while decisions go on, restores whole and private", async (name) => {
  const site = await usedSite();
  const file = join(site.folder, name);
  await Promise.all([backup(site.workspace, file), site.decide("reject", site.run, [3])]);
  const restored = temporaryWorkspace();
  await restore(restored, file);
  expect((await verify(restored)).sound).toBe(true);
  expect(decisionLog(restored, site.run)[0]).toEqual(decisionLog(site.workspace, site.run)[0]);
  for (const path of [file, restored.path("runs", site.run), restored.path("runs", site.run, "original")])
    expect(statSync(path).mode & 0o077).toBe(0);
  await expect(restore(restored, file)).rejects.toThrow(/is in use/);
});

test("a backup holds no secret, and a channel that is given its own again goes on where it was", async () => {
  const site = openSite(CONTRACT, { "r.csv": "qty\n1\n" });
  const receiver = await webhookReceiver();
  onTestFinished(receiver.close);
  const hook = { kind: "webhook", target: receiver.url, secret: WEBHOOK_SECRET };
  const { channel } = addChannel(site.workspace, { ...hook, min_severity: "medium" }, actor);
  const smtp = "smtp://bot:hunter2@127.0.0.1:1";
  addChannel(site.workspace, { kind: "email", target: "a@example.org", smtp, min_severity: "critical" }, actor);
  beginLinkToken(site.workspace);
  await site.check(["who,qty", "Oskerby,0"]);
  const secrets = ["s3cr3t-path", WEBHOOK_SECRET, "hunter2", linkToken(site.workspace)];
  const file = join(site.folder, "copy.tar");
  const secretsIn = async (options) => {
    await backup(site.workspace, file, options);
    return secrets.filter((secret) => readFileSync(file).includes(secret));
  };
  expect(await secretsIn({ withSecrets: true })).toEqual(secrets.slice(0, 3));
  expect(await secretsIn({})).toEqual([]);

  const restored = temporaryWorkspace();
  await restore(restored, file);
  expect(await sendWaiting(restored)).toBe(0);
  expect(troubledChannels(restored).map(troubleText)).toEqual([
    expect.stringMatching(/^1 alert has not reached .* not in the backup/),
    expect.stringMatching(/^No alert can reach the E-mail channel/),
  ]);
  expect(addChannel(restored, hook, actor)).toMatchObject({ channel, min_severity: "medium" });
  expect(await sendWaiting(restored, { eager: true })).toBe(1);
  expect(receiver.taken).toMatchObject([{ kind: "rows_quarantined" }]);
});

test("a cut-off backup or another file restores nothing", async () => {
  const site = await usedSite();
  const file = join(site.folder, "copy.tar");
  await backup(site.workspace, file);
  writeFileSync(file, readFileSync(file).subarray(0, statSync(file).size - 4000));
  const empty = temporaryWorkspace();
  await expect(restore(empty, file)).rejects.toThrow(/not a whole|does not pass/);
  await expect(restore(empty, join(site.folder, "r.csv"))).rejects.toThrow(/not a .*backup/);
  expect(await verify(empty)).toMatchObject({ entries: 0 });
});

test("a purge leaves no value of the run, nor of the run it replaced, and spares the others", async () => {
  const site = await usedSite();
  const other = await site.check(["who,qty", "Pellamy,1"]);
  const resend = await site.check(["who,qty", "Marrowgate,1", "Tindlewick,0"], { replaces: site.run });
  await deliverAll(site);
  expect((await purge(site.workspace, resend.run, grounds, actor)).runs).toEqual([resend.run, site.run]);

  const files = readdirSync(site.workspace.dir, { recursive: true }).map((name) => site.workspace.path(name));
  const bytes = Buffer.concat(files.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path)));
  expect(
    ["Marrowgate", "Tindlewick", "Thistlewick", "Oskerby", "Pellamy"].filter((value) => bytes.includes(value)),
  ).toEqual(["Pellamy"]);
  expect(getReport(site.workspace, resend.run)).toMatchObject({ purged: true, counts: { clean: 1, fixed: 1 } });
  expect(await site.failures(other.run)).toEqual([]);
  expect((await verify(site.workspace)).sound).toBe(true);
  expect((await deliverAll(site)).delivery).toBeNull();
});

test("retain waits until a run is old, has no open rows and owes no delivery", async () => {
  const site = await usedSite(`retain: 7d\n${CONTRACT}`);
  const after = (days) => applyRetention(site.workspace, new Date(NOW.getTime() + days * 86_400_000));
  expect(await after(8)).toEqual([]);
  await site.decide("release", site.run, [3]);
  expect(await after(8)).toEqual([]);
  await deliverAll(site);
  expect(await after(6)).toEqual([]);
  expect(await after(8)).toEqual([site.run]);
});

test("what a killed process left is swept, once it is surely abandoned", async () => {
  const site = await usedSite();
  const left = [
    site.workspace.path("runs", "r-uncommitted"),
    site.workspace.path("scratch", "4194305-abc"),
    site.workspace.path("references", "unsaved"),
  ];
  for (const folder of left) mkdirSync(folder);
  await sweepGarbage(site.workspace);
  expect(left.map(existsSync)).toEqual([true, true, true]);
  vi.setSystemTime(Date.now() + 25 * 3_600_000);
  await sweepGarbage(site.workspace).finally(() => vi.useRealTimers());
  expect(left.map(existsSync)).toEqual([false, false, false]);
  expect((await verify(site.workspace)).sound).toBe(true);
});

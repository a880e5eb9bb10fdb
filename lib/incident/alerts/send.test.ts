import { expect, onTestFinished, test, vi } from "vitest";
import { undo } from "@/lib/triage/undo";
import { Workspace } from "@/lib/workspace/workspace";
import { httpReceiver, mailReceiver } from "@/test/receivers";
import { pagerDutyReceiver, ROUTING_KEY, slackReceiver, WEBHOOK_SECRET, webhookReceiver } from "@/test/services";
import { actor, grounds, openSite } from "@/test/site";
import { actOnIncident } from "../act";
import { addChannel, listChannels, removeChannel, routeChannel, troubledChannels } from "./channels";
import { retryChannel, sendTest, sendWaiting } from "./send";

const POSITIVE = "columns: { n: { type: integer, gt: 0 } }";
const BAD = ["n", "-4711", "2"];

async function closing<Receiver extends { close(): void }>(starting: Promise<Receiver>) {
  const receiver = await starting;
  onTestFinished(() => void receiver.close());
  return receiver;
}

function openAlerts(contract = POSITIVE) {
  const site = openSite(contract);
  const add = (channel) => addChannel(site.workspace, channel, actor).channel;
  return {
    ...site,
    add,
    send: (sending = {}) => sendWaiting(site.workspace, sending),
    trouble: () => troubledChannels(site.workspace).map(({ waiting, failed, error }) => [waiting, failed, error]),
    async webhook(routing = {}) {
      const receiver = await closing(webhookReceiver());
      return Object.assign(receiver, {
        id: add({ kind: "webhook", target: receiver.url, secret: WEBHOOK_SECRET, ...routing }),
      });
    },
    async everyKind() {
      const [slack, pagerDuty, mail] = [
        await closing(slackReceiver()),
        await closing(pagerDutyReceiver()),
        await closing(mailReceiver()),
      ];
      add({ kind: "slack", target: slack.url });
      add({ kind: "pagerduty", target: ROUTING_KEY, url: pagerDuty.url });
      add({ kind: "email", target: "on-call@example.org; data@example.org", smtp: `smtp://127.0.0.1:${mail.port}` });
      return { slack, pagerDuty, mail, webhook: await this.webhook() };
    },
  };
}

/** Only the date is made up: sockets and timers stay real. */
function later(seconds: number) {
  const then = Date.now() + seconds * 1000;
  vi.useFakeTimers({ toFake: ["Date"], now: then, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

test("each service gets the alert and its end in its own format, with links and no cell", async () => {
  vi.stubEnv("LAZARET_PUBLIC_URL", "https://lazaret.example.org");
  onTestFinished(() => void vi.unstubAllEnvs());
  const site = openAlerts(`${POSITIVE}\nowner: Store systems`);
  const { slack, pagerDuty, mail, webhook } = await site.everyKind();
  const { run } = await site.check(BAD);
  expect([await site.send(), await site.send()]).toEqual([4, 0]);

  const runbook = `https://lazaret.example.org/runs/${run}/runbook`;
  expect(webhook.taken).toMatchObject([
    {
      kind: "rows_quarantined",
      dataset: "d",
      run,
      severity: "medium",
      owner: "Store systems",
      counts: { total: 2, open: 1 },
      dimensions: { validity: 1 },
      checks: [{ id: "n.gt", failed: 1 }],
      links: { runbook, review: `https://lazaret.example.org/runs/${run}/review` },
    },
  ]);
  expect(JSON.stringify(slack.taken)).toContain(`<${runbook}|Open the runbook>`);
  expect(pagerDuty.taken).toMatchObject([{ client_url: runbook, payload: { severity: "warning", component: "d" } }]);
  expect(mail.taken).toMatchObject([
    {
      recipients: ["on-call@example.org", "data@example.org"],
      subject: "[Lazaret] Rows quarantined: d. 1 of 2 rows quarantined.",
      text: expect.stringContaining(runbook),
    },
  ]);

  await site.decide("reject", run, [1], { reason: "-4711 is nonsense" });
  expect([await site.send(), pagerDuty.open.size]).toEqual([4, 0]);
  expect(mail.taken[1]?.references).toBe(mail.taken[0]?.references);
  expect(
    JSON.stringify([slack.taken, pagerDuty.taken, webhook.taken, mail.taken.map(({ text }) => text)]),
  ).not.toContain("-4711");
});

test("long and awkward names stay text, within each service's limits", async () => {
  const columns = Array.from({ length: 120 }, (_, at) => `<!channel>&${"😀".repeat(150)}${at}`);
  const site = openAlerts(
    `owner: "<@U123> ${"&".repeat(3000)}"\ncolumns:\n${columns.map((name) => `  "${name}": integer`).join("\n")}`,
  );
  const { slack, pagerDuty, mail, webhook } = await site.everyKind();
  const file = {
    path: `${site.folder}/data.csv`,
    name: "a\r\nBcc: other@example.org\n<https://example.org|click>.csv",
  };
  await site.check([columns.join(), columns.map(() => "x").join()], { file });
  await expect(site.check(["PK\x03\x04"], { file })).rejects.toThrow();
  expect(await site.send()).toBe(8);
  expect([webhook.taken.length, pagerDuty.taken.length]).toEqual([2, 2]);
  expect(JSON.stringify(slack.taken)).not.toMatch(/<[!@]|<https:\/\/example|&[a-z]*…|\\ud83d/);
  expect(mail.taken.map(({ recipients, bcc }) => [recipients.length, bcc])).toEqual([
    [2, undefined],
    [2, undefined],
  ]);
  expect(mail.taken[1]?.text).not.toMatch(/^Bcc/m);
});

test("alerts are routed by dataset and severity, and `resolved` goes to those who were told", async () => {
  const site = openAlerts();
  const [medium, high, elsewhere] = [
    await site.webhook({ min_severity: "medium", datasets: ["d"] }),
    await site.webhook({ min_severity: "high" }),
    await site.webhook({ datasets: ["households"] }),
  ];
  const { run } = await site.check(BAD);
  routeChannel(site.workspace, medium.id, { datasets: [], min_severity: "critical" }, actor);
  routeChannel(site.workspace, high.id, { datasets: [], min_severity: "low" }, actor);
  await site.decide("reject", run, [1]);
  await site.send();
  expect([medium, high, elsewhere].map(({ taken }) => taken.map(({ kind }) => kind))).toEqual([
    ["rows_quarantined", "resolved"],
    [],
    [],
  ]);
  await expect(site.webhook({ datasets: ["D"] })).rejects.toThrow('Did you mean "d"?');
});

test("a failure is retried under the same id with a growing pause, shown meanwhile, and never overtaken", async () => {
  const site = openAlerts();
  const webhook = await site.webhook();
  webhook.script.push({ status: 500, body: "s3cr3t-path" }, { status: 503 });
  const { run } = await site.check(BAD);
  await site.send();
  await site.decide("reject", run, [1]);
  const requestsAfter = async (seconds: number) => {
    later(seconds);
    await site.send();
    return webhook.requests.length;
  };
  expect(site.trouble()).toEqual([[2, 0, "It answered 500."]]);
  expect([await requestsAfter(-60), await requestsAfter(66), await requestsAfter(6), await requestsAfter(30)]).toEqual([
    1, 2, 2, 4,
  ]);
  expect(webhook.taken.map(({ kind }) => kind)).toEqual(["rows_quarantined", "resolved"]);
  expect(new Set(webhook.requests.slice(0, 3).map(({ headers }) => headers["webhook-id"])).size).toBe(1);
  expect(site.trouble()).toEqual([]);
});

test.each([
  ["seconds", () => "600"],
  ["a date", () => new Date(Date.now() + 600_000).toUTCString()],
])("Retry-After in %s quiets the whole channel, even for an eager sender", async (_, header) => {
  const site = openAlerts();
  const { slack } = await site.everyKind();
  slack.script.push({ status: 429, headers: { "retry-after": header() }, body: "rate_limited" });
  await site.check(BAD);
  await site.send();
  await site.check(["n", "-1"]);
  later(500);
  expect([await site.send({ eager: true }), slack.requests.length]).toEqual([3, 1]);
  later(101);
  expect([await site.send(), slack.taken.length]).toEqual([2, 2]);
});

test("what a service refuses for good waits for a person, and is dropped if its incident is over by then", async () => {
  const site = openAlerts();
  const { slack, pagerDuty, mail, webhook } = await site.everyKind();
  slack.script.push({ status: 404, body: "channel_not_found" });
  pagerDuty.script.push({ status: 400 });
  mail.script.push(451, 554);
  webhook.script.push({ status: 410 });
  const { run } = await site.check(BAD);
  for (const _ of [1, 2, 3]) await site.send({ eager: true });
  expect(site.trouble()).toEqual([
    [0, 1, "It answered 404 (channel_not_found)."],
    [0, 1, "It answered 400."],
    [0, 1, "The mail server did not accept the message (554)."],
    [0, 1, "It answered 410."],
  ]);
  await retryChannel(site.workspace, webhook.id);
  await site.decide("reject", run, [1]);
  await site.send();
  for (const { channel } of listChannels(site.workspace)) await retryChannel(site.workspace, channel);
  expect([webhook.taken.length, pagerDuty.open.size, site.trouble()]).toEqual([2, 0, []]);
});

test("two senders at once send each alert once, and a sent `resolved` is not repeated", async () => {
  const site = openAlerts();
  const webhook = await site.webhook();
  const { run } = await site.check(BAD);
  const { decision } = await site.decide("reject", run, [1]);
  const other = Workspace.open(site.workspace.dir);
  await Promise.all([site.send({ patient: true }), sendWaiting(other, { patient: true })]);
  other.close();
  await undo(site.workspace, decision, grounds, { actor });
  await site.decide("release", run, [1]);
  await site.send();
  expect(webhook.taken.map(({ kind }) => kind)).toEqual(["rows_quarantined", "resolved", "reopened", "resolved"]);
});

test("a reopened incident pages again on every channel, and its second resolution is sent", async () => {
  const site = openAlerts(`${POSITIVE}\nchecks: [{ max_quarantined: 0 }]`);
  const { slack, pagerDuty, mail, webhook } = await site.everyKind();
  const { run } = await site.check(BAD);
  const actAndSend = async (action) => {
    actOnIncident(site.workspace, run, { action, reason: "About -4711" }, { actor });
    await site.send();
    return pagerDuty.open.size;
  };
  expect(await actAndSend("resolve")).toBe(0);
  routeChannel(site.workspace, webhook.id, { datasets: [], min_severity: "critical" }, actor);
  expect([await actAndSend("reopen"), await actAndSend("resolve")]).toEqual([1, 0]);
  expect(webhook.taken.map(({ kind }) => kind)).toEqual(["run_blocked", "resolved", "reopened", "resolved"]);
  expect([slack.taken.length, mail.taken.length]).toEqual([4, 4]);
  expect(JSON.stringify(webhook.taken)).not.toContain("About -4711");
});

test("retrying a channel does not send a failed resolution of an incident that was reopened since", async () => {
  const site = openAlerts();
  const pagerDuty = await closing(pagerDutyReceiver());
  const channel = site.add({ kind: "pagerduty", target: ROUTING_KEY, url: pagerDuty.url });
  const { run } = await site.check(BAD);
  await site.send();
  pagerDuty.script.push({ status: 400 });
  const { decision } = await site.decide("reject", run, [1]);
  await site.send();
  await undo(site.workspace, decision, grounds, { actor });
  await site.send();
  await retryChannel(site.workspace, channel);
  expect(pagerDuty.taken.map(({ event_action }) => event_action)).toEqual(["trigger", "trigger"]);
});

test("a redirect is not followed, and no secret is listed, logged or kept after removal", async () => {
  const site = openAlerts();
  const [elsewhere, receiver] = [await closing(httpReceiver(String)), await closing(httpReceiver(String))];
  receiver.script.push({ status: 307, headers: { location: elsewhere.url } });
  const target = receiver.url.replace("//", "//bot:pass%40word@");
  const { channel, secret } = addChannel(site.workspace, { kind: "webhook", target }, actor);
  expect(() => site.add({ kind: "webhook", target })).toThrow(/already sends there/);
  await expect(sendTest(site.workspace, channel, actor)).rejects.toThrow("307, a redirect, which is not followed");
  expect([elsewhere.requests, receiver.requests[0]?.headers.authorization]).toEqual([
    [],
    `Basic ${btoa("bot:pass@word")}`,
  ]);

  receiver.close();
  await site.check(BAD);
  await site.send();
  const shown = JSON.stringify([
    listChannels(site.workspace),
    site.workspace.sqlite.prepare("SELECT * FROM entries").all(),
  ]);
  expect(shown).toContain("It could not be reached");
  removeChannel(site.workspace, channel, actor);
  for (const hidden of [secret ?? "", "s3cr3t-path", "pass%40word"]) {
    expect(shown).not.toContain(hidden);
    expect(site.workspace.sqlite.serialize().includes(hidden)).toBe(false);
  }
});

test("PagerDuty's first trigger has the incident's worst severity", async () => {
  const site = openAlerts("columns: { n: { type: integer, gt: 0 }, day: { type: date, fresh_within: 24h } }");
  const pagerDuty = await closing(pagerDutyReceiver());
  site.add({ kind: "pagerduty", target: ROUTING_KEY, url: new URL(pagerDuty.url).origin });
  await site.check(["n,day", "0,2020-01-01"]);
  await site.send();
  expect(pagerDuty.taken[0]).toMatchObject({ payload: { class: "rows_quarantined", severity: "error" } });
  expect(pagerDuty.requests[0]?.path).toBe("/v2/enqueue");
});

test("a recipient who is deferred gets the mail later, and the others do not get it twice", async () => {
  const site = openAlerts();
  let deferrals = 2;
  const greylisted = Object.assign(new Error("Later"), { responseCode: 451 });
  const mail = await closing(
    mailReceiver({
      onRcptTo: ({ address }, _, done) => done(address.startsWith("far") && deferrals-- > 0 ? greylisted : null),
    }),
  );
  site.add({ kind: "email", target: "near@example.org, far@example.org", smtp: `smtp://127.0.0.1:${mail.port}` });
  await site.check(BAD);
  for (const _ of [1, 2, 3, 4]) await site.send({ eager: true });
  expect(mail.taken.map(({ recipients }) => recipients)).toEqual([["near@example.org"], ["far@example.org"]]);
  expect(site.trouble()).toEqual([]);
});

test("a test reaches each service and leaves nobody paged", async () => {
  const site = openAlerts();
  const { slack, pagerDuty, mail, webhook } = await site.everyKind();
  for (const { channel } of listChannels(site.workspace)) await sendTest(site.workspace, channel, actor);
  expect([slack, pagerDuty, mail, webhook].map(({ taken }) => taken.length)).toEqual([1, 2, 1, 1]);
  expect(pagerDuty.open.size).toBe(0);
});

test("e-mail signs in, names a refused recipient, and trusts no self-signed certificate", async () => {
  const site = openAlerts();
  const mail = await closing(
    mailReceiver({
      authOptional: false,
      onAuth: ({ password }, _, done) =>
        password === "p@ss/word" ? done(null, { user: "bot" }) : done(new Error("No")),
      onRcptTo: ({ address }, _, done) => done(address.startsWith("gone") ? new Error("No") : null),
    }),
  );
  const tryMail = (smtp: string, target = "a@example.org") =>
    sendTest(site.workspace, site.add({ kind: "email", target, smtp }), actor);
  const signedIn = `smtp://bot:p%40ss%2Fword@127.0.0.1:${mail.port}`;
  await tryMail(signedIn);
  await expect(tryMail(`smtp://bot:wrong@127.0.0.1:${mail.port}`)).rejects.toThrow("user and password (535)");
  await expect(tryMail(signedIn, "a@example.org, gone@example.org")).rejects.toThrow("but not for gone@example.org");
  const tls = await closing(mailReceiver({ secure: true }));
  await expect(tryMail(`smtps://127.0.0.1:${tls.port}`)).rejects.toThrow(/certificate/);
  expect([mail.taken.length, tls.taken.length]).toEqual([2, 0]);
});

test.each([
  [{ kind: "webhook", target: "example.org/t0ken" }, /starts with https/],
  [{ kind: "webhook", target: "https://example.org", secret: "t0ken" }, /24 to 64 bytes/],
  [{ kind: "webhook", target: "http://bot:t0ken@example.org" }, /in the clear/],
  [{ kind: "slack", target: "http://example.org/t0ken" }, /in the clear/],
  [{ kind: "slack", target: "https://example.org", smtp: "smtp://t0ken" }, /setting of email/],
  [{ kind: "pagerduty", target: "t0ken" }, /32 letters/],
  [{ kind: "email", target: "t0ken", smtp: "smtp://example.org" }, /plain e-mail addresses/],
  [{ kind: "email", target: "a@example.org" }, /needs its mail server/],
])("%j is refused without being repeated", (channel, cause) => {
  const add = () => openAlerts().add(channel);
  expect(add).toThrow(cause);
  expect(add).not.toThrow("t0ken");
});

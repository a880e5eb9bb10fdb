import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { connect } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { makeCertificate } from "@/test/certificate.mjs";
import { httpReceiver, mailReceiver } from "@/test/receivers";
import { Lazaret } from "@/test/server";
import { temporaryFolder } from "@/test/temporary";

// Through the built command, since Node reads NODE_EXTRA_CA_CERTS only when it starts.

/** It reaches the tests' own servers on 127.0.0.1, and Lazaret takes it for another machine. */
const FAR = "[::ffff:7f00:1]";
/** Only the tests' proxy knows where this is. */
const BEHIND_PROXY = "hooks.invalid";

function secured() {
  const paths = makeCertificate(temporaryFolder(), `IP:127.0.0.1,IP:${FAR.slice(1, -1)},DNS:${BEHIND_PROXY}`);
  const pair = { key: readFileSync(paths.key), cert: readFileSync(paths.cert) };
  return { pair, trusting: { NODE_EXTRA_CA_CERTS: paths.cert } };
}

/** What `channel test` says is wrong. */
async function tryChannel(env, ...channel) {
  const lazaret = new Lazaret(temporaryFolder(), env);
  return (await lazaret.run("channel", "test", (await lazaret.json("channel", "add", ...channel)).channel)).stderr;
}

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return server.address().port;
}

test("mail goes over TLS and STARTTLS, and a password never in the clear or to a stranger", async () => {
  const { pair, trusting } = secured();
  const logins: boolean[] = [];
  const onAuth = (_, { secure }, done) => done(null, { user: logins.push(secure) });
  const [implicit, starting, plain] = await Promise.all(
    [{ secure: true }, { disabledCommands: [] }, {}].map((more) => mailReceiver({ ...pair, onAuth, ...more })),
  );
  onTestFinished(() => {
    for (const server of [implicit, starting, plain]) server.close();
  });
  const tryMail = (env, scheme, host, { port }) =>
    tryChannel(env, "email", "on-call@example.org", "--smtp", `${scheme}://bot:s3cr3t@${host}:${port}`);

  expect(await tryMail(trusting, "smtps", "127.0.0.1", implicit)).toBe("");
  expect(await tryMail({}, "smtp", "127.0.0.1", starting)).toBe("");
  expect(await tryMail(trusting, "smtp", FAR, starting)).toBe("");
  expect(await tryMail({}, "smtp", FAR, starting)).toContain("self-signed certificate");
  expect(await tryMail(trusting, "smtp", FAR, plain)).toContain("did not start TLS");
  expect(logins).toEqual([true, true, true]);
  expect([implicit, starting, plain].map(({ taken }) => taken.length)).toEqual([1, 2, 0]);
}, 60_000);

test("HTTPS_PROXY carries an alert, but not one for this machine", async () => {
  const { pair, trusting } = secured();
  const tunnels: string[] = [];
  const hook = await listening(createSecureServer(pair, (_, response) => response.end("ok")));
  const proxy = createServer().on("connect", ({ url }, near) => {
    tunnels.push(url);
    near.write("HTTP/1.1 200 OK\r\n\r\n");
    const far = connect(hook, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ])
      from.on("error", () => {}).pipe(to);
  });
  const address = `http://127.0.0.1:${await listening(proxy)}`;
  const env = { ...trusting, HTTPS_PROXY: address, https_proxy: address, http_proxy: address, no_proxy: "none" };
  const local = await httpReceiver(String);
  onTestFinished(local.close);
  expect(await tryChannel(env, "slack", `https://${BEHIND_PROXY}/services/x`)).toBe("");
  expect(await tryChannel(env, "webhook", local.url)).toBe("");
  expect(tunnels).toEqual([`${BEHIND_PROXY}:443`]);
}, 60_000);

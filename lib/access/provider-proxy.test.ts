import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { discover } from "./discovery";

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return server.address().port;
}

test("the provider's endpoints are reached through the proxy, and other origins directly", async () => {
  // Only the test's proxy resolves these names.
  const configuration = { issuer: "http://id.invalid", token_endpoint: "http://tokens.invalid/token" };
  const providerPort = await listen(createServer((_, response) => response.end(JSON.stringify(configuration))));
  const tunnels: string[] = [];
  const proxy = createServer().on("connect", ({ url }, client) => {
    tunnels.push(url);
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client
      .on("error", () => {})
      .pipe(connect(providerPort, "127.0.0.1").on("error", () => {}))
      .pipe(client);
  });
  vi.stubEnv("http_proxy", `http://127.0.0.1:${await listen(proxy)}`);
  vi.stubEnv("no_proxy", "none");
  onTestFinished(() => void vi.unstubAllEnvs());

  expect(await discover(configuration.issuer)).toEqual(configuration);
  expect((await fetch(configuration.token_endpoint, { method: "POST", body: "code=c" })).ok).toBe(true);
  expect((await fetch(`http://127.0.0.1:${providerPort}`)).ok).toBe(true);
  expect(tunnels).toEqual(["id.invalid:80", "tokens.invalid:80"]);
});

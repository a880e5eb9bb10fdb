import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { httpReceiver } from "@/test/receivers";
import { Trino } from "./trino";

async function gateway(signal?: AbortSignal) {
  const body = JSON.stringify({ stats: {}, columns: [{ name: "n" }], data: [[1]] });
  const receiver = await httpReceiver(String, { status: 200, body });
  onTestFinished(receiver.close);
  const { origin } = new URL(receiver.url);
  const trino = new Trino({ origin, user: "me", password: "s3cr3t", catalog: "lake", tag: "test", signal });
  return { ...receiver, ask: () => trino.all("SELECT 1 AS n", z.any()) };
}

test("a gateway that is busy is asked again, and gets no password in the clear", async () => {
  const { script, requests, ask } = await gateway();
  script.push({ status: 503 }, { status: 429, headers: { "retry-after": "0.01" } });
  expect(await ask()).toEqual([{ n: 1 }]);
  expect(requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined, undefined]);
});

test("Retry-After is waited out, unless the check is cancelled", async () => {
  const { script, requests, ask } = await gateway(AbortSignal.timeout(1000));
  script.push({ status: 429, headers: { "retry-after": "50" } });
  await expect(ask()).rejects.toThrow("aborted");
  expect(requests.length).toBeLessThan(2);
});

test("a page of another program is named as such", async () => {
  const { script, ask } = await gateway();
  script.push({ status: 200, body: "<html>Sign in</html>" });
  await expect(ask()).rejects.toThrow("that is not Trino");
});

import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch, type Response } from "undici";
import { isLoopback } from "@/lib/loopback";
import { retryAfter } from "@/lib/retry-after";
import { DAY } from "@/lib/time";
import { version } from "@/package.json";
import type { Failure } from "../outbox";

const LONGEST_QUIET = DAY;

interface Post {
  url: string;
  body: string;
  headers?: Record<string, string>;
  deadline: AbortSignal;
  /** Whether this status means that the same request will never be taken. */
  isFinal(status: number): boolean;
}

/** Slack and PagerDuty both document a client error, other than a rate limit, as not to be retried. */
export const isClientError = (status: number): boolean =>
  status >= 400 && status < 500 && status !== 408 && status !== 429;

export async function postJson({ url, body, headers, deadline, isFinal }: Post): Promise<Failure | undefined> {
  const address = new URL(url);
  const login = address.username && decodeURIComponent(`${address.username}:${address.password}`);
  address.username = address.password = "";
  let dispatcher: Dispatcher | undefined;
  let response: Response;
  let word: string | undefined;
  try {
    dispatcher = isLoopback(address.hostname) ? new Agent() : new EnvHttpProxyAgent();
    response = await fetch(address, {
      method: "POST",
      body,
      redirect: "manual",
      signal: deadline,
      dispatcher,
      headers: {
        "content-type": "application/json",
        "user-agent": `Lazaret/${version}`,
        ...(login && { authorization: `Basic ${Buffer.from(login).toString("base64")}` }),
        ...headers,
      },
    });
    word = await errorWord(response);
  } catch (error) {
    // Only the code: the message may hold the address.
    const { code = "no connection" } = Object((error as Error).cause ?? error) as { code?: string };
    return { error: deadline.aborted ? "It did not answer in time." : `It could not be reached (${code}).` };
  } finally {
    await dispatcher?.destroy();
  }
  const { ok, status } = response;
  if (ok) return undefined;
  const why = status < 400 ? ", a redirect, which is not followed" : word ? ` (${word})` : "";
  return {
    error: `It answered ${status}${why}.`,
    final: isFinal(status),
    retryAfter: retryAfter(response, LONGEST_QUIET),
  };
}

/** Such as Slack's `channel_is_archived`. Any other answer is left unread and unshown: it could echo a secret. */
async function errorWord({ ok, body }: Response): Promise<string | undefined> {
  const reader = body?.getReader();
  const first = ok ? undefined : await reader?.read().catch(() => undefined);
  await reader?.cancel().catch(() => {});
  return /^[a-z]{1,15}(_[a-z]{1,15}){1,4}$/.exec(Buffer.from(first?.value ?? []).toString())?.[0];
}

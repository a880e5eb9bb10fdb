import { randomBytes } from "node:crypto";
import { z } from "zod";
import { hashSecret } from "@/lib/access/secret";
import { invalid } from "@/lib/errors";
import { isLoopback } from "@/lib/loopback";
import { listed } from "@/lib/words";
import type { ChannelKind, NewChannel } from "./channel-schema";

const PAGERDUTY_EVENTS = "https://events.pagerduty.com/v2/enqueue";

/** Where a channel's alerts go, secrets included. */
export const targetSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("webhook"), url: z.string(), secret: z.string() }),
  z.object({ kind: z.literal("slack"), url: z.string() }),
  z.object({ kind: z.literal("email"), smtp: z.string(), from: z.string(), to: z.array(z.string()) }),
  z.object({ kind: z.literal("pagerduty"), url: z.string(), key: z.string() }),
]);
export type Target<Kind extends ChannelKind = ChannelKind> = Extract<z.infer<typeof targetSchema>, { kind: Kind }>;

const OWN_SETTINGS = { secret: "webhook", smtp: "email", from: "email", url: "pagerduty" } as const;

/** Tells a target again when it is given anew. It takes in no password, which could be guessed from it. */
export function printOf(target: Target): string {
  const { protocol, host, pathname, search } = new URL(target.kind === "email" ? target.smtp : target.url);
  const rest = target.kind === "email" ? target.to : target.kind === "pagerduty" ? target.key : null;
  return hashSecret(JSON.stringify([target.kind, protocol, host, pathname, search, rest]));
}

export const hasSecret = (target: Target): boolean => target.kind !== "email" || new URL(target.smtp).password !== "";

/** The target, and a label that is safe to show. No error repeats what was typed, since that may be a secret. */
export function readTarget(given: NewChannel): { target: Target; label: string } {
  const { kind } = given;
  for (const [setting, owner] of Object.entries(OWN_SETTINGS)) {
    if (given[setting as keyof typeof OWN_SETTINGS] && owner !== kind)
      throw invalid(`"${setting}" is a setting of ${owner} channels, and this one is ${kind}.`);
  }
  switch (kind) {
    case "webhook": {
      const url = webAddress(given.target, "A webhook's target");
      if (url.password) secureAddress(given.target, "A webhook's target with a password");
      return { target: { kind, url: url.href, secret: signingSecret(given.secret) }, label: url.host };
    }
    case "slack": {
      const url = secureAddress(given.target, "Slack's incoming webhook");
      return { target: { kind, url: url.href }, label: url.host };
    }
    case "pagerduty": {
      if (!/^[0-9A-Za-z]{32}$/.test(given.target))
        throw invalid(
          "PagerDuty's target is the integration key of an Events API v2 integration: 32 letters and digits.",
        );
      const url = secureAddress(given.url || PAGERDUTY_EVENTS, "PagerDuty's address");
      if (url.pathname === "/") url.pathname = new URL(PAGERDUTY_EVENTS).pathname;
      return { target: { kind, url: url.href, key: given.target }, label: url.host };
    }
    case "email": {
      const to = given.target
        .replace(/^mailto:/, "")
        .split(/[\s,;]+/)
        .filter(Boolean)
        .map(mailbox);
      if (to[0] === undefined) throw invalid("An e-mail channel needs an address to write to.");
      const smtp = mailServer(given.smtp);
      // Most servers let an account send only under its own address.
      const user = decodeURIComponent(new URL(smtp).username);
      const from = mailbox(given.from || (z.regexes.html5Email.test(user) ? user : to[0]));
      return { target: { kind, smtp, from, to }, label: listed(to, "and", 3) };
    }
  }
}

function parsedUrl(text: string, protocols: RegExp): URL | null {
  const url = URL.parse(text);
  if (!url?.hostname || !protocols.test(url.protocol)) return null;
  try {
    decodeURIComponent(`${url.username}:${url.password}`);
    return url;
  } catch {
    throw invalid("In an address, write a % in the user or password as %25.");
  }
}

function webAddress(text: string, what: string): URL {
  const url = parsedUrl(text, /^https?:$/);
  if (!url) throw invalid(`${what} must be an address that starts with https:// or http://.`);
  return url;
}

function secureAddress(text: string, what: string): URL {
  const url = webAddress(text, what);
  if (url.protocol === "https:" || isLoopback(url.hostname)) return url;
  throw invalid(`${what} must start with https://, or its secret would travel in the clear.`);
}

function signingSecret(given: string | undefined): string {
  if (!given) return `whsec_${randomBytes(32).toString("base64")}`;
  const key = given.replace(/^whsec_/, "");
  const { length } = Buffer.from(key, "base64");
  if (z.base64().safeParse(key).success && length >= 24 && length <= 64) return `whsec_${key}`;
  throw invalid("A signing secret is whsec_ and then 24 to 64 bytes in base64. Leave it out to have one made.");
}

function mailbox(address: string): string {
  if (z.regexes.html5Email.test(address)) return address;
  throw invalid("Give plain e-mail addresses, such as on-call@example.org, with commas between them.");
}

function mailServer(given: string | undefined): string {
  const url = parsedUrl(given ?? "", /^smtps?:$/);
  if (url && /^\/?$/.test(url.pathname + url.search + url.hash)) return url.href;
  throw invalid(
    "An e-mail channel needs its mail server, as smtp://USER:PASSWORD@HOST:PORT or smtps://…. In a password, write / ? # as %2F %3F %23.",
  );
}

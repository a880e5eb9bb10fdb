import { z } from "zod";
import { log } from "@/lib/api/log";
import { messageOf } from "@/lib/errors";
import { emailSchema } from "./account-schema";
import { routeThroughProxy } from "./provider-proxy";

const ANSWER_MILLISECONDS = 10_000;

const discoverySchema = z.object({
  issuer: z.string(),
  userinfo_endpoint: z.url().optional(),
  token_endpoint: z.url().optional(),
  jwks_uri: z.url().optional(),
});
export type Discovery = z.infer<typeof discoverySchema>;

/** Some providers write a boolean as text, and Microsoft Entra ID also as "1" or "0". */
const flag = z.preprocess(
  (value) => (value === undefined ? value : /^(true|1)$/i.test(String(value))),
  z.boolean().optional(),
);
const claimsSchema = z.object({
  sub: z.string(),
  email: z.string().nullish(),
  email_verified: flag,
  /** Microsoft Entra ID's stand-in for `email_verified`. */
  xms_edov: flag,
});

export const discoveryUrl = (issuer: string): string => `${issuer}/.well-known/openid-configuration`;

async function ask<Answer>(url: string, schema: z.ZodType<Answer>, headers?: HeadersInit): Promise<Answer> {
  routeThroughProxy(url);
  const response = await fetch(url, { headers, signal: AbortSignal.timeout(ANSWER_MILLISECONDS) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return schema.parse(await response.json());
}

function logged(error: unknown): undefined {
  log().warn({ during: "sign-in" }, `The provider cannot be used: ${messageOf(Object(error).cause ?? error)}`);
}

/** better-auth would wait without end for this, and believe whichever issuer it names. Undefined if it fails. */
export const discover = (issuer: string): Promise<Discovery | undefined> =>
  ask(discoveryUrl(issuer), discoverySchema)
    .then((found) => {
      if (found.issuer.replace(/\/+$/, "") !== issuer)
        throw new Error(`It calls itself ${found.issuer}, which is not LAZARET_OIDC_ISSUER.`);
      for (const url of [found.token_endpoint, found.jwks_uri]) if (url) routeThroughProxy(url);
      return found;
    })
    .catch(logged);

/**
 * Who a verified ID token stands for, with their address if the provider vouches for it. A provider may keep either
 * claim for its UserInfo endpoint, as Okta does with `email_verified`.
 */
export async function identityOf(
  { userinfo_endpoint }: Discovery,
  { idToken, accessToken }: { idToken?: string; accessToken?: string },
): Promise<{ sub: string; email?: string } | undefined> {
  try {
    if (!idToken) throw new Error("It sent no ID token.");
    const signed = claimsSchema.parse(JSON.parse(Buffer.from(idToken.split(".")[1] ?? "", "base64url").toString()));
    const isEnough = signed.email && (signed.email_verified ?? signed.xms_edov) !== undefined;
    const { sub, email, email_verified, xms_edov } =
      isEnough || !userinfo_endpoint
        ? signed
        : await ask(userinfo_endpoint, claimsSchema, { authorization: `Bearer ${accessToken}` });
    if (sub !== signed.sub) throw new Error("Its UserInfo is about someone else than its ID token.");
    return { sub, email: (email_verified ?? xms_edov) ? emailSchema.safeParse(email).data : undefined };
  } catch (error) {
    return logged(error);
  }
}

import { type BetterAuthOptions, betterAuth } from "better-auth";
import { isAPIError } from "better-auth/api";
import { hashPassword, verifyPassword } from "better-auth/crypto";
import { genericOAuth } from "better-auth/plugins/generic-oauth";
import type { Workspace } from "@/lib/workspace/workspace";
import { authOptions } from "./auth-options";
import { type Discovery, discover, discoveryUrl, identityOf } from "./discovery";
import { acceptInvitationOf } from "./invitations";
import { signInPath } from "./paths";
import type { Provider } from "./provider";
import type { Site } from "./site";

const PROVIDER_ID = "oidc";

/** All that Lazaret uses of better-auth. Its router is not mounted, so none of its other routes can be reached. */
export interface Auth {
  /** The id of the session whose signed cookie this is. */
  sessionOf(headers: Headers): Promise<string | undefined>;
  /** Undefined if the address or the password is wrong. */
  signIn(email: string, password: string): Promise<{ token: string; cookies: Headers } | undefined>;
  signOut(headers: Headers): Promise<Headers>;
  hash(password: string): Promise<string>;
  verify(given: { hash: string; password: string }): Promise<boolean>;
  /** Where to send the browser; undefined if the provider cannot be reached. */
  leaveForProvider(next: string): Promise<{ url: string; cookies: Headers } | undefined>;
  returnFromProvider(request: Request): Promise<Response>;
}

const cookiesOf = (headers: Headers): Headers =>
  new Headers(headers.getSetCookie().map((it): [string, string] => ["set-cookie", it]));

function orNothing(error: unknown): undefined {
  if (isAPIError(error) && error.statusCode < 500) return undefined;
  throw error;
}

const providerPlugin = (
  workspace: Workspace,
  { issuer, clientId, clientSecret }: Provider,
  discovery: Discovery,
): ReturnType<typeof genericOAuth> =>
  genericOAuth({
    config: [
      {
        providerId: PROVIDER_ID,
        discoveryUrl: discoveryUrl(issuer),
        clientId,
        clientSecret,
        authentication: "basic",
        scopes: ["openid", "email"],
        requireIdTokenVerification: true,
        disableSignUp: true,
        // After a move to another provider, the same subject may be another person.
        accountSubject: ({ profile }) => (profile.sub ? `${issuer} ${profile.sub}` : ""),
        // Runs once the ID token has been verified. With no address, better-auth refuses the sign-in.
        async getUserInfo(tokens) {
          const who = await identityOf(discovery, tokens);
          if (who?.email) acceptInvitationOf(workspace, who.email);
          return who ? { ...who, id: who.sub, emailVerified: who.email !== undefined } : null;
        },
      },
    ],
  });

export function openAuth(workspace: Workspace, site: Site, provider: Provider | undefined): Auth {
  const options = authOptions(workspace, site);
  const { api } = betterAuth(options);
  // An instance waits for discovery before it does anything, and a provider that hangs must not stop passwords.
  let federated: ReturnType<typeof betterAuth> | undefined;
  async function federate(): Promise<typeof federated> {
    const discovery = provider && !federated && (await discover(provider.issuer));
    if (provider && discovery)
      federated ??= betterAuth<BetterAuthOptions>({
        ...options,
        plugins: [providerPlugin(workspace, provider, discovery)],
      });
    return federated;
  }

  return {
    hash: hashPassword,
    verify: verifyPassword,
    sessionOf: async (headers) => (await api.getSession({ headers }))?.session.id,
    signOut: async (headers) => cookiesOf((await api.signOut({ headers, returnHeaders: true })).headers),

    async signIn(email, password) {
      const answer = await api.signInEmail({ body: { email, password }, returnHeaders: true }).catch(orNothing);
      return answer && { token: answer.response.token, cookies: cookiesOf(answer.headers) };
    },

    async leaveForProvider(next) {
      const body = {
        provider: PROVIDER_ID,
        callbackURL: site.origin + next,
        errorCallbackURL: site.origin + signInPath(next),
      };
      const answer = await (await federate())?.api.signInSocial({ body, returnHeaders: true }).catch(orNothing);
      return answer?.response.url ? { url: answer.response.url, cookies: cookiesOf(answer.headers) } : undefined;
    },

    async returnFromProvider({ url, headers }) {
      const callback = `${site.origin}/api/auth/callback/${PROVIDER_ID}${new URL(url).search}`;
      return (
        (await federate())?.handler(new Request(callback, { headers })) ??
        Response.redirect(site.origin + signInPath("/"), 303)
      );
    },
  };
}

import { invalid } from "@/lib/errors";
import { isLoopback } from "@/lib/loopback";

/** The OpenID Connect provider. Its secret stays in the environment, out of the workspace and its backups. */
export interface Provider {
  name: string;
  issuer: string;
  clientId: string;
  clientSecret: string;
}

export function configuredProvider(env: NodeJS.ProcessEnv = process.env): Provider | undefined {
  const {
    LAZARET_OIDC_ISSUER: issuer,
    LAZARET_OIDC_CLIENT_ID: clientId,
    LAZARET_OIDC_CLIENT_SECRET: clientSecret,
  } = env;
  if (!issuer && !clientId && !clientSecret) return undefined;
  if (!issuer || !clientId || !clientSecret) {
    throw invalid(
      "OpenID Connect needs LAZARET_OIDC_ISSUER, LAZARET_OIDC_CLIENT_ID and LAZARET_OIDC_CLIENT_SECRET together.",
    );
  }
  const { protocol, hostname = "" } = URL.parse(issuer) ?? {};
  if (protocol !== "https:" && !(protocol === "http:" && isLoopback(hostname))) {
    throw invalid("LAZARET_OIDC_ISSUER must be an https address, such as https://id.example.org.");
  }
  return {
    name: env.LAZARET_OIDC_NAME || "single sign-on",
    issuer: issuer.replace(/\/+$/, ""),
    clientId,
    clientSecret,
  };
}

const FAILURES = new Map([
  ["signup_disabled", "That address has no account and no open invitation. Ask an admin to invite it."],
  ["email_not_found", "The provider did not give a verified e-mail address for you."],
  ["access_denied", "Signing in was cancelled, or the provider refused it."],
  ["unreachable", "The provider could not be reached. Try again, or sign in with a password."],
]);

/** The code comes from the address bar, so only sentences of our own are shown. */
export const providerFailure = (code: unknown): string =>
  FAILURES.get(String(code)) ?? "Signing in with the provider failed. Try again; the server's log has the cause.";

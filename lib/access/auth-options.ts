import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { BetterAuthOptions } from "better-auth";
import { SqliteDialect } from "kysely";
import { log } from "@/lib/api/log";
import { DAY } from "@/lib/time";
import type { Workspace } from "@/lib/workspace/workspace";
import { PASSWORD_LENGTH } from "./account-schema";
import { PATHS } from "./paths";
import { hashSecret, newSecret } from "./secret";
import type { Site } from "./site";

const KEY_FILE = "session.key";
const SESSION_SECONDS = (7 * DAY) / 1000;

/** Signs the session cookies. It is kept out of the ledger's file, so that a backup holds no session that works. */
function sessionKey(workspace: Workspace): string {
  const path = workspace.path(KEY_FILE);
  const kept = existsSync(path) ? readFileSync(path, "utf8") : "";
  if (kept) return kept;
  const key = newSecret();
  writeFileSync(path, key, { mode: 0o600 });
  return key;
}

export function authOptions(workspace: Workspace, site: Site): BetterAuthOptions {
  // This would turn telemetry on whatever the options say.
  delete process.env.BETTER_AUTH_TELEMETRY;
  const secret = sessionKey(workspace);
  return {
    secret,
    baseURL: site.origin,
    // One connection and no transactions. A ledger commit would land inside a transaction left open across an await,
    // or, from a second connection, block the event loop on a lock that only the event loop can release.
    database: { dialect: new SqliteDialect({ database: workspace.sqlite }), type: "sqlite", transaction: false },
    user: { modelName: "people", additionalFields: { role: { type: "string", input: false } } },
    session: { modelName: "sessions", expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    account: { modelName: "credentials", storeStateStrategy: "cookie", updateAccountOnSignIn: false },
    verification: { modelName: "verifications" },
    emailAndPassword: { enabled: true, disableSignUp: true, maxPasswordLength: PASSWORD_LENGTH.most },
    databaseHooks: {
      // Nothing calls the provider after sign-in, so its tokens are not kept.
      account: { create: { before: async () => ({ data: { accessToken: null, refreshToken: null, idToken: null } }) } },
    },
    // Its own limit goes by a forwarded header; see attempts.ts.
    rateLimit: { enabled: false },
    telemetry: { enabled: false },
    onAPIError: { errorURL: site.origin + PATHS.signIn },
    logger: { level: "error", log: (_level, message) => log().warn({ during: "sign-in" }, message) },
    advanced: {
      // Cookies ignore the port, so two workspaces on one host need two names.
      cookiePrefix: `lazaret-${hashSecret(secret).slice(0, 8)}`,
      useSecureCookies: site.https,
      ipAddress: { disableIpTracking: true },
    },
  };
}

import { z } from "zod";
import { actorSchema } from "@/lib/actor";
import { readSetting, writeSetting } from "@/lib/workspace/settings";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { type Caller, LINK_HOLDER } from "./caller";
import { cookiesIn, setCookie } from "./cookies";
import { hashSecret, newSecret } from "./secret";
import type { Site } from "./site";

const SETTING = "link-token";
const NAME_COOKIE = "lazaret-name";

/** The token in the link that `serve` prints. It is the admin for as long as no account exists. */
export const linkToken = (workspace: Workspace): string | undefined => readSetting(workspace, SETTING, z.string());

export function beginLinkToken(workspace: Workspace): void {
  if (!linkToken(workspace)) writeSetting(workspace, SETTING, newSecret());
}

export function endLinkToken(workspace: Workspace): void {
  workspace.run(query.deleteFrom("settings").where("name", "=", SETTING));
}

export function isLinkToken(workspace: Workspace, given: string | null): given is string {
  const token = linkToken(workspace);
  return token !== undefined && given !== null && hashSecret(given) === hashSecret(token);
}

/** Cookies ignore the port, so two workspaces on one host need two names. */
const cookieNameOf = (token: string): string => `lazaret-${hashSecret(token).slice(0, 8)}`;

export const linkCookie = (site: Site, token: string): string => setCookie(site, cookieNameOf(token), token);

export const nameCookie = (site: Site, name: string): string => setCookie(site, NAME_COOKIE, name);

export function linkHolder(via: Caller["via"], givenName: string | null = null): Caller {
  const name = actorSchema.shape.name.safeParse(givenName);
  return { id: LINK_HOLDER, name: name.data ?? "admin", named: name.success, role: "admin", via };
}

export function linkHolderInBrowser(workspace: Workspace, headers: Headers): Caller | null {
  const token = linkToken(workspace);
  const cookies = cookiesIn(headers);
  if (!token || !isLinkToken(workspace, cookies.get(cookieNameOf(token)))) return null;
  return linkHolder("browser", cookies.get(NAME_COOKIE));
}

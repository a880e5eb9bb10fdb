import type { Workspace } from "@/lib/workspace/workspace";
import { cookiesIn, setCookie } from "./cookies";
import { passwordHashOf } from "./passwords";
import { findPerson } from "./people";
import { hashSecret } from "./secret";
import type { Site } from "./site";

/** Proof that a browser has once given this password. It lets nobody in: the hash's salt never leaves the workspace. */
function markOf(workspace: Workspace, email: string): [name: string, value: string] | undefined {
  const person = findPerson(workspace, email);
  const hash = person && passwordHashOf(workspace, person.id);
  return person && hash ? [`lazaret-known-${hashSecret(person.id).slice(0, 8)}`, hashSecret(hash)] : undefined;
}

export function markBrowser(workspace: Workspace, site: Site, email: string, answer: Headers): void {
  const mark = markOf(workspace, email);
  if (mark) answer.append("set-cookie", setCookie(site, ...mark));
}

export function isKnownBrowser(workspace: Workspace, email: string, headers: Headers): boolean {
  const mark = markOf(workspace, email);
  return mark !== undefined && hashSecret(cookiesIn(headers).get(mark[0]) ?? "") === hashSecret(mark[1]);
}

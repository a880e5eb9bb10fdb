import { headers } from "next/headers";
import { forbidden, redirect } from "next/navigation";
import { type Caller, hasRole, type Role } from "@/lib/access/caller";
import { callerOf, served } from "@/lib/api/served";
import type { Workspace } from "@/lib/workspace/workspace";

/** Who is asking for this page. Someone below `role` is told that it is not for them. */
export async function currentCaller(role: Role = "viewer"): Promise<Caller> {
  const caller = callerOf(await headers());
  if (!caller) redirect("/sign-in");
  if (!hasRole(caller, role)) forbidden();
  return caller;
}

export async function currentWorkspace(role: Role = "viewer"): Promise<Workspace> {
  await currentCaller(role);
  return served().workspace;
}

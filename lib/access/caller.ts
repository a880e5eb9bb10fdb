/** Each role may do all that the ones before it may. */
export const ROLES = ["viewer", "reviewer", "admin"] as const;
export type Role = (typeof ROLES)[number];

export interface Caller {
  id: string;
  name: string;
  named: boolean;
  role: Role;
  via: "browser" | "api";
}

/** The id of whoever holds the link that `serve` printed, and has no account. */
export const LINK_HOLDER = "link";

export const hasRole = (caller: Pick<Caller, "role">, role: Role): boolean =>
  ROLES.indexOf(caller.role) >= ROLES.indexOf(role);

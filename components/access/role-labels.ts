import type { Role } from "@/lib/access/caller";

export const ROLE_LABELS: Record<Role, string> = { viewer: "Viewer", reviewer: "Reviewer", admin: "Admin" };

import type { Role } from "@/lib/access/caller";

interface Stamped {
  id: string;
  createdAt: string;
  updatedAt: string;
}

/** The columns that Lazaret itself reads and writes. Names in camel case are better-auth's. */
export type AccessTables = {
  people: Stamped & { name: string; email: string; emailVerified: number; role: Role };
  sessions: Stamped & { userId: string; token: string; expiresAt: string };
  credentials: Stamped & { userId: string; providerId: string; accountId: string; password: string | null };
  /** Outlives the account, so that a name in the ledger never comes to mean someone else. */
  names: { folded: string; email: string };
  /** With `person`, it lets someone who has an account set a new password. */
  invitations: {
    id: string;
    hash: string;
    email: string;
    name: string;
    role: Role;
    person: string | null;
    issuer: string | null;
    expires: string;
  };
  tokens: {
    id: string;
    hash: string;
    person: string;
    name: string;
    role: Role;
    created: string;
    expires: string | null;
    used: string | null;
  };
};

import type { Actor } from "@/lib/actor";
import { appendEntry } from "@/lib/workspace/ledger";
import type { AccessTables } from "@/lib/workspace/tables/access";
import { query, type Workspace } from "@/lib/workspace/workspace";

export const access = query.withTables<AccessTables>();

export const timeIn = (milliseconds: number): string => new Date(Date.now() + milliseconds).toISOString();
export const now = (): string => timeIn(0);

/** Every role can read the ledger, so a body holds no secret and no hash of one. */
export function record(
  workspace: Workspace,
  { name, via }: Actor,
  action: string,
  body: { summary: string } & Record<string, string | null>,
): void {
  appendEntry(workspace, { action, dataset: null, actor: { name, via }, body });
}

import type { Workspace } from "@/lib/workspace/workspace";
import { type ChannelRow, tables } from "../tables";
import { hasSecret, printOf, type Target, targetSchema } from "./targets";

export const WITHHELD = "Its secret was not in the backup. Add it again with the same target, and what waits is sent.";

export const standInFor = (target: Target): string => JSON.stringify({ withheld: printOf(target) });

/** Undefined for a channel that came from a backup and has not been given its secret again. */
export const targetOf = ({ target }: Pick<ChannelRow, "target">): Target | undefined =>
  targetSchema.safeParse(JSON.parse(target)).data;

/** For the copy that goes into a backup. A channel keeps its name, its routing and its place in the outbox. */
export function withholdChannelSecrets(copy: Workspace): void {
  for (const row of copy.all(tables.selectFrom("channels").select(["id", "target"]))) {
    const target = targetOf(row);
    if (target && hasSecret(target))
      copy.run(
        tables
          .updateTable("channels")
          .set({ target: standInFor(target) })
          .where("id", "=", row.id),
      );
  }
}

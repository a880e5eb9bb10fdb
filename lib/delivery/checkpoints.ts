import type { RunRow } from "@/lib/run/run";
import { isCounted } from "@/lib/run/run-graph";
import type { DeliveryTables } from "@/lib/workspace/tables/delivery";
import type { Workspace } from "@/lib/workspace/workspace";
import { tables } from "./deliveries";

/*
 * A run's checkpoint lists those of its rows that downstream holds: `_row`, the `_seq` of the decision that accepted
 * it, and the `key_run` and `key_row` that it was delivered under, which may be those of an earlier, equal version.
 * Clean and decided rows are stored apart, as a decision changes only the second part.
 */

export const CHECKPOINT_PARTS = ["clean", "decided"] as const;
export type CheckpointPart = (typeof CHECKPOINT_PARTS)[number];
export type CheckpointState = Pick<DeliveryTables["checkpoints"], "head" | "is_complete" | "needs_resend">;

/** What a run's checkpoint becomes. A part that is left out stays as it is. */
export interface CheckpointUpdate extends CheckpointState, Partial<Record<CheckpointPart, Buffer | null>> {
  run: RunRow;
}

export function listCheckpointStates(workspace: Workspace, dataset: string): Map<string, CheckpointState> {
  const states = tables
    .selectFrom("checkpoints")
    .select(["run", "head", "is_complete", "needs_resend"])
    .where("dataset", "=", dataset);
  return new Map(workspace.all(states).map(({ run, ...state }) => [run, state]));
}

/** The stored parts of the checkpoints of `runs` that have rows. */
export const readCheckpointParts = (
  workspace: Workspace,
  runs: RunRow[],
  parts: readonly CheckpointPart[] = CHECKPOINT_PARTS,
): { runId: string; part: CheckpointPart; bytes: Buffer }[] =>
  runs.flatMap(({ id }) =>
    parts.flatMap((part) => {
      const bytes = workspace.get(tables.selectFrom("checkpoints").select(part).where("run", "=", id))?.[part];
      return bytes ? { runId: id, part, bytes } : [];
    }),
  );

/** Within the transaction that commits the delivery. */
export function saveCheckpoint(workspace: Workspace, { run, ...changed }: CheckpointUpdate): void {
  if (!isCounted(run)) {
    workspace.run(tables.deleteFrom("checkpoints").where("run", "=", run.id));
    return;
  }
  workspace.run(
    tables
      .insertInto("checkpoints")
      .values({ run: run.id, dataset: run.dataset, ...changed })
      .onConflict((conflict) => conflict.doUpdateSet(changed)),
  );
}

/** Within the transaction that commits a reset, before its `saveCheckpoint` calls. */
export function markForResend(workspace: Workspace, runId: string): void {
  workspace.run(tables.updateTable("checkpoints").set({ needs_resend: 1 }).where("run", "=", runId));
}

/** Within a transaction that moves a run's head from `run.head` to `head` and changes none of its rows downstream. */
export function advanceCheckpoint(workspace: Workspace, run: RunRow, head: number): void {
  workspace.run(tables.updateTable("checkpoints").set({ head }).where("run", "=", run.id).where("head", "=", run.head));
}

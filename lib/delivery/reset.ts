import type { Workspace } from "@/lib/workspace/workspace";
import { listCheckpointStates } from "./checkpoints";
import { type DeliveryState, loadDeliveryState } from "./delivery-groups";

/*
 * A reset follows deliveries that a restored workspace does not know. It has downstream delete every row but those of
 * purged runs, and sends the others again. A run that a change of schema leaves to a later delivery keeps its
 * checkpoint, marked `needs_resend`.
 */

/** The delivery state as it is once downstream has applied the reset's deletion. */
export function loadResetState(workspace: Workspace, dataset: string): DeliveryState {
  const checkpoints = listCheckpointStates(workspace, dataset);
  const { graph, groups } = loadDeliveryState(workspace, dataset, checkpoints);
  const resentRunIds: string[] = [];
  for (const { id, purged } of groups.flatMap(({ runs }) => runs)) {
    const checkpoint = checkpoints.get(id);
    if (!checkpoint || purged) continue;
    checkpoints.set(id, { ...checkpoint, needs_resend: 1 });
    resentRunIds.push(id);
  }
  const keptRuns = graph.runs.filter(({ id }) => checkpoints.get(id)?.needs_resend === 0);
  return { ...loadDeliveryState(workspace, dataset, checkpoints), reset: { resentRunIds, keptRuns } };
}

import type { z } from "zod";
import type { Actor } from "@/lib/actor";
import { getContract } from "@/lib/contract/version";
import { invalid, refused } from "@/lib/errors";
import { loadRunGraph } from "@/lib/run/dataset-runs";
import { appendEntry } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import { listDeliveries, markReceived } from "./deliveries";
import type { RestoreState } from "./delivery-schema";
import { getRestoreState, refuseTableReset, type resumeBodySchema } from "./restore-state";
import { inDeliveryTurn } from "./turn";

/**
 * Records `lastLoaded`, the number of the last delivery that downstream loaded, after a restore. Repeating the recorded
 * number changes nothing, so a retried command is safe. Another number corrects it.
 */
export async function resumeDeliveries(
  workspace: Workspace,
  dataset: string,
  lastLoaded: number,
  actor: Actor,
): Promise<RestoreState> {
  getContract(workspace, dataset);
  const requireState = (): RestoreState => {
    const state = getRestoreState(workspace, dataset);
    if (!state) throw invalid("The last loaded number applies only after a restore, and this workspace has had none.");
    return state;
  };
  return inDeliveryTurn(workspace, dataset, async () => {
    const { last_known: lastKnown, last_loaded: recordedNumber } = requireState();
    if (lastLoaded === recordedNumber) return requireState();
    if (listDeliveries(workspace, dataset, { since: lastLoaded, limit: 1 })[0]?.received)
      throw refused(
        `Downstream loaded ${dataset} up to delivery ${lastLoaded}, and this workspace has deliveries up to ${lastKnown}. Replay the rest first: write them with lazaret deliveries '${dataset}' --since ${lastLoaded} --to DIR, or download them from the Deliveries tab, and load them in order. Then give ${lastKnown} as the last loaded number.`,
      );
    if (lastLoaded > lastKnown && loadRunGraph(workspace, dataset).runs.some(({ cluster }) => cluster !== null))
      refuseTableReset(dataset, lastKnown);
    const body: z.infer<typeof resumeBodySchema> = {
      lastLoaded,
      summary: `Downstream loaded ${lastLoaded === 0 ? "no delivery" : `deliveries up to ${lastLoaded}`}.`,
    };
    workspace.transaction(() => {
      if (lastKnown > 0 && lastLoaded >= lastKnown) markReceived(workspace, dataset, lastKnown);
      appendEntry(workspace, { action: "resume_deliveries", dataset, actor, body });
    });
    return requireState();
  });
}

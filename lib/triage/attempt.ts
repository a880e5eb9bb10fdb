import { followDecision } from "@/lib/incident/follow-run";
import { oncePerProcess } from "@/lib/installation";
import { isGuardedRun, listCrossRunChecks } from "@/lib/records/taken-keys";
import { getDatasetVersion } from "@/lib/run/dataset-runs";
import { getRun, type Run } from "@/lib/run/run";
import { type Entry, earlierTry, MOVED, untilCommitted } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import { type Decider, hasMoved, requireDecidable, resultOf } from "./decision";
import type { DecisionAction, DecisionResult } from "./decision-schema";
import { Turns } from "./turns";

const turns = oncePerProcess("decision-turns", () => new Turns());

/** Runs under the ledger's lock, once it is sure that none of the runs has moved. */
export type Commit = () => Entry | typeof MOVED;

/**
 * The course of every decision: work it out against the runs as they stand, and commit it only if they still do.
 * Within a process a dataset's decisions take turns, so that only other processes can make one start again.
 * A decision that `isRunLevel` changes which runs are active: it checks for itself whether its run is frozen.
 */
export function attemptDecision(
  workspace: Workspace,
  action: DecisionAction,
  ids: string[],
  decider: Decider,
  workOut: (runs: Run[]) => Promise<Commit>,
  { isRunLevel } = { isRunLevel: false },
): Promise<DecisionResult> {
  const { dataset } = getRun(workspace, ids[0] ?? "").row;
  return turns.take(`${workspace.dir}\0${dataset}`, () =>
    untilCommitted(async () => {
      const datasetVersion = getDatasetVersion(workspace, dataset);
      const runs = ids.map((id) => getRun(workspace, id));
      const earlier = earlierTry(workspace, decider.request, action);
      if (earlier) return resultOf(earlier);
      if (!isRunLevel) for (const run of runs) requireDecidable(run);
      const dependsOnDataset =
        isRunLevel ||
        runs.some((run) => listCrossRunChecks(run.version.contract, isGuardedRun(workspace, run)).length > 0);
      const moved = (): boolean =>
        runs.some((run) => hasMoved(workspace, run)) ||
        (dependsOnDataset && getDatasetVersion(workspace, dataset) !== datasetVersion);
      // A refusal that rests on a state which has since changed is worked out again too.
      const commit = await workOut(runs).catch((error) => (moved() ? null : Promise.reject(error)));
      const entry = workspace.transaction(() => {
        const made = commit === null || moved() ? MOVED : commit();
        if (made !== MOVED) followDecision(workspace, made);
        return made;
      });
      return entry === MOVED ? MOVED : resultOf(entry);
    }),
  );
}

import { refused } from "@/lib/errors";
import type { Run } from "@/lib/run/run";
import { withinTimeLimit } from "@/lib/run/time-limit";
import type { Workspace } from "@/lib/workspace/workspace";
import { attemptDecision } from "./attempt";
import { checksOf, choose, filterOf, requireSound, stepOfChecks } from "./choose";
import { commitDecision, type Decider, type Part, stepOf } from "./decision";
import { type DecisionRequest, type DecisionResult, decisionRequestSchema } from "./decision-schema";
import { assertDistinctKeys } from "./distinct-keys";
import { fix } from "./fix";
import { keep } from "./keep";
import { type Notes, sealOutcome } from "./outcome";
import { Preconditions } from "./preconditions";
import { type Bench, withProjection } from "./projections";
import { addPreviewPreconditions, discardPreview } from "./recent-previews";
import { reject } from "./reject";
import { release } from "./release";
import { supersedeAfterKeyEdit } from "./supersede";

/** Releases, fixes, rejects or keeps the selected rows: all of them or none, as one ledger entry. */
export async function decide(workspace: Workspace, asked: DecisionRequest, decider: Decider): Promise<DecisionResult> {
  const request = addPreviewPreconditions(workspace, decider.actor, decisionRequestSchema.parse(asked));
  const { action, selection, reason } = request;
  const result = await attemptDecision(
    workspace,
    action,
    selection.runs.map(({ run }) => run),
    decider,
    async (runs) => {
      requireSound(selection, runs);
      for (const run of runs) stepOf(run, request.step);

      const preconditions = new Preconditions(workspace, runs, request);
      const parts: Part[] = [];
      let selected = 0;
      for (const run of runs) {
        await withProjection(workspace, run, async (bench) => {
          const chosen = await choose(bench, selection, action);
          selected += chosen;
          if (!(await preconditions.checkSelection(bench, run, chosen)) || chosen === 0) return;
          parts.push(await partOf(bench, run, request, chosen));
          await preconditions.checkOutcome(bench, run);
        });
      }
      await preconditions.enforce();
      const touching = parts.filter(({ outcome }) => outcome.count > 0);
      if (touching.length === 0) throw refused(selected === 0 ? "No open row matches the selection." : NOTHING[action]);
      await assertDistinctKeys(workspace, touching);
      const check = action === "keep" ? request.check : filterOf(selection).check;
      return () => commitDecision(workspace, { action, reason, check, parts: touching }, decider);
    },
  );
  discardPreview(workspace, decider.actor, request);
  if (request.action === "fix") await supersedeAfterKeyEdit(workspace, request, decider.at);
  return result;
}

const NOTHING: Record<DecisionRequest["action"], string> = {
  release: "There is nothing to release.",
  reject: "There is nothing to reject.",
  fix: "That edit fixes none of the selected rows.",
  keep: "None of the selected rows has a duplicate.",
};

async function partOf(bench: Bench, run: Run, request: DecisionRequest, chosen: number): Promise<Part> {
  const step = stepOf(
    run,
    request.step,
    request.step === undefined ? await stepOfChecks(bench, request.selection) : null,
  );
  const notes = await withinTimeLimit(bench.db, run.version.contract, chosen, () => act(bench, request));
  return { run, step, outcome: await sealOutcome(bench.db, run.id, notes) };
}

function act(bench: Bench, request: DecisionRequest): Promise<Notes> {
  switch (request.action) {
    case "release":
      return release(bench, checksOf(bench.projection.run, request.selection));
    case "reject":
      return reject(bench);
    case "fix":
      return fix(bench, request);
    default:
      return keep(bench, request);
  }
}

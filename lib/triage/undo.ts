import { z } from "zod";
import { notFound, refused } from "@/lib/errors";
import { updateReplacements } from "@/lib/run/dataset-runs";
import type { Run } from "@/lib/run/run";
import { ROW } from "@/lib/sql/rows";
import { type Entry, entriesOfRun, findEntry } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { attemptDecision } from "./attempt";
import {
  commitDecision,
  type Decider,
  decisionBody,
  isDecision,
  noRows,
  type Part,
  requireDecidable,
  stepOf,
} from "./decision";
import { type DecisionResult, type Grounds, groundsSchema } from "./decision-schema";
import { withProjection } from "./projections";
import { revokeRulesFromDecision } from "./rules/rules";
import { supersedeOpenRows } from "./supersede";
import { assertCanReinstate, setWithdrawn } from "./withdraw";

/** Appends the reversal of any earlier decision on whose rows nothing later stands. */
export async function undo(
  workspace: Workspace,
  decision: string,
  grounds: Grounds,
  decider: Decider,
): Promise<DecisionResult> {
  const { reason, step } = groundsSchema.parse(grounds);
  const entry = findEntry(workspace, decision);
  if (!entry || !isDecision(entry)) throw notFound(`There is no decision "${decision}".`);
  if (entry.action === "undo")
    throw refused(`Decision ${decision} is itself an undo. Make the decision again instead.`);
  if (entry.action === "supersede")
    throw refused(`Decision ${decision} follows from a newer run. Decide on the newer rows, or withdraw that run.`);
  const { parts: made } = decisionBody(entry);
  const isRunLevel = entry.action === "withdraw" || entry.action === "unblock";

  const result = await attemptDecision(
    workspace,
    "undo",
    made.map(({ run }) => run),
    decider,
    async (runs) => {
      const parts: Part[] = [];
      for (const [at, run] of runs.entries()) {
        const earlier = entriesOfRun(workspace, run.id, ["undo"]).find(
          (one) => decisionBody(one).undoes?.seq === entry.seq,
        );
        if (earlier)
          throw refused(`Decision ${decision} was already undone by ${earlier.actor} (decision ${earlier.id}).`);
        if (entry.action === "withdraw") await assertCanReinstate(workspace, run);
        else if (entry.action === "unblock") requireReplacedNone(workspace, run);
        else await requireOnTop(workspace, run, entry);
        const { count, rows, columns, moved } = made[at] ?? noRows(run.id);
        const back = { released: 0 - moved.released, fixed: 0 - moved.fixed, rejected: 0 - moved.rejected };
        parts.push({
          run,
          step: stepOf(run, step),
          outcome: { ...noRows(run.id), count, stillOpen: isRunLevel ? 0 : count, rows, columns, moved: back },
        });
      }
      return () => {
        const undoes = { decision, seq: entry.seq };
        const revokedRules = revokeRulesFromDecision(workspace, decision, decider);
        const undoEntry = commitDecision(workspace, { action: "undo", reason, parts, undoes, revokedRules }, decider);
        for (const { row } of runs) {
          if (entry.action === "withdraw") setWithdrawn(workspace, row, false, undoEntry);
          if (entry.action !== "unblock") continue;
          workspace.run(query.updateTable("runs").set({ unblocked: 0 }).where("id", "=", row.id));
          updateReplacements(workspace, row.dataset, undoEntry.seq);
        }
        return undoEntry;
      };
    },
    { isRunLevel },
  );
  await supersedeOpenRows(workspace, entry.dataset ?? "", decider.at);
  return result;
}

async function requireOnTop(workspace: Workspace, run: Run, { id, seq }: Entry): Promise<void> {
  const [obstacle] = await withProjection(workspace, run, ({ db }) =>
    db.all(
      `SELECT ${ROW} AS "row", _seq AS seq FROM held WHERE _seq > ${seq} AND ${ROW} IN (SELECT ${ROW} FROM images WHERE _seq = ${seq}) ORDER BY _seq DESC, ${ROW} LIMIT 1`,
      z.object({ row: z.number(), seq: z.number() }),
    ),
  );
  const later = obstacle && workspace.get(query.selectFrom("entries").selectAll().where("seq", "=", obstacle.seq));
  if (later)
    throw refused(
      `Decision ${id} cannot be undone: ${later.actor}'s later ${later.action} of row ${obstacle.row} builds on it. Undo ${later.id} first.`,
      { obstacle: later.id },
    );
}

function requireReplacedNone(workspace: Workspace, run: Run): void {
  const { id } = run;
  requireDecidable(run);
  const replaced = workspace.get(query.selectFrom("runs").select("id").where("replaced_by", "=", id));
  if (replaced)
    throw refused(
      `Unblocking ${id} froze the run that it replaces, ${replaced.id}, so that cannot be undone. Withdraw ${id} instead.`,
    );
}

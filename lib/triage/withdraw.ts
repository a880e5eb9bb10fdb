import { refused } from "@/lib/errors";
import { describeWithdrawal, loadRunGraph, updateReplacements } from "@/lib/run/dataset-runs";
import { isBlocked } from "@/lib/run/report-schema";
import { getRun, getRunRow, type Run, type RunRow } from "@/lib/run/run";
import { isActive, RunGraph } from "@/lib/run/run-graph";
import { type Entry, entriesOfRun } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { withOwnDb } from "@/lib/workspace/workspace-db";
import { attemptDecision, type Commit } from "./attempt";
import { commitDecision, type Decider, noRows, stepOf } from "./decision";
import { type DecisionResult, type Grounds, groundsSchema } from "./decision-schema";
import { findRunConflict } from "./run-conflicts";
import { supersedeOpenRows } from "./supersede";

/** Takes a whole run back: the next delivery retracts its rows, and the runs that it replaced are active again. */
export async function withdrawRun(
  workspace: Workspace,
  id: string,
  grounds: Grounds,
  decider: Decider,
): Promise<DecisionResult> {
  const { reason, step } = groundsSchema.parse(grounds);
  const prepare = async (): Promise<Commit> => {
    const run = getRun(workspace, id);
    const parts = [{ run, step: stepOf(run, step), outcome: { ...noRows(id), count: run.row.total } }];
    await assertCanWithdraw(workspace, run.row);
    return () =>
      setWithdrawn(workspace, run.row, true, commitDecision(workspace, { action: "withdraw", reason, parts }, decider));
  };
  const result = await attemptDecision(workspace, "withdraw", [id], decider, prepare, { isRunLevel: true });
  await supersedeOpenRows(workspace, getRunRow(workspace, id).dataset, decider.at);
  return result;
}

/** Within the transaction of `entry`, a withdrawal or its undo. */
export function setWithdrawn(workspace: Workspace, { id, dataset }: RunRow, isWithdrawn: boolean, entry: Entry): Entry {
  workspace.run(
    query
      .updateTable("runs")
      .set({ withdrawn: Number(isWithdrawn) })
      .where("id", "=", id),
  );
  updateReplacements(workspace, dataset, entry.seq);
  return entry;
}

/** The runs that would be active again if `run` were withdrawn. */
export function listRestoredRuns(workspace: Workspace, run: RunRow): RunRow[] {
  const { runs, edges } = loadRunGraph(workspace, run.dataset);
  const afterwards = runs.map((other) => (other.id === run.id ? { ...other, withdrawn: 1 } : other));
  const states = new RunGraph(afterwards, edges).resolveReplacements();
  return afterwards.filter(
    (other) => other.replaced_by !== null && !states.has(other.id) && isActive({ ...other, replaced_by: null }),
  );
}

async function assertCanWithdraw(workspace: Workspace, run: RunRow): Promise<void> {
  if (run.withdrawn) throw refused(`Run ${run.id} was already withdrawn ${describeWithdrawal(workspace, run.id)}.`);
  if (run.replaced_by && !run.superseded)
    throw refused(`Run ${run.id} was replaced by ${run.replaced_by}. Withdraw that run first.`);
  for (const { id, head, purged, has_records } of listRestoredRuns(workspace, run)) {
    const cause =
      purged || has_records
        ? await withOwnDb(workspace, (db) =>
            findRunConflict(workspace, db, getRun(workspace, id), { sinceSeq: head, ignoredRunId: run.id }),
          )
        : "its rows are no longer on the cluster";
    if (cause)
      throw refused(
        `Run ${run.id} cannot be withdrawn: run ${id} would be active again, and ${cause}. Replace ${run.id} with a corrected one instead.`,
      );
  }
}

/** Throws if undoing the withdrawal of `run` would put rows downstream twice, or without their values. */
export async function assertCanReinstate(workspace: Workspace, run: Run): Promise<void> {
  const { id, row } = run;
  const refuse = (cause: string): Error => refused(`The withdrawal of run ${id} cannot be undone: ${cause}.`);
  if (row.purged) throw refuse("the run was purged");
  const graph = loadRunGraph(workspace, row.dataset);
  const isOwnSuccessor = (successorId: string): boolean =>
    graph.edges.some((edge) => edge.run === successorId && edge.predecessor === id);
  const replaced = graph
    .listPredecessors(id)
    .find(
      ({ replaced_by, superseded }) =>
        replaced_by && !superseded && graph.getRun(replaced_by).seq > row.seq && !isOwnSuccessor(replaced_by),
    );
  if (replaced) throw refuse(`run ${replaced.replaced_by} has since replaced ${replaced.id} in its place`);
  if (isBlocked(row)) return;
  const sinceSeq = entriesOfRun(workspace, id, ["withdraw"]).at(-1)?.seq ?? 0;
  const conflict = await withOwnDb(workspace, (db) => findRunConflict(workspace, db, run, { sinceSeq }));
  if (conflict) throw refuse(conflict);
}

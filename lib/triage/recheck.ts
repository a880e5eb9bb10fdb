import { judged } from "@/lib/checks/verdicts";
import { refuseToUndoBrowserEdits } from "@/lib/contract/browser-edits";
import type { Contract } from "@/lib/contract/contract";
import { type ContractSource, type PreparedContract, prepareContract, preparedVersion } from "@/lib/contract/prepare";
import { commitContract, placeReferences } from "@/lib/contract/store";
import { getContract } from "@/lib/contract/version";
import type { DuckDb } from "@/lib/engine/duckdb";
import { invalid, refused } from "@/lib/errors";
import { buildLookups, loadNeeds } from "@/lib/run/build-lookups";
import { placeOf } from "@/lib/run/other-runs";
import { getRun, type Run } from "@/lib/run/run";
import { withinTimeLimit } from "@/lib/run/time-limit";
import { ROW } from "@/lib/sql/rows";
import type { Workspace } from "@/lib/workspace/workspace";
import { withOwnDb } from "@/lib/workspace/workspace-db";
import { attemptDecision, type Commit } from "./attempt";
import { CHOSEN, choose } from "./choose";
import { commitDecision, type Decider, stepOf } from "./decision";
import { type DecisionResult, type Grounds, groundsSchema } from "./decision-schema";
import { heldChecks } from "./held-checks";
import { OUTCOME, type Outcome, sealOutcome } from "./outcome";
import { type Bench, withProjection } from "./projections";
import { stateOf } from "./standing";

/** Accepts the open rows that pass the dataset's current contract, or the one given, and leaves the rest untouched. */
export async function recheck(
  workspace: Workspace,
  id: string,
  grounds: Grounds,
  decider: Decider,
  source?: ContractSource,
): Promise<DecisionResult> {
  const { reason, step: asked } = groundsSchema.parse(grounds);
  const workOut = async (db: DuckDb, scratch: string): Promise<Commit> => {
    const run = getRun(workspace, id);
    const step = stepOf(run, asked);
    const prepared = source
      ? await prepareContract(workspace, db, source, scratch)
      : preparedVersion(workspace, getContract(workspace, run.row.dataset));
    requireSameReading(run, prepared.contract);
    if (source) await refuseToUndoBrowserEdits(workspace, prepared);
    if (run.row.open === 0) throw refused(`Run ${id} has no open rows.`);
    const outcome = await withProjection(workspace, run, (bench) => passingRows(bench, prepared, scratch), db);
    await placeReferences(workspace, prepared);
    return () => {
      const contractVersion = commitContract(workspace, prepared, decider.actor, decider.at);
      return commitDecision(
        workspace,
        { action: "recheck", reason, contractVersion, parts: [{ run, step, outcome }] },
        decider,
      );
    };
  };
  return attemptDecision(workspace, "recheck", [id], decider, () => withOwnDb(workspace, workOut));
}

function requireSameReading(run: Run, contract: Contract): void {
  const old = run.version.contract;
  if (contract.dataset !== old.dataset)
    throw invalid(`That contract is for ${contract.dataset}, and run ${run.id} belongs to ${old.dataset}.`);
  const reading = ({ columns, read, timezone }: Contract): string =>
    JSON.stringify([
      columns.toSorted((a, b) => a.name.localeCompare(b.name)).map((column) => ({ ...column, description: undefined })),
      read,
      timezone,
    ]);
  if (reading(contract) !== reading(old)) {
    throw refused(
      `The contract's columns, types or reading have changed since run ${run.id}, so its rows cannot be rechecked. Check the file again: decisions carry over.`,
    );
  }
}

async function passingRows(bench: Bench, prepared: PreparedContract, scratch: string): Promise<Outcome> {
  const { workspace, db, projection } = bench;
  const { run } = projection;
  const { contract } = prepared;
  await choose(bench, { runs: [{ run: run.id }] });
  const compiled = await heldChecks(bench, CHOSEN, { contract });
  await loadNeeds(db, compiled, { workspace, prepared, place: placeOf(run), reading: run.record.reading, scratch });
  await db.confineTo([workspace.dir]);
  await withinTimeLimit(db, contract, run.record.counts.total, async () => {
    const skipped = await buildLookups(db, compiled);
    const checks = compiled.filter(({ check }) => !skipped.has(check.id));
    await db.run(`CREATE TEMP TABLE ${OUTCOME} AS FROM (
      SELECT ${ROW}, ${stateOf(checks)} AS _state, _waived, _edits FROM ${judged(CHOSEN, checks)}) WHERE _state <> 'open'`);
  });
  return sealOutcome(db, run.id);
}

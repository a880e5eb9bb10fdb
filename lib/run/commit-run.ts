import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import type { Actor } from "@/lib/actor";
import type { PreparedContract } from "@/lib/contract/prepare";
import { commitContract, placeReferences } from "@/lib/contract/store";
import { followRun } from "@/lib/incident/follow-run";
import { commitCarried } from "@/lib/triage/carry-over";
import { hasRules } from "@/lib/triage/rules/store";
import { appendEntry, ledgerHead, MOVED } from "@/lib/workspace/ledger";
import { type Checksum, moveIntoPlace, syncPath } from "@/lib/workspace/stored-files";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { updateReplacements } from "./dataset-runs";
import type { MadeRun } from "./make-run";
import { formatCluster, ORIGINAL, type RunRecord, runDir } from "./run";

export interface Committing {
  prepared: PreparedContract;
  original: Checksum;
  actor: Actor;
  /** When the ledger says it happened; now, unless given. */
  loggedAt?: Date;
  /** Asked under the lock. */
  stillHolds(): boolean;
}

/** The contract's version, the run, the decisions that carry over and the alerts are one commit, or none. */
export async function commitRun(
  workspace: Workspace,
  made: MadeRun,
  committing: Committing,
): Promise<typeof MOVED | undefined> {
  const dir = runDir(workspace, made.id);
  await Promise.all([placeReferences(workspace, committing.prepared), syncPath(made.dir)]);
  await moveIntoPlace(made.dir, dir);
  await made.refreshBasis();
  // A concurrent purge removes uncommitted run directories, under the same lock.
  const moved = workspace.transaction(() =>
    existsSync(dir) && made.basisHolds() && committing.stillHolds() ? record(workspace, made, committing) : MOVED,
  );
  if (moved) await rm(dir, { recursive: true, force: true });
  return moved;
}

function record(
  workspace: Workspace,
  made: MadeRun,
  { prepared, original, actor, loggedAt: at }: Committing,
): undefined {
  const { id } = made;
  const { dataset } = prepared.contract;
  const contractVersion = commitContract(workspace, prepared, actor, at);
  const body: RunRecord = { ...made.record, contractVersion, files: { [ORIGINAL]: original, ...made.record.files } };
  const { seq } = appendEntry(workspace, { id, at, action: "run", dataset, runs: [id], actor, body });
  const { lineage, status, source, counts, lake, loadMode, predecessors = [] } = body;
  const cluster = lake ? formatCluster(lake.address) : null;
  const facts = {
    dataset,
    lineage,
    at: body.at,
    effective_at: body.effectiveAt ?? body.at,
    status,
    source,
    cluster,
    load_mode: loadMode,
  };
  workspace.run(query.insertInto("runs").values({ id, seq, head: seq, ...facts, ...original, ...counts }));
  for (const predecessor of predecessors)
    workspace.run(query.insertInto("replacements").values({ run: id, predecessor }));
  if (made.carried) commitCarried(workspace, made.carried, actor, at);
  updateReplacements(workspace, dataset, ledgerHead(workspace));
  followRun(workspace, id, at, hasRules(workspace, dataset, at));
}

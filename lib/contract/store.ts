import type { Actor } from "@/lib/actor";
import { refused } from "@/lib/errors";
import { computeCheckDigest } from "@/lib/workspace/check-digest";
import { appendEntry } from "@/lib/workspace/ledger";
import { moveIntoPlace } from "@/lib/workspace/stored-files";
import type { CoverageTables } from "@/lib/workspace/tables/coverage";
import { query, type Workspace } from "@/lib/workspace/workspace";
import type { PreparedContract } from "./prepare";
import { type ContractBody, findContract, referencePath } from "./version";

/** Before `commitContract`: moves new reference files from scratch to their place. */
export async function placeReferences(workspace: Workspace, prepared: PreparedContract): Promise<void> {
  for (const [name, reference] of Object.entries(prepared.references)) {
    const [from, to] = [prepared.referencePaths[name], referencePath(workspace, reference)];
    if (from !== undefined && from !== to) await moveIntoPlace(from, to);
    prepared.referencePaths[name] = to;
  }
}

/** Stores a new version if it differs from the current one, and returns the version that it is. */
export function commitContract(workspace: Workspace, prepared: PreparedContract, actor: Actor, at?: Date): number {
  const { text, contract, references, runbook, steps, digest } = prepared;
  const { dataset } = contract;
  return workspace.transaction(() => {
    if (prepared.version !== undefined) return prepared.version;
    const current = findContract(workspace, dataset);
    if (current?.text === text && current.digest === digest && current.runbook === runbook) return current.version;
    if (prepared.refreshes !== undefined && current?.version !== prepared.refreshes)
      throw refused(
        `The contract of ${dataset} was changed meanwhile, so nothing was recorded. Check the table again.`,
      );
    const version = (current?.version ?? 0) + 1;
    const body: ContractBody = { version, text, contract, references, runbook, steps };
    const { seq } = appendEntry(workspace, { action: "contract", dataset, actor, body, at });
    workspace.run(query.insertInto("contracts").values({ dataset, version, seq }));
    const insertDefinition = query.withTables<CoverageTables>().insertInto("check_definitions");
    for (const check of contract.checks)
      workspace.run(insertDefinition.values({ dataset, version, id: check.id, digest: computeCheckDigest(check) }));
    return version;
  });
}

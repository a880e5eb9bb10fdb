import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { z } from "zod";
import { columnsOf } from "@/lib/checks/registry";
import { getKeyColumns } from "@/lib/contract/record-key";
import { getContract } from "@/lib/contract/version";
import { getRun, type RunRow } from "@/lib/run/run";
import { entriesOfRun } from "@/lib/workspace/ledger";
import { type Checksum, checksumSchema, storeInPlace, syncPath } from "@/lib/workspace/stored-files";
import type { Workspace } from "@/lib/workspace/workspace";
import { withOwnDb } from "@/lib/workspace/workspace-db";
import { getIndexName, getRetainedIndexPath, writeIndexFile } from "./index-files";
import { LocalRecordStore } from "./local-store";

/** In the body of a `purge` entry for retention: the checksum of each retained index, by its name. */
const retainedIndexesSchema = z.object({ retained: z.record(z.string(), checksumSchema).default({}) });

/**
 * Before retention purges a run: stores the salted hashes of its rows' values, identities and `across: runs` keys, under
 * the run's contract and the current one. They are garbage until a `purge` entry names them.
 */
export function storeRetainedIndexes(workspace: Workspace, run: RunRow): Promise<Record<string, Checksum>> {
  const contracts = [getRun(workspace, run.id).version.contract, getContract(workspace, run.dataset).contract];
  const identities = contracts.flatMap((contract) => [
    getKeyColumns(contract),
    ...contract.checks.filter(({ acrossRuns }) => acrossRuns).map(columnsOf),
  ]);
  return withOwnDb(workspace, async (db) => {
    const store = new LocalRecordStore(workspace, db);
    const checksums: Record<string, Checksum> = {};
    for (const [name, keyColumns] of new Map([[], ...identities].map((columns) => [getIndexName(columns), columns]))) {
      const path = getRetainedIndexPath(workspace, run.id, name);
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await writeIndexFile(db, `FROM ${await store.readIndex([run], keyColumns)} ORDER BY _row, _seq`, path);
      checksums[name] = await storeInPlace(path);
    }
    for (const directory of [workspace.path("retained", run.id), workspace.path("retained"), workspace.dir])
      await syncPath(directory);
    return checksums;
  });
}

/** The files that retention kept of a purged run. */
export const listRetainedIndexes = (workspace: Workspace, runId: string): (Checksum & { path: string })[] =>
  entriesOfRun(workspace, runId, ["purge"])
    .flatMap(({ body }) => Object.entries(retainedIndexesSchema.parse(JSON.parse(body)).retained))
    .map(([name, checksum]) => ({ ...checksum, path: getRetainedIndexPath(workspace, runId, name) }));

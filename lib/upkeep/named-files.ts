import { relative } from "node:path";
import { contractVersions, datasetNames, referencePath } from "@/lib/contract/version";
import { storedDeliveryFiles } from "@/lib/delivery/deliveries";
import { listRetainedIndexes } from "@/lib/records/retained-index";
import { recordOf, runDir, runFile, runsWithRecords } from "@/lib/run/run";
import type { Checksum } from "@/lib/workspace/stored-files";
import { query, type Workspace } from "@/lib/workspace/workspace";

export interface NamedFile extends Checksum {
  /** Relative to the workspace. */
  path: string;
}

export const namedReferences = (workspace: Workspace): Checksum[] =>
  datasetNames(workspace)
    .flatMap((dataset) => contractVersions(workspace, dataset))
    .flatMap(({ references }) => Object.values(references));

/** Every file that the ledger names and no purge has erased. */
export function namedFiles(workspace: Workspace): NamedFile[] {
  const named = (path: string, { sha256, bytes }: Checksum): NamedFile => ({
    path: relative(workspace.dir, path),
    sha256,
    bytes,
  });
  const ofRuns = workspace
    .all(runsWithRecords.where("purged", "=", 0))
    .flatMap((row) =>
      Object.entries(recordOf(row).files).map(([name, checksum]) =>
        named(runFile({ dir: runDir(workspace, row.id) }, name), checksum),
      ),
    );
  const retained = workspace
    .all(query.selectFrom("runs").select("id").where("purged", "=", 1).where("has_records", "=", 1))
    .flatMap(({ id }) => listRetainedIndexes(workspace, id).map((index) => named(index.path, index)));
  const references = namedReferences(workspace).map((reference) =>
    named(referencePath(workspace, reference), reference),
  );
  return [
    ...new Map(
      [...ofRuns, ...retained, ...references, ...storedDeliveryFiles(workspace)].map((file) => [file.path, file]),
    ).values(),
  ];
}

import { existsSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { dirname } from "node:path";
import type { DuckDb } from "@/lib/engine/duckdb";
import { loadRunGraph } from "@/lib/run/dataset-runs";
import type { RunRow } from "@/lib/run/run";
import { isCounted } from "@/lib/run/run-graph";
import type { Workspace } from "@/lib/workspace/workspace";
import { getIndexName, hashNames, removeOutdatedVersions, selectIndexFiles, writeIndexFile } from "./index-files";

const RUNS_PER_SEGMENT = 32;
/** Past this, opening the files costs little beside reading them. */
const MAX_SEGMENT_ROWS = 2e6;

interface SegmentContext {
  workspace: Workspace;
  engine: DuckDb;
  hasRun(run: RunRow): boolean;
}

/**
 * The index files of `runs`. Opening a file costs as much as reading thousands of hashes, so those of each 32
 * consecutive small runs are merged into a cached segment, which may also hold the runs in `extraRunIds`.
 */
export async function listIndexSegments(
  context: SegmentContext,
  runs: RunRow[],
  keyColumns: string[],
  listFiles: (run: RunRow) => Promise<string[]>,
): Promise<{ paths: string[]; extraRunIds: string[] }> {
  const { workspace, engine } = context;
  const remaining = new Map(runs.map((run) => [run.id, run]));
  const paths: string[] = [];
  const extraRunIds: string[] = [];
  const listAllFiles = async (members: RunRow[]): Promise<string[]> => {
    const files: string[] = [];
    for (const run of members) files.push(...(await listFiles(run)));
    return files;
  };

  const dataset = runs[0]?.dataset ?? "";
  const recorded = runs.length >= RUNS_PER_SEGMENT / 2 ? loadRunGraph(workspace, dataset).runs : [];
  for (let start = 0; start + RUNS_PER_SEGMENT <= recorded.length; start += RUNS_PER_SEGMENT) {
    const members = recorded
      .slice(start, start + RUNS_PER_SEGMENT)
      .flatMap((run) => remaining.get(run.id) ?? (isCounted(run) && !run.purged && context.hasRun(run) ? run : []));
    const extra = members.filter(({ id }) => !remaining.has(id));
    if (extra.length * 2 >= members.length) continue;
    if (members.reduce((rowCount, { total }) => rowCount + total, 0) > MAX_SEGMENT_ROWS) continue;

    const version = hashNames(members.map(({ id, head }) => `${id} ${head}`));
    const path = workspace.path(
      "index",
      hashNames([dataset]),
      `${getIndexName(keyColumns)}-${start}.${version}.parquet`,
    );
    if (!existsSync(path)) {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await writeIndexFile(engine, `FROM ${selectIndexFiles(await listAllFiles(members))}`, path);
      await removeOutdatedVersions(path);
    }
    paths.push(path);
    extraRunIds.push(...extra.map(({ id }) => id));
    for (const { id } of members) remaining.delete(id);
  }
  return { paths: [...paths, ...(await listAllFiles([...remaining.values()]))], extraRunIds };
}

/** After an erasure, as a segment may hold the erased run's hashes. */
export const removeIndexSegments = (workspace: Workspace, dataset: string): Promise<void> =>
  rm(workspace.path("index", hashNames([dataset])), { recursive: true, force: true });

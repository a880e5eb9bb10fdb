import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import { sql } from "kysely";
import { ORIGINAL, type RunRow, runDir, runFile } from "@/lib/run/run";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { beginsWith, inboxFolder, listKeptRuns, statOf } from "./inbox-kept";

/** How the bytes of an inbox file relate to the earlier runs of its file name. */
export interface EarlierVersions {
  /** A run whose original starts with this file and is longer. */
  longer?: RunRow;
  identical?: RunRow;
  /** The longest run whose original this file starts with. Not set if a run is `identical`. */
  shorter?: RunRow;
}

export async function findEarlierVersions(
  workspace: Workspace,
  dataset: string,
  { path, name, replaces }: { path: string; name: string; replaces?: string },
): Promise<EarlierVersions> {
  const size = statOf(path)?.size ?? 0;
  // A repeat is kept under the first run of its bytes, which may have another file name.
  const keptRuns = listKeptRuns(inboxFolder(workspace, dataset), name).concat(replaces ?? []);
  const runs = workspace.all(
    query
      .selectFrom("runs")
      .innerJoin("entries", "entries.seq", "runs.seq")
      .selectAll("runs")
      .where("runs.dataset", "=", dataset)
      .where("source", "is", null)
      .where((eb) => eb.or([eb(sql`body ->> '$.file'`, "=", name), eb("runs.id", "in", keptRuns)]))
      .orderBy("runs.seq", "desc"),
  );
  const longer = await findRun(
    runs.filter(({ bytes, purged, withdrawn }) => size > 0 && bytes > size && !purged && !withdrawn),
    ({ id }) => isPrefixOfFile(path, runFile({ dir: runDir(workspace, id) }, ORIGINAL)),
  );
  const identical = await findRun(
    runs.filter(({ bytes }) => bytes === size),
    (run) => beginsWith(path, run),
  );
  if (identical) return { longer, identical };

  // Only recent runs are replaced: an old file may share its first rows with this one by coincidence.
  const latestWithRows = runs.find(({ total }) => total > 0);
  const candidates = runs
    .filter((run) => run.bytes < size && !run.withdrawn && (run === latestWithRows || keptRuns.includes(run.id)))
    // Every file of a feed starts with a header-only file, which has no rows to double.
    .filter(({ total, replaced_by, purged }) => total > 0 || !(replaced_by || purged))
    .sort((a, b) => b.bytes - a.bytes);
  return { longer, shorter: await findRun(candidates, (run) => beginsWith(path, run)) };
}

async function findRun(runs: RunRow[], predicate: (run: RunRow) => Promise<boolean>): Promise<RunRow | undefined> {
  for (const run of runs) if (await predicate(run)) return run;
  return undefined;
}

/** Stops at the first block that differs, so an unrelated file costs one read. */
async function isPrefixOfFile(prefixPath: string, path: string): Promise<boolean> {
  await using file = await open(path);
  for await (const block of createReadStream(prefixPath) as AsyncIterable<Buffer>) {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(block.length));
    if (!block.equals(buffer.subarray(0, bytesRead))) return false;
  }
  return true;
}

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { filePath } from "@/lib/engine/duckdb";
import { notFound } from "@/lib/errors";
import { getRun, type RunFacts, requireValues, runFile } from "@/lib/run/run";
import type { Sql } from "@/lib/sql/quote";
import { withScratch } from "@/lib/workspace/stored-files";
import type { Workspace } from "@/lib/workspace/workspace";

const digestOf = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16);

/** By the digest of its name, which comes from a URL. */
export const pickFile = (run: RunFacts, id: string): string => runFile(run, join("picks", digestOf(id)));

/** `write` puts the row numbers at the given path, one a line. */
export async function storePick(
  workspace: Workspace,
  run: RunFacts,
  id: string,
  write: (path: string) => Promise<unknown>,
): Promise<void> {
  await mkdir(dirname(pickFile(run, id)), { recursive: true, mode: 0o700 });
  await withScratch(workspace, async (scratch) => {
    await write(join(scratch, "pick"));
    await rename(join(scratch, "pick"), pickFile(run, id));
  });
}

/** Keeps a set of a run's row numbers under a name that fits in a URL. The same rows get the same name. */
export async function savePick(workspace: Workspace, runId: string, rows: number[]): Promise<string> {
  const run = getRun(workspace, runId);
  requireValues(run.row);
  const text = Float64Array.from(new Set(rows)).sort().join("\n");
  const id = digestOf(text);
  await storePick(workspace, run, id, (path) => writeFile(path, text, { mode: 0o600 }));
  return id;
}

/** A relation of one column: the row numbers of a pick. */
export function pickedRows(run: RunFacts, id: string): Sql {
  if (!existsSync(pickFile(run, id)))
    throw notFound(`Run ${run.id} has no selection "${id}". Make it again in Explore.`);
  return `(FROM read_csv(${filePath(pickFile(run, id))}, columns := {picked: 'BIGINT'}, auto_detect := false, hive_partitioning := false))`;
}

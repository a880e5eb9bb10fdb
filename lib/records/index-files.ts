import { createHash } from "node:crypto";
import { readdir, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { foldedName } from "@/lib/column-names";
import { copyTo } from "@/lib/engine/copy";
import { type DuckDb, filePath } from "@/lib/engine/duckdb";
import type { Sql } from "@/lib/sql/quote";
import { HOUR } from "@/lib/time";
import { newId } from "@/lib/workspace/ledger";
import { syncPath } from "@/lib/workspace/stored-files";
import type { Workspace } from "@/lib/workspace/workspace";

export const hashNames = (names: string[]): string =>
  createHash("sha256").update(JSON.stringify(names)).digest("hex").slice(0, 16);

/** Names an identity in file names, whatever the order and case of its columns. */
export const getIndexName = (keyColumns: string[]): string => hashNames(keyColumns.map(foldedName).sort());

/** In a run's directory. These two are caches: they are not backed up, and are rebuilt when absent. */
export const getCleanIndexFile = (keyColumns: string[]): string => `index-${getIndexName(keyColumns)}.parquet`;
export const getQuarantinedIndexFile = (keyColumns: string[], head: number): string =>
  `index-${getIndexName(keyColumns)}-quarantined.${head}.parquet`;

/** What retention keeps of a purged run. Unlike the caches, the ledger names it. */
export const getRetainedIndexPath = (workspace: Workspace, runId: string, indexName: string): string =>
  workspace.path("retained", runId, `${indexName}.parquet`);

export const selectIndexFiles = (paths: string[]): Sql =>
  `(FROM read_parquet([${paths.map(filePath).join(", ")}], hive_partitioning := false))`;

/** The file appears whole or not at all, also after a power loss, so any process may write it at any time. */
export async function writeIndexFile(db: DuckDb, query: Sql, path: string): Promise<void> {
  const temporaryPath = join(dirname(path), `.${newId("index")}`);
  try {
    // Hashes do not compress, and version 2 stores consecutive row numbers in next to no space.
    await copyTo(
      db,
      query,
      temporaryPath,
      "FORMAT parquet, PARQUET_VERSION v2, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 2048, WRITE_BLOOM_FILTER false",
    );
    await syncPath(temporaryPath);
    await rename(temporaryPath, path);
  } finally {
    await rm(temporaryPath, { force: true });
  }
}

/**
 * Removes the outdated versions of `path`, a file named `STEM.VERSION.parquet`. A version stays for an hour after the
 * next was written, as another process may still be reading it.
 */
export async function removeOutdatedVersions(path: string): Promise<void> {
  const stem = `${basename(path).split(".")[0]}.`;
  const paths = (await readdir(dirname(path)))
    .filter((name) => name.startsWith(stem))
    .map((name) => join(dirname(path), name));
  const times = await Promise.all(paths.map((version) => stat(version).then(({ mtimeMs }) => mtimeMs, Date.now)));
  const newestSettledTime = Math.max(...times.filter((time) => time < Date.now() - HOUR));
  for (const [index, version] of paths.entries())
    if ((times[index] ?? 0) < newestSettledTime) await rm(version, { force: true });
}

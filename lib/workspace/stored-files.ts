import { createHash } from "node:crypto";
import { chmod, mkdir, mkdtemp, open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { z } from "zod";
import { readBlocks, type TakeBlock, writeBlocks } from "./file-blocks";
import type { Workspace } from "./workspace";

export const checksumSchema = z.object({ sha256: z.string(), bytes: z.int() });
export type Checksum = z.infer<typeof checksumSchema>;

/** Reads `path` once for its checksum, and gives each block to `take` on the way. */
export async function checksumOf(path: string, take?: TakeBlock): Promise<Checksum> {
  const hash = createHash("sha256");
  const bytes = await readBlocks(path, (block) => Promise.all([take?.(block), hash.update(block)]));
  return { sha256: hash.digest("hex"), bytes };
}

/** A copy on disk, with the checksum of the very bytes that were written. */
export async function storeCopy(from: string, to: string): Promise<Checksum> {
  const checksum = await writeBlocks(to, (append) => checksumOf(from, append));
  await freeze(to);
  return checksum;
}

/** Makes a file that something else wrote read-only, private and durable. */
export async function storeInPlace(path: string): Promise<Checksum> {
  const [checksum] = await Promise.all([checksumOf(path), freeze(path)]);
  return checksum;
}

async function freeze(path: string): Promise<void> {
  await chmod(path, 0o400);
  await syncPath(path);
}

export async function syncPath(path: string): Promise<void> {
  const handle = await open(path);
  await handle.sync().finally(() => handle.close());
}

/** Moves a stored file or folder to its place. It stays garbage until a ledger entry names it. */
export async function moveIntoPlace(from: string, to: string): Promise<void> {
  const made = await mkdir(dirname(to), { recursive: true, mode: 0o700 });
  await rename(from, to);
  await syncPath(dirname(to));
  if (made) await syncPath(dirname(made));
}

/** A private folder in the workspace for the length of `use`. Its name starts with the process's id. */
export async function withScratch<Result>(
  workspace: Workspace,
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  await mkdir(workspace.path("scratch"), { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(join(workspace.path("scratch"), `${process.pid}-`));
  try {
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

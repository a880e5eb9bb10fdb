import { randomBytes } from "node:crypto";
import { existsSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const RESERVE_FILE = "disk-reserve";
/** Enough for SQLite's shared-memory file and the write-ahead log of a purge. */
const RESERVE_BYTES = 4 * 2 ** 20;

function getFreeBytes(directory: string): number {
  const { bavail, bsize } = statfsSync(directory);
  return bavail * bsize;
}

/** Allocates the file that `releaseDiskReserve` deletes. A read-only or nearly full workspace goes without it. */
export function allocateDiskReserve(workspaceDirectory: string): void {
  const path = join(workspaceDirectory, RESERVE_FILE);
  if (existsSync(path) || getFreeBytes(workspaceDirectory) < 2 * RESERVE_BYTES) return;
  try {
    // Random, because a compressing file system allocates no blocks for zeros.
    writeFileSync(path, randomBytes(RESERVE_BYTES), { mode: 0o600 });
  } catch {
    // The next call tries again.
  }
}

/** On a full disk, frees enough space to open the ledger and commit a purge. */
export function releaseDiskReserve(workspaceDirectory: string): void {
  const path = join(workspaceDirectory, RESERVE_FILE);
  if (existsSync(path) && getFreeBytes(workspaceDirectory) < RESERVE_BYTES) rmSync(path, { force: true });
}

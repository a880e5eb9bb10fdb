import { createHash } from "node:crypto";
import {
  createReadStream,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  type Stats,
} from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { getRunRow, type RunRow } from "@/lib/run/run";
import { DAY } from "@/lib/time";
import type { Workspace } from "@/lib/workspace/workspace";

// A sender who paused may still hold a file that has been checked. Were it deleted, the rest would go nowhere.

const CHECKED = ".checked";
export const CHECKING = ".checking";
export const FAILED = "failed";
const KEPT_MILLISECONDS = DAY;

export const inboxFolder = (workspace: Workspace, dataset: string): string => workspace.path("inbox", dataset);

export const statOf = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });
export const looksOf = (stats: Stats | undefined): string => `${stats?.ino}-${stats?.size}-${stats?.mtimeMs}`;

const tagOf = (name: string): string => createHash("sha256").update(name).digest("hex").slice(0, 16);

/** A checked file, or a prefix of one. All that is known of it is in its name, so one rename records it. */
export interface Kept {
  path: string;
  at: number;
  run: string;
  /** Stands for the name that it came under. */
  tag: string;
  /** How it looked when it was checked. */
  looks: string;
}

export function keep(folder: string, file: { path: string; name: string }, run: string, looks: string): void {
  mkdirSync(join(folder, CHECKED), { recursive: true });
  renameSync(file.path, join(folder, CHECKED, [Date.now(), run, tagOf(file.name), looks].join("_")));
}

/** Oldest first. */
function keptIn(folder: string): Kept[] {
  const names = existsSync(join(folder, CHECKED)) ? readdirSync(join(folder, CHECKED)).sort() : [];
  return names.flatMap((name) => {
    const [, at, run = "", tag = "", looks = ""] = /^(\d+)_([^_]+)_([^_]+)_([^_]+)$/.exec(name) ?? [];
    return at ? { path: join(folder, CHECKED, name), at: Number(at), run, tag, looks } : [];
  });
}

/** Those that were written to after their check. */
export const changedSinceChecked = (folder: string): Kept[] =>
  keptIn(folder).filter(({ path, looks }) => looksOf(statOf(path)) !== looks);

/** The runs of the kept files that arrived under `fileName`. */
export function listKeptRuns(directory: string, fileName: string): string[] {
  const expectedTag = tagOf(fileName);
  return keptIn(directory).flatMap(({ tag, run }) => (tag === expectedTag ? run : []));
}

/**
 * Removes the files that were kept for a day without a change. It returns, and leaves in place, those that were never
 * checked because they are a prefix of their run's original, unless a later version of that file has arrived.
 */
export function expireKeptFiles(workspace: Workspace, directory: string): Kept[] {
  const keptFiles = keptIn(directory);
  return keptFiles.filter(({ path, at, run, looks }, index) => {
    const stats = Date.now() - at > KEPT_MILLISECONDS ? statOf(path) : undefined;
    if (!stats || looksOf(stats) !== looks) return false;
    const { bytes, lineage } = getRunRow(workspace, run);
    const isSameLineage = (later: Kept): boolean => getRunRow(workspace, later.run).lineage === lineage;
    if (stats.size < bytes && !keptFiles.slice(index + 1).some(isSameLineage)) return true;
    rmSync(path, { force: true });
    return false;
  });
}

/** Whether a file starts with the very bytes that a run checked. */
export async function beginsWith(path: string, { bytes, sha256 }: RunRow): Promise<boolean> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path, { end: bytes - 1 }), hash);
  return hash.digest("hex") === sha256;
}

/** Removes the files kept for the run, and the copies of its original that an interrupted or failed check left. */
export async function eraseFromInbox(workspace: Workspace, run: string): Promise<void> {
  const row = getRunRow(workspace, run);
  const directory = inboxFolder(workspace, row.dataset);
  for (const kept of keptIn(directory)) if (kept.run === run) rmSync(kept.path, { force: true });
  for (const subdirectory of [CHECKING, FAILED].map((name) => join(directory, name)).filter(existsSync)) {
    for (const path of readdirSync(subdirectory).map((name) => join(subdirectory, name))) {
      const stats = statOf(path);
      if (stats?.isFile() && stats.size === row.bytes && (await beginsWith(path, row))) rmSync(path, { force: true });
    }
  }
}

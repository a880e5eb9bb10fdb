import type { Stats } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { join } from "node:path";
import type { NamedFile } from "@/lib/contract/prepare";
import { invalid, messageOf } from "@/lib/errors";
import { checkSize } from "@/lib/intake/limits";
import { type Checksum, storeCopy } from "@/lib/workspace/stored-files";
import { ORIGINAL } from "./run";

/** A file that is copied into scratch while it is read and checked. */
export interface Original {
  readFrom: NamedFile;
  bytes: number;
  copy: string;
  /** Hashing holds up whatever else JavaScript has to do, so it is best begun while DuckDB works. */
  beginCopy(): void;
  /** Waits for the copy, and makes sure that it is what was read. */
  checksum(): Promise<Checksum>;
  settled(): Promise<unknown>;
}

export async function statOfReadable(file: NamedFile): Promise<Stats> {
  const stats = await access(file.path, constants.R_OK)
    .then(() => stat(file.path))
    .catch((error: NodeJS.ErrnoException) => {
      throw invalid(
        error.code === "ENOENT"
          ? `The file ${file.path} does not exist.`
          : `${file.name} cannot be read: ${messageOf(error)}`,
      );
    });
  if (stats.isDirectory()) throw invalid(`${file.name} is a folder. Name a file in it.`);
  if (stats.isFile()) checkSize(file.name, stats.size, "fileBytes");
  return stats;
}

export async function requireUnchanged(file: NamedFile, before: Stats): Promise<void> {
  const isSame = (after: Stats): boolean =>
    after.size === before.size && after.mtimeMs === before.mtimeMs && after.ino === before.ino;
  if (before.isFile() && !(await stat(file.path).then(isSame, () => false))) {
    throw invalid(`${file.name} changed while it was being read. Check it again once it is fully written.`);
  }
}

export async function receiveOriginal(file: NamedFile, scratch: string): Promise<Original> {
  const before = await statOfReadable(file);
  const copy = join(scratch, ORIGINAL);
  let copying: Promise<Checksum> | undefined;
  const copied = (): Promise<Checksum> => (copying ??= storeCopy(file.path, copy));
  return {
    // A pipe can be read only once.
    readFrom: before.isFile() ? file : { ...file, path: copy },
    bytes: before.isFile() ? before.size : (await copied()).bytes,
    copy,
    beginCopy: () => void copied().catch(() => {}),
    settled: async () => copying?.catch(() => {}),
    checksum() {
      // The change is what to report, also where it made the copy fail.
      return copied().finally(() => requireUnchanged(file, before));
    },
  };
}

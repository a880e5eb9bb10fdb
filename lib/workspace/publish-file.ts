import { chmod, mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { invalid, messageOf } from "@/lib/errors";
import { readBlocks, writeBlocks } from "./file-blocks";
import { newId } from "./ledger";
import { syncPath } from "./stored-files";

/**
 * Copies a file out of the workspace. It appears whole or not at all. Unless it can simply be written again, and so is
 * not `durable`, it is on disk when this resolves.
 */
export const publishFile = (from: string, to: string, { durable = true } = {}): Promise<void> =>
  publish(to, (partial) => copyOut(from, partial), durable);

/** A copy with the permissions of any new file of the user's. */
export async function copyOut(from: string, to: string): Promise<void> {
  await writeBlocks(to, (append) => readBlocks(from, append));
  await chmod(to, 0o666 & ~process.umask());
}

export const publishText = (text: string, to: string): Promise<void> =>
  publish(to, (partial) => writeFile(partial, text));

async function publish(to: string, write: (partial: string) => Promise<unknown>, durable = true): Promise<void> {
  const folder = dirname(to);
  const partial = join(/* turbopackIgnore: true */ folder, `.${newId("partial")}`);
  try {
    await mkdir(folder, { recursive: true });
    await write(partial);
    if (durable) await syncPath(partial);
    await rename(partial, to);
    if (durable) await syncPath(folder);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    throw invalid(`${to} cannot be written: ${messageOf(error).replace(/, \w+ '.*/s, "")}.`);
  }
}

import { createWriteStream } from "node:fs";
import { link, mkdir, mkdtemp, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { create } from "tar";
import { endLinkToken } from "@/lib/access/link";
import { invalid, messageOf } from "@/lib/errors";
import { withholdChannelSecrets } from "@/lib/incident/alerts/withheld";
import { MOVED, newId, untilCommitted } from "@/lib/workspace/ledger";
import { storeCopy, syncPath, withScratch } from "@/lib/workspace/stored-files";
import { LEDGER_FILE, Workspace } from "@/lib/workspace/workspace";
import { namedFiles } from "./named-files";

export interface Backup {
  file: string;
  bytes: number;
  files: number;
}

/**
 * Writes the workspace as it was at one moment into a tar file, while others go on using it. Nothing in it lets
 * its reader in, or send as Lazaret, unless `withSecrets` keeps the channels' secrets.
 */
export async function backup(workspace: Workspace, file: string, { withSecrets = false } = {}): Promise<Backup> {
  const unwritable = (error: unknown): never => {
    throw invalid(`${file} cannot be written: ${messageOf(error)}`);
  };
  const folder = await mkdir(dirname(file), { recursive: true })
    .then(() => realpath(dirname(file)))
    .catch(unwritable);
  if (`${folder}${sep}`.startsWith(workspace.dir + sep))
    throw invalid("A backup belongs outside the workspace that it copies.");
  const [partial, to] = [join(folder, `.${newId("partial")}`), join(folder, basename(file))];

  return withScratch(workspace, async (scratch) => {
    const { dir, paths } = await untilCommitted(() => snapshot(workspace, scratch, withSecrets));
    try {
      const archive = create({ cwd: dir, portable: true, strict: true, gzip: /\.t?gz$/.test(file) }, [
        LEDGER_FILE,
        ...paths,
      ]);
      await pipeline(archive, createWriteStream(partial, { mode: 0o600 }));
      await syncPath(partial);
      await rename(partial, to);
      await syncPath(folder);
    } catch (error) {
      await rm(partial, { force: true });
      unwritable(error);
    }
    return { file, bytes: (await stat(to)).size, files: paths.length };
  });
}

/** A copy of the ledger, with a link to each file that it names, which a later purge then cannot take away. */
async function snapshot(
  workspace: Workspace,
  scratch: string,
  withSecrets: boolean,
): Promise<{ dir: string; paths: string[] } | typeof MOVED> {
  const dir = await mkdtemp(join(scratch, "snapshot-"));
  await copyLedger(workspace, join(dir, LEDGER_FILE));
  const copy = Workspace.open(dir);
  const paths = namedFiles(copy).map(({ path }) => path);
  endLinkToken(copy);
  if (!withSecrets) withholdChannelSecrets(copy);
  // Pages keep traces of what they once held.
  copy.sqlite.exec("VACUUM");
  copy.close();
  for (const path of paths) {
    const [from, to] = [workspace.path(path), join(dir, path)];
    await mkdir(dirname(to), { recursive: true });
    const isKept = await link(from, to)
      .catch(() => storeCopy(from, to))
      .then(
        () => true,
        () => false,
      );
    if (isKept) continue;
    if (!namedFiles(workspace).some((named) => named.path === path)) return MOVED;
    throw invalid(
      `${path} is missing from the workspace or cannot be read, so no whole backup can be made. Run "lazaret verify".`,
    );
  }
  return { dir, paths };
}

/** In one step, because SQLite starts a stepwise copy again whenever another process writes. */
export async function copyLedger({ sqlite }: Workspace, to: string): Promise<void> {
  await sqlite.backup(to, { progress: () => 2 ** 31 - 1 });
}

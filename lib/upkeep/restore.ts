import { existsSync } from "node:fs";
import { chmod } from "node:fs/promises";
import { basename, join } from "node:path";
import { extract } from "tar";
import { type Actor, LAZARET } from "@/lib/actor";
import { invalid, messageOf, refused } from "@/lib/errors";
import { appendEntry, ledgerHead } from "@/lib/workspace/ledger";
import { moveIntoPlace, syncPath, withScratch } from "@/lib/workspace/stored-files";
import { LEDGER_FILE, Workspace } from "@/lib/workspace/workspace";
import { copyLedger } from "./backup";
import { namedFiles } from "./named-files";
import type { Verification } from "./verification-schema";
import { verify } from "./verify";

const STORED_FILE = /^(runs|references|deliveries|retained)(\/\w[\w.-]*)+$/;

/** Fills an empty workspace from a backup, once the backup has been verified. The ledger comes last, and whole. */
export async function restore(workspace: Workspace, file: string, actor: Actor = LAZARET): Promise<Verification> {
  requireEmpty(workspace);
  if (!existsSync(file)) throw invalid(`The backup ${file} does not exist.`);
  return withScratch(workspace, async (scratch) => {
    const isWanted = (path: string, entry: object): boolean =>
      "type" in entry && entry.type === "File" && (path === LEDGER_FILE || STORED_FILE.test(path));
    await extract({ file, cwd: scratch, strict: true, preserveOwner: false, filter: isWanted }).catch((error) => {
      throw invalid(`${file} is not a whole Lazaret backup: ${messageOf(error)}`);
    });
    if (!existsSync(join(scratch, LEDGER_FILE))) throw invalid(`${file} is not a Lazaret backup: it has no ledger.`);

    const copy = Workspace.open(scratch);
    try {
      const verification = await verify(copy);
      if (!verification.sound)
        throw refused(`${file} does not pass verification, so nothing was restored. ${verification.problems[0]}`);
      for (const { path } of namedFiles(copy)) {
        if (!STORED_FILE.test(path)) throw invalid(`${file} names a file outside the workspace.`);
        await chmod(copy.path(path), 0o400);
        await syncPath(copy.path(path));
        await moveIntoPlace(copy.path(path), workspace.path(path));
      }
      // In the copy, so that no crash leaves a restored ledger without the entry that pauses deliveries.
      const summary = `Restored the workspace from ${basename(file)}.`;
      appendEntry(copy, { action: "restore", dataset: null, actor, body: { summary } });
      requireEmpty(workspace);
      await copyLedger(copy, workspace.path(LEDGER_FILE));
      return verification;
    } finally {
      copy.close();
    }
  });
}

function requireEmpty(workspace: Workspace): void {
  if (ledgerHead(workspace) > 0)
    throw refused(`The workspace ${workspace.dir} is in use. Restore into a new folder, with --workspace.`);
}

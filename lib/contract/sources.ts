import { readFile, stat } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { invalid, messageOf, tooLarge } from "@/lib/errors";
import { requireLocalPath } from "@/lib/local-path";
import type { Workspace } from "@/lib/workspace/workspace";
import { asLazaret } from "./odcs/as-lazaret";
import { MOST_CONTRACT_BYTES } from "./parse";
import type { ContractSource, NamedFile } from "./prepare";
import { referencePath } from "./version";

async function readSmallText(path: string): Promise<string> {
  if ((await stat(path)).size > MOST_CONTRACT_BYTES)
    throw tooLarge(`${basename(path)} is larger than 1 MiB, the limit for a contract or a runbook.`);
  return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
}

/**
 * A contract on this machine's disk, with the files beside it. Only for callers who may read the disk anyway.
 * `table` picks one of an ODCS contract's tables.
 */
export async function contractFromDisk(path: string, table?: string): Promise<ContractSource> {
  const text = await readSmallText(path).catch((error: NodeJS.ErrnoException) => {
    throw invalid(
      error.code === "ENOENT"
        ? `The contract ${path} does not exist.`
        : `The contract ${path} cannot be read: ${messageOf(error)}`,
    );
  });
  const beside = (file: string): string => {
    requireLocalPath(`A reference or runbook in ${path}`, file);
    return resolve(dirname(path), file);
  };
  return {
    text: await asLazaret(text, path, { table }),
    name: path,
    reference: (_, file) => ({ path: beside(file), name: basename(file) }),
    async runbook(file, current) {
      if (file !== null) return readSmallText(beside(file));
      // A runbook written in the browser has no path, and outlives a contract that does not mention it.
      return current?.contract.runbook === null ? current.runbook : null;
    },
  };
}

export interface ContractUpload {
  text: string;
  /** Files received for this version, by reference name. The other references keep the current version's files. */
  references?: Record<string, NamedFile>;
  /** Markdown, or null for the generated runbook. Left out, the current one stays. */
  runbook?: string | null;
}

/** A contract that came over HTTP. The paths in it are labels: none is ever opened. */
export const contractFromUpload = (
  workspace: Workspace,
  { text, references = {}, runbook }: ContractUpload,
): ContractSource => ({
  text,
  name: "contract",
  reference(name, file, current) {
    const kept = current && Object.hasOwn(current.references, name) ? current.references[name] : undefined;
    const given = Object.hasOwn(references, name)
      ? references[name]
      : kept && { path: referencePath(workspace, kept), name: kept.name };
    if (!given) throw invalid(`Upload ${file} as the reference ${name}. A contract cannot name a file on the server.`);
    return given;
  },
  async runbook(file, current) {
    const markdown = runbook === undefined ? (current?.runbook ?? null) : runbook;
    if (file !== null && markdown === null)
      throw invalid(`Upload ${file} as the runbook. A contract cannot name a file on the server.`);
    if (Buffer.byteLength(markdown ?? "") > MOST_CONTRACT_BYTES)
      throw tooLarge("The runbook is larger than 1 MiB, its limit.");
    return markdown;
  },
});

import { randomUUID } from "node:crypto";
import { utimes } from "node:fs/promises";
import { join } from "node:path";
import type { DuckDb } from "@/lib/engine/duckdb";
import { isLazaretError, messageOf } from "@/lib/errors";
import { listed } from "@/lib/words";
import { checksumOf, storeCopy } from "@/lib/workspace/stored-files";
import type { Workspace } from "@/lib/workspace/workspace";
import { didYouMean } from "./did-you-mean";
import { computeContractDigest } from "./digest";
import { contractError, type Path } from "./mistakes";
import { asLazaret } from "./odcs/as-lazaret";
import { parseContract } from "./parse";
import { findStep, stepsOf } from "./steps";
import { type ContractBody, type ContractVersion, findContract, referencePath } from "./version";

export interface NamedFile {
  path: string;
  /** What its owner calls it. */
  name: string;
}

/** A contract's text, and the only way to the files that it names. */
export interface ContractSource {
  text: string;
  name: string;
  reference(name: string, file: string, current: ContractVersion | undefined): NamedFile;
  /** The references that are tables, where they have just been read. The others keep their latest copy, if any. */
  tables?: Map<string, NamedFile>;
  /** The stored version whose text this is, which it may follow only while that is the current one. */
  refreshes?: number;
  /** The runbook's Markdown, given the contract's `runbook` path if it has one. */
  runbook(file: string | null, current: ContractVersion | undefined): Promise<string | null>;
}

/** A contract that is ready to check a file. It becomes a version when it is committed. */
export interface PreparedContract extends Omit<ContractBody, "version"> {
  digest: string;
  /** Where each reference's bytes are: in the workspace, or in scratch if they are new. */
  referencePaths: Record<string, string>;
  /** Set if it is a stored version already. */
  version?: number;
  refreshes?: ContractSource["refreshes"];
}

export const preparedVersion = (workspace: Workspace, stored: ContractVersion): PreparedContract => ({
  ...stored,
  referencePaths: Object.fromEntries(
    Object.entries(stored.references).map(([name, file]) => [name, referencePath(workspace, file)]),
  ),
});

export async function prepareContract(
  workspace: Workspace,
  db: DuckDb,
  source: ContractSource,
  scratch: string,
): Promise<PreparedContract> {
  const text = await asLazaret(source.text, source.name, { db });
  const { contract, mistakeAt } = await parseContract(db, text, source.name);
  const current = findContract(workspace, contract.dataset);
  const unreadable = (path: Path, file: string | null, error: unknown): Error => {
    const isAbsent = (error as NodeJS.ErrnoException).code === "ENOENT";
    const cause = isAbsent
      ? "does not exist. Its path is relative to the contract."
      : `cannot be read: ${messageOf(error)}`;
    return mistakeAt(path, isLazaretError(error) ? error.message : `The file ${file} ${cause}`);
  };

  const references: PreparedContract["references"] = {};
  const referencePaths: PreparedContract["referencePaths"] = {};
  for (const [name, { file, table }] of Object.entries(contract.references)) {
    try {
      const copy = current?.contract.references[name]?.table === table ? current?.references[name] : undefined;
      const given =
        table === undefined
          ? source.reference(name, file, current)
          : (source.tables?.get(name) ?? (copy && { path: referencePath(workspace, copy), name: table }));
      if (!given) continue;
      const known = await checksumOf(given.path);
      // Touched, so that it is not swept away if no version names it yet.
      const isStored = await utimes(referencePath(workspace, known), new Date(), new Date()).then(
        () => true,
        () => false,
      );
      const path = isStored ? referencePath(workspace, known) : join(scratch, randomUUID());
      references[name] = { ...(isStored ? known : await storeCopy(given.path, path)), name: given.name };
      referencePaths[name] = path;
    } catch (error) {
      throw unreadable(["references", name], file, error);
    }
  }

  const runbook = await source
    .runbook(contract.runbook, current)
    .catch((error) => Promise.reject(unreadable(["runbook"], contract.runbook, error)));
  const steps = await stepsOf(runbook);
  if (steps.length === 0 || steps.includes(""))
    throw mistakeAt(["runbook"], "The runbook needs steps. Start each with a heading such as ## Resolve.");
  const twice = steps.find((step, at) => steps.findIndex((other) => other.toLowerCase() === step.toLowerCase()) !== at);
  if (twice) throw mistakeAt(["runbook"], `The runbook has two steps called "${twice}". Rename one.`);
  const strays = contract.checks.flatMap(({ step, line }) => {
    if (step === null || findStep(steps, step)) return [];
    const advice = didYouMean(step, steps) ?? `Its steps are ${listed(steps)}.`;
    return [{ line: line ?? 1, column: 1, message: `The runbook has no step "${step}". ${advice}` }];
  });
  if (strays.length > 0) throw contractError(source.name, strays);
  return {
    text,
    contract,
    references,
    referencePaths,
    runbook,
    steps,
    digest: computeContractDigest(contract, references),
    refreshes: source.refreshes,
  };
}

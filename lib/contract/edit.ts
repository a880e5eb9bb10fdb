import { existsSync } from "node:fs";
import { z } from "zod";
import { invalid, isLazaretError } from "@/lib/errors";
import { moveIntoPlace, storeInPlace } from "@/lib/workspace/stored-files";
import type { Workspace } from "@/lib/workspace/workspace";
import { withOwnDb } from "@/lib/workspace/workspace-db";
import { type Mistake, mistakesSchema } from "./mistakes";
import { type ContractSource, prepareContract } from "./prepare";
import { contractFromUpload } from "./sources";
import { referencePath, type StoredReference, storedReferenceSchema } from "./version";

const uploadedSchema = storedReferenceSchema.extend({
  sha256: z.string().regex(/^[0-9a-f]{64}$/, "expected the checksum that the upload answered"),
  name: z.string().min(1).max(1000),
});

/** A contract with its files, as it travels over HTTP. A reference is known by its checksum, never by a path. */
export const contractEditSchema = z.strictObject({
  text: z.string().describe("The contract's YAML."),
  references: z
    .record(z.string(), uploadedSchema)
    .optional()
    .describe("Reference name to the answer of POST /references. Any other keeps the file that it has."),
  runbook: z.string().nullable().optional().describe("Markdown; null for the generated runbook. Left out, it stays."),
});
export type ContractEdit = z.infer<typeof contractEditSchema>;

export const versionNoteSchema = z.object({ version: z.int(), at: z.string(), actor: z.string(), via: z.string() });
export type VersionNote = z.infer<typeof versionNoteSchema>;

export const savedContractSchema = z.object({
  ...versionNoteSchema.shape,
  ...contractEditSchema.required().shape,
  dataset: z.string(),
});
export type SavedContract = z.infer<typeof savedContractSchema>;

/** Keeps an uploaded file under its checksum. It is garbage until a saved contract names it. */
export async function keepReference(workspace: Workspace, path: string, name: string): Promise<StoredReference> {
  const checksum = await storeInPlace(path);
  if (checksum.bytes === 0) throw invalid(`${name} is empty.`);
  await moveIntoPlace(path, referencePath(workspace, checksum));
  return { ...checksum, name };
}

export function sourceOfEdit(workspace: Workspace, { references = {}, ...edit }: ContractEdit): ContractSource {
  const files = Object.entries(references).map(([name, file]) => {
    const path = referencePath(workspace, file);
    if (!existsSync(path))
      throw invalid(`The server does not have ${file.name}, the reference ${name}. Upload it again.`);
    return [name, { path, name: file.name }];
  });
  return contractFromUpload(workspace, { ...edit, references: Object.fromEntries(files) });
}

export async function mistakesIn(workspace: Workspace, edit: ContractEdit): Promise<Mistake[]> {
  try {
    const source = sourceOfEdit(workspace, edit);
    await withOwnDb(workspace, (db, scratch) => prepareContract(workspace, db, source, scratch));
    return [];
  } catch (error) {
    if (!isLazaretError(error)) throw error;
    return mistakesSchema.safeParse(error.details).data?.mistakes ?? [{ line: 1, column: 1, message: error.message }];
  }
}

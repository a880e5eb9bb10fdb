import { z } from "zod";
import { notFound } from "@/lib/errors";
import { listed } from "@/lib/words";
import { checksumSchema } from "@/lib/workspace/stored-files";
import { query, type Workspace } from "@/lib/workspace/workspace";
import type { Contract } from "./contract";
import { didYouMean } from "./did-you-mean";
import { computeContractDigest } from "./digest";
import { mapStoredContract, storedContractSchema } from "./stored-contract";

export const storedReferenceSchema = checksumSchema.extend({ name: z.string() });
export type StoredReference = z.infer<typeof storedReferenceSchema>;

/** The body of a `contract` entry. */
const contractBodySchema = z.object({
  version: z.int(),
  text: z.string(),
  contract: storedContractSchema.transform<Contract>(mapStoredContract),
  references: z.record(z.string(), storedReferenceSchema),
  /** The team's own Markdown; null for the generated runbook. */
  runbook: z.string().nullable(),
  steps: z.array(z.string()),
});
export type ContractBody = z.infer<typeof contractBodySchema>;

export interface ContractVersion extends ContractBody {
  /** Computed on reading by `computeContractDigest`. The digest that format 1 stored is ignored. */
  digest: string;
  dataset: string;
  at: string;
  actor: string;
  via: string;
}

export const referencePath = (workspace: Workspace, { sha256 }: Pick<StoredReference, "sha256">): string =>
  workspace.path("references", sha256);

const versions = query
  .selectFrom("contracts")
  .innerJoin("entries", "entries.seq", "contracts.seq")
  .select(["contracts.dataset", "at", "actor", "via", "body"])
  .orderBy("version", "desc");

const versionOf = ({
  body,
  ...entry
}: Pick<ContractVersion, "dataset" | "at" | "actor" | "via"> & { body: string }): ContractVersion => {
  const parsed = contractBodySchema.parse(JSON.parse(body));
  return { ...entry, ...parsed, digest: computeContractDigest(parsed.contract, parsed.references) };
};

/** Newest first. */
export const contractVersions = (workspace: Workspace, dataset: string): ContractVersion[] =>
  workspace.all(versions.where("contracts.dataset", "=", dataset)).map(versionOf);

/** The current version, unless one is named. */
export function findContract(workspace: Workspace, dataset: string, version?: number): ContractVersion | undefined {
  const ofDataset = versions.where("contracts.dataset", "=", dataset).limit(1);
  const row = workspace.get(version === undefined ? ofDataset : ofDataset.where("version", "=", version));
  return row && versionOf(row);
}

export function getContract(workspace: Workspace, dataset: string, version?: number): ContractVersion {
  const found = findContract(workspace, dataset, version);
  if (found) return found;
  if (version !== undefined) throw notFound(`${dataset} has no contract version ${version}.`);
  const known = datasetNames(workspace);
  const hint = known.length > 0 ? ` ${didYouMean(dataset, known) ?? `The workspace has ${listed(known)}.`}` : "";
  throw notFound(`There is no dataset "${dataset}".${hint}`);
}

export const datasetNames = (workspace: Workspace): string[] =>
  workspace
    .all(query.selectFrom("contracts").select("dataset").distinct().orderBy("dataset"))
    .map(({ dataset }) => dataset);

import { isDeepStrictEqual } from "node:util";
import { hashCanonicalJson } from "@/lib/canonical-json";
import type { Check, Contract } from "./contract";

/** A field with one of these values is left out of the digest. List each new key whose default is not null. */
const CONTRACT_DEFAULTS: Partial<Contract> = {
  key: [],
  references: {},
  extraColumns: "keep",
  timezone: "UTC",
  read: {},
};
const CHECK_DEFAULTS: Partial<Check> = { acrossRuns: false, implicit: false };

/**
 * Identifies a contract with its reference files: the same bytes under the same digest are the same run.
 * Comments, layout, file paths, key order, default values and implicit checks do not affect it.
 */
export function computeContractDigest(contract: Contract, referenceFiles: Record<string, { sha256: string }>): string {
  const references = Object.entries(contract.references).map(([name, reference]) => [
    name,
    { ...reference, file: referenceFiles[name]?.sha256 },
  ]);
  const checks = contract.checks
    .filter(({ implicit }) => !implicit)
    .map((check) => ({
      ...omitDefaults(check, CHECK_DEFAULTS),
      where: check.where?.text,
      condition: check.condition?.text,
      line: null,
    }));
  return hashCanonicalJson({
    ...omitDefaults({ ...contract, references: Object.fromEntries(references) }, CONTRACT_DEFAULTS),
    checks,
    runbook: null,
  });
}

function omitDefaults(fields: object, defaults: Record<string, unknown>): object {
  return Object.fromEntries(Object.entries(fields).filter(([key, value]) => !isDeepStrictEqual(value, defaults[key])));
}

import { expect, test } from "vitest";
import { withDuckDb } from "@/lib/engine/duckdb";
import { computeContractDigest } from "./digest";
import { parseContract } from "./parse";
import { mapStoredContract, storedContractSchema } from "./stored-contract";

const TEXT = `dataset: d
references: { stores: stores.csv }
columns:
  id: { type: integer, unique: true }
  store: { type: string, references: stores.id }
checks:
  - { id: positive, expression: id > 0, where: store = 'a' }
`;
const FILES = { stores: { sha256: "a" } };
const parse = async (text) => (await withDuckDb((db) => parseContract(db, text, "d.yaml"))).contract;
const reverseKeys = (object) => Object.fromEntries(Object.entries(object).reverse());

test("the digest ignores key order, null fields, implicit checks, comments and file paths", async () => {
  const contract = await parse(TEXT);
  const implicitCheck = { ...contract.checks[0], id: "added", kind: "added", implicit: true };
  const variants = [
    reverseKeys({ ...contract, checks: contract.checks.map(reverseKeys) }),
    { ...contract, added: null, checks: contract.checks.map((check) => ({ ...check, added: null })) },
    { ...contract, checks: [...contract.checks, implicitCheck] },
    await parse(`# Comment\ntimezone: UTC\n${TEXT.replace("stores.csv", "other.csv")}`),
    mapStoredContract(storedContractSchema.parse(JSON.parse(JSON.stringify(contract)))),
  ];
  for (const variant of variants)
    expect(computeContractDigest(variant, FILES)).toBe(computeContractDigest(contract, FILES));
});

test("the digest changes with each setting, check and reference file", async () => {
  const texts = [
    ...["", "timezone: Europe/Berlin", "extra_columns: warn", "key: id", "read: { missing: [] }"].map(
      (line) => TEXT + line,
    ),
    TEXT.replace("id > 0", "id > 1"),
    TEXT.replace("'a'", "'b'"),
    `${TEXT}  - { row_count: { min: 0 } }`,
  ];
  const digests = [computeContractDigest(await parse(TEXT), { stores: { sha256: "b" } })];
  for (const text of texts) digests.push(computeContractDigest(await parse(text), FILES));
  expect(new Set(digests).size).toBe(digests.length);
});

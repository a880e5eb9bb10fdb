import { createHash } from "node:crypto";

/** SHA-256 of `value` as JSON, with object keys sorted and null fields omitted. */
export function hashCanonicalJson(value: object): string {
  const json = JSON.stringify(value, (_key, nested: unknown) => {
    if (typeof nested !== "object" || nested === null || Array.isArray(nested)) return nested;
    const fields = Object.entries(nested).filter(([, field]) => field !== null);
    return Object.fromEntries(fields.sort(([left], [right]) => (left < right ? -1 : 1)));
  });
  return createHash("sha256").update(json).digest("hex");
}

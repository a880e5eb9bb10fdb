import { hashCanonicalJson } from "@/lib/canonical-json";

/** The fields of a stored check that decide which rows fail it. */
export interface CheckDefinition {
  kind: string;
  column: string | null;
  argument: unknown;
  where: { text: string } | null;
  acrossRuns: boolean;
}

/** Stored in `check_definitions` and in the coverage tallies, so a change to its result needs a migration. */
export function computeCheckDigest({ kind, column, argument, where, acrossRuns }: CheckDefinition): string {
  const trimmedArgument = kind === "expression" || kind === "aggregate" ? String(argument).trim() : argument;
  return hashCanonicalJson({ kind, column, argument: trimmedArgument, where: where?.text.trim(), acrossRuns }).slice(
    0,
    16,
  );
}

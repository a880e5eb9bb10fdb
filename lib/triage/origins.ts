import { sql } from "kysely";
import { type Entry, entriesOfRun } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { decisionBody } from "./decision";
import { type CountedOrigin, DECISION_ACTIONS, type Origin, originSchema } from "./decision-schema";

/** The decisions with the ledger numbers `seqs`, by `seq`, oldest first. */
export function loadOrigins(workspace: Workspace, seqs: number[]): Map<number, Origin> {
  if (seqs.length === 0) return new Map();
  const entries = query
    .selectFrom("entries")
    .select(["seq", "id as decision", "action", "actor", "at", "reason"])
    .where("seq", "in", sql<number>`(SELECT value FROM json_each(${JSON.stringify(seqs)}))`)
    .orderBy("seq");
  return new Map(workspace.all(entries).map((entry) => [entry.seq, originSchema.parse(entry)]));
}

const listOriginCounts = (entry: Pick<Entry, "body">): [seq: number, rowCount: number][] =>
  decisionBody(entry).parts.flatMap(({ origins }) => origins ?? []);

/** The original decisions of a carry, oldest first. Empty for other decisions, and for a carry of format 1. */
export function listCarriedOrigins(workspace: Workspace, entry: Pick<Entry, "body">): CountedOrigin[] {
  const rowCounts = new Map(listOriginCounts(entry));
  return [...loadOrigins(workspace, [...rowCounts.keys()])].map(([seq, origin]) => ({
    ...origin,
    count: rowCounts.get(seq) ?? 0,
  }));
}

/** Every decision that can be the latest original decision of a row of `runId`: its own, and those carried to it. */
export function loadRunOrigins(workspace: Workspace, runId: string): (Origin & { seq: number; isCarried: boolean })[] {
  const entries = entriesOfRun(workspace, runId, DECISION_ACTIONS);
  const ownSeqs = new Set(entries.map(({ seq }) => seq));
  const carriedSeqs = entries
    .filter(({ action }) => action === "carry")
    .flatMap((entry) => listOriginCounts(entry).map(([seq]) => seq));
  return [...loadOrigins(workspace, [...ownSeqs, ...carriedSeqs])].map(([seq, origin]) => ({
    ...origin,
    seq,
    isCarried: !ownSeqs.has(seq),
  }));
}

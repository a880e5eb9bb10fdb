import { z } from "zod";
import type { RowCheck } from "@/lib/checks/compile";
import type { FeedFindings, InputType } from "@/lib/checks/kind";
import type { Check } from "@/lib/contract/contract";
import type { PreparedContract } from "@/lib/contract/prepare";
import type { DuckDb } from "@/lib/engine/duckdb";
import { invalid } from "@/lib/errors";
import type { Reading } from "@/lib/intake/reading";
import type { Sql } from "@/lib/sql/quote";
import type { Workspace } from "@/lib/workspace/workspace";
import { loadReferences } from "./load-references";
import { historyRuns, loadAcceptedRows, type Place } from "./other-runs";

/** What checks may look at besides the rows. */
export interface Surroundings {
  workspace: Workspace;
  prepared: PreparedContract;
  place: Place;
  reading: Reading;
  scratch: string;
  inputType: InputType;
  feed: FeedFindings;
  crossRunChecks: Check[];
  /** Makes the relation `table` with the keys of `check` that other runs have accepted. */
  loadTakenKeys(check: Check, table: Sql): Promise<void>;
}

export const needs = (checks: RowCheck[], table: string): boolean =>
  checks.some((check) => check.needs.some((need) => need.table === table));

export const listCrossRunNeeds = (checks: RowCheck[]): { table: Sql; uniqueCheck: Check }[] =>
  checks.flatMap((check) => check.needs.filter((need) => "uniqueCheck" in need));

/** Makes the history and the references that the checks' lookups select from. Returns notices. */
export async function loadNeeds(
  db: DuckDb,
  checks: RowCheck[],
  {
    workspace,
    prepared,
    place,
    reading,
    scratch,
  }: Pick<Surroundings, "workspace" | "prepared" | "place" | "reading" | "scratch">,
): Promise<string[]> {
  if (needs(checks, "history"))
    await loadAcceptedRows(db, workspace, "history", historyRuns(workspace, place), reading);
  const references = checks.flatMap((check) => check.needs.filter((need) => "reference" in need));
  return loadReferences(db, prepared, references, scratch);
}

/** Makes each check's lookup table. Returns why, by check id, for those that turn out to have nothing to judge by. */
export async function buildLookups(db: DuckDb, checks: RowCheck[]): Promise<Map<string, string>> {
  const skipped = new Map<string, string>();
  for (const { check, lookup } of checks) {
    if (!lookup) continue;
    await db.run(`CREATE TEMP TABLE ${lookup.table} AS ${lookup.query}`);
    if (!lookup.ifEmpty && !lookup.stops) continue;
    const stop = lookup.stops ? `min(CASE WHEN ${lookup.stops.when} THEN ${lookup.stops.message} END)` : "NULL";
    const found = await db.one(
      `SELECT count(*) AS size, ${stop} AS stop FROM ${lookup.table}`,
      z.object({ size: z.number(), stop: z.string().nullable() }),
    );
    if (found.stop !== null) throw invalid(found.stop);
    if (found.size === 0 && lookup.ifEmpty) skipped.set(check.id, lookup.ifEmpty);
  }
  return skipped;
}

import { z } from "zod";
import { columnsOf } from "@/lib/checks/registry";
import type { Check } from "@/lib/contract/contract";
import { DIMENSIONS, SEVERITIES } from "@/lib/contract/vocabulary";
import type { DuckDb } from "@/lib/engine/duckdb";
import { countsOf } from "@/lib/run/counts";
import { ROW } from "@/lib/sql/rows";
import type { Workspace } from "@/lib/workspace/workspace";
import { checksMatching, failuresWanted, isFiltered, statusesOf, warningChecks } from "../filter";
import { type Filter, NOW_PASSES } from "../filter-schema";
import { hasMark, MARKS } from "../marks";
import { countStates, statesSchema } from "../outcome";
import { runsIn } from "./outline";
import { FACETS, type Facet, type Facets, VIEW_STATES, type View, type ViewState } from "./review-schema";
import { filterIn, keyOf, matching, reachesPlainRows, remembered, type Source, withSources } from "./source";

const VALUES: Record<Facet, (check: Check) => string[]> = {
  severity: ({ severity }) => [severity],
  dimension: ({ dimension }) => [dimension],
  column: columnsOf,
};

type Tally = Map<string, number>;
const add = (tally: Tally, value: string, rows: number): Tally => tally.set(value, (tally.get(value) ?? 0) + rows);

/** For each value of each facet, the rows that the view would show with that value in place of its own. */
export function facetsOf(workspace: Workspace, view: View): Promise<Facets> {
  const runs = runsIn(workspace, view).filter(({ row }) => !row.purged);
  const filter = filterIn(view);
  return remembered(keyOf(runs, "facets", view.state, filter), () =>
    withSources(workspace, runs, view, async (db, sources) => {
      const tallies = { state: new Map(), severity: new Map(), dimension: new Map(), column: new Map() };
      for (const source of sources) {
        const states = VIEW_STATES.filter(
          (state) => !(source.run.record.lake && reachesPlainRows(source, state, filter)),
        );
        const counts = await countByState(db, source, filter);
        for (const state of states) add(tallies.state, state, counts[state]);
        const sets = await failedTogether(db, source, view.state, filter);
        for (const facet of FACETS) {
          const checks =
            checksMatching(source.run, { ...filter, [facet]: undefined }) ?? source.run.version.contract.checks;
          for (const { ids, rows } of sets) {
            const failed = checks.filter(({ id }) => ids.includes(id));
            for (const value of new Set(failed.flatMap(VALUES[facet]))) add(tallies[facet], value, rows);
          }
        }
      }
      const inOrder = (tally: Tally, values: readonly string[]): Facets[Facet] =>
        values.flatMap((value) => (tally.has(value) ? { value, rows: tally.get(value) ?? 0 } : []));
      return {
        state: inOrder(tallies.state, VIEW_STATES),
        severity: inOrder(tallies.severity, SEVERITIES),
        dimension: inOrder(tallies.dimension, DIMENSIONS),
        column: inOrder(tallies.column, [...tallies.column.keys()].sort()).sort((a, b) => b.rows - a.rows),
      };
    }),
  );
}

async function countByState(db: DuckDb, source: Source, filter: Filter): Promise<Record<ViewState, number>> {
  const { run } = source;
  if (!isFiltered(filter)) return { ...countsOf(run.row), all: run.row.total };
  const count = (state: ViewState): Promise<number> => db.count(`FROM ${matching(source, state, filter)}`);
  const { held } = await db.one(
    `SELECT ${countStates(matching(source, "held", filter))} AS held`,
    z.object({ held: statesSchema }),
  );
  const isOnFailures = checksMatching(run, filter) !== null || filter.cause !== undefined;
  // The clean rows are many, and no decision changes them.
  const clean =
    isOnFailures && warningChecks(run).length === 0
      ? 0
      : await remembered(JSON.stringify([run.dir, "clean", filter]), () => count("clean"));
  const all = clean + held.open + held.released + held.fixed + held.rejected;
  return { ...held, open: isOnFailures ? await count("open") : held.open, clean, all };
}

/** How many rows fail each set of checks. There are few such sets, and every facet can be counted from them. */
async function failedTogether(
  db: DuckDb,
  source: Source,
  state: ViewState,
  { check, cause, q, pick, entry }: Filter,
): Promise<{ ids: string[]; rows: number }[]> {
  const rows = matching(source, state, { q, pick, entry, cause: cause === NOW_PASSES ? cause : undefined });
  const { run, schema } = source;
  const { marked, rest } = failuresWanted(run, { check, cause }, statusesOf(state));
  const others = `SELECT ${ROW}, list("check") AS others FROM ${schema}.failures WHERE ${rest ?? "false"} GROUP BY ${ROW}`;
  const sets = await db.all(
    `SELECT CAST([${marked.map((one) => hasMark(run, [one])).join(", ")}] AS BOOLEAN[]) AS marks, CAST(others AS VARCHAR[]) AS others, rows FROM (
      SELECT ${MARKS}, others, count(*) AS rows FROM ${rows} ${marked.length > 0 ? "LEFT" : ""} JOIN (${others}) USING (${ROW}) GROUP BY ALL)`,
    z.object({ marks: z.array(z.boolean()), others: z.array(z.string()).nullable(), rows: z.number() }),
  );
  return sets.map((set) => ({
    ids: [...marked.filter((_, at) => set.marks[at]).map(({ id }) => id), ...(set.others ?? [])],
    rows: set.rows,
  }));
}

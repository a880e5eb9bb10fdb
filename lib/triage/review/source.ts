import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { DuckDb } from "@/lib/engine/duckdb";
import { oncePerProcess } from "@/lib/installation";
import type { Run } from "@/lib/run/run";
import { cleanRowsAtHand } from "@/lib/run/stored-rows";
import { allOf, literal, type Sql } from "@/lib/sql/quote";
import type { Workspace } from "@/lib/workspace/workspace";
import { withWorkspaceDb } from "@/lib/workspace/workspace-db";
import { columnList } from "../accepted-rows";
import { checksMatching, filterCondition, statusesOf } from "../filter";
import { type Filter, filterSchema, NOW_PASSES } from "../filter-schema";
import { refreshFailures } from "../live-failures";
import { MARKS } from "../marks";
import type { Projection } from "../projection";
import { withProjection } from "../projections";
import { columnsWithout } from "../search";
import { makeUnjudgedPick } from "../unjudged";
import type { ViewState } from "./review-schema";

/** A run whose projection and live failures are up to date. Several can be read in one query. */
export interface Source {
  run: Run;
  schema: Sql;
  editedColumns: Projection["editedColumns"];
  /** The positions of columns in which no row has the text that is searched for. */
  ruledOut: number[];
}

export async function withSources<Result>(
  workspace: Workspace,
  runs: Run[],
  { q, pick }: Pick<Filter, "q" | "pick">,
  read: (db: DuckDb, sources: Source[]) => Promise<Result>,
): Promise<Result> {
  const sources: Source[] = [];
  for (const run of runs) {
    await makeUnjudgedPick(workspace, run, pick);
    await withProjection(workspace, run, async (bench) => {
      await refreshFailures(bench);
      const { schema, editedColumns } = bench.projection;
      sources.push({ run, schema, editedColumns, ruledOut: await columnsWithout(bench.db, bench.projection, q) });
    });
  }
  return withWorkspaceDb(workspace, (db) => read(db, sources));
}

/** The columns of `lib/sql/rows`, `_state` and `MARKS`, for the rows of one state. `held` is all but the clean ones. */
export function rowsIn({ run, schema }: Source, state: ViewState | "held"): Sql {
  const held = `SELECT ${columnList(run)}, _state, ${MARKS} FROM ${schema}.held`;
  const clean = `SELECT ${columnList(run)}, 'clean' AS _state, 0 AS ${MARKS} FROM ${cleanRowsAtHand(run)}`;
  if (state === "held") return `(${held})`;
  if (state === "all") return `(${held} UNION ALL ${clean})`;
  return state === "clean" ? `(${clean})` : `(${held} WHERE _state = ${literal(state)})`;
}

/** The rows that a view shows. For open rows it is the condition by which a decision chooses "all matching". */
export function matching(source: Source, state: ViewState | "held", filter: Filter): Sql {
  const condition = allOf([
    filterCondition(source.run, filter, statusesOf(state === "held" ? "all" : state), source.ruledOut),
    filter.cause === NOW_PASSES && "_state = 'open'",
  ]);
  return `(WITH failures AS NOT MATERIALIZED (FROM ${source.schema}.failures), images AS NOT MATERIALIZED (FROM ${source.schema}.images) FROM ${rowsIn(source, state)} WHERE ${condition})`;
}

/** Whether a view would have clean rows with no warning, which a run in a lake leaves on its cluster. */
export const reachesPlainRows = ({ run }: Source, state: ViewState, filter: Filter): boolean =>
  (state === "clean" || state === "all") &&
  checksMatching(run, filter) === null &&
  filter.cause === undefined &&
  filter.pick === undefined &&
  filter.entry === undefined;

export const filterIn = (view: Filter): Filter => z.object(filterSchema.shape).parse(view);

/** Names a question about runs as they stand: any decision on one of them gives another name. */
export const keyOf = (runs: Run[], ...question: unknown[]): string =>
  JSON.stringify([runs.map(({ dir, row }) => [dir, row.head, row.purged]), question]);

const answers = oncePerProcess("review-answers", () => new LRUCache<string, Promise<unknown>>({ max: 500 }));

/** Works an answer out once, however many ask for it meanwhile. */
export function remembered<Answer>(key: string, workOut: () => Promise<Answer>): Promise<Answer> {
  const known = answers.get(key);
  if (known) return known as Promise<Answer>;
  const answer = workOut();
  answers.set(key, answer);
  answer.catch(() => answers.delete(key));
  return answer;
}

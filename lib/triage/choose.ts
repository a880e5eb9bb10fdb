import { z } from "zod";
import { quarantines } from "@/lib/checks/registry";
import type { Check } from "@/lib/contract/contract";
import { invalid, notFound, refused } from "@/lib/errors";
import { checkOfRun } from "@/lib/run/failures";
import type { Run, RunFacts } from "@/lib/run/run";
import { foundFailures } from "@/lib/run/stored-rows";
import { allOf, type Sql } from "@/lib/sql/quote";
import { isOneOf, ROW } from "@/lib/sql/rows";
import { counted, listed } from "@/lib/words";
import { query } from "@/lib/workspace/workspace";
import type { DecisionAction, Selection } from "./decision-schema";
import { checksMatching, filterCondition, readsOnlyMarks } from "./filter";
import type { Filter } from "./filter-schema";
import { refreshFailures } from "./live-failures";
import type { Bench } from "./projections";
import { withStanding } from "./standing";

/** The selected rows of `held`, all open, with their `_waived` and `_edits`. */
export const CHOSEN: Sql = "chosen";

export const filterOf = ({ filter, check }: Selection): Filter => ({
  ...filter,
  ...(check !== undefined && { check }),
});

export function requireSound(selection: Selection, runs: Run[]): void {
  const [first] = runs;
  if (new Set(runs.map(({ id }) => id)).size < runs.length) throw invalid("A selection names each run once.");
  if (runs.some(({ row }) => row.dataset !== first?.row.dataset))
    throw invalid("A decision is on the runs of one dataset.");
  const { check } = filterOf(selection);
  if (check === undefined || !first) return;
  const { level } = checkOfRun(runs.find(({ record }) => record.checks.some(({ id }) => id === check)) ?? first, check);
  if (level === "file")
    throw invalid(`${check} judges the file, not its rows. To let a blocked run go on, unblock it.`);
}

/** The checks that a selection is about, or null if it is about whole rows. */
export const checksOf = (run: RunFacts, selection: Selection): Check[] | null =>
  checksMatching(run, filterOf(selection));

/** For a release, a check also selects the rows that failed it and no longer do. */
function getSelectedStatuses({ check }: Selection, action?: DecisionAction): string[] | undefined {
  if (check === undefined) return undefined;
  return action === "release" ? ["fails", "passes"] : ["fails"];
}

/** The condition on `held` that the selected rows meet, apart from being open. */
export function buildSelectionCondition(run: RunFacts, selection: Selection, action?: DecisionAction): Sql {
  const { rows, except = [] } = selection.runs.find((part) => part.run === run.id) ?? {};
  return allOf([
    rows ? isOneOf(rows) : filterCondition(run, filterOf(selection), getSelectedStatuses(selection, action)),
    except.length > 0 && `NOT ${isOneOf(except)}`,
  ]);
}

/** Makes `CHOSEN` and counts it. */
export async function choose(bench: Bench, selection: Selection, action?: DecisionAction): Promise<number> {
  const { run } = bench.projection;
  const { rows, except = [] } = selection.runs.find((part) => part.run === run.id) ?? {};
  const filter = filterOf(selection);
  const statuses = getSelectedStatuses(selection, action);
  if (!rows) await refreshFailures(bench);
  const open = `FROM held WHERE ${allOf(["_state = 'open'", buildSelectionCondition(run, selection, action)])}`;
  // These read their rows once or twice, and are worked out again if `held` moves meanwhile, so they need no copy.
  if ((action === "release" || action === "reject") && !rows && readsOnlyMarks(run, filter, statuses)) {
    await bench.db.run(`CREATE TEMP VIEW ${CHOSEN} AS FROM ${withStanding(`(${open})`)}`);
    return bench.db.count(open);
  }
  const written = await bench.db.write(`CREATE TEMP TABLE ${CHOSEN} AS FROM ${withStanding(`(${open})`)}`);
  const named = new Set(rows);
  for (const row of except) named.delete(row);
  if (rows && written < named.size) throw await whyNotOpen(bench, [...named]);
  return written;
}

async function whyNotOpen({ workspace, db, projection: { run } }: Bench, named: number[]): Promise<Error> {
  const { total } = run.record.counts;
  const beyond = named.filter((row) => row > total);
  if (beyond.length > 0)
    return notFound(`Run ${run.id} has ${counted(total, "row")}, so there is no row ${listed(beyond, "or")}.`);
  const closed = await db.all(
    `SELECT ${ROW} AS "row", coalesce(CAST(_state AS VARCHAR), 'clean') AS state, _seq AS seq FROM (SELECT unnest(CAST('[${named.join()}]' AS BIGINT[])) AS ${ROW})
      LEFT JOIN held USING (${ROW}) WHERE _state IS DISTINCT FROM 'open' ORDER BY 1 LIMIT 100`,
    z.object({ row: z.number(), state: z.string(), seq: z.number().nullable() }),
  );
  const origins = await db.all(
    `SELECT ${ROW} AS "row", _origins[-1] AS seq FROM images SEMI JOIN held USING (${ROW}, _seq)
      WHERE len(_origins) > 0 AND ${ROW} IN (${[0, ...closed.map(({ row }) => row)].join()})`,
    z.object({ row: z.number(), seq: z.number() }),
  );
  const conflicts = closed.map(({ row, state, seq }) => {
    const originSeq = origins.find((origin) => origin.row === row)?.seq;
    const entry = workspace.get(
      query
        .selectFrom("entries")
        .select(["id as decision", "action", "actor", "at", "reason"])
        .where("seq", "=", originSeq ?? seq ?? 0),
    );
    return { run: run.id, row, state, ...entry, is_carried: originSeq !== undefined };
  });
  const sentences = conflicts.slice(0, 3).map(({ row, state, actor, at, action, decision, reason, is_carried }) => {
    if (!decision) return `Row ${row} is clean, so there is nothing to decide.`;
    const outcome = action === "supersede" ? "closed as outdated" : state;
    return `Row ${row} was already ${outcome} by ${actor}${is_carried ? ` at ${at}, in an earlier run` : ""} ("${reason}", decision ${decision}).`;
  });
  return refused(
    [...sentences, ...(conflicts.length > 3 ? ["Other rows are not open either."] : []), "Nothing was changed."].join(
      " ",
    ),
    { conflicts },
  );
}

/** The step that the contract gives the check being decided, if it gives one. */
export async function stepOfChecks({ db, projection: { run } }: Bench, selection: Selection): Promise<string | null> {
  const withStep = (checksOf(run, selection) ?? run.version.contract.checks).filter(
    (check) => check.step !== null && quarantines(check),
  );
  if (withStep.length === 0) return null;
  const found = await db.all(
    `SELECT DISTINCT "check" AS id FROM ${foundFailures(run)} WHERE "row" IN (SELECT ${ROW} FROM ${CHOSEN})`,
    z.object({ id: z.string() }),
  );
  return withStep.find((check) => found.some(({ id }) => id === check.id))?.step ?? null;
}

import { z } from "zod";
import { columnsOf, quarantines } from "@/lib/checks/registry";
import { cellOf, sharesValues } from "@/lib/checks/scope";
import { failedAny, judged } from "@/lib/checks/verdicts";
import { findKeyCheck } from "@/lib/contract/record-key";
import { invalid, refused } from "@/lib/errors";
import { listCrossRunNeeds } from "@/lib/run/build-lookups";
import { literal } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { CHOSEN } from "./choose";
import type { Keep } from "./decision-schema";
import { heldChecks, settingOf } from "./held-checks";
import { type Notes, OUTCOME } from "./outcome";
import type { Bench } from "./projections";
import { stateOf, withStanding } from "./standing";

/**
 * In each chosen row's group of open duplicates, keeps one and rejects the rest. It waives nothing: the kept row is
 * accepted because it then passes, and stays open if it has another failure or a twin that is already accepted.
 * Where another run has accepted the record's key, that row is the first copy: keeping a later one displaces it.
 */
export async function keep(bench: Bench, { check: id, keep: which }: Keep): Promise<Notes> {
  const { db, projection } = bench;
  const setting = settingOf(projection.run);
  const { contract } = projection.run.version;
  const check = contract.checks.find((one) => one.id === id && one.kind === "unique" && quarantines(one));
  if (!check) throw invalid(`${id} is not a unique check that quarantines, so it has no duplicates to keep one of.`);
  const key = columnsOf(check)
    .map((name) => cellOf(setting, name).value)
    .join(", ");
  const alike = `(FROM held WHERE _state = 'open' AND ${sharesValues(setting, columnsOf(check), CHOSEN)})`;
  await db.run(`CREATE TEMP TABLE candidates AS FROM ${withStanding(alike)}`);
  const unique = (await heldChecks(bench, "candidates")).filter((one) => one.check.id === id);
  const [takenKeys] = check === findKeyCheck(contract) && !projection.run.record.lake ? listCrossRunNeeds(unique) : [];
  const isTaken = takenKeys ? `${ROW} IN (SELECT ${ROW} FROM ${takenKeys.table})` : "false";
  const keeper = {
    first: `min(${ROW}) FILTER (NOT is_taken)`,
    last: `max(${ROW})`,
    selected: `min(${ROW}) FILTER (is_chosen)`,
  }[which];
  await db.run(`CREATE TEMP TABLE members AS
    SELECT ${ROW}, _waived, _edits, is_taken, coalesce(${ROW} = ${keeper} OVER copies, false) AS is_kept, count(*) FILTER (is_chosen) OVER copies AS choices
    FROM (SELECT *, ${ROW} IN (SELECT ${ROW} FROM ${CHOSEN}) AS is_chosen, ${isTaken} AS is_taken FROM ${judged("candidates", unique, { live: true })} WHERE ${failedAny(unique)})
    WINDOW copies AS (PARTITION BY ${key}) QUALIFY choices > 0;
    CREATE TEMP TABLE kept AS FROM candidates WHERE ${ROW} IN (SELECT ${ROW} FROM members WHERE is_kept)`);
  const { most } = await db.one(
    "SELECT coalesce(max(choices), 0) AS most FROM members",
    z.object({ most: z.number() }),
  );
  if (which === "selected" && most > 1)
    throw refused("Two of the selected rows are copies of each other. Select one row of each group to keep.");

  const rejected = `SELECT ${ROW} FROM members WHERE NOT is_kept`;
  const checks = await heldChecks(bench, "kept", { rejected, withinRun: takenKeys && check });
  const hasTwinInRun = failedAny(checks.filter((one) => one.check === check));
  const waived = `CASE WHEN _displaces AND NOT list_contains(_waived, ${literal(id)}) THEN list_append(_waived, ${literal(id)}) ELSE _waived END`;
  await db.run(`CREATE TEMP TABLE ${OUTCOME} AS
    SELECT ${ROW}, ${stateOf(checks)} AS _state, ${waived} AS _waived, _edits, _displaces FROM (
      SELECT *, ${ROW} IN (SELECT ${ROW} FROM members WHERE is_taken) AND NOT ${hasTwinInRun} AS _displaces
      FROM ${judged("kept", checks, { live: true })})
    UNION ALL SELECT ${ROW}, 'rejected', _waived, _edits, false FROM members WHERE NOT is_kept`);
  return (await db.exists(`FROM ${OUTCOME} WHERE _displaces`)) ? { displaces: true } : {};
}

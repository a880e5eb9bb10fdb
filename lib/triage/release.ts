import { z } from "zod";
import type { RowCheck } from "@/lib/checks/compile";
import { canBeWaived, columnsOf } from "@/lib/checks/registry";
import { failedAny, judged } from "@/lib/checks/verdicts";
import type { Check } from "@/lib/contract/contract";
import { findKeyCheck } from "@/lib/contract/record-key";
import { refused } from "@/lib/errors";
import { listCrossRunNeeds } from "@/lib/run/build-lookups";
import { isVersioned } from "@/lib/run/run-graph";
import { foundFailures } from "@/lib/run/stored-rows";
import { allOf, literal, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { counted, listed } from "@/lib/words";
import { CHOSEN } from "./choose";
import { heldChecks } from "./held-checks";
import { NO_WAIVERS, type Notes, OUTCOME } from "./outcome";
import type { Bench } from "./projections";
import { isUnwaived, stateOf, withStanding } from "./standing";

/** Waives the chosen rows' failures of the checks in `only`, or all of their failures. */
export async function release(bench: Bench, only: Check[] | null): Promise<Notes> {
  const checks = await heldChecks(bench, CHOSEN);
  const waiving = checks.filter(({ check }) => only?.some(({ id }) => id === check.id) ?? true);
  // Another run may have accepted a row's key since it was judged. Nobody has seen that failure, so the row stays open
  // and shows it.
  const crossRunChecks = only ? [] : listCrossRunNeeds(checks).map(({ uniqueCheck }) => uniqueCheck);
  const isKnown = ({ check }: RowCheck): Sql | false =>
    crossRunChecks.includes(check) &&
    `(_seq IS NOT NULL OR ${ROW} IN (SELECT "row" FROM ${foundFailures(bench.projection.run)} WHERE "check" = ${literal(check.id)}))`;
  const newly = waiving.map(
    (one) => `CASE WHEN ${allOf([isUnwaived(one), isKnown(one)])} THEN [${literal(one.check.id)}] END`,
  );
  const remaining = checks.filter((one) => !waiving.includes(one) || crossRunChecks.includes(one.check));
  await bench.db.run(`CREATE TEMP TABLE ${OUTCOME} AS
    SELECT ${ROW}, ${stateOf(remaining, crossRunChecks.length > 0 ? "list_concat(_waived, newly)" : "_waived")} AS _state, list_concat(_waived, newly) AS _waived, _edits, newly FROM (
      SELECT *, list_concat(${[NO_WAIVERS, ...newly].join(", ")}) AS newly
      FROM ${judged(CHOSEN, checks, { live: true })})`);
  const counts = await bench.db.all(
    `SELECT id, count(*) AS rows, min(${ROW}) AS first FROM (SELECT ${ROW}, unnest(newly) AS id FROM ${OUTCOME}) GROUP BY id ORDER BY id`,
    z.object({ id: z.string(), rows: z.number(), first: z.number() }),
  );
  const firm = counts.find(({ id }) => waiving.some(({ check }) => check.id === id && !canBeWaived(check)));
  if (firm) {
    const subject =
      firm.rows === 1 ? `Row ${firm.first} fails` : `${counted(firm.rows, "row")}, from row ${firm.first}, fail`;
    throw refused(`${subject} ${firm.id}, which cannot be waived: the value has no typed form. Fix or reject instead.`);
  }
  const { record, version } = bench.projection.run;
  const keyCheck = isVersioned(record.loadMode) ? findKeyCheck(version.contract) : undefined;
  if (keyCheck && counts.some(({ id }) => id === keyCheck.id)) await assertOneReleasePerKey(bench, keyCheck);
  return { waived: counts.map(({ id, rows }) => [id, rows]) };
}

/** Under `upsert` and `snapshot` a key has one row downstream, so its check is waived for at most one row of a run. */
async function assertOneReleasePerKey(bench: Bench, keyCheck: Check): Promise<void> {
  const id = literal(keyCheck.id);
  await bench.db.run(`CREATE TEMP TABLE waiving AS
    FROM ${CHOSEN} WHERE ${ROW} IN (SELECT ${ROW} FROM ${OUTCOME} WHERE list_contains(newly, ${id}))`);
  const unwaived = `SELECT ${ROW} FROM ${withStanding("(FROM held WHERE _state = 'open')")}
    WHERE NOT list_contains(_waived, ${id}) AND ${ROW} NOT IN (SELECT ${ROW} FROM waiving)`;
  const checks = await heldChecks(bench, "waiving", { only: [keyCheck], withinRun: keyCheck, rejected: unwaived });
  const { row } = await bench.db.one(
    `SELECT min(${ROW}) AS "row" FROM ${judged("waiving", checks, { live: true })} WHERE ${failedAny(checks)}`,
    z.object({ row: z.number().nullable() }),
  );
  if (row !== null)
    throw refused(
      `Row ${row} has the same ${listed(columnsOf(keyCheck))} as another row that is or would be released, and under load_mode ${bench.projection.run.record.loadMode} a key has one row downstream. Keep one of them instead.`,
    );
}

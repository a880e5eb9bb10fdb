import type { RowCheck } from "@/lib/checks/compile";
import { lookupField } from "@/lib/checks/scope";
import { failed } from "@/lib/checks/verdicts";
import { fromExportText, scaleOf } from "@/lib/intake/cell-sql";
import { numberText, phrase } from "@/lib/sql/phrase";
import type { Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { countText, type Failing, type Source } from "../source";
import { faultyRows, soundRows, survey } from "../survey";
import { differTogether } from "../together";
import { isSentinel } from "./placeholder";

/** The field of each kind's lookup that a value should be near. */
const BASELINES = new Map([
  ["baseline", "expected"],
  ["outlier", "middle"],
]);

/** How far from the baseline a moved value may land, as the logarithm of their ratio. */
const REACH = { least: 0.05, unmeasured: 0.15, most: 0.3 };
const FEWEST_TO_MEASURE = 30;
const MOST_PLACES = 6;

/** `120.00` against a baseline of 1.2 is `1.20`. */
export const powerOfTen: Source = async (failing) => {
  const queries: Sql[] = [];
  for (const one of failing.failing) {
    const field = BASELINES.get(one.check.kind);
    if (field) queries.push(await shifted(failing, one, lookupField(one.position, field)));
  }
  return queries;
};

async function shifted(failing: Failing, one: RowCheck, expected: Sql): Promise<Sql> {
  const { cell, column, run } = failing;
  const ratio = `CAST(${cell.value} AS DOUBLE) / nullif(${expected}, 0)`;
  const withRatio = (rows: Sql): Sql =>
    `(SELECT subject.*, ${expected} AS baseline, ${ratio} AS ratio FROM ${rows} AS subject
      JOIN ${one.lookup?.table} ON ${one.lookup?.join} WHERE ${ratio} > 0 AND isfinite(${ratio}))`;
  const places = "CAST(round(log10(ratio)) AS INTEGER)";
  const name = `check${one.position}`;
  const usual = await survey(
    failing,
    `${name}_reach`,
    `SELECT CASE WHEN count(*) >= ${FEWEST_TO_MEASURE} THEN greatest(1.3 * quantile_cont(abs(ln(ratio)), 0.99), ${REACH.least})
      ELSE greatest(max(abs(ln(ratio))), ${REACH.unmeasured}) END AS reach FROM ${withRatio(soundRows(failing))}`,
  );
  const together = await differTogether(
    failing,
    one,
    `SELECT *, ${places} AS manner FROM ${withRatio(faultyRows(failing, [one]))}`,
  );

  // The exponent moves the point exactly. A value with too many places for its column then has no reading.
  const moved =
    column.type === "number"
      ? `printf('%.15g', ${cell.value} / pow(10, places))`
      : `CAST(TRY_CAST(CAST(${cell.value} AS VARCHAR) || 'e' || CAST(-places AS VARCHAR) AS DECIMAL(38, ${Math.min(38, scaleOf(column) + MOST_PLACES)})) AS VARCHAR)`;
  const evidence = phrase`${"CASE WHEN places > 0 THEN 'Divided' ELSE 'Multiplied' END"} by ${countText("pow(10, abs(places))")}, it lands on ${one.check.kind === "baseline" ? "'its baseline'" : "'the median'"} ${numberText("round(baseline, 9)")}.`;
  return `SELECT ${ROW}, ${cell.spell("moved")} AS value, false AS certain, ${evidence} AS evidence FROM (
    SELECT *, ${fromExportText(run.record.reading, column, "written")} AS moved FROM (
      SELECT *, ${moved} AS written FROM (SELECT *, ${places} AS places FROM ${withRatio(`(FROM ${failing.rows} WHERE ${failed(one)})`)}), ${usual}
      WHERE abs(places) BETWEEN 1 AND ${MOST_PLACES} AND abs(ln(ratio) - places * ln(10)) <= least(reach, ${REACH.most})
        AND ${one.check.kind === "baseline" ? "true" : `reach <= ${REACH.most} AND NOT ${isSentinel(cell.text, 3)}`}
        AND ${ROW} NOT IN (FROM ${together})))
    WHERE moved IS NOT NULL`;
}

import { oncePerProcess } from "@/lib/installation";
import type { RunFacts } from "@/lib/run/run";
import { cleanRowsAtHand, foundFailures } from "@/lib/run/stored-rows";
import { literals, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { columnList } from "../accepted-rows";
import type { Failing } from "./source";

const surveys = oncePerProcess("suggestion-surveys", () => new WeakMap<object, Map<string, Promise<void>>>());

/**
 * A table of evidence about a column, made once and kept with the projection. It reads only the run as it arrived,
 * so a row's suggestion does not depend on which rows are selected with it, or on which were decided before it.
 */
export async function survey(
  { bench: { db, projection }, position }: Failing,
  name: string,
  query: Sql | (() => Promise<Sql>),
): Promise<Sql> {
  const made = surveys.get(projection) ?? new Map<string, Promise<void>>();
  surveys.set(projection, made);
  const table = `survey_${position}_${name}`;
  const make = async (): Promise<void> =>
    db.run(`CREATE TABLE ${table} AS ${typeof query === "string" ? query : await query()}`);
  const making = made.get(table) ?? make();
  made.set(table, making);
  await making.catch((error) => {
    made.delete(table);
    throw error;
  });
  return table;
}

/** The quarantined rows as they arrived, from the projection, which is quicker to plan and to scan than their files. */
export const arrivedRows = (run: RunFacts): Sql =>
  `(SELECT ${columnList(run)} FROM (FROM held ANTI JOIN originals USING (${ROW}) UNION ALL FROM originals))`;

const failedOnArrival = ({ run }: Failing, checks: Failing["checks"]): Sql =>
  `${ROW} IN (SELECT "row" FROM ${foundFailures(run)} WHERE "check" IN (${literals(checks.map(({ check }) => check.id))}))`;

/** The rows that failed one of `checks`, as they arrived. */
export const faultyRows = (failing: Failing, checks = failing.own): Sql =>
  `(FROM ${arrivedRows(failing.run)} WHERE ${failedOnArrival(failing, checks)})`;

/** The column's other values: the rows whose cell arrived with a value, and failed nothing. */
export const soundRows = (failing: Failing): Sql =>
  `(FROM (FROM ${cleanRowsAtHand(failing.run)} UNION ALL FROM ${arrivedRows(failing.run)} WHERE NOT ${failedOnArrival(failing, failing.own)})
    WHERE ${failing.cell.value} IS NOT NULL)`;

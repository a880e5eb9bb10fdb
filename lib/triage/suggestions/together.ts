import { z } from "zod";
import type { RowCheck } from "@/lib/checks/compile";
import { checkOfRun } from "@/lib/run/failures";
import { cleanRowsAtHand } from "@/lib/run/stored-rows";
import type { Sql } from "@/lib/sql/quote";
import { ROW, valueAt } from "@/lib/sql/rows";
import type { Failing } from "./source";
import { arrivedRows, survey } from "./survey";

const FEWEST = 3;
/** Against one chance in this many that any group of any column stands out by luck. */
const ODDS = 100;
/** So many of the file's first rows, for each failure, show of most groups that under a third of them are odd. */
const GLANCED_AT = 8;

/** A row for each of these columns of each row. `shared` is a column and its value as one number, which joins faster. */
const membersOf = (rows: Sql, positions: number[], ...also: Sql[]): Sql =>
  `(SELECT ${[...also, `unnest([${positions.map((at) => `hash(${at}, ${valueAt(at)})`).join(", ")}]) AS shared`].join(", ")} FROM ${rows})`;

/**
 * Of `odd`, rows that failed `one` as they arrived, with the `manner` in which each differs, the `_row` of those that differ together:
 * most of the file, or a third or more of the rows that share some value (a site, a product, a day), and far more of
 * them than chance would put there. They are a pattern, such as another unit or a new price, and no slip.
 */
export function differTogether(failing: Failing, one: RowCheck, odd: Sql): Promise<Sql> {
  const { run, position, bench } = failing;
  const { columns } = run.record.reading;
  const { total } = run.record.counts;
  const others = [...columns.keys()].filter((at) => at !== position);
  const everyRow = `(FROM ${cleanRowsAtHand(run)} UNION ALL FROM ${arrivedRows(run)})`;
  const sizesIn = (rows: Sql, positions: number[], groups: Sql): Sql =>
    `(SELECT shared, count(*) AS size FROM ${membersOf(rows, positions)} SEMI JOIN ${groups} USING (shared) GROUP BY shared)`;
  const withOdd = `WITH odd AS MATERIALIZED (${odd}), manners AS (SELECT manner, count(*) AS alike FROM odd GROUP BY manner)`;
  const mostOfFile = `${withOdd} SELECT ${ROW} FROM odd JOIN manners USING (manner) WHERE alike > ${FEWEST} AND alike * 2 > ${total}`;

  return survey(failing, `check${one.position}_together`, async () => {
    if (others.length === 0) return mostOfFile;
    const firstRows = `(FROM ${everyRow} WHERE ${ROW} <= ${GLANCED_AT * checkOfRun(run, one.check.id).failed})`;
    const groups = await survey(
      failing,
      `check${one.position}_groups`,
      `WITH groups AS MATERIALIZED (
        SELECT manner, position, shared, count(*) AS odd_ones
        FROM ${membersOf(`(${odd})`, others, "manner", `unnest([${others.join()}]) AS position`)}
        GROUP BY ALL HAVING odd_ones >= ${FEWEST})
      SELECT groups.* FROM groups LEFT JOIN ${sizesIn(firstRows, others, "groups")} USING (shared)
      WHERE odd_ones >= coalesce(size, 0) / 3`,
    );
    const left = await bench.db.all(`SELECT DISTINCT position FROM ${groups}`, z.object({ position: z.number() }));
    const positions = left.map((group) => group.position);
    if (positions.length === 0) return mostOfFile;
    // The Chernoff bound on a binomial tail, as a logarithm.
    const surprise =
      "size * (inside * ln(inside / outside) + (1 - inside) * ln(greatest(1 - inside, 1e-9) / (1 - outside)))";
    const shares = `SELECT manner, shared, size, odd_ones / size AS inside, (alike - odd_ones + 0.5) / (${total} - size + 1) AS outside
      FROM ${groups} JOIN ${sizesIn(everyRow, positions, groups)} USING (shared) JOIN manners USING (manner) WHERE odd_ones >= size / 3`;
    return `${mostOfFile} UNION SELECT ${ROW} FROM ${membersOf("odd", positions, ROW, "manner")} SEMI JOIN (
      FROM (${shares}) WHERE CASE WHEN inside > outside THEN ${surprise} > ln(${total * columns.length * ODDS} / size) END) USING (manner, shared)`;
  });
}

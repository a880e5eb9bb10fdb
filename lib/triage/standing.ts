import type { RowCheck } from "@/lib/checks/compile";
import { failed } from "@/lib/checks/verdicts";
import type { Sql } from "@/lib/sql/quote";
import { anyOf, literal } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { NO_EDITS, NO_WAIVERS } from "./outcome";

/** Open rows of `held`, with the `_waived` and `_edits` that earlier decisions left on them. */
export const withStanding = (rows: Sql): Sql =>
  `(SELECT one.*, coalesce(image._waived, ${NO_WAIVERS}) AS _waived, coalesce(image._edits, ${NO_EDITS}) AS _edits
    FROM ${rows} AS one LEFT JOIN (FROM images WHERE _state = 'open') AS image ON image.${ROW} = one.${ROW} AND image._seq = one._seq)`;

/** Whether a judged row fails a check that is not among those `waived`. */
export const isUnwaived = (one: RowCheck, waived: Sql = "_waived"): Sql =>
  `(${failed(one)} AND NOT list_contains(${waived}, ${literal(one.check.id)}))`;

/** The one rule of every decision: no row is accepted with a failure that nobody waived. The row has been judged. */
export const stateOf = (checks: RowCheck[], waived: Sql = "_waived"): Sql =>
  `CASE WHEN ${anyOf(checks.map((one) => isUnwaived(one, waived)))} THEN 'open' WHEN cardinality(_edits) > 0 THEN 'fixed' ELSE 'released' END`;

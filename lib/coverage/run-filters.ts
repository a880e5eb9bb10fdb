import { type RawBuilder, sql } from "kysely";

/** The runs that check statistics and daily totals include. The triggers on `check_totals` have the same condition. */
export const IS_COUNTED_RUN: RawBuilder<boolean> = sql`(runs.withdrawn = 0 AND (runs.replaced_by IS NULL OR runs.superseded = 1))`;

/** The runs that the backlog includes. One that was purged with no open row adds nothing today, and keeps its history. */
export const IS_BACKLOG_RUN: RawBuilder<boolean> = sql`(runs.withdrawn = 0 AND runs.replaced_by IS NULL AND (runs.purged = 0 OR runs.open = 0))`;

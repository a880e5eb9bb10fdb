import { z } from "zod";
import type { DuckDb } from "@/lib/engine/duckdb";
import { literal, type Sql } from "@/lib/sql/quote";
import { DAY } from "@/lib/time";

/** Clock times that are all `ahead` of UTC by as much, none of them skipped or repeated. All in milliseconds. */
export interface SteadySpan {
  from: number;
  to: number;
  ahead: number;
}

/** A day within which a change is seen, one for a zone's distance from UTC, and one for the longest leap of its clocks. */
const MARGIN = 3 * DAY;

/** Those of `year` and the years beside it. DuckDB is asked, as it reads all other times: Node's rules may differ. */
export async function steadySpans(db: DuckDb, timezone: string, year: number): Promise<SteadySpan[]> {
  const [first, end] = [Date.UTC(year - 1, 0), Date.UTC(year + 2, 0)];
  const changes = await db.all(
    `SELECT day, epoch_ms(timezone(${literal(timezone)}, make_timestamptz(day * 1000))) - day AS ahead
      FROM range(${first}, ${end + 1}, ${DAY}) AS days(day)
      QUALIFY ahead IS DISTINCT FROM lag(ahead) OVER (ORDER BY day) ORDER BY day`,
    z.object({ day: z.number(), ahead: z.number() }),
  );
  return changes.map(({ day, ahead }, at) => ({
    from: day + MARGIN,
    to: (changes[at + 1]?.day ?? end) - MARGIN,
    ahead,
  }));
}

/** The instant of `clock` by a subtraction, at a fifth of the cost of the calendar that `otherwise` asks. */
export function steadyInstant(spans: readonly SteadySpan[], clock: Sql, otherwise: Sql): Sql {
  const cases = spans.map(
    ({ from, to, ahead }) =>
      `WHEN ${clock} BETWEEN epoch_ms(${from}) AND epoch_ms(${to}) THEN make_timestamptz(epoch_us(${clock}) - (${ahead * 1000}))`,
  );
  return cases.length > 0 ? `CASE ${cases.join(" ")} ELSE ${otherwise} END` : otherwise;
}

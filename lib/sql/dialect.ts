import { fromExportText, isMissing } from "@/lib/intake/cell-sql";
import { literal, type Sql } from "./quote";

/** What differs between the engines that checks run on. Everything else is written in SQL that they share. */
export interface Dialect {
  /** The whole of `text` matches an RE2 pattern. */
  matches(text: Sql, pattern: string): Sql;
  /** A number with a fixed count of places, as text. */
  fixed(value: Sql, places: number): Sql;
  epochMilliseconds(instant: Sql): Sql;
  /** The relation of `key0`, `key1`.. and the exact `median` of each group in `from`, where `value` is never NULL. */
  medians(keys: Sql[], value: Sql, from: Sql): Sql;
  isMissing: typeof isMissing;
  fromExportText: typeof fromExportText;
  /** True for at least every row whose `keys` stand more than once in `from`. */
  mayRepeat(keys: Sql[], from: Sql): Sql;
}

export const duckdb: Dialect = {
  matches: (text, pattern) => `regexp_full_match(${text}, ${literal(pattern)})`,
  fixed: (value, places) => `printf('%.${places}f', ${value})`,
  epochMilliseconds: (instant) => `epoch_ms(${instant})`,
  medians: (keys, value, from) =>
    `(SELECT ${[...keys.map((key, at) => `${key} AS key${at}`), `median(${value}) AS median`].join(", ")} FROM ${from}
      ${keys.length > 0 ? `GROUP BY ${keys.join(", ")}` : "HAVING count(*) > 0"})`,
  isMissing,
  fromExportText,
  // Sorting short hashes takes a third of the time of grouping them, and a fifth of the memory. 48 bits, in two
  // parts, are the most that fit DuckDB's smallest sort key. It keeps a subquery's order for a window that has none.
  mayRepeat(keys, from) {
    const hash = `hash(${keys.join(", ")})`;
    const parts = `SELECT CAST(whole >> 32 AS UINTEGER) AS high, CAST(whole >> 16 & 65535 AS USMALLINT) AS low
      FROM (SELECT ${hash} AS whole FROM ${from}) ORDER BY high, low`;
    return `${hash} >> 16 IN (SELECT CAST(high AS UBIGINT) << 16 | low FROM (${parts})
      QUALIFY high = lag(high) OVER () AND low = lag(low) OVER ())`;
  },
};

import type { Dialect } from "../dialect";
import { isMissing, matches, readText } from "./cells";

export const trino: Dialect = {
  matches,
  isMissing,
  fromExportText: (reading, { name, type, scale, allow_rounding }, text) =>
    readText(reading, { name, type, scale, allow_rounding }, text),
  fixed: (value, places) => `format('%.${places}f', ${value})`,
  epochMilliseconds: (instant) => `date_diff('millisecond', TIMESTAMP '1970-01-01 00:00:00 UTC', ${instant})`,
  // Trino's own percentiles are approximate. Counting each value first keeps the sort as small as it can be.
  medians(keys, value, from) {
    const names = keys.map((_, at) => `key${at}`);
    const group = names.length > 0 ? `PARTITION BY ${names.join(", ")}` : "";
    const counted = `SELECT ${[...keys.map((key, at) => `${key} AS key${at}`), `${value} AS held`].join(", ")}, count(*) AS times
      FROM ${from} GROUP BY ${[...keys, value].join(", ")}`;
    const middle = (reaches: string): string => `min(held) FILTER (WHERE 2 * reached ${reaches} members)`;
    return `(SELECT ${[...names, `${middle(">=")} / 2 + ${middle(">")} / 2 AS median`].join(", ")}
      FROM (SELECT *, sum(times) OVER (${group} ORDER BY held) AS reached, sum(times) OVER (${group}) AS members FROM (${counted}))
      ${names.length > 0 ? `GROUP BY ${names.join(", ")}` : "HAVING count(*) > 0"})`;
  },
  // The cluster joins every row to its lookups, so a screen would only add a pass.
  mayRepeat: () => "true",
};

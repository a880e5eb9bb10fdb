import { z } from "zod";
import { NUMERIC_TYPES, TIME_TYPES } from "@/lib/contract/vocabulary";
import type { DuckDb } from "@/lib/engine/duckdb";
import { allOf, type Sql } from "@/lib/sql/quote";
import { keptTextAt, valueAt } from "@/lib/sql/rows";
import { isBlank, isMissing, NARROW_DECIMAL, scaleOf } from "./cell-sql";
import { isBlankText, type PlacedColumn } from "./header";
import { type ScanRules, textAt, unspelledAt, WEIGHT } from "./scan-sql";
import type { TextSource } from "./source";
import { utcClock } from "./time-sql";

/** Cheap counts of a scanned column's cells. For an ordinary column they prove that the guessed spelling wins. */
export interface Census {
  /** Text cells that the guess reads. */
  read: number;
  /** Text cells that it does not, besides missing words. */
  unread: number;
  /** Of those read, some that no other spelling could read. */
  telling: number;
  /** Dates that the format stores as such. */
  unspelled: number;
  /** Of those, the ones that the column's type cannot hold. */
  unreadStored: number;
  /** Numbers written with a point or a comma. */
  marked: number;
  /** Unread decimals that may only have too many digits for the narrow type. */
  long: number;
  /** Cells with any text, under a header that has none. */
  filled: number;
}

export const NO_CELLS: Census = {
  read: 0,
  unread: 0,
  telling: 0,
  unspelled: 0,
  unreadStored: 0,
  marked: 0,
  long: 0,
  filled: 0,
};

function conditionsFor(
  source: TextSource,
  column: PlacedColumn,
  position: number,
  rules: ScanRules,
): Partial<Record<keyof Census, Sql>> {
  if (column.index === null) return {};
  if (isBlankText(source.header[column.index] ?? "")) return { filled: `NOT ${isBlank(textAt(position))}` };
  const [value, kept] = [valueAt(position), keptTextAt(position)];
  const spelled = source.kindAt && `${unspelledAt(position)} IS NOT TRUE`;
  const read = allOf([spelled, `${value} IS NOT NULL`]);
  const isWritten = rules.missing.length > 0 ? `NOT ${isMissing(rules, kept)}` : `${kept} IS NOT NULL`;
  const unread = allOf([spelled, `${value} IS NULL AND ${isWritten}`]);
  if (TIME_TYPES.includes(column.type)) {
    const counts = {
      read,
      unread,
      ...(source.kindAt && {
        unspelled: unspelledAt(position),
        unreadStored: `${unspelledAt(position)} AND ${value} IS NULL AND ${isWritten}`,
      }),
    };
    if (!/^%[dm].%[dm].%Y|^%[dm][./]%[dm].%y/.test(column.format ?? "")) return counts;
    // No month, whatever a time zone has added or taken away.
    const day = `day(${column.type === "date" ? value : utcClock(value)}) BETWEEN 14 AND 27`;
    return { ...counts, telling: allOf([spelled, day]) };
  }
  if (!NUMERIC_TYPES.includes(column.type)) return {};
  const scale = scaleOf(column);
  const either = (usual: boolean, other: Sql): Sql =>
    allOf([spelled, `CASE WHEN ${kept} IS NULL THEN ${usual} AND ${value} IS NOT NULL ELSE ${other} END`]);
  const notAGroup = `regexp_matches(${kept}, '[${column.mark}](?:\\d\\d?$|\\d{4})')`;
  return {
    read,
    unread,
    telling: either(scale !== 0 && scale !== 3, `${value} IS NOT NULL AND ${notAGroup}`),
    marked: either(scale !== 0, `contains(${kept}, '.') OR contains(${kept}, ',')`),
    ...(column.precision === NARROW_DECIMAL && {
      long: `${value} IS NULL AND regexp_matches(${kept}, '^\\D*(?:\\d\\D?){${NARROW_DECIMAL - scale + 1}}|^-?[\\d.]+[eE][+]?\\d\\d$')`,
    }),
  };
}

export async function takeCensus(
  db: DuckDb,
  table: Sql,
  source: TextSource,
  columns: readonly PlacedColumn[],
  rules: ScanRules,
): Promise<{ total: number; weight: number; censuses: Census[] }> {
  const conditions = columns.map((column, position) => Object.entries(conditionsFor(source, column, position, rules)));
  const counts = conditions.flatMap((each, position) =>
    each.map(([name, condition]) => `coalesce(count_if(${condition}), 0) AS ${name}${position}`),
  );
  const weight = source.balance?.perRecord ? `coalesce(sum(${WEIGHT}), 0)` : "count(*)";
  const found = await db.one(
    `SELECT ${["count(*) AS total", `${weight} AS weight`, ...counts].join(", ")} FROM ${table}`,
    z.record(z.string(), z.number()),
  );
  const censuses = conditions.map((each, position) => ({
    ...NO_CELLS,
    ...Object.fromEntries(each.map(([name]) => [name, found[`${name}${position}`]])),
  }));
  return { total: found.total ?? 0, weight: found.weight ?? 0, censuses };
}

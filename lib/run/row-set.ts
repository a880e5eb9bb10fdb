import type { DuckDb } from "@/lib/engine/duckdb";
import type { Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";

/** DuckDB copies a constant for every 2,048 rows that it meets, so one bitmap for a whole file would cost its square. */
const SLICE_ROWS = 2 ** 20;

/**
 * A test of `_row` for being one of those that `rows` selects, valid on this connection until `name` is used again.
 * Unlike a join, bitmaps leave the rows that they filter in file order.
 */
export async function rowSet(db: DuckDb, name: string, rows: Sql, total: number): Promise<Sql> {
  const size = Math.min(SLICE_ROWS, 2 ** Math.ceil(Math.log2(total + 1)));
  const bit = `CAST(${ROW} & ${size - 1} AS INTEGER)`;
  const slices = Array.from({ length: Math.floor(total / size) + 1 }, (_, slice) => slice);
  await db.run(`CREATE OR REPLACE TEMP TABLE ${name}_slices AS
      SELECT ${ROW} >> ${Math.log2(size)} AS slice, bitstring_agg(${bit}, 0, ${size - 1}) AS bits FROM (${rows}) GROUP BY slice;
    ${slices.map((slice) => `SET VARIABLE ${name}_${slice} = (SELECT bits FROM ${name}_slices WHERE slice = ${slice})`).join(";")}`);
  const bitWithin = (some: number[]): Sql => {
    const half = some.length >> 1;
    const slice = some[half] ?? 0;
    return half > 0
      ? `CASE WHEN ${ROW} < ${slice * size} THEN ${bitWithin(some.slice(0, half))} ELSE ${bitWithin(some.slice(half))} END`
      : `get_bit(CAST(getvariable('${name}_${slice}') AS BIT), ${bit})`;
  };
  return `${bitWithin(slices)} IS NOT DISTINCT FROM 1`;
}

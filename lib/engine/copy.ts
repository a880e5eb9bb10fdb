import { literal, type Sql } from "@/lib/sql/quote";
import type { DuckDb } from "./duckdb";

/** DuckDB's own, in a table and in Parquet. */
export const ROW_GROUP = 122_880;

/** A row group is held whole, so wide or long rows need smaller ones. Below 2,048 rows they are slow. */
const rowGroupBytes = ({ memoryLimit }: DuckDb, columns: number): number =>
  Math.ceil(Math.max(Math.min(32e6, memoryLimit / 32), columns * 2048 * 32));

/** Giving up early on a dictionary saves a tenth of the writing. */
const PARQUET: Sql = `FORMAT parquet, ROW_GROUP_SIZE ${ROW_GROUP}, DICTIONARY_SIZE_LIMIT 8192, WRITE_BLOOM_FILTER false`;

export interface ParquetShape {
  columns: number;
  /** Only Lazaret reads it, so it may have the quicker encodings of version 2, which some loaders do not know. */
  isOwn?: boolean;
}

/** Returns the number of rows. */
export async function copyTo(db: DuckDb, query: Sql, path: string, options: Sql): Promise<number> {
  return db.write(`COPY (${query}) TO ${literal(path)} (${options})`);
}

export async function copyToParquet(
  db: DuckDb,
  query: Sql,
  path: string,
  { columns, isOwn }: ParquetShape,
): Promise<number> {
  await db.makeRoomFor(columns);
  const options = `${PARQUET}, ROW_GROUP_SIZE_BYTES '${rowGroupBytes(db, columns)}B', PARQUET_VERSION ${isOwn ? "v2" : "v1"}`;
  const copy = (): Promise<number> => copyTo(db, query, path, options);
  return db.isTooWideForThreads(columns) ? db.onOneThread(copy) : copy();
}

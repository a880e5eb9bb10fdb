import type { Sql } from "./quote";

/*
 * Every relation of rows has the same columns, named by position so that no user's name can collide:
 *
 *   _row        the record's number, from 1
 *   _malformed  the raw text of a record that could not be split, whose cells are then all NULL; else NULL
 *   _v0, _v1..  typed values; NULL where the cell is missing or unreadable
 *   _t0, _t1..  the text as it arrived. It may be NULL where that text is just how the typed value is written
 */
export const ROW: Sql = "_row";
export const MALFORMED: Sql = "_malformed";
export const valueAt = (position: number): Sql => `_v${position}`;
export const keptTextAt = (position: number): Sql => `_t${position}`;

/** Whether a row is one of these. DuckDB takes a long list four times faster as one text than as so many constants. */
export const isOneOf = (rows: readonly number[]): Sql =>
  rows.length === 1 ? `${ROW} = ${rows[0]}` : `${ROW} IN (SELECT unnest(CAST('[${rows.join()}]' AS BIGINT[])))`;

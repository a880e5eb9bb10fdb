import { LRUCache } from "lru-cache";
import { z } from "zod";
import { cellOf } from "@/lib/checks/scope";
import type { DuckDb } from "@/lib/engine/duckdb";
import { oncePerProcess } from "@/lib/installation";
import type { Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { buildRowChecksum } from "../checksums";
import { isFiltered, readsOnlyMarks, statusesOf } from "../filter";
import { settingOf } from "../held-checks";
import type { SortedView } from "./review-schema";
import { filterIn, keyOf, matching, remembered, type Source } from "./source";

/** A row's place is one number: its run's position among the sources, times this, plus its row. */
export const RUN_SPAN = 2 ** 36;

/** The first rows of an order cost far less to find than all of it, and few people scroll past them. */
const FIRST_ROWS = [1000, 10_000];

export interface Order {
  total: number;
  /** Null without a filter: a row then enters the view only through a decision on that row. */
  checksum: number | null;
  places: Float64Array;
}

const wholeOrders = oncePerProcess(
  "review-orders",
  () => new LRUCache<string, Promise<Order>>({ max: 4, ttl: 600_000, ttlAutopurge: true }),
);

/** The view's rows in order, of which at least the first `needed` are known. */
export function orderOf(db: DuckDb, sources: Source[], view: SortedView, needed: number): Promise<Order> {
  const runs = sources.map(({ run }) => run);
  const key = keyOf(runs, "order", view.state, filterIn(view), view.sort, view.descending);
  const first = FIRST_ROWS.find((rows) => needed <= rows);
  if (first) return remembered(key + first, () => firstRows(db, sources, view, first));
  const order = wholeOrders.get(key) ?? wholeOrder(db, sources, view);
  wholeOrders.set(key, order);
  order.catch(() => wholeOrders.delete(key));
  return order;
}

export async function positionIn(db: DuckDb, sources: Source[], view: SortedView, place: number): Promise<number> {
  const { places, total } = await orderOf(db, sources, view, 0);
  const early = places.indexOf(place);
  return early >= 0 || total === places.length
    ? early
    : (await orderOf(db, sources, view, total)).places.indexOf(place);
}

/** `place`, `checksum` and `sort_key`. Runs that disagree on a column's type are sorted by its text. */
function keyed(sources: Source[], view: SortedView): Sql {
  const cells = sources.map(({ run }) =>
    run.record.reading.columns.some(({ name }) => name === view.sort) ? cellOf(settingOf(run), view.sort ?? "") : null,
  );
  const isOneType = new Set(cells.flatMap((cell) => cell?.column.type ?? [])).size === 1;
  return sources
    .map((source, at) => {
      const key = (isOneType ? cells[at]?.value : cells[at]?.text) ?? "NULL";
      return `SELECT ${ROW} + ${at * RUN_SPAN} AS place, ${buildRowChecksum(source.run)} AS checksum, ${key} AS sort_key FROM ${matching(source, view.state, filterIn(view))}`;
    })
    .join(" UNION ALL ");
}

function ordering({ sort, descending }: SortedView): Sql {
  const direction = descending ? "DESC" : "ASC";
  return sort === undefined ? `ORDER BY place ${direction}` : `ORDER BY sort_key ${direction} NULLS LAST, place`;
}

async function firstRows(db: DuckDb, sources: Source[], view: SortedView, limit: number): Promise<Order> {
  const filtered = isFiltered(filterIn(view));
  const isCostly = filtered && !sources.every(({ run }) => readsOnlyMarks(run, view, statusesOf(view.state)));
  const counted = sources.reduce((sum, { run }) => sum + run.row[view.state === "all" ? "total" : view.state], 0);
  const { total, checksum, places } = await db.one(
    `WITH keyed AS ${isCostly ? "" : "NOT"} MATERIALIZED (${keyed(sources, view)})
      SELECT total, checksum,
        (SELECT list(CAST(place AS DOUBLE) ${ordering(view)}) FROM (FROM keyed ${ordering(view)} LIMIT ${limit})) AS places
      FROM (SELECT ${filtered ? "count(*) AS total, coalesce(bit_xor(checksum), 0) AS checksum FROM keyed" : `${counted} AS total, NULL AS checksum`})`,
    z.object({ total: z.number(), checksum: z.number().nullable(), places: z.array(z.number()).nullable() }),
  );
  return { total, checksum, places: Float64Array.from(places ?? []) };
}

async function wholeOrder(db: DuckDb, sources: Source[], view: SortedView): Promise<Order> {
  const result = await db.connection.run(
    `SELECT CAST(place AS DOUBLE) FROM (${keyed(sources, view)}) ${ordering(view)}`,
  );
  const places = new Float64Array(result.rowCount);
  for (let chunk = 0, filled = 0; chunk < result.chunkCount; chunk++) {
    const values = result.getChunk(chunk).getColumnValues(0) as number[];
    places.set(values, filled);
    filled += values.length;
  }
  const { checksum } = await orderOf(db, sources, view, 0);
  return { total: places.length, checksum, places };
}

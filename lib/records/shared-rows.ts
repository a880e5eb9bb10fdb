import { z } from "zod";
import type { Sql } from "@/lib/sql/quote";
import type { RecordStore } from "./record-store";

/** For each run in `earlier`, how many of its rows pair one to one by `_hash` with a row of `incoming`. */
export async function countSharedRows(
  { engine }: RecordStore,
  incoming: Sql,
  earlier: Sql,
): Promise<Map<string, number>> {
  const counts = await engine.all(
    `SELECT _run AS run, sum(least(earlier_count, incoming_count)) AS row_count
      FROM (SELECT _run, _hash, count(*) AS earlier_count FROM ${earlier} AS earlier GROUP BY _run, _hash) AS earlier
      JOIN (SELECT _hash, count(*) AS incoming_count FROM ${incoming} AS incoming GROUP BY _hash) AS incoming ON incoming._hash = earlier._hash
      GROUP BY _run`,
    z.object({ run: z.string(), row_count: z.number() }),
  );
  return new Map(counts.map(({ run, row_count }) => [run, row_count]));
}

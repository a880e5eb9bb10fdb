import { z } from "zod";
import type { RunRow } from "@/lib/run/run";
import type { Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { query, type Workspace } from "@/lib/workspace/workspace";
import type { IncomingRecords } from "./incoming-records";
import { selectIdentities } from "./index-sql";
import { countRowsByRun, IS_ARRIVAL, type RecordStore } from "./record-store";

/** The same for the same typed rows in the same order. Each hash is weighted by its row number. */
async function computeContentDigest({ engine }: RecordStore, hashes: Sql): Promise<string> {
  const { digest } = await engine.one(
    `SELECT CAST(coalesce(sum(CAST(CAST(_hash AS UHUGEINT) >> 64 AS HUGEINT) * ${ROW}), 0) AS VARCHAR) AS digest FROM ${hashes}`,
    z.object({ digest: z.string() }),
  );
  return digest;
}

/** Those of `runs` that arrived with the same typed rows in the same order as `incoming`, which is in DuckDB. */
export async function findRunsWithSameRows(
  workspace: Workspace,
  incoming: IncomingRecords,
  runs: RunRow[],
  keyColumns: string[],
): Promise<RunRow[]> {
  const { store, total } = incoming;
  const sameSizeRuns = runs.filter((run) => total > 0 && run.total === total && store.hasRun(run));
  if (sameSizeRuns.length === 0) return [];
  // The first row's identity rules out most of them before the values of every row are hashed.
  const firstRow = selectIdentities(
    store.hasher,
    incoming.reading,
    keyColumns,
    `(FROM ${incoming.rows} WHERE ${ROW} = 1)`,
  );
  const sameFirstRow = await countRowsByRun(
    store,
    `(FROM ${await store.readIndex(sameSizeRuns, keyColumns)} WHERE ${ROW} = 1 AND ${IS_ARRIVAL} AND _hash IN (SELECT _hash FROM ${firstRow}))`,
  );
  const candidates = sameSizeRuns.filter(({ id }) => sameFirstRow.has(id));
  if (candidates.length === 0) return [];
  const digest = await computeContentDigest(store, await incoming.hashRows([]));
  const equalRuns: RunRow[] = [];
  for (const run of candidates) {
    let runDigest = run.content_digest;
    if (runDigest === null) {
      runDigest = await computeContentDigest(store, `(FROM ${await store.readIndex([run], [])} WHERE ${IS_ARRIVAL})`);
      const cached = query.updateTable("runs").set({ content_digest: runDigest });
      workspace.run(cached.where("id", "=", run.id).where("has_records", "=", 1));
    }
    if (runDigest === digest) equalRuns.push(run);
  }
  return equalRuns;
}

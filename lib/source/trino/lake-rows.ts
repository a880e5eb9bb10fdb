import { rename } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { groupingOf } from "@/lib/checks/grouping";
import type { DuckDb } from "@/lib/engine/duckdb";
import { IncomingRecords } from "@/lib/records/incoming-records";
import type { RunRows, Stored } from "@/lib/run/make-run";
import { CLEAN, formatCluster, type Lake, WARNED } from "@/lib/run/run";
import { peersFile, quarantinedRows } from "@/lib/run/stored-rows";
import { literal } from "@/lib/sql/quote";
import { ROW, valueAt } from "@/lib/sql/rows";
import { storeInPlace } from "@/lib/workspace/stored-files";
import type { Workspace } from "@/lib/workspace/workspace";
import { copiedRows } from "./cluster";
import { type Copied, FETCHED, type Judged, judgeOnCluster } from "./judge";
import { peersQuery } from "./peers";
import { TrinoRecordStore } from "./record-store";
import { download } from "./transfer";

/** A run's rows on a cluster. DuckDB gets only those that may fail, and writes the run's files from them as usual. */
export function lakeRows(workspace: Workspace, db: DuckDb, copied: Copied): RunRows {
  const { work, lake, reading, total } = copied;
  let judged: Judged | undefined;
  return {
    records: new IncomingRecords(new TrinoRecordStore(workspace, db, work), copiedRows(lake), reading, total),
    cluster: formatCluster(lake.address),
    async judge(surroundings, alsoFlag) {
      judged = await judgeOnCluster(db, copied, surroundings, alsoFlag);
      return judged.judgement;
    },
    stored: (_runId, dir, written) =>
      judged ? store(db, copied, judged, dir, written) : Promise.reject(new Error("Nothing was judged.")),
  };
}

async function store(db: DuckDb, copied: Copied, judged: Judged, dir: string, written: Stored): Promise<Stored> {
  const { work, reading, total, onStep } = copied;
  onStep("Storing the run");
  const { [CLEAN]: warned, ...files } = written.files;
  await rename(join(dir, CLEAN), join(dir, WARNED));
  if (warned) files[WARNED] = warned;

  // DuckDB has the last word on a row that came back, so the cluster is told where that differs from its own.
  const heldHere = `SELECT ${ROW} FROM ${quarantinedRows({ dir, record: { reading } })}`;
  const corrections = `(SELECT ${ROW} FROM ${FETCHED} WHERE _holds <> (${ROW} IN (${heldHere})))`;
  const held = await work.create(
    "held",
    `SELECT ${ROW} FROM ${judged.suspects} WHERE _holds <> (${ROW} IN (SELECT ${ROW} FROM ${await work.send("corrections", db, corrections)}))`,
  );
  if (held.rows !== written.held) throw new Error("The rows held on the cluster are not those that came back from it.");
  const lake: Lake = { ...copied.lake, held: held.name };

  for (const grouping of held.rows > 0 ? judged.withCleanPeers.map((check) => groupingOf(reading, check)) : []) {
    const name = peersFile(grouping);
    if (name in files) continue;
    const groups = `(SELECT * FROM ${judged.suspects} WHERE ${ROW} IN (SELECT ${ROW} FROM ${held.table}))`;
    await db.run(
      `CREATE OR REPLACE TEMP TABLE peers AS SELECT ${grouping.reads.map(valueAt).join(", ")}, ${ROW} AS _weight FROM ${FETCHED} LIMIT 0`,
    );
    await download(work.trino, peersQuery(lake, grouping, groups), db, "peers");
    await db.one(`COPY peers TO ${literal(join(dir, name))} (FORMAT parquet)`, z.unknown());
    files[name] = await storeInPlace(join(dir, name));
  }
  return { files, held: written.held, clean: total - held.rows, lake };
}

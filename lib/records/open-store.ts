import type { DuckDb } from "@/lib/engine/duckdb";
import { getRun, type RunRow } from "@/lib/run/run";
import type { Workspace } from "@/lib/workspace/workspace";
import { LocalRecordStore } from "./local-store";
import type { RecordStore } from "./record-store";

/** Calls `use` with the store that has the rows of `run`. */
export async function withRecordStore<Result>(
  workspace: Workspace,
  db: DuckDb,
  run: RunRow,
  use: (store: RecordStore) => Promise<Result>,
): Promise<Result> {
  const { lake } = getRun(workspace, run.id).record;
  if (!lake) return use(new LocalRecordStore(workspace, db));
  const { withWork } = await import("@/lib/source/trino/work");
  const { TrinoRecordStore } = await import("@/lib/source/trino/record-store");
  return withWork(workspace, lake.address, {}, (work) => use(new TrinoRecordStore(workspace, db, work)));
}

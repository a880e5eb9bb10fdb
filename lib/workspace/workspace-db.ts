import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { DEFAULT_MEMORY_LIMIT, DuckDb, withDuckDb } from "@/lib/engine/duckdb";
import { oncePerProcess } from "@/lib/installation";
import { newId } from "./ledger";
import { withScratch } from "./stored-files";
import type { Workspace } from "./workspace";

const databases = oncePerProcess("workspace-databases", () => new Map<string, Promise<DuckDb>>());

async function open(workspace: Workspace): Promise<DuckDb> {
  await mkdir(workspace.path("scratch"), { recursive: true, mode: 0o700 });
  const db = await DuckDb.open({
    memoryLimit: process.env.LAZARET_REVIEW_MEMORY_LIMIT || "2GB",
    spillTo: workspace.path("scratch", `${process.pid}-${newId("spill")}`),
  });
  await db.confineTo([workspace.dir]);
  return db;
}

/** This process's one DuckDB for a workspace, which can reach no file outside it. Use it only to `connect`. */
export async function workspaceDb(workspace: Workspace): Promise<DuckDb> {
  const opening = databases.get(workspace.dir) ?? open(workspace);
  databases.set(workspace.dir, opening);
  const forget = (): boolean => databases.get(workspace.dir) === opening && databases.delete(workspace.dir);
  const db = await opening.catch((error) => {
    forget();
    throw error;
  });
  if (!db.isLost) return db;
  // All that it held is derived, and is loaded again.
  if (forget()) db.close();
  return workspaceDb(workspace);
}

/** A connection of its own, whose temporary tables go with it. */
export async function withWorkspaceDb<Result>(
  workspace: Workspace,
  use: (db: DuckDb) => Promise<Result>,
): Promise<Result> {
  const db = await (await workspaceDb(workspace)).connect();
  try {
    return await use(db);
  } finally {
    db.close();
  }
}

/** A DuckDB that nothing else uses, and the scratch folder that it spills to, for the length of `use`. */
export const withOwnDb = <Result>(
  workspace: Workspace,
  use: (db: DuckDb, scratch: string) => Promise<Result>,
  memoryLimit: string = DEFAULT_MEMORY_LIMIT,
): Promise<Result> =>
  withScratch(workspace, (scratch) =>
    withDuckDb((db) => use(db, scratch), { memoryLimit, spillTo: join(scratch, "spill") }),
  );

import type { DuckDb } from "@/lib/engine/duckdb";
import { oncePerProcess } from "@/lib/installation";
import { type Run, requireValues } from "@/lib/run/run";
import type { Workspace } from "@/lib/workspace/workspace";
import { workspaceDb } from "@/lib/workspace/workspace-db";
import { listSteps } from "./decision-steps";
import { Projection } from "./projection";
import { Turns } from "./turns";

interface Kept {
  projection: Projection;
  lastUsed: number;
}

const MOST_KEPT = 64;
const IDLE_MILLISECONDS = 10 * 60_000;

const instances = oncePerProcess("projections", () => new WeakMap<object, { kept: Map<string, Kept>; turns: Turns }>());

function cacheOf({ instance }: DuckDb): { kept: Map<string, Kept>; turns: Turns } {
  const cache = instances.get(instance) ?? { kept: new Map(), turns: new Turns() };
  instances.set(instance, cache);
  return cache;
}

/** Whatever changes a projection takes its turn here. Reading needs no turn. */
export const inTurn = <Result>(db: DuckDb, run: string, work: () => Promise<Result>): Promise<Result> =>
  cacheOf(db).turns.take(run, work);

/** The run's projection in `db`'s instance, at least as new as `run.row`. It is loaded once and then follows the ledger. */
export async function projectionIn(db: DuckDb, workspace: Workspace, run: Run): Promise<Projection> {
  if (run.row.purged) await forgetProjection(db, run.id);
  requireValues(run.row);
  const { kept } = cacheOf(db);
  const known = kept.get(run.id);
  if (known) known.lastUsed = Date.now();
  if (known && known.projection.head >= run.row.head) return known.projection;

  await evictIdle(db);
  return inTurn(db, run.id, async () => {
    const projection = kept.get(run.id)?.projection ?? (await Projection.load(db, run));
    kept.set(run.id, { projection, lastUsed: Date.now() });
    for (const steps of listSteps(workspace, run, projection.head)) {
      await projection.apply(db, steps);
      projection.head = steps.at(-1)?.seq ?? projection.head;
    }
    projection.head = Math.max(projection.head, run.row.head);
    return projection;
  });
}

/** A run, with a connection on which its projection's tables stand. */
export interface Bench {
  workspace: Workspace;
  db: DuckDb;
  projection: Projection;
  /** Suggestions ignore the fixes and undos after this ledger entry. */
  fixesAsOf?: number;
}

/** In this process's shared DuckDB, unless another is given. */
export async function withProjection<Result>(
  workspace: Workspace,
  run: Run,
  work: (bench: Bench) => Promise<Result>,
  within?: DuckDb,
): Promise<Result> {
  const root = within ?? (await workspaceDb(workspace));
  const projection = await projectionIn(root, workspace, run);
  return projection.use(root, (db) => work({ workspace, db, projection }));
}

export function forgetProjection(db: DuckDb, run: string): Promise<void> {
  return inTurn(db, run, async () => {
    const { kept } = cacheOf(db);
    const projection = kept.get(run)?.projection;
    kept.delete(run);
    await projection?.use(db, (own) => own.run(`USE main; DROP SCHEMA ${projection.schema} CASCADE`));
  });
}

async function evictIdle(db: DuckDb): Promise<void> {
  const oldestFirst = [...cacheOf(db).kept].sort(([, a], [, b]) => a.lastUsed - b.lastUsed);
  for (const [run, { lastUsed }] of oldestFirst.slice(0, -MOST_KEPT)) {
    if (Date.now() - lastUsed > IDLE_MILLISECONDS) await forgetProjection(db, run);
  }
}

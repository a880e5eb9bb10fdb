import { hostname } from "node:os";
import { z } from "zod";
import { readCheckpointParts } from "@/lib/delivery/checkpoints";
import { deliveryBodySchema, deliveryRecords } from "@/lib/delivery/deliveries";
import { isLazaretError } from "@/lib/errors";
import { getRun, lakeSchema } from "@/lib/run/run";
import { literals } from "@/lib/sql/quote";
import { DAY } from "@/lib/time";
import { isRunning } from "@/lib/upkeep/garbage";
import { newId } from "@/lib/workspace/ledger";
import { readSetting, writeSetting } from "@/lib/workspace/settings";
import { query, type Workspace } from "@/lib/workspace/workspace";
import type { Address } from "../address";
import { connect, workSchema, workTable } from "./cluster";
import { listNeededRuns } from "./needed-runs";

const CLAIMS = "lake_claims";

/** Written before the first table whose name starts with `prefix`, so that even a killed process leaves none for good. */
const claimSchema = z.object({
  prefix: z.string(),
  address: lakeSchema.shape.address,
  /** Null once the work has ended. */
  worker: z.object({ host: z.string(), pid: z.int(), since: z.number() }).nullable(),
});
type Claim = z.infer<typeof claimSchema>;

const claimsOf = (workspace: Workspace): Claim[] => readSetting(workspace, CLAIMS, z.array(claimSchema)) ?? [];

const change = (workspace: Workspace, changed: (claims: Claim[]) => Claim[]): void =>
  workspace.transaction(() => writeSetting(workspace, CLAIMS, changed(claimsOf(workspace))));

export function claim(workspace: Workspace, address: Address): string {
  const prefix = newId("lazaret").replace("-", "_");
  const worker = { host: hostname(), pid: process.pid, since: Date.now() };
  change(workspace, (claims) => [...claims, { prefix, address, worker }]);
  return prefix;
}

export async function release(workspace: Workspace, prefix: string): Promise<void> {
  change(workspace, (claims) => claims.map((one) => (one.prefix === prefix ? { ...one, worker: null } : one)));
  await sweepLake(workspace);
}

/** A process on another machine does not show here, so its work is given a week. */
const hasEnded = ({ worker }: Claim): boolean =>
  !worker || (worker.host === hostname() ? !isRunning(worker.pid) : Date.now() - worker.since > 7 * DAY);

/** Within a transaction. A run whose tables are not among them is marked as having no records. */
function tablesInUse(workspace: Workspace): Set<string> {
  const onClusters = query.selectFrom("runs").where("cluster", "is not", null);
  const datasets = workspace.all(onClusters.select("dataset").distinct()).map(({ dataset }) => dataset);
  const needed = datasets.flatMap((dataset) => listNeededRuns(workspace, dataset));
  const stored = workspace.all(onClusters.select("id").where("has_records", "=", 1));
  for (const { id } of stored.filter((run) => !needed.some((other) => other.id === run.id)))
    workspace.run(query.updateTable("runs").set({ has_records: 0 }).where("id", "=", id));
  const records = needed.map(({ id }) => getRun(workspace, id).record);
  const lakes = records.flatMap(({ lake }) => lake ?? []);
  // A purge spares the list of what was delivered, without which the next check's rows would all go twice.
  const checkpoints = readCheckpointParts(workspace, workspace.all(onClusters.selectAll()));
  const unreceived = workspace.all(deliveryRecords.where("received", "=", 0));
  return new Set([
    ...lakes.flatMap(({ address, copy, held }) => [workTable(address, copy), workTable(address, held)]),
    ...records.flatMap(({ inheritedRows }) => inheritedRows?.table ?? []),
    ...checkpoints.map(({ bytes }) => bytes.toString()),
    ...unreceived.flatMap(({ body }) => Object.values(deliveryBodySchema.parse(JSON.parse(body)).lake?.staged ?? {})),
  ]);
}

/**
 * Stops the queries of work that has ended, and drops its tables that nothing needs: those of a failed check, or of a
 * run that is replaced or purged. Returns false if a cluster could not be reached, which leaves them to the next sweep.
 */
export async function sweepLake(workspace: Workspace): Promise<boolean> {
  // In this order: work commits what it keeps before it ends.
  const ended = claimsOf(workspace).filter(hasEnded);
  if (ended.length === 0) return true;
  const inUse = workspace.transaction(() => tablesInUse(workspace));
  let isClean = true;
  for (const [key, { address }] of new Map(ended.map((one) => [JSON.stringify(one.address), one]))) {
    const claims = ended.filter((one) => JSON.stringify(one.address) === key);
    await sweepSchema(workspace, address, claims, inUse).catch((error) => {
      if (!isLazaretError(error)) throw error;
      isClean = false;
    });
  }
  return isClean;
}

async function sweepSchema(workspace: Workspace, address: Address, claims: Claim[], inUse: Set<string>): Promise<void> {
  const trino = connect(address, "lazaret");
  const killed = claims.filter(({ worker }) => worker).map(({ prefix }) => prefix);
  const orphans =
    killed.length === 0
      ? []
      : await trino.all(
          `SELECT query_id AS id FROM system.runtime.queries WHERE source IN (${literals(killed)}) AND state NOT IN ('FINISHED', 'FAILED')`,
          z.object({ id: z.string() }),
        );
  for (const { id } of orphans) await trino.cancel(`/v1/query/${id}`);

  const listed = await trino
    .all(`SHOW TABLES FROM ${workSchema(address)} LIKE 'lazaret%'`, z.object({ Table: z.string() }))
    .catch((error) => (/^(SCHEMA|CATALOG)_NOT_FOUND/.test(Object(error).details?.trino) ? [] : Promise.reject(error)));
  const spent = new Set<string>();
  for (const { prefix } of claims) {
    const names = listed.map(({ Table }) => Table).filter((name) => name.startsWith(`${prefix}_`));
    const garbage = names.filter((name) => !inUse.has(workTable(address, name)));
    await Promise.all(garbage.map((name) => trino.run(`DROP TABLE IF EXISTS ${workTable(address, name)}`)));
    // A query that is just being stopped may still commit its table.
    if (garbage.length === names.length && orphans.length === 0) spent.add(prefix);
  }
  change(workspace, (all) => all.filter(({ prefix }) => !spent.has(prefix)));
}

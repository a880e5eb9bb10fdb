import { z } from "zod";
import { messageOf } from "@/lib/errors";
import { getRun, getRunRow, type Run } from "@/lib/run/run";
import { countStates, statesSchema } from "@/lib/triage/outcome";
import { type Bench, forgetProjection, withProjection } from "@/lib/triage/projections";
import { ruleFaults } from "@/lib/triage/rules/store";
import { checksumOf } from "@/lib/workspace/stored-files";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { withOwnDb } from "@/lib/workspace/workspace-db";
import { type NamedFile, namedFiles } from "./named-files";
import type { Verification } from "./verification-schema";
import { verifyLedger } from "./verify-ledger";

const MOST_PROBLEMS = 100;

/** Checks the chain, every stored file's checksum and the balances. It changes nothing, and may run beside other work. */
export async function verify(workspace: Workspace, knownHash?: string): Promise<Verification> {
  const { entries, head, problems } = verifyLedger(workspace, knownHash);
  const runs = workspace.all(query.selectFrom("runs").select(["id", "seq", "head", "purged"]));
  let files: NamedFile[] = [];
  try {
    problems.push(...ruleFaults(workspace));
    files = namedFiles(workspace);
    problems.push(...(await damagedFiles(workspace, files)));
    // The checksums vouch for a run with no decisions, and rows cannot be rebuilt from what is damaged.
    const decided = problems.length === 0 ? runs.filter((run) => run.head > run.seq && !run.purged) : [];
    problems.push(
      ...(await unbalancedRuns(
        workspace,
        decided.map(({ id }) => id),
      )),
    );
  } catch (error) {
    problems.push(`The workspace cannot be read to its end: ${messageOf(error)}`);
  }
  return {
    sound: problems.length === 0,
    entries,
    runs: runs.length,
    files: files.length,
    head,
    problems: problems.slice(0, MOST_PROBLEMS),
  };
}

async function damagedFiles(workspace: Workspace, files: NamedFile[]): Promise<string[]> {
  const damaged = new Map<string, string>();
  for (const { path, sha256 } of files) {
    const found = await checksumOf(workspace.path(path)).catch(() => null);
    if (found?.sha256 !== sha256)
      damaged.set(path, found ? `${path} has changed since it was stored.` : `${path} is missing or cannot be read.`);
  }
  // A purge may have erased some meanwhile.
  return damaged.size === 0 ? [] : namedFiles(workspace).flatMap(({ path }) => damaged.get(path) ?? []);
}

async function unbalancedRuns(workspace: Workspace, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const problems: string[] = [];
  await withOwnDb(workspace, async (db) => {
    for (const id of ids) {
      const run = getRun(workspace, id);
      const found = await withProjection(workspace, run, (bench) => differences(bench, run), db).catch((error) =>
        getRunRow(workspace, id).purged ? [] : [`The rows of run ${id} cannot be rebuilt: ${messageOf(error)}`],
      );
      problems.push(...found);
      await forgetProjection(db, id);
    }
  });
  return problems;
}

async function differences({ db }: Bench, { id, row }: Run): Promise<string[]> {
  const { states } = await db.one(`SELECT ${countStates("held")} AS states`, z.object({ states: statesSchema }));
  return statesSchema
    .keyof()
    .options.filter((state) => states[state] !== row[state])
    .map((state) => `Run ${id} counts ${row[state]} ${state}, and its rows rebuild to ${states[state]}.`);
}

import { createHash, randomBytes } from "node:crypto";
import type { Actor } from "@/lib/actor";
import { invalid, refused } from "@/lib/errors";
import type { LedgerTables } from "./tables/ledger";
import { query, type Workspace } from "./workspace";

export type Entry = LedgerTables["entries"];

export interface NewEntry {
  id?: string;
  /** When it happened; now, unless given. */
  at?: Date;
  action: string;
  dataset: string | null;
  runs?: readonly string[];
  actor: Actor;
  step?: string | null;
  reason?: string | null;
  /** An idempotency key: see `earlierTry`. */
  request?: string | null;
  /** JSON, with no cell values: those are sealed. */
  body: unknown;
  sealed?: readonly Sealed[];
}

/** Bytes that hold cell values of one run. Put `hash` in the entry's body. */
export interface Sealed {
  run: string;
  salt: Buffer;
  bytes: Buffer;
  hash: string;
}

const ID_LETTERS = "0123456789abcdefghjkmnpqrstvwxyz";

/** Such as `r-7k2m9q4xwz1b`. The prefix says what it names, and keeps an id from reading as a number. */
export const newId = (prefix: string): string =>
  `${prefix}-${Array.from(randomBytes(12), (byte) => ID_LETTERS[byte % 32]).join("")}`;

export function seal(run: string, bytes: Buffer, salt: Buffer = randomBytes(16)): Sealed {
  return { run, salt, bytes, hash: createHash("sha256").update(salt).update(bytes).digest("hex") };
}

export function entryHash(previous: string, entry: Omit<Entry, "hash">, runs: readonly string[]): string {
  const { seq, id, at, action, dataset, actor, via, step, reason, request, body } = entry;
  const fields = [previous, seq, id, at, action, dataset, runs.toSorted(), actor, via, step, reason, request, body];
  return createHash("sha256").update(JSON.stringify(fields)).digest("hex");
}

/** Joins the caller's transaction, if there is one. */
export function appendEntry(workspace: Workspace, entry: NewEntry): Entry {
  return workspace.transaction(() => {
    const last = workspace.get(query.selectFrom("entries").select(["seq", "hash"]).orderBy("seq", "desc").limit(1));
    const fields = {
      seq: (last?.seq ?? 0) + 1,
      id: entry.id ?? newId("e"),
      at: (entry.at ?? new Date()).toISOString(),
      action: entry.action,
      dataset: entry.dataset,
      actor: stored(entry.actor.name),
      via: entry.actor.via,
      step: entry.step ? stored(entry.step) : null,
      reason: entry.reason ? stored(entry.reason) : null,
      request: entry.request ? stored(entry.request) : null,
      body: JSON.stringify(entry.body),
    };
    const { seq } = fields;
    const row = { ...fields, hash: entryHash(last?.hash ?? "", fields, entry.runs ?? []) };
    workspace.run(query.insertInto("entries").values(row));
    for (const run of entry.runs ?? []) workspace.run(query.insertInto("entry_runs").values({ run, seq }));
    for (const { run, salt, bytes } of entry.sealed ?? []) {
      workspace.run(query.insertInto("sealed").values({ run, seq, salt, bytes }));
    }
    return row;
  });
}

/** Text as SQLite will give it back, so that its hash holds: half a surrogate pair does not survive UTF-8. */
const stored = (text: string): string => Buffer.from(text).toString();

export const findEntry = (workspace: Workspace, id: string): Entry | undefined =>
  workspace.get(query.selectFrom("entries").selectAll().where("id", "=", id));

/** The entry that an earlier try of the same request made, if the request has an idempotency key. */
export function earlierTry(workspace: Workspace, request: string | undefined, action: string): Entry | undefined {
  if (request === undefined) return undefined;
  const entry = workspace.get(query.selectFrom("entries").selectAll().where("request", "=", request));
  if (entry && entry.action !== action)
    throw invalid(`That idempotency key was already used for another request (${entry.action}).`);
  return entry;
}

/** A run's entries, oldest first. */
export function entriesOfRun(workspace: Workspace, run: string, actions?: readonly string[]): Entry[] {
  const all = query
    .selectFrom("entry_runs")
    .crossJoin("entries")
    .whereRef("entries.seq", "=", "entry_runs.seq")
    .selectAll("entries")
    .where("run", "=", run)
    .orderBy("entry_runs.seq");
  return workspace.all(actions ? all.where("action", "in", actions) : all);
}

/** The number of the latest entry, of one dataset or of all. */
export function ledgerHead(workspace: Workspace, dataset?: string): number {
  const latest = query.selectFrom("entries").select("seq").orderBy("seq", "desc").limit(1);
  return workspace.get(dataset === undefined ? latest : latest.where("dataset", "=", dataset))?.seq ?? 0;
}

/** What an attempt returns when it finds, under the lock, that the ledger moved while it computed. */
export const MOVED: unique symbol = Symbol.for("lazaret.moved");
const MOST_ATTEMPTS = 50;

/** Work is computed without a lock and committed only if its basis still holds; otherwise it is computed again. */
export async function untilCommitted<Result>(attempt: () => Promise<Result | typeof MOVED>): Promise<Result> {
  for (let tries = 0; tries < MOST_ATTEMPTS; tries++) {
    const result = await attempt();
    if (result !== MOVED) return result;
  }
  throw refused("Others kept changing this dataset meanwhile, so nothing was recorded. Try again.");
}

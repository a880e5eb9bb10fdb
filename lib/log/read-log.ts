import { type RawBuilder, sql } from "kysely";
import { type Caller, hasRole } from "@/lib/access/caller";
import { listCarriedOrigins } from "@/lib/triage/origins";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { type LogChoices, type LogFilter, type LogLine, logLineSchema } from "./log-schema";

const EXACT = ["actor", "dataset", "action", "step"] as const;

const ACTION_SUMMARIES: Record<string, string> = {
  supersede: "Closed open rows that have a newer version, or reopened those that no longer do.",
  withdraw: "Withdrew the run, so its delivered rows are retracted.",
};

export type Reader = Pick<Caller, "role">;

/** An entry of no dataset is about accounts or channels, and may hold an e-mail address: it is for admins. */
const shownTo = (reader: Reader): string => (hasRole(reader, "admin") ? "true" : "+dataset IS NOT NULL");

/**
 * The numbers of the entries that match. Each condition is answered from an index of its own and SQLite merges
 * them, because reading a million entries to test a second condition takes seconds.
 */
function matching(workspace: Workspace, reader: Reader, filter: LogFilter, before: number): RawBuilder<number> {
  const { run, from, to } = filter;
  const first = from ? new Date(from).toISOString() : "";
  const last = to ? new Date(to.includes("T") ? to : `${to}T23:59:59.999Z`).toISOString() : "~";
  const inTime = sql<boolean>`at BETWEEN ${first} AND ${last}`;
  const exact = EXACT.flatMap((column) => (filter[column] ? sql`${sql.ref(column)} = ${filter[column]}` : []));
  exact[0] = sql`${exact[0] ?? sql`true`} AND ${sql.raw(shownTo(reader))}`;
  if (run) {
    const conditions = sql.join([sql`run = ${run} AND seq < ${before}`, inTime, ...exact], sql` AND `);
    return sql`SELECT seq FROM entry_runs CROSS JOIN entries USING (seq) WHERE ${conditions}`;
  }
  let stretch = sql`seq < ${before}`;
  if (from || to) {
    // Entries are nearly in the order of their times, so a period narrows them to a stretch of the ledger.
    const span = query.selectFrom("entries").select(({ fn }) => [fn.min("seq").as("low"), fn.max("seq").as("high")]);
    const { low = 0, high = 0 } = workspace.get(span.where(inTime)) ?? {};
    stretch = sql`seq BETWEEN ${low} AND ${Math.min(high, before - 1)}`;
    // The plus keeps SQLite from sorting the whole period, when it can stop at the first page.
    exact[0] = sql`${exact[0]} AND +${inTime}`;
  }
  const lists = exact.map((condition) => sql`SELECT seq FROM entries WHERE ${condition} AND ${stretch}`);
  return sql`${sql.join(lists, sql` INTERSECT `)}`;
}

/** Newest first. */
export function readLog(
  workspace: Workspace,
  reader: Reader,
  filter: LogFilter,
  { before = Number.MAX_SAFE_INTEGER, limit }: { before?: number; limit: number },
): LogLine[] {
  const lines = query
    .selectFrom("entries")
    .select(["seq", "id", "at", "actor", "via", "action", "dataset", "step", "reason", "hash"])
    .select([
      sql<unknown>`coalesce(body ->> '$.count', (SELECT sum(value ->> '$.count') FROM json_each(body, '$.parts')),
        iif(action = 'run', body ->> '$.counts.total', NULL))`.as("rows"),
      sql<unknown>`iif(action = 'contract', body ->> '$.version', NULL)`.as("version"),
      sql<unknown>`body ->> '$.summary'`.as("summary"),
      sql<string | null>`iif(action = 'carry', body, NULL)`.as("carryBody"),
      sql<string>`(SELECT json_group_array(json_object('run', run, 'file', coalesce(made.body ->> '$.file', run)))
        FROM entry_runs LEFT JOIN entries AS made ON made.id = run WHERE entry_runs.seq = entries.seq)`.as("runs"),
    ])
    .where("seq", "in", sql<number>`(${matching(workspace, reader, filter, before)} ORDER BY seq DESC LIMIT ${limit})`)
    .orderBy("seq", "desc");
  return workspace.all(lines).map(({ carryBody, ...line }) =>
    logLineSchema.parse({
      ...line,
      runs: JSON.parse(line.runs),
      summary: line.summary ?? ACTION_SUMMARIES[line.action] ?? null,
      origins: carryBody === null ? [] : listCarriedOrigins(workspace, { body: carryBody }),
    }),
  );
}

export function logChoices(workspace: Workspace, reader: Reader): LogChoices {
  // From each value the index leaps to the next, where DISTINCT would walk over every entry.
  const valuesOf = (column: keyof LogChoices): string[] =>
    workspace.sqlite
      .prepare<[], string>(
        `WITH RECURSIVE seen(value) AS (
          VALUES ('') UNION ALL SELECT (SELECT min(${column}) FROM entries WHERE ${column} > value) FROM seen WHERE value IS NOT NULL)
        SELECT value FROM seen WHERE value > '' AND EXISTS (SELECT 1 FROM entries WHERE ${column} = value AND ${shownTo(reader)})`,
      )
      .pluck()
      .all();
  return { actor: valuesOf("actor"), dataset: valuesOf("dataset"), action: valuesOf("action"), step: valuesOf("step") };
}

import { join } from "node:path";
import type { Selectable } from "kysely";
import { z } from "zod";
import { type ContractVersion, getContract } from "@/lib/contract/version";
import { LOAD_MODES } from "@/lib/contract/vocabulary";
import { notFound, refused } from "@/lib/errors";
import { storedReadingSchema } from "@/lib/intake/stored-reading";
import { storedAddressSchema } from "@/lib/source/stored-address";
import { checksumSchema } from "@/lib/workspace/stored-files";
import type { LedgerTables } from "@/lib/workspace/tables/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { messageTemplateSchema } from "./message-template";
import { checkResultSchema, countsSchema, RUN_STATUSES, recordChangesSchema } from "./report-schema";

/** Where a run that was checked on a Trino cluster has its rows. Only those that failed a check are in the workspace. */
export const lakeSchema = z.object({
  address: storedAddressSchema,
  /** The work table with a typed copy of every row, and the count of rows before each of its buckets. */
  copy: z.string(),
  starts: z.array(z.int()),
  /** The work table with the `_row` of each row that is not clean. */
  held: z.string(),
});
export type Lake = z.infer<typeof lakeSchema>;

export const formatCluster = ({ host, port }: Lake["address"]): string => `${host}:${port}`;

/** The body of a `run` entry: what was found, which never changes. */
const runRecordSchema = z.object({
  file: z.string(),
  /** What identifies a table that was checked; null for a file. */
  source: z.string().nullable(),
  lake: lakeSchema.optional(),
  at: z.iso.datetime(),
  contractVersion: z.int(),
  status: z.enum(RUN_STATUSES),
  /** Before any decision. */
  counts: countsSchema,
  /** Rows that failed as they arrived. `counts.open` also has those set aside for a decision that carries over. */
  quarantined: z.int(),
  checks: z.array(checkResultSchema),
  /** Row checks that had nothing to judge by, which decisions leave out too. */
  skipped: z.array(z.string()),
  /** For the messages in `FAILURES`. Absent in format 1, whose file holds formatted text. */
  messageTemplates: z.array(messageTemplateSchema).optional(),
  reading: storedReadingSchema,
  notices: z.array(z.string()),
  /** Each stored file by name. */
  files: z.record(z.string(), checksumSchema),
  lineage: z.string(),
  replaces: z.string().nullable(),
  /** The runs that it replaces once it is not blocked. In format 1: those of its lineage that were not replaced yet. */
  predecessors: z.array(z.string()).optional(),
  effectiveAt: z.iso.datetime().optional(),
  loadMode: z.enum(LOAD_MODES).nullable().default(null),
  changes: recordChangesSchema.optional(),
  /** The runs for which it failed `overlap`. */
  overlaps: z.array(z.string()).default([]),
  /** For a snapshot on a cluster: the runs before `previousRun` with rows that still stood, and a work table of those rows. */
  inheritedRows: z
    .object({ previousRun: z.string(), runIds: z.array(z.string()), table: z.string().nullable() })
    .optional(),
});
export type RunRecord = z.infer<typeof runRecordSchema>;

/** The run as it stands now. */
export type RunRow = Selectable<LedgerTables["runs"]>;

/** A run's immutable facts. */
export interface RunFacts {
  id: string;
  dir: string;
  record: RunRecord;
  version: Pick<ContractVersion, "contract" | "steps">;
}

export interface Run extends RunFacts {
  row: RunRow;
  version: ContractVersion;
}

export const ORIGINAL = "original";
/** Typed values under the columns' names, then the row's number. */
export const CLEAN = "clean.parquet";
/** Text as it arrived under the columns' names, then the row's number, its failed checks and its raw text if malformed. */
export const QUARANTINED = "quarantined.parquet";
/** The typed values of the quarantined rows, in the same order, for the columns that are not strings. */
export const TYPED = "typed.parquet";
export const FAILURES = "failures.parquet";
/** `_row`, and the `from_run` and `from_row` of its previous version, where that was quarantined. */
export const MATCHES = "matches.parquet";
/** For a run in a lake, in place of `CLEAN`: the clean rows that came back from the cluster, as they have warnings. */
export const WARNED = "warned.parquet";
export const lookupFile = (table: string): string => `${table}.parquet`;

export const runDir = (workspace: Workspace, id: string): string => workspace.path("runs", id);
export const runFile = (run: Pick<RunFacts, "dir">, name: string): string => join(run.dir, name);

export const runsWithRecords = query
  .selectFrom("runs")
  .innerJoin("entries", "entries.seq", "runs.seq")
  .selectAll("runs")
  .select("entries.body");

export const recordOf = ({ body }: { body: string }): RunRecord => runRecordSchema.parse(JSON.parse(body));

export function getRunRow(workspace: Workspace, id: string): RunRow {
  const row = workspace.get(query.selectFrom("runs").selectAll().where("id", "=", id));
  if (!row) throw noSuchRun(id);
  return row;
}

export function getRun(workspace: Workspace, id: string): Run {
  const found = workspace.get(runsWithRecords.where("runs.id", "=", id));
  if (!found) throw noSuchRun(id);
  const { body, ...row } = found;
  const record = recordOf({ body });
  return {
    id,
    dir: runDir(workspace, id),
    row,
    record,
    version: getContract(workspace, row.dataset, record.contractVersion),
  };
}

export const noSuchRun = (id: string): Error => notFound(`There is no run "${id}".`);

/** The runs of a dataset that have such rows now, oldest first. */
export const runsWithRows = (workspace: Workspace, dataset: string, rows: "open" | "rejected"): string[] =>
  workspace
    .all(
      query
        .selectFrom("runs")
        .select("id")
        .where("dataset", "=", dataset)
        .where("replaced_by", "is", null)
        .where("withdrawn", "=", 0)
        .where("purged", "=", 0)
        .where(rows, ">", 0)
        .orderBy("at")
        .orderBy("seq"),
    )
    .map(({ id }) => id);

export function requireValues(row: RunRow): void {
  if (row.purged) throw refused(`Run ${row.id} was purged: its counts and decisions remain, its values are gone.`);
}

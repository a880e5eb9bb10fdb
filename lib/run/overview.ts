import { sql } from "kysely";
import { z } from "zod";
import { datasetNames, getContract } from "@/lib/contract/version";
import { lateness } from "@/lib/incident/missing-file";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { getReport } from "./report";
import { isBlocked, RUN_STATUSES, type RunStatus, reportSchema } from "./report-schema";

const TREND_RUNS = 14;

const trendPointSchema = z.object({
  run: z.string(),
  at: z.string(),
  status: z.enum(RUN_STATUSES),
  total: z.int(),
  clean: z.int(),
});

/** A dataset at a glance. A run that has been withdrawn, or replaced by a resend, counts for nothing here. */
export const datasetOverviewSchema = z.object({
  dataset: z.string(),
  description: z.string().nullable(),
  owner: z.string().nullable(),
  version: z.int().describe("The current contract version."),
  last: reportSchema.pick({ run: true, file: true, at: true, status: true, unblocked: true, counts: true }).nullable(),
  blocked: z.boolean().describe("The last run is blocked, and nobody has unblocked it."),
  expected_every_ms: z.number().nullable().describe("The contract's `expected_every`."),
  late: z.boolean().describe("No new file has come within `expected_every`."),
  open: z.int().describe("Open rows, over all its runs."),
  open_runs: z.int(),
  oldest_open: z.object({ run: z.string(), at: z.string() }).nullable(),
  trend: z.array(trendPointSchema).describe("The latest runs, oldest first."),
});
export type DatasetOverview = z.infer<typeof datasetOverviewSchema>;

const notWithdrawn = query.selectFrom("runs").where("withdrawn", "=", 0);
const standing = notWithdrawn.where("replaced_by", "is", null);
const inHistory = notWithdrawn.where(({ eb }) => eb("replaced_by", "is", null).or("superseded", "=", 1));

/** Newest first, by the runs' own times. */
export const latestRuns = (workspace: Workspace, dataset: string, limit: number): DatasetOverview["trend"] =>
  workspace.all(
    inHistory
      .select(["id as run", "at", "status", "total", "clean"])
      .where("dataset", "=", dataset)
      .orderBy("at", "desc")
      .orderBy("seq", "desc")
      .limit(limit)
      .$narrowType<{ status: RunStatus }>(),
  );

export function datasetOverview(workspace: Workspace, dataset: string): DatasetOverview {
  const { contract, version } = getContract(workspace, dataset);
  const latest = latestRuns(workspace, dataset, TREND_RUNS);
  const waiting = workspace.all(
    standing
      .select(["id as run", "at", "open"])
      .where("dataset", "=", dataset)
      // A literal, so that the index of waiting runs applies.
      .where("open", ">", sql.lit(0))
      .where("purged", "=", 0)
      .orderBy("at"),
  );
  const last = latest[0] ? getReport(workspace, latest[0].run) : null;
  return datasetOverviewSchema.parse({
    dataset,
    description: contract.description,
    owner: contract.owner,
    version,
    last,
    blocked: last ? isBlocked(last) : false,
    expected_every_ms: contract.expectedEvery,
    late: lateness(workspace, dataset, new Date()) !== null,
    open: waiting.reduce((rows, { open }) => rows + open, 0),
    open_runs: waiting.length,
    oldest_open: waiting[0] ?? null,
    trend: latest.toReversed(),
  });
}

/** Worst first: blocked, then late, then by open rows. */
export const datasetOverviews = (workspace: Workspace): DatasetOverview[] =>
  datasetNames(workspace)
    .map((dataset) => datasetOverview(workspace, dataset))
    .sort((a, b) => Number(b.blocked) - Number(a.blocked) || Number(b.late) - Number(a.late) || b.open - a.open);

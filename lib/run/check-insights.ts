import { z } from "zod";
import type { Workspace } from "@/lib/workspace/workspace";
import { withWorkspaceDb } from "@/lib/workspace/workspace-db";
import { getRun, type Run, recordOf, runsWithRecords } from "./run";
import { foundFailures } from "./stored-rows";

const EARLIER_RUNS = 10;
const COMMONEST = 3;
const MOST_LETTERS = 300;

const valueCountSchema = z.object({
  check: z.string(),
  value: z.string().nullable(),
  whole: z.boolean(),
  rows: z.number(),
  distinct: z.number(),
});

/** What the report says of a failed check beyond its count. */
export interface CheckInsight {
  check: string;
  /** Of the latest earlier runs in which it ran, how many there were and in how many it failed. */
  earlier: { ran: number; failed: number };
  /** A value that is not `whole` is the start of a very long one. */
  commonest: { value: string | null; whole: boolean; rows: number }[];
  distinctValues: number;
}

export async function checkInsights(workspace: Workspace, id: string): Promise<CheckInsight[]> {
  const run = getRun(workspace, id);
  const failed = run.record.checks.filter(({ status }) => status === "failed");
  if (failed.length === 0) return [];
  const values = run.row.purged ? [] : await commonestValues(workspace, run);
  const earlier = workspace
    .all(
      runsWithRecords
        .where("runs.dataset", "=", run.row.dataset)
        .where("lineage", "!=", run.row.lineage)
        .where("withdrawn", "=", 0)
        .where(({ eb }) => eb("replaced_by", "is", null).or("superseded", "=", 1))
        .where(({ eb, refTuple, tuple }) => eb(refTuple("runs.at", "runs.seq"), "<", tuple(run.row.at, run.row.seq)))
        .orderBy("runs.at", "desc")
        .limit(EARLIER_RUNS),
    )
    .flatMap((row) => recordOf(row).checks);
  return failed.map(({ id: check }) => {
    const ran = earlier.filter((result) => result.id === check && result.status !== "not_run");
    const commonest = values.filter((value) => value.check === check);
    return {
      check,
      earlier: { ran: ran.length, failed: ran.filter(({ status }) => status === "failed").length },
      commonest: commonest.map(({ value, whole, rows }) => ({ value, whole, rows })),
      distinctValues: commonest[0]?.distinct ?? 0,
    };
  });
}

const commonestValues = (workspace: Workspace, run: Run): Promise<z.infer<typeof valueCountSchema>[]> =>
  withWorkspaceDb(workspace, (db) =>
    db.all(
      `SELECT "check", "distinct", unnest(top, recursive := true) FROM (
        SELECT "check", count(*) AS "distinct", max_by({value: left(value, ${MOST_LETTERS}), whole: coalesce(length(value), 0) <= ${MOST_LETTERS}, rows: n}, (n, -first), ${COMMONEST}) AS top
        FROM (SELECT "check", value, count(*) AS n, min("row") AS first FROM ${foundFailures(run)} GROUP BY ALL)
        GROUP BY "check")`,
      valueCountSchema,
    ),
  );

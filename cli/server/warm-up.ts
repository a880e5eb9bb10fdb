import { warmReview } from "@/lib/triage/review/warm";
import { query, type Workspace } from "@/lib/workspace/workspace";

const MOST_WARMED = 3;
let warmedUpTo = 0;

/** Loads the newest runs that have open rows, whoever checked them, so that Review does not make its first visitor wait. */
export async function warmNewRuns(workspace: Workspace): Promise<void> {
  const runs = workspace.all(
    query
      .selectFrom("runs")
      .select(["id", "seq"])
      .where("seq", ">", warmedUpTo)
      .where("open", ">", 0)
      .where("replaced_by", "is", null)
      .where("withdrawn", "=", 0)
      .where("purged", "=", 0)
      .orderBy("seq", "desc")
      .limit(MOST_WARMED),
  );
  warmedUpTo = runs[0]?.seq ?? warmedUpTo;
  for (const { id } of runs) await warmReview(workspace, id);
}

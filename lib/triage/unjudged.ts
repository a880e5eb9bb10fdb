import { existsSync } from "node:fs";
import { compileRowChecks, NOT_JUDGED } from "@/lib/checks/compile";
import { judged, verdictOf } from "@/lib/checks/verdicts";
import { copyTo } from "@/lib/engine/copy";
import { checkOfRun } from "@/lib/run/failures";
import type { Run } from "@/lib/run/run";
import { cleanRows, quarantinedRows } from "@/lib/run/stored-rows";
import { ROW } from "@/lib/sql/rows";
import type { Workspace } from "@/lib/workspace/workspace";
import { columnList } from "./accepted-rows";
import { settingOf } from "./held-checks";
import { pickFile, storePick } from "./picks";
import { withProjection } from "./projections";
import { unjudgedCheck } from "./unjudged-pick";

/**
 * Makes the pick that names the rows that a check did not judge; any other is left alone.
 * A run stores only their number, so the check is put to the rows as they arrived once more, when someone first asks.
 */
export async function makeUnjudgedPick(workspace: Workspace, run: Run, pick: string | undefined): Promise<void> {
  const id = unjudgedCheck(pick);
  if (pick === undefined || id === undefined || existsSync(pickFile(run, pick))) return;
  const { not_judged } = checkOfRun(run, id);
  const columns = columnList(run);
  const rows = `(SELECT ${columns} FROM ${quarantinedRows(run)} UNION ALL SELECT ${columns} FROM ${cleanRows(run)})`;
  const isWhole = not_judged === run.row.total;
  const [check] = compileRowChecks(run.version.contract, { ...settingOf(run), rows }, (one) => one.id === id);
  const query =
    check && !isWhole
      ? `SELECT ${ROW} FROM ${judged(rows, [check], { live: true })} WHERE ${verdictOf(check)} = ${NOT_JUDGED}`
      : `SELECT ${ROW} FROM ${rows} WHERE ${isWhole}`;
  await withProjection(workspace, run, async ({ db }) => {
    await storePick(workspace, run, pick, (path) => copyTo(db, query, path, "FORMAT csv, HEADER false"));
  });
}

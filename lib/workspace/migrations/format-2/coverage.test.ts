import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { getContract } from "@/lib/contract/version";
import { checkRecords } from "@/lib/coverage/check-records";
import { extractFixture } from "@/test/saved-workspace";
import { Workspace } from "../../workspace";

const ACTIVE_RUNS = "SELECT id FROM runs WHERE replaced_by IS NULL AND (purged = 0 OR open = 0)";
const readTallies = (sqlite) =>
  [
    "SELECT dataset, id, runs, failures FROM check_totals WHERE runs > 0",
    "SELECT run, id, at, waived FROM check_failures WHERE run IN (SELECT id FROM runs WHERE replaced_by IS NULL)",
    `SELECT day, run, change FROM open_changes WHERE change <> 0 AND run IN (${ACTIVE_RUNS})`,
  ].map((sql) => sqlite.prepare(`${sql} ORDER BY 1, 2`).all());

test("format 1 tallies keep their figures, and those of a replaced run are rebuilt", () => {
  const directory = extractFixture("format-1.tar.gz");
  const original = new Sqlite(join(directory, "ledger.sqlite"));
  const expected = readTallies(original);
  original.close();
  expect(expected.map((rows) => rows.length)).not.toContain(0);

  const workspace = Workspace.open(directory);
  expect(readTallies(workspace.sqlite)).toEqual(expected);
  const records = checkRecords(workspace, getContract(workspace, "orders").contract);
  expect(new Set(records.map(({ runs }) => runs))).toEqual(new Set([1]));
  const replaced = workspace.sqlite
    .prepare(`SELECT open, (SELECT sum(change) FROM open_changes WHERE run = runs.id) AS tallied,
      (SELECT count(*) FROM check_failures WHERE run = runs.id) AS failedChecks FROM runs WHERE replaced_by IS NOT NULL`)
    .get();
  expect(replaced.tallied).toBe(replaced.open);
  expect(replaced.failedChecks).toBeGreaterThan(0);
  workspace.close();
});

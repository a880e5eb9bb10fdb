import { expect, test } from "vitest";
import { pageOfRows } from "@/lib/triage/review/page";
import { openSite } from "@/test/site";
import { withWorkspaceDb } from "./workspace-db";

test("after DuckDB has given up, a new one takes over with every decision in place", async () => {
  const site = openSite("columns: {n: {type: integer, gt: 0}}\nchecks: [max_quarantined: 100%]");
  const { run } = await site.check(["n", "-1", "-2", "-3"]);
  await site.set(run, [1], { n: "1" });

  await withWorkspaceDb(site.workspace, async (db) => {
    // A commit that can be neither made nor taken back makes DuckDB refuse all further work.
    await db.run("SET debug_force_commit_failure = true; SET debug_force_commit_revert_failure = true");
    await expect(db.run("CREATE TABLE doomed AS SELECT 1")).rejects.toThrow();
    await expect(db.run("SELECT 1")).rejects.toThrow(/DuckDB failed, and nothing was recorded/);
  });

  await site.decide("reject", run, [2]);
  const { rows } = await pageOfRows(site.workspace, { run, state: "all" }, { offset: 0, limit: 10 });
  expect(rows.map(({ state, cells }) => [state, ...cells])).toEqual([
    ["fixed", "1"],
    ["rejected", "-2"],
    ["open", "-3"],
  ]);
});

import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { deliver } from "@/lib/delivery/deliver";
import { resumeDeliveries } from "@/lib/delivery/resume-deliveries";
import { decide } from "@/lib/triage/decide";
import { backup } from "@/lib/upkeep/backup";
import { restore } from "@/lib/upkeep/restore";
import { actor, grounds } from "@/test/site";
import { temporaryWorkspace } from "@/test/temporary";
import { lakeTable, newName, trino } from "./databases";
import { openLakeSite } from "./sites";

test("after a restore, a table takes no reset, and continues once the lost deliveries are deleted", async () => {
  const site = openLakeSite("columns: { q: { type: integer, gt: 0 } }");
  const source = await lakeTable("SELECT * FROM (VALUES 1, 0) AS source (q)");
  const table = `tests.${newName()}`;
  const takeDelivery = async (workspace) => (await deliver(workspace, { dataset: "d", table, actor })).delivery;
  const { run } = await site.checkTable(source);
  await takeDelivery(site.workspace);
  const backupPath = join(site.folder, "backup.tar");
  await backup(site.workspace, backupPath);
  await site.set(run, "q.gt", { q: "9" });
  await takeDelivery(site.workspace);

  const restored = temporaryWorkspace();
  await restore(restored, backupPath, actor);
  await expect(takeDelivery(restored)).rejects.toThrow("paused since the restore");
  await expect(resumeDeliveries(restored, "d", 2, actor)).rejects.toThrow("_delivery > 1");
  await trino().run(`DELETE FROM ${table} WHERE _delivery > 1`);
  await resumeDeliveries(restored, "d", 1, actor);
  await decide(restored, { action: "release", selection: { runs: [{ run }], check: "q.gt" }, ...grounds }, { actor });
  expect(await takeDelivery(restored)).toMatchObject({ delivery: 2, count: 1, reset: false });
  expect(await trino().all(`SELECT q FROM ${table} ORDER BY q`, z.any())).toEqual([{ q: 0 }, { q: 1 }]);
});

import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { checkFile } from "@/lib/run/check-file";
import { decide } from "@/lib/triage/decide";
import { decisionLog } from "@/lib/triage/log";
import { undo } from "@/lib/triage/undo";
import { withdrawRun } from "@/lib/triage/withdraw";
import { backup } from "@/lib/upkeep/backup";
import { purge } from "@/lib/upkeep/purge";
import { restore } from "@/lib/upkeep/restore";
import { applyRetention } from "@/lib/upkeep/retain";
import { verify } from "@/lib/upkeep/verify";
import { Workspace } from "@/lib/workspace/workspace";
import { LOADER_0_1_0, openWarehouse } from "@/test/documented-loader";
import { extractFixture } from "@/test/saved-workspace";
import { actor, grounds, NOW, openSite } from "@/test/site";
import { temporaryWorkspace } from "@/test/temporary";
import { deliver } from "./deliver";
import { listDeliveries } from "./deliveries";
import { resumeDeliveries } from "./resume-deliveries";

const CONTRACT = "key: id\ncolumns: { id: { type: string, unique: true }, q: { type: integer, gt: 0 } }";
const NEXT_YEAR = new Date(Date.now() + 365 * 86_400_000);

async function createFeed(contract = CONTRACT) {
  const site = openSite(contract);
  const backupPath = join(site.folder, "backup.tar");
  async function checkRows(workspace, rows, options = {}) {
    site.write("data.csv", `id,q\n${rows.replaceAll(" ", "\n")}\n`);
    const file = { path: join(site.folder, "data.csv"), name: "data.csv" };
    return (await checkFile(workspace, { file, contract: await site.source(), actor, at: NOW, ...options })).run;
  }
  return {
    site,
    original: site.workspace,
    warehouse: await openWarehouse(),
    checkRows,
    writeBackup: () => backup(site.workspace, backupPath),
    async restoreBackup(lastLoaded?) {
      const restored = temporaryWorkspace();
      await restore(restored, backupPath, actor);
      if (lastLoaded !== undefined) await resumeDeliveries(restored, "d", lastLoaded, actor);
      return restored;
    },
  };
}

const takeDelivery = async (workspace) => (await deliver(workspace, { dataset: "d", actor }, async () => {})).delivery;

test("the documented loader refuses a repeat, a gap and a fork, also after a purge", async () => {
  const { original, warehouse, checkRows, writeBackup, restoreBackup } = await createFeed();
  const run = await checkRows(original, "a,1");
  const [first] = await warehouse.loadPending(original);
  await writeBackup();
  await purge(original, run, grounds, actor);
  await checkRows(original, "b,1");
  const second = await takeDelivery(original);
  await checkRows(original, "c,1");
  await expect(warehouse.load(original, await takeDelivery(original))).rejects.toThrow("Gap");
  const [rewritten] = listDeliveries(original, "d");
  expect(rewritten.files.rows.sha256).not.toBe(first.files.rows.sha256);
  await expect(warehouse.load(original, rewritten)).rejects.toThrow("Repeat");
  await warehouse.load(original, second);

  const restored = await restoreBackup(1);
  for (const rows of ["x,1", "y,1"]) {
    await checkRows(restored, rows);
    await expect(warehouse.load(restored, await takeDelivery(restored))).rejects.toThrow("Fork");
  }
  expect(await warehouse.listRows()).toEqual(["a,1", "b,1"]);

  await resumeDeliveries(restored, "d", 4, actor);
  expect(await warehouse.loadPending(restored)).toMatchObject([{ delivery: 5, reset: true }]);
  expect(await warehouse.listRows()).toEqual(["a,1", "x,1", "y,1"]);
});

test("a table that the 0.1.0 loader filled from a format 1 workspace continues with the documented loader", async () => {
  const workspace = Workspace.open(extractFixture("format-1.tar.gz"));
  onTestFinished(() => workspace.close());
  const warehouse = await openWarehouse();
  const [first, second] = listDeliveries(workspace, "orders");
  await warehouse.load(workspace, first, LOADER_0_1_0);
  await warehouse.db.run("ALTER TABLE loaded ADD COLUMN checksum VARCHAR");
  await warehouse.load(workspace, second);
  const release = decisionLog(workspace, second.runs[0].run).at(-1);
  await undo(workspace, release.decision, grounds, { actor });
  const { delivery } = await deliver(workspace, { dataset: "orders", actor });
  expect(delivery).toMatchObject({ delivery: 3, previous_checksum: second.checksum, reset: false });
  await warehouse.load(workspace, delivery);
  // The fixture has 5 clean rows, 1 fixed and 2 released, of which one was just undone.
  expect(await warehouse.db.count("FROM orders")).toBe(7);
});

test("a reset undoes added, retracted and changed rows, keeps purged ones, and fails in the 0.1.0 loader", async () => {
  const { site, original, warehouse, checkRows, writeBackup, restoreBackup } = await createFeed();
  const purgedRun = await checkRows(original, "p,1");
  const fixedRun = await checkRows(original, "a,1 b,0");
  const { decision } = await site.set(fixedRun, [2], { q: "2" });
  const withdrawnRun = await checkRows(original, "w,1");
  const replacedRun = await checkRows(original, "r,1 s,1");
  await warehouse.loadPending(original, LOADER_0_1_0);
  await checkRows(original, "s,1 r,1 t,1", { replaces: replacedRun });
  await warehouse.loadPending(original, LOADER_0_1_0);
  await purge(original, purgedRun, grounds, actor);
  await writeBackup();
  await undo(original, decision, grounds, { actor });
  await site.set(fixedRun, [2], { q: "9" });
  await withdrawRun(original, withdrawnRun, grounds, { actor });
  await checkRows(original, "lost,1");
  await warehouse.loadPending(original, LOADER_0_1_0);
  const rowsBeforeReset = ["a,1", "b,9", "lost,1", "p,1", "r,1", "s,1", "t,1"];

  const restored = await restoreBackup();
  await expect(takeDelivery(restored)).rejects.toThrow(/restore by night-shift .* up to 2/);
  await resumeDeliveries(restored, "d", 3, actor);
  await checkRows(restored, "new,1");
  const reset = await takeDelivery(restored);
  expect(reset).toMatchObject({ delivery: 4, reset: true, previous_checksum: null });
  await expect(warehouse.load(restored, reset, LOADER_0_1_0)).rejects.toThrow("_run");
  await expect(warehouse.load(restored, reset, LOADER_0_1_0.replace(/DELETE.*?;/s, ""))).rejects.toThrow(
    "_lazaret_reset",
  );
  expect(await warehouse.listRows()).toEqual(rowsBeforeReset);
  await warehouse.db.run("ALTER TABLE loaded ADD COLUMN checksum VARCHAR");
  await warehouse.load(restored, reset);
  expect(await warehouse.listRows()).toEqual(["a,1", "b,2", "new,1", "p,1", "r,1", "s,1", "t,1", "w,1"]);

  await resumeDeliveries(restored, "d", 3, actor);
  await undo(restored, decision, grounds, { actor });
  const edits = [{ op: "set", column: "q", value: "5" }];
  await decide(
    restored,
    { action: "fix", selection: { runs: [{ run: fixedRun, rows: [2] }] }, edits, ...grounds },
    { actor },
  );
  expect(await warehouse.loadPending(restored)).toMatchObject([{ delivery: 5, reset: false, count: 1, retracted: 1 }]);
  expect(await verify(restored)).toMatchObject({ sound: true });
});

test("under upsert, a reset keeps retained rows, and sends a record again that a lost delivery changed", async () => {
  const { original, warehouse, checkRows, writeBackup, restoreBackup } = await createFeed(
    `load_mode: upsert\nretain: 1d\n${CONTRACT}`,
  );
  await checkRows(original, "a,1 b,1 c,1 d,1");
  await warehouse.loadPending(original);
  expect(await applyRetention(original, NEXT_YEAR)).toHaveLength(1);
  await checkRows(original, "b,2 e,1");
  await warehouse.loadPending(original);
  await writeBackup();
  await checkRows(original, "c,3 e,3");
  await warehouse.loadPending(original);

  const restored = await restoreBackup(3);
  expect(await applyRetention(restored, NEXT_YEAR)).toEqual([]);
  await checkRows(restored, "c,1 d,4");
  await warehouse.loadPending(restored);
  expect(await warehouse.listRows()).toEqual(["a,1", "b,2", "c,1", "d,4", "e,1"]);
});

test.each(["append", "upsert"])("under %s, a reset continues past a change of schema", async (loadMode) => {
  const { site, original, warehouse, checkRows, writeBackup, restoreBackup } = await createFeed(
    `load_mode: ${loadMode}\n${CONTRACT}`,
  );
  await checkRows(original, "a,1");
  site.setContract(`load_mode: ${loadMode}\n${CONTRACT.replace("integer", "number")}`);
  await checkRows(original, "b,2");
  await warehouse.loadPending(original);
  await writeBackup();
  await checkRows(original, "lost,1");
  await warehouse.loadPending(original);
  expect(await warehouse.loadPending(await restoreBackup(3))).toMatchObject([
    { delivery: 4, reset: true, count: 1 },
    { delivery: 5, reset: false, count: 1, retracted: 0 },
  ]);
  expect(await warehouse.listRows()).toEqual(["a,1", "b,2"]);
});

test("a dataset that the backup lacks is paused too, and its reset may have no rows", async () => {
  const { original, warehouse, checkRows, writeBackup, restoreBackup } = await createFeed();
  await writeBackup();
  await checkRows(original, "lost,1");
  await warehouse.loadPending(original);
  const restored = await restoreBackup();
  await checkRows(restored, "open,0");
  await expect(takeDelivery(restored)).rejects.toThrow("has no delivery");
  await resumeDeliveries(restored, "d", 1, actor);
  expect(await warehouse.loadPending(restored)).toMatchObject([{ delivery: 2, reset: true, count: 0 }]);
  expect(await warehouse.listRows()).toEqual([]);
});

test("a number before the backup's says how to replay, and an unreceived delivery is offered again", async () => {
  const { original, checkRows, writeBackup, restoreBackup } = await createFeed();
  await checkRows(original, "a,1");
  await takeDelivery(original);
  await checkRows(original, "b,1");
  await deliver(original, { dataset: "d", actor });
  await writeBackup();
  await expect(resumeDeliveries(original, "d", 2, actor)).rejects.toThrow("only after a restore");
  await expect(restoreBackup(0)).rejects.toThrow("deliveries 'd' --since 0 --to DIR");
  expect(await takeDelivery(await restoreBackup(1))).toMatchObject({ delivery: 2, reset: false });
  expect(await takeDelivery(await restoreBackup(2))).toBeNull();
});

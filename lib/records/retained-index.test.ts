import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { getDelivery, storedPath } from "@/lib/delivery/deliveries";
import { checkFile } from "@/lib/run/check-file";
import { backup } from "@/lib/upkeep/backup";
import { purge } from "@/lib/upkeep/purge";
import { restore } from "@/lib/upkeep/restore";
import { applyRetention } from "@/lib/upkeep/retain";
import { verify } from "@/lib/upkeep/verify";
import { openDownstream } from "@/test/downstream";
import { createFeed, getDay, KEYED_CONTRACT } from "@/test/feed";
import { actor, grounds } from "@/test/site";
import { temporaryWorkspace } from "@/test/temporary";
import { listRetainedIndexes } from "./retained-index";

async function createRetainedFeed(loadMode = "") {
  const feed = await createFeed(`retain: 30d\n${loadMode}\n${KEYED_CONTRACT}`);
  const { run } = await feed.checkRows("a,1 b,1");
  await feed.loadRows();
  expect(await applyRetention(feed.workspace, getDay(60))).toEqual([run]);
  return { feed, run };
}

test("retained hashes survive backup and restore", async () => {
  const { feed } = await createRetainedFeed();
  const [archivePath, restored] = [join(feed.folder, "backup.tar"), temporaryWorkspace()];
  await backup(feed.workspace, archivePath);
  await restore(restored, archivePath);
  expect((await verify(restored)).sound).toBe(true);
  feed.write("next.csv", "id,q\nb,2\nc,1\n");
  const file = { path: join(feed.folder, "next.csv"), name: "next.csv" };
  const report = await checkFile(restored, { file, contract: await feed.source(), actor });
  expect(report.counts).toMatchObject({ clean: 1, open: 1 });
});

test("purge erases retained hashes, and retracts nothing", async () => {
  const { feed, run } = await createRetainedFeed();
  const paths = listRetainedIndexes(feed.workspace, run).map(({ path }) => path);
  expect(paths.map(existsSync)).toEqual([true, true]);
  await purge(feed.workspace, run, grounds, actor);
  expect(paths.map(existsSync)).toEqual([false, false]);
  expect((await verify(feed.workspace)).sound).toBe(true);
  expect(await feed.loadRows()).toBe("a,1 b,1");
  expect((await feed.checkRows("b,2")).counts.clean).toBe(1);
});

test("an update retracts a row whose run retention has purged", async () => {
  const { feed } = await createRetainedFeed("load_mode: upsert");
  await feed.checkRows("a,1 b,2");
  expect(await feed.loadRows()).toBe("a,1 b,2");
});

test("purging the newest upsert run does not deliver older versions again", async () => {
  const feed = await createFeed(`load_mode: upsert\n${KEYED_CONTRACT}`);
  await feed.checkRows("a,1 b,1");
  await feed.loadRows();
  const { run } = await feed.checkRows("a,2");
  await feed.loadRows();
  await purge(feed.workspace, run, grounds, actor);
  await feed.checkRows("b,3");
  expect(await feed.loadRows()).toBe("a,2 b,3");
});

test("purging a replaced run leaves its successor's rows in stored deliveries", async () => {
  const feed = await createFeed(KEYED_CONTRACT);
  const { run } = await feed.checkRows("a,1 b,1 c,1");
  await feed.loadRows();
  await feed.checkRows("a,1 b,1 c,2", { replaces: run });
  expect(await feed.loadRows()).toBe("a,1 b,1 c,2");
  await purge(feed.workspace, run, grounds, actor);
  const { read } = await openDownstream(feed.workspace);
  const stored = getDelivery(feed.workspace, "d", 1);
  expect(await read(storedPath(feed.workspace, stored, "rows"), "id")).toEqual([{ id: "a" }, { id: "b" }]);
});

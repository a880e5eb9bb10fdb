import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { decide } from "@/lib/triage/decide";
import { withdrawRun } from "@/lib/triage/withdraw";
import { createFeed, KEYED_CONTRACT } from "@/test/feed";
import { actor, grounds } from "@/test/site";

test.each(["upsert", "snapshot"])("%s: two rows of one key cannot both be released", async (mode) => {
  const feed = await createFeed(`load_mode: ${mode}\n${KEYED_CONTRACT}`);
  const { run } = await feed.checkRows("a,1 a,2 b,1");
  await expect(feed.decide("release", run, [1, 2])).rejects.toThrow(/keep/i);
  await feed.decide("release", run, [1]);
  await expect(feed.decide("release", run, [2])).rejects.toThrow(/keep/i);
  expect(await feed.loadRows()).toBe("a,1 b,1");
});

const UNIQUE_QUANTITY = `${KEYED_CONTRACT}\nchecks: [{ column: q, unique: true, across: runs, where: "q > 10" }]`;

test.each(["append", "upsert"])("%s: unique across runs compares only rows that satisfy `where`", async (mode) => {
  const feed = await createFeed(`load_mode: ${mode}\n${UNIQUE_QUANTITY}`);
  await feed.checkRows("a,1 b,11");
  const { run } = await feed.checkRows("c,1 d,11 e,12");
  expect(await feed.states(run)).toEqual({ 2: "open" });
});

test("upsert: a value is not taken by its own record's previous version, nor by an outdated one", async () => {
  const feed = await createFeed(`load_mode: upsert\n${UNIQUE_QUANTITY}`);
  await feed.checkRows("a,11 b,12");
  await feed.checkRows("a,11 b,13");
  await feed.checkRows("c,12");
  expect(await feed.loadRows()).toBe("a,11 b,13 c,12");
});

test("one decision over two runs does not accept a key twice", async () => {
  const feed = await createFeed(KEYED_CONTRACT);
  const runs = [await feed.checkRows("a,0 b,1"), await feed.checkRows("a,-1 c,1")].map(({ run }) => ({ run }));
  const request = { action: "fix", selection: { runs }, edits: [{ op: "set", column: "q", value: "5" }], ...grounds };
  await expect(decide(feed.workspace, request, { actor })).rejects.toMatchObject({ fault: "refused" });
  expect(await feed.loadRows()).toBe("b,1 c,1");
});

test("keys are found in merged index segments, which follow later decisions", async () => {
  const feed = await createFeed(KEYED_CONTRACT);
  const runs = [];
  for (let index = 0; index < 66; index++) runs.push((await feed.checkRows(`k${index},${index === 40 ? 0 : 1}`)).run);
  expect(readdirSync(feed.workspace.path("index"), { recursive: true }).join()).toContain(".parquet");
  const first = await feed.checkRows("k0,2 k33,2 k65,2 k40,0 new,1");
  expect(feed.counts(first.run)).toMatchObject({ clean: 1, open: 4 });

  await feed.set(runs[40], [1], { q: "1" });
  await withdrawRun(feed.workspace, runs[3], grounds, { actor });
  const second = await feed.checkRows("k3,2 k40,2 k4,2");
  expect(await feed.states(second.run)).toEqual({ 2: "open", 3: "open" });
});

test("upsert: an older open row reopens when a fix gives its newer version another key", async () => {
  const feed = await createFeed(`load_mode: upsert\n${KEYED_CONTRACT}`);
  const [older, newer] = [await feed.checkRows("a,0 b,1"), await feed.checkRows("a,-1 c,1")];
  expect(feed.counts(older.run).open).toBe(0);
  await feed.set(newer.run, [1], { id: "z", q: "1" });
  expect(feed.counts(older.run).open).toBe(1);
});

test.each(["upsert", "snapshot"])("after %s, the default mode guards each key that is downstream", async (mode) => {
  const feed = await createFeed(`load_mode: ${mode}\n${KEYED_CONTRACT}`);
  await feed.checkRows("a,1 b,1 c,1");
  await feed.checkRows("a,0 b,1 c,1");
  await feed.loadRows();
  feed.setContract(KEYED_CONTRACT);
  const { run } = await feed.checkRows("a,2 d,1");
  expect(await feed.loadRows()).toBe("a,1 b,1 c,1 d,1");
  await feed.decide("keep", run, [1], { check: "id.unique", keep: "last" });
  expect(await feed.loadRows()).toBe("a,2 b,1 c,1 d,1");
});

import { expect, test } from "vitest";
import { getReport } from "@/lib/run/report";
import { unblock } from "@/lib/triage/unblock";
import { withdrawRun } from "@/lib/triage/withdraw";
import { createFeed, getDay, KEYED_CONTRACT, listBlockingChecks } from "@/test/feed";
import { actor, grounds } from "@/test/site";

test("the same typed rows are a repeat, except in another order or under append", async () => {
  const feed = await createFeed(KEYED_CONTRACT);
  const { run } = await feed.checkRows("a,1 b,2");
  expect(await feed.check(["id;q\r", "a;01\r", "b;2\r"])).toMatchObject({ run, repeat: true });
  expect(await feed.checkRows("b,2 a,1")).toMatchObject({ repeat: false, counts: { open: 2 } });

  const appended = await createFeed(`load_mode: append\n${KEYED_CONTRACT}`);
  await appended.checkRows("a,1 b,2");
  expect((await appended.checkRows("a,1 b,2")).repeat).toBe(true);
  expect((await appended.checkRows("a,01 b,2")).repeat).toBe(false);
});

test.each(["upsert", "snapshot"])("%s: `at` decides whether a file equal to an older run is new", async (mode) => {
  const feed = await createFeed(`load_mode: ${mode}\n${KEYED_CONTRACT}`);
  const first = await feed.checkRows("a,1 b,1", { at: getDay(1) });
  const second = await feed.checkRows("a,2 b,1", { at: getDay(3) });
  expect(await feed.checkRows("a,2 b,1", { at: undefined })).toMatchObject({ run: second.run, repeat: true });
  expect(await feed.checkRows("a,1 b,1", { at: getDay(2) })).toMatchObject({ run: first.run, repeat: true });
  expect(listBlockingChecks(await feed.checkRows("a,1 b,1", { at: undefined }))).toEqual(["overlap"]);
  expect(await feed.loadRows()).toBe("a,2 b,1");

  expect(await feed.checkRows("a,1 b,1", { at: getDay(4) })).toMatchObject({ repeat: false, status: "passed" });
  expect(await feed.loadRows()).toBe("a,1 b,1");
});

test("the file of a withdrawn run is refused, naming the withdrawal", async () => {
  const feed = await createFeed(KEYED_CONTRACT);
  const { run } = await feed.checkRows("a,1 b,2");
  const { decision } = await withdrawRun(feed.workspace, run, grounds, { actor });
  for (const rows of ["a,1 b,2", "a,01 b,2"]) await expect(feed.checkRows(rows)).rejects.toThrow(decision);
});

test("max_retracted blocks a snapshot that lacks more than half of the accepted rows", async () => {
  const feed = await createFeed(`load_mode: snapshot\n${KEYED_CONTRACT}`);
  await feed.checkRows("a,1 b,1 c,1 d,1 e,0");
  expect((await feed.checkRows("a,1 b,1 x,1 y,1")).status).toBe("passed");
  const truncated = await feed.checkRows("a,1");
  expect(listBlockingChecks(truncated)).toEqual(["max_retracted"]);
  expect(truncated.changes.retracted).toBe(3);
  expect(await feed.loadRows()).toBe("a,1 b,1 x,1 y,1");
  await unblock(feed.workspace, truncated.run, grounds, { actor });
  expect(await feed.loadRows()).toBe("a,1");
});

test("a resend's report keeps its counts of changes", async () => {
  const feed = await createFeed(KEYED_CONTRACT);
  const first = await feed.checkRows("a,1 b,1 c,0 d,1 e,1");
  await feed.set(first.run, [3], { q: "3" });
  const { run } = await feed.checkRows("a,01 b,2 c,0 e,1 f,1", { replaces: first.run });
  expect(getReport(feed.workspace, run).changes).toEqual({
    new: 1,
    changed: 1,
    unchanged: 3,
    retracted: 1,
    carried: 1,
  });
});

test("a late snapshot does not overwrite one that arrived again after it", async () => {
  const feed = await createFeed(`load_mode: snapshot\n${KEYED_CONTRACT}`);
  await feed.checkRows("a,1", { at: getDay(1) });
  expect((await feed.checkRows("a,1", { at: getDay(3) })).repeat).toBe(true);
  await feed.checkRows("a,2", { at: getDay(2) });
  expect(await feed.loadRows()).toBe("a,1");
});

test("an old file that is checked again stays older than the files after it", async () => {
  const feed = await createFeed(`load_mode: append\n${KEYED_CONTRACT}`);
  for (const rows of ["a,1", "a,5"]) await feed.checkRows(rows);
  feed.setContract(`load_mode: append\ndescription: Edited\n${KEYED_CONTRACT}`);
  await feed.checkRows("a,1", { at: undefined });
  feed.setContract(`load_mode: upsert\n${KEYED_CONTRACT}`);
  await feed.checkRows("z,1");
  expect(await feed.loadRows()).toBe("a,5 z,1");
});

test("upsert: an older file's rows in other bytes are blocked, also after the contract changed", async () => {
  const feed = await createFeed(`load_mode: upsert\n${KEYED_CONTRACT}`);
  for (const rows of ["a,1 b,2", "a,5"]) await feed.checkRows(rows);
  feed.setContract(`load_mode: upsert\ndescription: Edited\n${KEYED_CONTRACT}`);
  expect(listBlockingChecks(await feed.checkRows("a,01 b,2", { at: undefined }))).toEqual(["overlap"]);
});

test.each([
  ["renamed", "key: code\ncolumns: { code: { type: string, unique: true }, q: integer }", "code,q"],
  ["retyped", "key: id\ncolumns: { id: { type: integer, unique: true }, q: integer }", "id,q"],
  ["replaced by another column", "key: q\ncolumns: { id: string, q: { type: integer, unique: true } }", "id,q"],
])("upsert: overlap blocks a file whose key was %s", async (_, contract, header) => {
  const feed = await createFeed(`load_mode: upsert\n${KEYED_CONTRACT}`);
  await feed.checkRows("001,1 002,1");
  feed.setContract(`load_mode: upsert\n${contract}`);
  expect(listBlockingChecks(await feed.check([header, "001,2"]))).toEqual(["overlap"]);
});

test("overlap blocks a resend with no key and an added column, and passes new rows with it", async () => {
  const feed = await createFeed("columns: { id: string, q: integer }");
  await feed.checkRows("a,1 b,2 c,3");
  expect(listBlockingChecks(await feed.check(["id,q,note", "a,1,x", "b,2,y", "c,3,z"]))).toEqual(["overlap"]);
  expect(listBlockingChecks(await feed.check(["id,q,note", "d,1,x", "e,2,y", "f,3,z"]))).toEqual([]);
});

test("release does not waive a key that another run accepted after the row was checked", async () => {
  const feed = await createFeed(KEYED_CONTRACT);
  const { run } = await feed.checkRows("a,-1 b,2");
  await feed.checkRows("a,1 c,2");
  expect((await feed.decide("release", run, [1])).still_open).toBe(1);
  expect(await feed.loadRows()).toBe("a,1 b,2 c,2");
  expect((await feed.decide("release", run, [1])).still_open).toBe(0);
});

test("checking a file again keeps its row, although a later copy of the key was released", async () => {
  const feed = await createFeed(KEYED_CONTRACT);
  await feed.checkRows("a,1 b,2");
  await feed.decide("release", (await feed.checkRows("a,5 c,3")).run, [1]);
  feed.setContract(`description: Edited\n${KEYED_CONTRACT}`);
  await feed.checkRows("a,1 b,2");
  expect(await feed.loadRows()).toBe("a,1 a,5 b,2 c,3");
});

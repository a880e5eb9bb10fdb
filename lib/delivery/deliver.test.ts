import { chmodSync, existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { runDir } from "@/lib/run/run";
import { unblock } from "@/lib/triage/unblock";
import { undo } from "@/lib/triage/undo";
import { purge as purgeRun } from "@/lib/upkeep/purge";
import { checksumOf } from "@/lib/workspace/stored-files";
import { openDownstream } from "@/test/downstream";
import { actor, grounds, openSite } from "@/test/site";
import { deliver } from "./deliver";
import { getDelivery, storedDeliveryFiles, storedPath } from "./deliveries";
import { eraseFromDeliveries, owesRows } from "./erase";

const CONTRACT = "columns: { id: string, q: { type: integer, gt: 0 } }";

async function open(contract = CONTRACT) {
  const site = openSite(contract);
  const back = (decision) => undo(site.workspace, decision, grounds, { actor });
  const purge = (run) => purgeRun(site.workspace, run, grounds, actor);
  return { ...site, ...(await openDownstream(site.workspace)), back, purge };
}
const keys = (rows) => rows.map(({ _run, _row }) => [_run, _row]);

test("rows come in file order and say how they were accepted", async () => {
  const site = await open();
  const { run } = await site.check(["id,q,_row", "a,0,x", "b,x,y", "c,3,z", "d,0,"]);
  const released = await site.decide("release", run, [1]);
  const fixed = await site.set(run, [2], { q: "2" });
  expect((await site.take()).rows).toEqual([
    {
      id: "a",
      q: 0,
      _row_1: "x",
      _run: run,
      _row: 1,
      _state: "released",
      _decision: released.decision,
      _waived: ["q.gt"],
    },
    { id: "b", q: 2, _row_1: "y", _run: run, _row: 2, _state: "fixed", _decision: fixed.decision, _waived: [] },
    { id: "c", q: 3, _row_1: "z", _run: run, _row: 3, _state: "clean", _decision: null, _waived: [] },
  ]);
});

test("a decision that is undone and made again to the same effect sends nothing", async () => {
  const site = await open();
  const { run } = await site.check(["id,q", "a,0"]);
  const { decision } = await site.set(run, [1], { q: "2" });
  await site.take();
  await site.back(decision);
  await site.set(run, [1], { q: "02" });
  expect((await site.take()).delivery).toBeNull();
});

test("a row keeps its first key through several resends, and is retracted by it", async () => {
  const site = await open(`${CONTRACT}\nchecks: [{ max_retracted: 100% }]`);
  const first = await site.check(["id,q", "a,1", "b,0", "c,3"]);
  await site.set(first.run, [2], { q: "2" });
  await site.take();
  const second = await site.check(["id,q", "x,9", "c,3", "b,0", "a,1"], { replaces: first.run });
  const third = await site.check(["id,q", "b,0", "n,5", "a,1"], { replaces: second.run });
  const next = await site.take();
  expect([keys(next.rows), keys(next.retractions)]).toEqual([[[third.run, 2]], [[first.run, 3]]]);
  await site.check(["id,q", "n,5"], { replaces: third.run });
  const last = await site.take();
  expect([last.rows, keys(last.retractions)]).toEqual([
    [],
    [
      [first.run, 1],
      [first.run, 2],
    ],
  ]);
});

test("a matched row goes again only if its typed value changed", async () => {
  const dated = (format, scale) =>
    `columns: { day: { type: date, format: "${format}" }, v: { type: decimal, scale: ${scale} } }`;
  const site = await open(dated("%d/%m/%Y", 2));
  const lines = ["day,v", "03/03/2026,1.5", "03/04/2026,2"];
  const first = await site.check(lines);
  await site.take();
  site.setContract(dated("%m/%d/%Y", 3));
  const second = await site.check(lines);
  const { rows, retractions } = await site.take();
  expect([keys(rows), keys(retractions)]).toEqual([[[second.run, 2]], [[first.run, 2]]]);
});

test("undoing an unblock retracts the run's rows", async () => {
  const site = await open(`${CONTRACT}\nchecks: [{ row_count: { min: 5 } }]`);
  const { run } = await site.check(["id,q", "a,1", "b,2"]);
  const { decision } = await unblock(site.workspace, run, grounds, { actor });
  const { rows } = await site.take();
  await site.back(decision);
  expect(keys((await site.take()).retractions)).toEqual(keys(rows));
  await unblock(site.workspace, run, grounds, { actor });
  expect((await site.take()).rows).toEqual(rows);
});

test("a delivery stops at a new column, but not at another order or longer decimals", async () => {
  const site = await open("columns: { v: decimal }");
  await site.check(["v,a,b", "1.50,1,2"]);
  await site.check(["B,a,v", "4,3,12345678901234567890.25"]);
  await site.check(["v,a,b,c", "2.50,5,6,7"]);
  const first = await site.take();
  expect(first.more).toBe(true);
  expect(await site.read(join(site.folder, "d-000001.parquet"), "CAST(v AS VARCHAR) AS v, a, b")).toEqual([
    { v: "1.50", a: "1", b: "2" },
    { v: "12345678901234567890.25", a: "3", b: "4" },
  ]);
  expect(await site.take()).toMatchObject({ number: 2, more: false, rows: [{ c: "7" }] });
});

test("a delivery that never arrived goes to the next caller, whatever its id", async () => {
  const site = await open();
  await site.check(["id,q", "a,1"]);
  await expect(
    deliver(site.workspace, { dataset: "d", actor, id: "monday" }, () => Promise.reject(new Error("full"))),
  ).rejects.toThrow("full");
  await site.check(["id,q", "b,2"]);
  expect(await site.take({ id: "tuesday" })).toMatchObject({ number: 1, more: true, rows: [{ id: "a" }] });
  expect(await site.take()).toMatchObject({ number: 2, rows: [{ id: "b" }] });
  expect((await site.take({ id: "tuesday" })).number).toBe(1);
});

test("of callers at the same moment, one gets the rows", async () => {
  const site = await open();
  await site.check(["id,q", "a,1"]);
  const offers = await Promise.all(
    [1, 2, 3].map(() => deliver(site.workspace, { dataset: "d", actor }, async () => {})),
  );
  expect(offers.flatMap(({ delivery }) => delivery?.count ?? [])).toEqual([1]);
});

test("runs that have not moved are not read", async () => {
  const site = await open();
  const old = await site.check(["id,q", "a,1"]);
  await site.take();
  await site.check(["id,q", "b,2"]);
  rmSync(runDir(site.workspace, old.run), { recursive: true });
  expect((await site.take()).rows).toMatchObject([{ id: "b" }]);
});

test("a damaged file, or another workspace's delivery in the folder, is not written over", async () => {
  const [site, other] = [await open(), await open()];
  for (const one of [site, other]) await one.check(["id,q", "a,1"]);
  const [{ delivery }, foreign] = [await site.take(), await other.take()];
  await expect(site.publish(foreign.delivery)).rejects.toThrow("did not make");
  const stored = storedPath(site.workspace, delivery, "rows");
  chmodSync(stored, 0o600);
  writeFileSync(stored, "damaged");
  await expect(site.publish(delivery)).rejects.toThrow("checksum");
});

test("a run owes rows until they are received", async () => {
  const site = await open();
  const { run } = await site.check(["id,q", "a,1", "b,0", "c,0"]);
  const owes = () => owesRows(site.workspace, run);
  await deliver(site.workspace, { dataset: "d", actor });
  expect(await owes()).toBe(true);
  await site.take();
  await site.decide("reject", run, [2]);
  expect(await owes()).toBe(false);
  await site.decide("release", run, [3]);
  expect(await owes()).toBe(true);
  await site.take();
  await site.check(["id,q", "a,1"], { replaces: run });
  expect(await owes()).toBe(true);
  await site.take();
  expect(await owes()).toBe(false);
});

test("a purge erases a run's rows from stored deliveries, under any key, and retracts nothing", async () => {
  const site = await open();
  const first = await site.check(["id,q", "secret,1"]);
  await site.check(["id,q", "other,2"]);
  const { delivery } = await site.take();
  const { run } = await site.check(["id,q", "secret,1", "x,0"], { replaces: first.run });
  await site.take();
  await site.purge(run);
  await eraseFromDeliveries(site.workspace, run, actor);

  const erased = getDelivery(site.workspace, "d", 1);
  const path = storedPath(site.workspace, erased, "rows");
  expect([erased.count, erased.erased, await site.db.all(`SELECT id FROM '${path}'`, z.any())]).toEqual([
    2,
    1,
    [{ id: "other" }],
  ]);
  expect(existsSync(storedPath(site.workspace, delivery, "rows"))).toBe(false);
  const files = storedDeliveryFiles(site.workspace);
  expect(readdirSync(dirname(path))).toHaveLength(files.length);
  for (const { path, ...checksum } of files) expect(await checksumOf(site.workspace.path(path))).toEqual(checksum);
  expect((await site.take()).delivery).toBeNull();
});

test("a resend whose predecessor was purged first takes the place of all its rows", async () => {
  const site = await open();
  const first = await site.check(["id,q", "a,1", "b,2"]);
  await site.take();
  const { run } = await site.check(["id,q", "a,1"], { replaces: first.run });
  await site.purge(first.run);
  const { rows, retractions } = await site.take();
  expect([keys(rows), keys(retractions)]).toEqual([
    [[run, 1]],
    [
      [first.run, 1],
      [first.run, 2],
    ],
  ]);
});

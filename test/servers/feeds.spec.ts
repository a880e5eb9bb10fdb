import { describe, expect, test } from "vitest";
import { undo } from "@/lib/triage/undo";
import { withdrawRun } from "@/lib/triage/withdraw";
import { applyRetention } from "@/lib/upkeep/retain";
import { actor, grounds } from "@/test/site";
import { openFeed } from "./table-feed";

const CONTRACT = `key: id
columns: { id: { type: integer, unique: true }, price: { type: integer, min: 0 }, note: string }`;

describe.each(["postgres", "trino"])("a table on %s", (system) => {
  test("a decision survives a change to an unrelated column, and withdrawing the snapshot restores the previous one", async () => {
    const feed = await openFeed(system, CONTRACT);
    const first = await feed.checkRows("1:10:a 2:-20:a 3:30:a");
    await feed.set(first.run, "price.min", { price: "20" });
    expect(await feed.deliverRows()).toEqual({ count: 3, retracted: 0, rows: "1:10:a 2:20:a 3:30:a" });

    const second = await feed.checkRows("1:10:a 2:-20:b 4:40:a");
    expect(second).toMatchObject({
      counts: { fixed: 1, open: 0 },
      changes: { new: 1, changed: 1, unchanged: 1, retracted: 1, carried: 1 },
    });
    const expected = { count: 2, retracted: 2, rows: "1:10:a 2:20:b 4:40:a" };
    expect(await feed.deliverRows()).toEqual(expected);
    const { decision } = await withdrawRun(feed.workspace, second.run, grounds, { actor });
    expect(await feed.deliverRows()).toEqual({ count: 2, retracted: 2, rows: "1:10:a 2:20:a 3:30:a" });
    await undo(feed.workspace, decision, grounds, { actor });
    expect(await feed.deliverRows()).toEqual(expected);
  });

  test("a quarantined update leaves the last accepted version through later snapshots and retention", async () => {
    const feed = await openFeed(system, `${CONTRACT}\nretain: 1d`);
    await feed.checkRows("1:1:a 2:20:a 3:30:a");
    await feed.deliverRows();
    await feed.checkRows("1:2:a 2:-21:a");
    expect(await feed.deliverRows()).toEqual({ count: 1, retracted: 2, rows: "1:2:a 2:20:a" });
    // Record 3 was deleted, so its old version must not return with its quarantined one.
    await feed.checkRows("1:3:a 2:-21:a 3:-31:a");
    await feed.checkRows("1:4:a 2:-21:a 3:-31:a");
    const last = await feed.checkRows("1:5:a 2:-21:a 3:-31:a");
    expect(await feed.deliverRows()).toEqual({ count: 1, retracted: 1, rows: "1:5:a 2:20:a" });
    // The copies are those of the first snapshot, which supplies record 2, and of the last two.
    if (system === "trino")
      expect((await feed.listWorkTables()).join()).toBe(
        "checkpoint,checkpoint,held,held,held,inherited,inherited,rows,rows,rows",
      );

    expect(await applyRetention(feed.workspace, new Date("2100-01-01"))).not.toEqual([]);
    await feed.set(
      last.run,
      (await feed.failures(last.run)).filter(({ key }) => key === "3").map(({ row }) => row),
      { price: "31" },
    );
    expect(await feed.deliverRows()).toEqual({ count: 1, retracted: 0, rows: "1:5:a 2:20:a 3:31:a" });
  });

  test("row_count_change, max_retracted and baseline compare with earlier snapshots", async () => {
    const feed = await openFeed(
      system,
      `${CONTRACT}
checks:
  - { row_count_change: 20%, on_fail: block }
  - { column: price, baseline: { by: note, from: history, within: 50% } }`,
    );
    await feed.checkRows("1:10:a 2:10:a 3:10:a 4:10:a 5:10:a");
    const second = await feed.checkRows("1:10:a 2:10:a 3:10:a 4:10:a 5:1000:a");
    expect(await feed.failures(second.run)).toMatchObject([{ key: "5", check: "price.baseline" }]);
    const truncated = await feed.checkRows("1:10:a");
    expect(truncated.status).toBe("blocked");
    const failedChecks = truncated.checks.filter(({ status }) => status === "failed");
    expect(failedChecks.map(({ id }) => id).sort()).toEqual(["max_retracted", "row_count_change"]);
    expect(await feed.deliverRows()).toMatchObject({ rows: "1:10:a 2:10:a 3:10:a 4:10:a 5:10:a" });
  });

  test("under upsert, parts that where selects update each other's records and supersede open rows", async () => {
    const feed = await openFeed(system, `${CONTRACT}\nload_mode: upsert`);
    const checkPart = (rows, note) => feed.checkRows(rows, { where: `note = '${note}'` });
    const first = await checkPart("1:10:a 2:-20:a 3:30:a 9:90:b", "a");
    expect(await feed.deliverRows()).toMatchObject({ rows: "1:10:a 3:30:a" });
    await checkPart("1:11:b 2:21:b 3:-31:b", "b");
    expect(feed.counts(first.run)).toMatchObject({ open: 0, rejected: 1 });
    await checkPart("4:40:c", "c");
    await checkPart("4:41:d", "d");
    expect(await feed.deliverRows()).toEqual({ count: 3, retracted: 1, rows: "1:11:b 2:21:b 3:30:a 4:41:d" });
  });
});

import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { withExport } from "@/lib/delivery/export-rows";
import { exportLog } from "@/lib/log/export-log";
import { findEntry, ledgerHead } from "@/lib/workspace/ledger";
import { openDownstream } from "@/test/downstream";
import { openSite } from "@/test/site";
import { decisionLog } from "./log";
import { rowDetail } from "./review/row-detail";

const COLUMNS = "key: id\ncolumns: { id: { type: string, unique: true }, q: { type: integer, gt: 0 } }";

const exportRejectedReasons = (workspace, run) =>
  withExport(workspace, [run], { rows: "rejected", format: "jsonl" }, async (path) =>
    readFileSync(path, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)._reason),
  );

test("a decision carried twice keeps its author, time and reason", async () => {
  const site = openSite(COLUMNS);
  const { workspace } = site;
  const checkVersion = async (quantity, replaces?) =>
    (
      await site.check(["id,q", `a,${quantity}`, "b,0", "c,-1", "d,-2"], {
        replaces,
        actor: { name: "cron", via: "cli" },
      })
    ).run;
  const firstRun = await checkVersion(1);
  const released = await site.decide("release", firstRun, [2], { reason: "A sample" });
  const rejected = await site.decide("reject", firstRun, [3], { reason: "A return" });
  const run = await checkVersion(3, await checkVersion(2, firstRun));
  await site.decide("reject", run, [4], { reason: "A typo" });
  const { at } = findEntry(workspace, rejected.decision);
  const origin = { decision: rejected.decision, action: "reject", actor: "night-shift", at, reason: "A return" };

  expect((await rowDetail(workspace, { run, row: 3 })).history).toMatchObject([{ action: "carry", origins: [origin] }]);
  expect(decisionLog(workspace, run)).toMatchObject([
    {
      origins: [
        { decision: released.decision, reason: "A sample" },
        { ...origin, count: 1 },
      ],
    },
    { action: "reject", origins: [] },
  ]);
  expect(await exportRejectedReasons(workspace, run)).toEqual([`A return (night-shift, ${at})`, "A typo"]);
  const csv = await text(exportLog(workspace, { role: "viewer" }, { run, action: "carry" }, "csv"));
  expect(csv).toContain(`night-shift rejected 1 row at ${at} (""A return"", decision ${rejected.decision})`);
  const { rows } = await (await openDownstream(workspace)).take();
  expect(rows.map(({ _decision }) => _decision)).toEqual([null, released.decision]);

  const allOpenRows = { runs: [{ run }], filter: {}, expect: 3, as_of: findEntry(workspace, run).seq };
  await expect(site.decide("release", run, [], { selection: allOpenRows })).rejects.toThrow(
    `for row 2, night-shift released it at ${findEntry(workspace, released.decision).at} ("A sample"`,
  );
  const selection = { runs: [{ run, rows: [3] }], as_of: findEntry(workspace, run).seq };
  await expect(site.decide("release", run, [3], { selection })).rejects.toThrow(
    `Row 3 was already rejected by night-shift at ${at}, in an earlier run ("A return"`,
  );
});

test("a superseded row gives the reason in its export and in a conflict", async () => {
  const site = openSite(`load_mode: upsert\n${COLUMNS}`);
  const { run } = await site.check(["id,q", "a,0", "b,1"]);
  const selection = { runs: [{ run, rows: [1] }], as_of: ledgerHead(site.workspace) };
  await site.check(["id,q", "a,2"]);
  expect(await exportRejectedReasons(site.workspace, run)).toEqual(["A newer version of the record arrived"]);
  await expect(site.decide("release", run, [1], { selection })).rejects.toThrow(
    "Row 1 was already closed as outdated by Lazaret",
  );
});

import { existsSync, linkSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { deliver } from "@/lib/delivery/deliver";
import { storedPath } from "@/lib/delivery/deliveries";
import { filePath, withDuckDb } from "@/lib/engine/duckdb";
import { listReports } from "@/lib/run/report";
import { DAY } from "@/lib/time";
import { Lazaret } from "@/test/server";
import { actor, openSite } from "@/test/site";
import { Inbox } from "./inbox";
import { listIncidents } from "./incidents";

const formatCsv = (rowCount) => `n\n${Array.from({ length: rowCount }, (_, index) => `${index + 1}\n`).join("")}`;

/** An inbox, and a downstream table that loads a delivery after each file. */
async function openInbox() {
  vi.stubEnv("LAZARET_INBOX_SECONDS", "0.001");
  vi.stubEnv("LAZARET_LOG_LEVEL", "warn");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { workspace, folder: siteDirectory } = openSite("load_mode: append\ncolumns: { n: integer }");
  await new Lazaret(workspace.dir).json("contract", "push", join(siteDirectory, "contract.yaml"));
  const directory = workspace.path("inbox", "d");
  mkdirSync(directory, { recursive: true });
  const [inbox, senderPath] = [new Inbox(), join(directory, ".sender")];
  const downstream = { rows: [], retractedCount: 0 };

  async function processInbox() {
    // The first round notes the file, and the second finds it unchanged.
    await inbox.round(workspace, new AbortController().signal);
    await sleep(50);
    await inbox.round(workspace, new AbortController().signal);
    const { delivery } = await deliver(workspace, { dataset: "d", actor }, async () => {});
    if (!delivery) return;
    const readPart = (part) =>
      withDuckDb((db) => db.all(`FROM read_parquet(${filePath(storedPath(workspace, delivery, part))})`, z.any()));
    const retractions = await readPart("retractions");
    downstream.retractedCount += retractions.length;
    downstream.rows = downstream.rows
      .filter((row) => !retractions.some(({ _run, _row }) => row._run === _run && row._row === _row))
      .concat(await readPart("rows"));
  }
  return {
    workspace,
    directory,
    downstream,
    processInbox,
    getValues: () => downstream.rows.map(({ n }) => Number(n)).sort(),
    /** A new transfer of orders.csv. */
    sendFile(text) {
      rmSync(senderPath, { force: true });
      writeFileSync(senderPath, text);
      linkSync(senderPath, join(directory, "orders.csv"));
      return processInbox();
    },
    /** Writes to the last transfer's inode, wherever the inbox has moved it. */
    rewriteFile(text) {
      writeFileSync(senderPath, text);
      return processInbox();
    },
  };
}

function advanceClock(milliseconds) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + milliseconds, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

// A number is a new transfer with that many rows. With "=", the last transfer's file is rewritten in place.
test.each(["3 2 3", "1 3 1 2 4 3", "3 1 =2 =4", "2 =1 =3 2", "2 0 2 3", "0 2 0 1 3"])(
  "after the versions %s, downstream holds each row once and none was retracted",
  async (sequence) => {
    const inbox = await openInbox();
    let maxRowCount = 0;
    for (const step of sequence.split(" ")) {
      const rowCount = Number(step.replace("=", ""));
      await (step.startsWith("=") ? inbox.rewriteFile : inbox.sendFile)(formatCsv(rowCount));
      maxRowCount = Math.max(maxRowCount, rowCount);
      expect(inbox.getValues()).toEqual([1, 2, 3, 4].slice(0, maxRowCount));
    }
    expect(inbox.downstream.retractedCount).toBe(0);
    expect(existsSync(join(inbox.directory, "failed"))).toBe(false);
  },
);

test("a prefix is recognized days later, and opens an incident only if its transfer is never completed", async () => {
  const inbox = await openInbox();
  for (const rowCount of [2, 1, 2]) await inbox.sendFile(formatCsv(rowCount));
  advanceClock(3 * DAY);
  await inbox.sendFile(formatCsv(1));
  expect(listIncidents(inbox.workspace, { unresolved: true })).toEqual([]);
  advanceClock(2 * DAY);
  await inbox.processInbox();
  expect(listIncidents(inbox.workspace, { unresolved: true })).toMatchObject([
    { file: "orders.csv", detail: expect.stringContaining("is a prefix of") },
  ]);
  expect(existsSync(join(inbox.directory, "failed", "orders.csv"))).toBe(true);
  await inbox.sendFile(formatCsv(3));
  expect(inbox.getValues()).toEqual([1, 2, 3]);
});

test("a header-only file is checked, although it is a prefix of the previous file", async () => {
  const inbox = await openInbox();
  await inbox.sendFile(formatCsv(2));
  await inbox.sendFile(formatCsv(0));
  expect(listReports(inbox.workspace, { limit: 5 }).map(({ counts }) => counts.total)).toEqual([0, 2]);
  expect(listIncidents(inbox.workspace, { unresolved: true })).toHaveLength(1);
});

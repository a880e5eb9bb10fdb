import {
  appendFileSync,
  closeSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { serving } from "@/test/serving";
import { temporaryFolder } from "@/test/temporary";

const PATIENTLY = { timeout: 40_000, interval: 200 };

async function withInbox() {
  const lazaret = await serving({ LAZARET_INBOX_SECONDS: "0.2" });
  const contract = join(temporaryFolder(), "contract.yaml");
  writeFileSync(contract, "dataset: till roll\ncolumns: { n: integer }");
  await lazaret.json("contract", "push", contract);
  const folder = join(lazaret.workspace, "inbox", "till roll");
  mkdirSync(join(folder, ".checking"), { recursive: true });
  return {
    lazaret,
    folder,
    runs: async () => (await lazaret.api("/runs")).items.map(({ file, counts }) => [file, counts.total]).sort(),
    files: () =>
      readdirSync(folder, { recursive: true })
        .filter((name) => /\.(csv|part)$/.test(String(name)))
        .sort(),
  };
}

test("an inbox's files are checked once they are whole, and one that cannot be read is kept", async () => {
  const { lazaret, folder, runs, files } = await withInbox();
  // Only Linux tells of a writer that has paused.
  const paused = process.platform === "linux";
  const slow = openSync(join(folder, "slow.csv"), "w");
  writeSync(slow, paused ? "n\n1\n" : "n\n1\n2\n");
  writeFileSync(join(folder, "next.csv.part"), "n\n3\n");
  writeFileSync(join(folder, "broken.csv"), "PK\x03\x04");
  writeFileSync(join(folder, "whole.csv"), "n\n4\n");
  await expect.poll(runs, PATIENTLY).toContainEqual(["whole.csv", 1]);
  if (paused) writeSync(slow, "2\n");
  closeSync(slow);

  await expect.poll(files, PATIENTLY).toEqual([join("failed", "broken.csv"), "next.csv.part"]);
  expect(await runs()).toEqual([
    ["slow.csv", 2],
    ["whole.csv", 1],
  ]);
  expect((await lazaret.api("/incidents")).items).toMatchObject([
    { subject: "file_unreadable", file: "broken.csv", detail: expect.stringMatching(/workbook.*failed.broken\.csv/) },
  ]);
}, 90_000);

test("a file that a killed server had taken is checked by the next, once", async () => {
  const { lazaret, folder, runs, files } = await withInbox();
  writeFileSync(join(folder, "a.csv"), "n\n1\n");
  await expect.poll(files, { ...PATIENTLY, interval: 10 }).not.toContain("a.csv");
  await lazaret.restart("SIGKILL");
  await expect.poll(files, PATIENTLY).toEqual([]);
  expect(await runs()).toEqual([["a.csv", 1]]);
  const [{ run }] = (await lazaret.api("/runs")).items;
  expect(readFileSync(join(lazaret.workspace, "runs", run, "original"), "utf8")).toBe("n\n1\n");
}, 90_000);

test("a file that goes on after its check, or is sent again in full, replaces the run of its beginning", async () => {
  const { lazaret, folder } = await withInbox();
  const standing = async () =>
    (await lazaret.api("/runs")).items.filter((run) => !run.replaced_by).map(({ counts }) => counts.total);
  // A second link writes to the file wherever it is moved, as a sender does whom the server cannot see.
  const sendersEnd = join(folder, ".senders-end");
  writeFileSync(sendersEnd, "n\n1\n");
  linkSync(sendersEnd, join(folder, "night.csv"));
  await expect.poll(standing, PATIENTLY).toEqual([1]);
  await lazaret.restart();
  appendFileSync(sendersEnd, "2\n");
  await expect.poll(standing, PATIENTLY).toEqual([2]);

  writeFileSync(join(folder, "night.csv"), "n\n1\n2\n3\n");
  await expect.poll(standing, PATIENTLY).toEqual([3]);
  const [{ run }] = (await lazaret.api("/runs")).items;
  writeFileSync(join(folder, "night.csv"), "n\n4\n5\n6\n7\n");
  await expect.poll(standing, PATIENTLY).toEqual([4, 3]);

  await lazaret.json("purge", run, "--reason", "Asked to");
  const kept = () =>
    readdirSync(join(folder, ".checked")).map((name) => readFileSync(join(folder, ".checked", name), "utf8"));
  await expect.poll(kept, PATIENTLY).toEqual(["n\n4\n5\n6\n7\n"]);
}, 90_000);

test("a file that ends within a line is given longer, and then checked", async () => {
  const { lazaret, folder, runs } = await withInbox();
  writeFileSync(join(folder, "cut.csv"), "n\n1\n12");
  writeFileSync(join(folder, "whole.csv"), "n\n4\n");
  await expect.poll(runs, PATIENTLY).toHaveLength(2);
  expect((await lazaret.api("/runs")).items.map(({ file }) => file)).toEqual(["cut.csv", "whole.csv"]);
}, 90_000);

test("a checked file that is written over through another link does not replace its run", async () => {
  const { lazaret, folder, runs, files } = await withInbox();
  const sendersEnd = join(folder, ".senders-end");
  writeFileSync(sendersEnd, "n\n1\n");
  linkSync(sendersEnd, join(folder, "monday.csv"));
  await expect.poll(runs, PATIENTLY).toHaveLength(1);
  await expect.poll(files, PATIENTLY).toEqual([]);
  writeFileSync(sendersEnd, "n\n2\n3\n");

  await expect.poll(files, PATIENTLY).toEqual([join("failed", "monday.csv")]);
  expect(await runs()).toEqual([["monday.csv", 1]]);
  expect((await lazaret.api("/incidents")).items).toMatchObject([{ detail: expect.stringMatching(/written over/) }]);
}, 90_000);

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { contractFromDisk } from "@/lib/contract/sources";
import { deliver } from "@/lib/delivery/deliver";
import { checkFile } from "@/lib/run/check-file";
import { loadRunGraph } from "@/lib/run/dataset-runs";
import { unblock } from "@/lib/triage/unblock";
import { verify } from "@/lib/upkeep/verify";
import { Workspace } from "@/lib/workspace/workspace";
import { KEYED_CONTRACT } from "./feed";
import { createLoader } from "./feed-loader";
import { extractFixture } from "./saved-workspace";
import { actor, grounds } from "./site";
import { temporaryFolder } from "./temporary";

// The last release that wrote format 1 made feeds-format-1.tar.gz. Its datasets have the columns id and q:
//   doubled:  "a,1 b,1 c,1" and "a,2 b,1 c,1", both delivered.
//   replaced: "a,1 b,0 c,1" with b fixed to 5, and the resend "z,1 a,1 b,0", both delivered; then the resend "b,0 z,2 a,1".
//   blocked:  "a,1 b,1", delivered; then the blocked resend "a,2".
//   purged:   "a,1 b,1", delivered; the resend "a,1 b,2", purged; then "c,1 d,1".
function openFixture(name = "feeds-format-1.tar.gz") {
  const workspace = Workspace.open(extractFixture(name));
  onTestFinished(() => workspace.close());
  return workspace;
}

async function checkRows(workspace, dataset, rows, extraYaml = "") {
  const [contractPath, path] = ["contract.yaml", "data.csv"].map((name) => join(temporaryFolder(), name));
  writeFileSync(
    contractPath,
    `dataset: ${dataset}\n${KEYED_CONTRACT}\nchecks: [{ row_count: { min: 2 } }]\n${extraYaml}`,
  );
  writeFileSync(path, `id,q\n${rows.replaceAll(" ", "\n")}\n`);
  return checkFile(workspace, {
    file: { path, name: "data.csv" },
    contract: await contractFromDisk(contractPath),
    actor,
  });
}

async function loadHistory(workspace, dataset) {
  const loader = await createLoader(workspace, ["id", "q"], dataset);
  await loader.loadStored();
  return loader;
}

// The expected counts are those of that release's own `deliver`.
test.each([
  ["format-1.tar.gz", "orders", null],
  ["feeds-format-1.tar.gz", "doubled", null],
  ["feeds-format-1.tar.gz", "replaced", { delivery: 3, count: 1, retracted: 1 }],
  ["feeds-format-1.tar.gz", "blocked", null],
  ["feeds-format-1.tar.gz", "purged", { delivery: 2, count: 2, retracted: 0 }],
])("%s: %s owes what it owed under format 1", async (name, dataset, delivery) => {
  const workspace = openFixture(name);
  expect(await deliver(workspace, { dataset, actor }, async () => {})).toMatchObject({ delivery, more: false });
  expect((await verify(workspace)).sound).toBe(true);
});

test("files of format 1 runs are repeats, also when doubled or blocked", async () => {
  const workspace = openFixture();
  const files = [
    ["doubled", "a,1 b,1 c,1"],
    ["doubled", "a,2 b,1 c,1"],
    ["replaced", "b,0 z,2 a,1"],
    ["blocked", "a,2"],
  ];
  for (const [dataset, rows] of files) expect((await checkRows(workspace, dataset, rows)).repeat, rows).toBe(true);
});

test("format 1 resends retract rows under the keys that format 1 delivered", async () => {
  const workspace = openFixture();
  await unblock(workspace, loadRunGraph(workspace, "blocked").runs.at(-1).id, grounds, { actor });
  for (const [dataset, rows] of Object.entries({ replaced: "a,1 b,5 z,2", blocked: "a,2" })) {
    const loader = await loadHistory(workspace, dataset);
    await loader.loadAll();
    expect(loader.listRows().join(" ")).toBe(rows);
  }
});

test("a switch to upsert repairs a dataset that format 1 doubled", async () => {
  const workspace = openFixture();
  const loader = await loadHistory(workspace, "doubled");
  expect(loader.listRows()).toHaveLength(6);
  await checkRows(workspace, "doubled", "c,1 d,1", "load_mode: upsert");
  expect((await loader.loadAll()).inserted).toEqual(["d,1"]);
  expect(loader.listRows()).toEqual(["a,2", "b,1", "c,1", "d,1"]);
  expect((await verify(workspace)).sound).toBe(true);
});

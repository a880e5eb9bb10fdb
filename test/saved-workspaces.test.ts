import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { contractVersions } from "@/lib/contract/version";
import { FORMAT } from "@/lib/workspace/migrations";
import { Workspace } from "@/lib/workspace/workspace";
import { extractFixture, FIXTURES } from "./saved-workspace";
import { Lazaret } from "./server";
import { temporaryFolder } from "./temporary";

const saved = readdirSync(FIXTURES).filter((name) => name.startsWith("format-"));

test("a workspace of every earlier format is kept", () => {
  expect(saved).toHaveLength(FORMAT - 1);
});

// Each holds the Kiosko orders, fixed and delivered, then resent without their last row, and a purged run of another dataset.
test.each(saved)("%s opens whole, and work goes on in it", async (name) => {
  const [lazaret, out] = [new Lazaret(extractFixture(name)), temporaryFolder()];
  expect(await lazaret.json("verify")).toMatchObject({ sound: true, runs: 3 });

  const [purged, { run, counts }, replaced] = await lazaret.json("runs");
  expect([purged.purged, replaced.replaced_by]).toEqual([true, run]);
  expect(counts).toEqual({ total: 11, clean: 5, open: 2, released: 2, fixed: 1, rejected: 1 });
  expect((await lazaret.run("failures", run)).stdout).toMatch(/product_id=\w+ is not in /);
  const log = await lazaret.json("log", run);
  expect(log.map(({ action }) => action)).toEqual(["carry", "reject", "undo", "release"]);
  expect(log[0]).toMatchObject({ reason: `Carried over from run ${replaced.run}`, origins: [] });
  expect(await lazaret.json("rule", "list", "orders")).toHaveLength(1);
  await lazaret.run("export", run, "--rows", "accepted", "--to", join(out, "rows.csv"));
  expect(readFileSync(join(out, "rows.csv"), "utf8")).toContain("ORD-9503,S04,P003,1,0.75,2026-08-14T08:20:00Z");

  await lazaret.json("fix", run, "--row", "9", "--set", "unit_price=1.20", "--reason", "Keyed wrongly");
  await lazaret.json("undo", log.at(-1).decision, "--reason", "Not sold here");
  expect(await lazaret.json("deliver", "orders", "--to", out)).toMatchObject({ delivery: 3, count: 1, retracted: 1 });
});

test.each(saved)("a file of %s is still a repeat, and stores no contract version", async (name) => {
  const [lazaret, directory] = [new Lazaret(extractFixture(name)), temporaryFolder()];
  const workspace = Workspace.open(lazaret.workspace);
  const versions = contractVersions(workspace, "orders");
  const [{ text, contract, references }] = versions;
  const contractPath = join(directory, "orders.yaml");
  writeFileSync(contractPath, text);
  for (const [key, { file }] of Object.entries(contract.references))
    writeFileSync(join(directory, file), readFileSync(workspace.path("references", references[key].sha256)));
  const runs = await lazaret.json("runs");
  const { run } = runs[1];

  const report = await lazaret.json("check", workspace.path("runs", run, "original"), "--contract", contractPath);
  expect(report.run).toBe(run);
  expect(await lazaret.json("runs")).toEqual(runs);
  expect(contractVersions(workspace, "orders")).toEqual(versions);
  workspace.close();
});

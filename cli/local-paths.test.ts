import { spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BIN, KIOSKO, Lazaret } from "@/test/server";
import { temporaryFolder } from "@/test/temporary";

function runInDirectory(cwd, workspace, args) {
  const env = { ...process.env, LAZARET_WORKSPACE: workspace };
  return spawnSync(process.execPath, [BIN, ...args], { cwd, env, encoding: "utf8" });
}

test("every parameter that takes a local path refuses a URL, and nothing is written or delivered", async () => {
  const [lazaret, cwd] = [new Lazaret(temporaryFolder()), temporaryFolder()];
  const { run } = await lazaret.json("check", ...KIOSKO);
  const contract = join(temporaryFolder(), "contract.yaml");
  writeFileSync(contract, "dataset: d\nreferences: { r: 's3://bucket/r.csv' }\ncolumns: { n: integer }");
  const url = "s3://key:hunter2@bucket/orders.csv";
  const cases = [
    ["--to", ["deliver", "orders", "--to", url]],
    ["--to", ["deliver", "orders", "--to", "dbfs:/incoming"]],
    ["--to", ["deliveries", "orders", "--to", url]],
    ["--to", ["export", run, "--rows", "clean", "--to", url]],
    ["--to", ["contract", "pull", "orders", "--to", url]],
    ["--out", ["check", ...KIOSKO, "--out", url]],
    ["--contract", ["check", KIOSKO[0], "--contract", url]],
    ["--contract", ["recheck", run, "--reason", "New rules", "--contract", url]],
    ["--workspace", ["runs", "--workspace", url]],
    ["FILE", ["check", url, "--dataset", "orders"]],
    ["FILE", ["draft", url]],
    ["FILE", ["contract", "push", url]],
    ["FILE", ["backup", url]],
    ["FILE", ["restore", url]],
    ["contract.yaml", ["contract", "push", contract]],
    ["LAZARET_WORKSPACE", ["runs"], url],
  ];
  for (const [parameterName, args, workspace = lazaret.workspace] of cases) {
    const { status, stderr } = runInDirectory(cwd, workspace, args);
    expect([args, status, stderr]).toEqual([args, 2, expect.stringContaining(`${parameterName} takes a local path`)]);
    expect(stderr).not.toContain("hunter2");
  }
  expect(readdirSync(cwd)).toEqual([]);

  const { stdout } = runInDirectory(cwd, lazaret.workspace, ["deliver", "orders", "--to", "./s3:/bucket", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ delivery: 1, count: 6 });
});

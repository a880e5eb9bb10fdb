import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { KIOSKO, Lazaret } from "@/test/server";
import { temporaryFolder } from "@/test/temporary";

test.each(["--at noon", "--strcit", "second.csv", "--at"])(
  "%s leaves no earlier run's rows in --out",
  async (mistake) => {
    const [lazaret, out] = [new Lazaret(temporaryFolder()), temporaryFolder()];
    await lazaret.json("check", ...KIOSKO, "--out", out);
    expect(readdirSync(out)).toContain("clean.parquet");
    expect(await lazaret.run("check", ...KIOSKO, "--out", out, ...mistake.split(" "))).toMatchObject({
      status: 2,
      stdout: "",
    });
    expect(readdirSync(out)).toEqual([]);
  },
);

test("the options that every command has may stand before it", async () => {
  const [lazaret, other] = [new Lazaret(temporaryFolder()), temporaryFolder()];
  const { run } = await lazaret.json("--workspace", other, "--actor=night-shift", "check", ...KIOSKO);
  expect(JSON.parse((await lazaret.run("--json", "--workspace", other, "runs")).stdout)).toMatchObject([{ run }]);
  expect(await lazaret.json("runs")).toEqual([]);
});

test("causes are listed as decisions take them, and a dataset's name means its newest run only to read", async () => {
  const lazaret = new Lazaret(temporaryFolder());
  const { run, dataset } = await lazaret.json("check", ...KIOSKO);
  expect((await lazaret.json("report", dataset)).run).toBe(run);
  const { check, cause } = (await lazaret.json("causes", dataset)).find(({ value }) => value === "P099");
  const release = ["--check", check, "--cause", cause, "--reason", "new product"];
  expect((await lazaret.run("release", dataset, ...release)).status).toBe(2);
  expect((await lazaret.json("release", run, ...release)).counts.released).toBe(1);
  await lazaret.json("reject", run, "--row", "10", "--reason", "sent twice");
  expect((await lazaret.json("release", run, "--cause", "passes", "--reason", "kept")).counts.released).toBe(2);
  expect((await lazaret.run("causes", run)).stdout).not.toMatch(/P099|order_id/);
});

test("what an empty workspace lacks is said with its place", async () => {
  const folder = temporaryFolder();
  const { status, stderr } = await new Lazaret(folder).run("deliver", "orders", "--to", temporaryFolder());
  expect([status, stderr]).toEqual([2, expect.stringContaining(`The workspace ${folder} has no datasets`)]);
});

test("a check that runs out of memory names the limit, and records nothing", async () => {
  const lazaret = new Lazaret(temporaryFolder(), { LAZARET_MEMORY_LIMIT: "1MB" });
  expect(await lazaret.run("check", ...KIOSKO)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Raise LAZARET_MEMORY_LIMIT"),
  });
  expect(await lazaret.json("runs")).toEqual([]);
});

test("a workspace whose path looks like a glob is read like any other", async () => {
  const lazaret = new Lazaret(join(temporaryFolder(), "w[1]*?"));
  const { run } = await lazaret.json("check", ...KIOSKO);
  expect(await lazaret.json("failures", run)).toHaveLength(6);
});

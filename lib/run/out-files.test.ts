import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { downloadRunFile } from "@/lib/api/run-files";
import { withDuckDb } from "@/lib/engine/duckdb";
import { openSite } from "@/test/site";
import { temporaryFolder } from "@/test/temporary";
import { clearOutFiles } from "./out-files";
import { runDir } from "./run";

const ALL = ["clean.parquet", "failures.parquet", "quarantined.parquet"];
const ROWS = ["n", "1", "2", "3", "0"];
const readParquet = (path) => withDuckDb((db) => db.all(`FROM '${path}'`, z.any()));

test("--out has the run's own three files and nothing else, also for a repeat", async () => {
  const site = openSite("columns: { n: { type: integer, min: 1 } }");
  for (const repeat of [false, true]) {
    const out = temporaryFolder();
    const report = await site.check(ROWS, { out });
    expect([report.repeat, readdirSync(out)]).toEqual([repeat, ALL]);
    expect(await readParquet(join(out, "failures.parquet"))).toEqual(await site.failures(report.run));
    for (const name of ["clean.parquet", "quarantined.parquet"])
      expect(readFileSync(join(out, name))).toEqual(readFileSync(join(runDir(site.workspace, report.run), name)));
  }
});

test("a blocked run leaves its clean rows under no name", async () => {
  const site = openSite("columns: { n: integer }\nchecks: [{ column: n, min: 1, on_fail: block }]");
  const out = temporaryFolder();
  expect((await site.check(ROWS, { out })).status).toBe("blocked");
  expect(readdirSync(out)).toEqual(ALL.slice(1));
});

test("a check that fails after its files were copied leaves none", async () => {
  const site = openSite("columns: { n: integer }");
  const out = temporaryFolder();
  const onStage = (stage) => stage === "storing" && site.write("data.csv", "n\n1\n");
  await expect(site.check(ROWS, { out, onStage })).rejects.toThrow("changed while it was being read");
  expect(readdirSync(out)).toEqual([]);
});

test("a folder that cannot be written is named with the file, and the run is recorded", async () => {
  const site = openSite("columns: { n: integer }");
  const out = join(site.folder, "contract.yaml");
  await expect(site.check(ROWS, { out })).rejects.toThrow(`${join(out, "failures.parquet")} cannot be written`);
  expect((await site.check(ROWS)).repeat).toBe(true);
});

test("what a killed check left pending is cleared by the next", async () => {
  const out = temporaryFolder();
  writeFileSync(join(out, ".lazaret-pending-abc"), "");
  await clearOutFiles(out, "data.csv");
  expect(readdirSync(out)).toEqual([]);
});

test("a dry run and the API give the same failures file as a recorded check", async () => {
  const site = openSite("columns: { n: { type: integer, min: 1 } }");
  const [dryRunDirectory, outputDirectory] = [temporaryFolder(), temporaryFolder()];
  await site.check(ROWS, { out: dryRunDirectory, dryRun: true });
  const { run } = await site.check(ROWS, { out: outputDirectory });
  const path = join(outputDirectory, "failures.parquet");
  expect(await readParquet(path)).toEqual([
    {
      row: 4,
      key: null,
      check: "n.min",
      dimension: "validity",
      severity: "medium",
      column: "n",
      value: "0",
      detail: "n=0 must be at least 1",
    },
  ]);
  const response = await downloadRunFile(site.workspace, run, "failures.parquet");
  expect(Buffer.from(await response.arrayBuffer())).toEqual(readFileSync(path));
  expect(readFileSync(join(dryRunDirectory, "failures.parquet"))).toEqual(readFileSync(path));
});

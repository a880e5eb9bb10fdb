import { expect, test } from "vitest";
import { z } from "zod";
import { withDuckDb } from "@/lib/engine/duckdb";
import { openSite } from "@/test/site";
import { FAILURES, getRun, runFile } from "./run";

test("cell values are stored apart from their message, each with its column, and are formatted on reading", async () => {
  const site = openSite(`columns: { a: string, b: string, c: { type: string, max_length: 90 } }
checks:
  - unique: [a, b]`);
  const longText = "z".repeat(91);
  const { run: id } = await site.check(["a,b,c", "secret'1,{secret2},x", `secret'1,{secret2},${longText}`]);
  expect((await site.failures(id)).map(({ detail }) => detail)).toEqual([
    "a=secret'1, b={secret2} appears in 2 rows",
    "a=secret'1, b={secret2} appears in 2 rows",
    `c=${"z".repeat(80)}… has length 91 and must have at most 90 characters`,
  ]);

  const run = getRun(site.workspace, id);
  expect(JSON.stringify(run.record)).not.toMatch(/secret|zzz/);
  const rows = await withDuckDb((db) => db.all(`FROM '${runFile(run, FAILURES)}' WHERE "row" = 2`, z.any()));
  expect(JSON.stringify(rows)).not.toMatch(/appears|must have/);
  const stored = rows.map((row) => {
    const { code, parts } = run.record.messageTemplates[row.message];
    return [code, ...parts.filter(({ field }) => field).map(({ column, field }) => [column, row[field]])];
  });
  expect(stored).toEqual([
    ["unique", ["a", "secret'1"], ["b", "{secret2}"], [null, "2"]],
    ["max_length", ["c", longText], ["c", "91"]],
  ]);
});

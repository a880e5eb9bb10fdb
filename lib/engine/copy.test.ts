import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { temporaryFolder } from "@/test/temporary";
import { copyToParquet } from "./copy";
import { withDuckDb } from "./duckdb";

test("rows whose usual group would not fit in memory are written all the same, in order", async () => {
  const path = join(temporaryFolder(), "long.parquet");
  const rows = "SELECT n, repeat(md5(n::VARCHAR), 50) AS text FROM range(100000) AS every(n)";
  expect(await withDuckDb((db) => copyToParquet(db, rows, path, { columns: 2 }), { memoryLimit: "100MB" })).toBe(
    100_000,
  );
  const inPlace = `FROM read_parquet('${path}', file_row_number = true) WHERE n = file_row_number AND strlen(text) = 1600`;
  expect(await withDuckDb((db) => db.count(inPlace))).toBe(100_000);
});

test("rows too wide for several threads are written on one, and the others work again after it", async () => {
  const path = join(temporaryFolder(), "wide.parquet");
  const rows = `SELECT ${Array.from({ length: 120 }, (_, at) => `n + ${at} AS c${at}`)}, current_setting('threads') AS threads
    FROM range(10) AS every(n)`;
  await withDuckDb(
    async (db) => {
      await db.run("SET threads = 3");
      expect(await copyToParquet(db, rows, path, { columns: 121 })).toBe(10);
      const both = `SELECT threads AS during, current_setting('threads') AS after FROM '${path}'`;
      expect(await db.one(both, z.any())).toEqual({ during: 1, after: 3 });
    },
    { memoryLimit: "1600MB" },
  );
});

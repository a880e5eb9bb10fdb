import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { generateOrders } from "@/bench/generate";
import { contractFromDisk } from "@/lib/contract/sources";
import { withDuckDb } from "@/lib/engine/duckdb";
import { lines } from "@/test/load-file";
import { actor, NOW, openSite } from "@/test/site";
import { temporaryFolder, temporaryWorkspace } from "@/test/temporary";
import { checkFile } from "./check-file";
import { rowSet } from "./row-set";
import { CLEAN, FAILURES, QUARANTINED, runDir } from "./run";

test("a set of rows has just its members, across slices and past the last", async () => {
  const members = [1, 262_143, 262_144, 262_145, 800_000, 1_310_720];
  await withDuckDb(async (db) => {
    const found = async (rows) => {
      const isMember = await rowSet(db, "some", `SELECT unnest([${rows}]::BIGINT[]) AS _row`, 2e6);
      const kept = await db.all(`FROM range(1, 2000001) AS every(_row) WHERE ${isMember}`, z.any());
      return kept.map(({ _row }) => _row);
    };
    expect(await found([...members, ...members])).toEqual(members);
    expect(await found([800_001])).toEqual([800_001]);
    expect(await found([])).toEqual([]);
  });
});

test("many missing words keep the rows in file order", async () => {
  const site = openSite("read: { missing: [a, b, c, d, e, f, g] }\ncolumns: { n: integer, text: string }");
  const { run } = await site.check(
    ["n,text"].concat(Array.from({ length: 600_000 }, (_, index) => `${index + 1},${"x".repeat(20)}`)),
  );
  const numbered = `SELECT n, _row, row_number() OVER () AS position FROM '${join(runDir(site.workspace, run), CLEAN)}'`;
  expect(await withDuckDb((db) => db.count(`FROM (${numbered}) WHERE n <> _row OR n <> position`))).toBe(0);
});

test("a file too large for memory gives the same files as one that fits", async () => {
  const folder = temporaryFolder();
  const [duplicates, faulty] = [[], []];
  const onFault = (fault, row) => (fault === "duplicate" ? duplicates : faulty).push(row);
  const { file, contract } = await generateOrders(folder, { rows: 1_200_000, onFault });
  const filesWithin = async (memoryLimit) => {
    const workspace = temporaryWorkspace();
    const request = { file: { path: file, name: "orders.csv" }, contract: await contractFromDisk(contract) };
    const { run } = await checkFile(workspace, { ...request, actor, at: NOW, memoryLimit });
    return (name) => `'${join(runDir(workspace, run), name)}'`;
  };
  const [roomy, tight] = [await filesWithin("1GB"), await filesWithin("100MB")];
  await withDuckDb(async (db) => {
    const first = async (sql) => Object.values(await db.one(sql, z.any()))[0];
    for (const name of [CLEAN, QUARANTINED, FAILURES]) {
      const pairs = `${roomy(name)} AS one POSITIONAL JOIN ${tight(name)} AS other`;
      expect(await first(`SELECT count(*) FROM ${pairs} WHERE one IS DISTINCT FROM other`)).toBe(0);
    }
    const inPlace = `_row > lag(_row, 1, 0) OVER () AND (order_id = printf('ORD-%09d', _row) OR _row IN (${duplicates}))`;
    expect(await first(`SELECT bool_and(fine) FROM (SELECT ${inPlace} AS fine FROM ${tight(CLEAN)})`)).toBe(true);
    const held = new Set(await first(`SELECT list(_row) FROM ${tight(QUARANTINED)}`));
    expect(faulty.filter((row) => !held.has(row))).toEqual([]);
  });
}, 120_000);

test("many typed columns give the same files whether memory allows them threads, folded texts or neither", async () => {
  const path = join(temporaryFolder(), "wide.csv");
  const names = Array.from({ length: 20 }, (_, at) => `n${at}`);
  const cell = (row, at) => (row % 50 === at ? "two" : row % 7 === 0 ? `0${row}` : row + at);
  const rows = Array.from({ length: 5000 }, (_, row) => names.map((_, at) => cell(row, at)));
  writeFileSync(path, lines(names.join(), ...rows.map(String)));
  writeFileSync(`${path}.yaml`, `dataset: wide\ncolumns: { ${names.map((name) => `${name}: integer`).join(", ")} }`);
  for (const memoryLimit of ["1GB", "500MB", "300MB"]) {
    const workspace = temporaryWorkspace();
    const request = { file: { path, name: "wide.csv" }, contract: await contractFromDisk(`${path}.yaml`) };
    const { run } = await checkFile(workspace, { ...request, actor, at: NOW, memoryLimit });
    const stored = (name) =>
      withDuckDb((db) => db.all(`SELECT [${names}] AS cells FROM '${join(runDir(workspace, run), name)}'`, z.any()));
    const isClean = (cells) => !cells.includes("two");
    expect(await stored(CLEAN)).toEqual(rows.filter(isClean).map((cells) => ({ cells: cells.map(Number) })));
    expect(await stored(QUARANTINED)).toEqual(
      rows.filter((cells) => !isClean(cells)).map((cells) => ({ cells: cells.map(String) })),
    );
  }
});

test("a file with none of a wide contract's typed columns is blocked, with its report", async () => {
  const path = join(temporaryFolder(), "other.csv");
  const columns = Array.from({ length: 60 }, (_, at) => `n${at}: integer`);
  writeFileSync(path, lines("x,y", "1,2"));
  writeFileSync(`${path}.yaml`, `dataset: wide\ncolumns: { ${columns.join(", ")} }`);
  const request = { file: { path, name: "other.csv" }, contract: await contractFromDisk(`${path}.yaml`) };
  expect((await checkFile(temporaryWorkspace(), { ...request, actor })).status).toBe("blocked");
});

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { z } from "zod";
import type { Column, ReadingRules } from "@/lib/contract/contract";
import { DuckDb } from "@/lib/engine/duckdb";
import { isLazaretError } from "@/lib/errors";
import { arrivedText, exportText, fromExportText, readText } from "@/lib/intake/cell-sql";
import { loadRows } from "@/lib/intake/load-rows";
import { allOf } from "@/lib/sql/quote";
import { keptTextAt, valueAt } from "@/lib/sql/rows";

type Declared = Record<string, Column["type"] | Omit<Column, "name">>;
type Options = ReadingRules["read"] & { name?: string; timezone?: string; reread?: boolean };

const cells = z.array(z.string().nullable());
const rowSchema = z.object({ row: z.number(), malformed: z.string().nullable(), values: cells, texts: cells });

export const lines = (...each: string[]) => `${each.join("\n")}\n`;

/** Reads file contents with a real DuckDB, which lives as long as the test file that calls this. */
export function fileLoader() {
  const scratch = mkdtempSync(join(tmpdir(), "lazaret-intake-"));
  let db: DuckDb;
  let files = 0;
  beforeAll(async () => {
    db = await DuckDb.open();
  });
  afterAll(() => {
    db.close();
    rmSync(scratch, { recursive: true });
  });

  async function load(content: string | Buffer, declared: Declared, options: Options = {}) {
    const { name = "data.csv", timezone = "UTC", reread, ...read } = options;
    const into = `rows${++files}`;
    const path = join(scratch, `file[${files}]*`);
    writeFileSync(path, content);
    const columns = Object.entries(declared).map(([key, type]) => ({
      name: key,
      ...(typeof type === "string" ? { type } : type),
    }));
    const { reading, total, drop } = await loadRows(db, { path, name }, { columns, timezone, read }, { into, scratch });
    const values = reading.columns.map((column, at) => exportText(column, valueAt(at)));
    const texts = reading.columns.map((column, at) => arrivedText(column, valueAt(at), keptTextAt(at)));
    // A fix is read by readText and an export by fromExportText, so both must agree with the scan.
    const agreements = reading.columns.flatMap((column, at) =>
      [readText(reading, column, texts[at]), fromExportText(reading, column, values[at])].map(
        (again) => `${again} IS NOT DISTINCT FROM ${valueAt(at)}`,
      ),
    );
    const agreed =
      reread &&
      (await db.one(`SELECT bool_and(${allOf(agreements)}) AS agreed FROM ${into}`, z.object({ agreed: z.boolean() })))
        .agreed;
    const rows = await db.all(
      `SELECT _row AS row, _malformed AS malformed, [${values}] AS "values", [${texts}] AS texts FROM ${into}`,
      rowSchema,
    );
    await drop();
    return { reading, total, agreed, rows, values: rows.map((row) => row.malformed ?? row.values) };
  }

  async function refusal(...given: Parameters<typeof load>) {
    const error = await load(...given).then(
      () => new Error("The file was read."),
      (thrown) => thrown,
    );
    if (!isLazaretError(error)) throw error;
    return error;
  }

  return { load, refusal, scratch, run: (sql: string) => db.run(sql) };
}

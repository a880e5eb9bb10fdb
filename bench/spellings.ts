import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withDuckDb } from "@/lib/engine/duckdb";
import { literal, type Sql } from "@/lib/sql/quote";
import { cost, inFolder, type Line, timeCommand } from "./measure";

const ROWS = 1_000_000;

/** A column's type, its text from the seeded number `n`, and any other line of the contract. */
type Spelling = [type: string, text: Sql, rule?: string];

const AMOUNT: Sql = "CAST(n % 100000000 / 100 AS DECIMAL(18, 2))";
const moment = (layout: string): Sql =>
  `strftime(TIMESTAMP '2026-01-01' + to_seconds(CAST(n % 31000000 AS BIGINT)), ${literal(layout)})`;

const PLAIN: Record<string, Spelling> = {
  Integers: ["integer", "n % 100000"],
  Decimals: ["decimal", AMOUNT],
  Dates: ["date", moment("%Y-%m-%d")],
  Codes: ["string", "'K' || n % 5000"],
};

const SPELLINGS: Record<string, Spelling> = {
  ...PLAIN,
  "Integers, padded with zeros": ["integer", "printf('%06d', n % 1000)"],
  "Integers, with thousands separators": ["integer", "format('{:,}', n % 10000000)"],
  "Decimals, nine in ten empty": ["decimal", `CASE WHEN n % 10 = 0 THEN ${AMOUNT} END`],
  "Decimals, half of them `NA`": [
    "decimal",
    `if(n % 2 = 0, CAST(${AMOUNT} AS VARCHAR), 'NA')`,
    "read: { missing: [NA] }",
  ],
  "Numbers with exponents": ["number", "printf('%e', n / 7)"],
  "`Y` and `N`": ["{ type: boolean, true_values: [Y], false_values: [N] }", "if(n % 2 = 0, 'Y', 'N')"],
  "Dates, as `14 Aug 2026`": ["date", moment("%d %b %Y")],
  "Dates, with midnight": ["date", moment("%Y-%m-%d 00:00:00")],
  "Timestamps in UTC": ["timestamp", moment("%Y-%m-%d %H:%M:%S")],
  "Timestamps in a zone": ["timestamp", moment("%Y-%m-%d %H:%M:%S"), "timezone: Europe/Berlin"],
  "Timestamps with offsets": ["timestamp", moment("%Y-%m-%dT%H:%M:%S+02:00")],
};

/** Cells as people write them, which can cost several times what plain ones do. */
export async function* spellings(folder: string): AsyncGenerator<Line> {
  const [file, contract] = [join(folder, "cells.csv"), join(folder, "contract.yaml")];
  const check = async (columns: Spelling[]): Promise<string> => {
    const cells = columns.map(([, text], at) => `${text.replace(/\bn\b/g, `hash(i * 64 + ${at})`)} AS c${at}`);
    await withDuckDb((db) =>
      db.run(`COPY (SELECT i, ${cells.join(", ")} FROM range(${ROWS}) AS rows(i)) TO ${literal(file)}`),
    );
    const types = columns.map(([type], at) => `c${at}: ${type}`);
    await writeFile(contract, `dataset: cells\n${columns[0]?.[2] ?? ""}\ncolumns: { i: integer, ${types.join(", ")} }`);
    return cost(await inFolder((workspace) => timeCommand(workspace, "check", file, "--contract", contract)));
  };
  yield ["A million rows with four columns of", "`check`"];
  for (const [name, spelling] of Object.entries(SPELLINGS)) yield [name, await check(Array(4).fill(spelling))];
  yield ["Sixty columns, of the first four kinds", await check(Array(15).fill(Object.values(PLAIN)).flat())];
}

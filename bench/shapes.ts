import { createReadStream, createWriteStream } from "node:fs";
import { appendFile, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { filePath, withDuckDb } from "@/lib/engine/duckdb";
import { literal, type Sql } from "@/lib/sql/quote";
import { Lazaret } from "@/test/server";
import { generateOrders } from "./generate";
import { cost, inFolder, type Line, milliseconds, type Timed, timeCommand } from "./measure";

const ROWS = 1_000_000;
const REST_OF_ROW = "S1,P00001,1,1.00,2026-08-14T08:00:00\n";

const check = (file: string, contract: string): Promise<Timed> =>
  inFolder((workspace) => timeCommand(workspace, "check", file, "--contract", contract));

/** The same million orders, saved in other ways. */
export async function* formats(folder: string): AsyncGenerator<Line> {
  const { file, contract } = await generateOrders(folder, { rows: ROWS, badShare: 0.02, seed: 5 });
  const saved = async (name: string, options: Sql, columns: Sql = "*"): Promise<string> => {
    await withDuckDb((db) =>
      db.run(
        `COPY (SELECT ${columns} FROM read_csv(${filePath(file)}, all_varchar := true)) TO ${literal(join(folder, name))} (${options})`,
      ),
    );
    return join(folder, name);
  };
  const endingIn = async (lines: string): Promise<string> => {
    const path = await saved("longer.csv", "FORMAT csv");
    await appendFile(path, lines);
    return path;
  };
  const files: Record<string, () => Promise<string>> = {
    CSV: async () => file,
    "CSV, all quoted": () => saved("quoted.csv", "FORCE_QUOTE *"),
    "CSV, two lines to a record": () =>
      saved("lines.csv", "FORMAT csv", "* REPLACE (store_id || chr(10) || 'floor 2' AS store_id)"),
    "CSV, decimal commas": () =>
      saved("commas.csv", "DELIMITER ';'", "* REPLACE (replace(unit_price, '.', ',') AS unit_price)"),
    "CSV, a quote near the end": () => endingIn(`"late",${REST_OF_ROW}`),
    "CSV, a footer": () => endingIn("Total,1000000\n"),
    "CSV, one malformed line among the rows": () => endingIn(`torn,line\nlast,${REST_OF_ROW}`),
    "CSV, gzipped": () =>
      pipeline(createReadStream(file), createGzip({ level: 1 }), createWriteStream(`${file}.gz`)).then(
        () => `${file}.gz`,
      ),
    Parquet: () => saved("orders.parquet", "FORMAT parquet"),
    "JSON Lines": () => saved("orders.jsonl", "FORMAT json"),
    "JSON Lines, a nested value": () => saved("nested.jsonl", "FORMAT json", "*, {store: [store_id]} AS place"),
    "JSON array": () => saved("orders.json", "FORMAT json, ARRAY true"),
    async "Workbook, the clean rows"() {
      const [workspace, path] = [join(folder, "workspace"), join(folder, "orders.xlsx")];
      const { run } = JSON.parse((await timeCommand(workspace, "check", file, "--contract", contract)).output);
      await timeCommand(workspace, "export", run, "--rows", "clean", "--to", path);
      return path;
    },
  };
  yield ["A million orders as", "`check`"];
  for (const [name, save] of Object.entries(files)) yield [name, cost(await check(await save(), contract))];
}

const KINDS: Record<string, string> = {
  "Types alone": "{ row_count: {} }",
  "`unique`, composite": "{ unique: [order_id, store_id, order_ts] }",
  "`in`": "{ column: quantity, in: [1, 2, 3, 4, 5, 6, 7, 8, 9] }",
  "`pattern`": "{ column: order_id, pattern: 'ORD-[0-9]+' }",
  "`looks_like`, failing every row": "{ column: order_id, looks_like: email }",
  "`same_for` on a key": "{ column: product_id, same_for: [order_id] }",
  "`expression`": "{ id: e, expression: quantity * unit_price < 1000, where: store_id <> 'S1' }",
  "`baseline` from the file": "{ column: unit_price, baseline: { by: product_id, from: file, within: 50% } }",
  "`outlier`": "{ column: unit_price, outlier: 6 }",
  "`aggregate` and `fresh_within`": "{ id: a, aggregate: sum(quantity) > 0 }, { column: order_ts, fresh_within: 24h }",
};

/** Other contracts, and other shapes of file. */
export async function* shapes(folder: string): AsyncGenerator<Line> {
  yield ["A million orders with", "`check`"];
  const { file, contract } = await generateOrders(folder, { rows: ROWS, badShare: 0.02, seed: 5 });
  const many = Array.from({ length: 100 }, (_, at) => `{ id: c${at}, column: quantity, max: ${100 + at} }`).join(", ");
  for (const [name, checks] of Object.entries({ ...KINDS, "100 bounds": many })) {
    const columns =
      "order_id: string, store_id: string, product_id: string, quantity: integer, unit_price: decimal, order_ts: timestamp";
    await writeFile(
      contract,
      `dataset: orders\ncolumns: { ${columns} }\nchecks: [{ max_quarantined: 100% }, ${checks}]`,
    );
    yield [name, cost(await check(file, contract))];
  }
  await generateOrders(folder, { rows: ROWS, badShare: 1, seed: 5 });
  yield ["Every row bad", cost(await check(file, contract))];
  await generateOrders(folder, { rows: ROWS / 10, badShare: 0.02, seed: 5, extraColumns: 194 });
  yield ["200 columns, a tenth of the rows", cost(await check(file, contract))];
}

/** The other commands, and an upload. */
export async function* commands(folder: string): AsyncGenerator<Line> {
  yield ["On a million orders, 20% bad", "Time and memory"];
  const { file, contract } = await generateOrders(folder, { rows: ROWS, badShare: 0.2, seed: 5 });
  const workspace = join(folder, "workspace");
  const { run } = JSON.parse((await timeCommand(workspace, "check", file, "--contract", contract)).output);
  const time = async (name: string, ...args: string[]): Promise<Line> => [
    name,
    cost(await timeCommand(workspace, ...args)),
  ];
  yield await time("`draft`", "draft", file);
  yield await time("`failures`", "failures", run);
  yield await time("`suggest`", "suggest", run);
  yield await time(
    "`fix --suggestions` of one check",
    "fix",
    run,
    "--check",
    "quantity.type",
    "--suggestions",
    "--reason",
    "benchmark",
  );
  yield await time("`keep --first`", "keep", run, "--check", "order_id.unique", "--first", "--reason", "benchmark");
  for (const format of ["parquet", "csv", "jsonl", "xlsx"]) {
    yield await time(
      `\`export\` to .${format}`,
      "export",
      run,
      "--rows",
      "accepted",
      "--to",
      join(folder, `out.${format}`),
    );
  }
  yield await time("`deliver`", "deliver", "orders", "--to", join(folder, "out"));
  await appendFile(file, `ORD-late,${REST_OF_ROW}`);
  yield await time("`check --replaces`", "check", file, "--contract", contract, "--replaces", run);
  yield await time("`deliver` after it", "deliver", "orders", "--to", join(folder, "out"));
  yield await time("`verify`", "verify");
  yield await time("`backup`", "backup", join(folder, "backup.tar"));

  await generateOrders(folder, { rows: ROWS, badShare: 0.2, seed: 6 });
  const [lazaret, body] = [await new Lazaret(workspace).start(), await readFile(file)];
  const upload = await milliseconds(() =>
    lazaret.api("/datasets/orders/runs?file=orders.csv", { method: "POST", body }),
  ).finally(() => lazaret.stop());
  yield ["Upload and check over HTTP", `${(upload / 1000).toFixed(2)} s`];
}

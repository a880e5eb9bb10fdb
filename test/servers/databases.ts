import { readFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { z } from "zod";
import { PACKAGE_ROOT } from "@/lib/installation";
import { addressOf } from "@/lib/source/address";
import { connect } from "@/lib/source/trino/cluster";
import { literal } from "@/lib/sql/quote";
import { newId } from "@/lib/workspace/ledger";

/** Set by scripts/servers.mjs. The tests reach them as the connections `postgres` and `trino`. */
export const POSTGRES = process.env.LAZARET_TEST_POSTGRES ?? "";
export const TRINO = process.env.LAZARET_TEST_TRINO ?? "";
/** The same cluster over TLS, with a password; and the self-signed certificate of both servers. */
export const TRINO_TLS = process.env.LAZARET_TEST_TRINO_TLS ?? "";
export const CERTIFICATE = process.env.LAZARET_TEST_CERTIFICATE ?? "";
process.env.LAZARET_SOURCE_POSTGRES = POSTGRES;
process.env.LAZARET_SOURCE_TRINO = TRINO;

export const newName = (): string => newId("t").replace("-", "_");

export async function inPostgres(sql: string) {
  const client = new pg.Client(POSTGRES);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

export const trino = () => connect(addressOf("trino"), "test");

/** A new table of the Iceberg catalog, or of another. */
export async function lakeTable(select: string, catalog = "lake"): Promise<string> {
  const table = `${catalog}.tests.${newName()}`;
  await trino().run(`CREATE SCHEMA IF NOT EXISTS ${catalog}.tests`);
  await trino().run(`CREATE TABLE ${table} AS ${select}`);
  return table;
}

/** A view that the cluster reads for as long as any test lasts. */
export async function endlessView(): Promise<string> {
  const [seed, view] = [await lakeTable("SELECT 1 AS n"), `lake.tests.${newName()}`];
  const many = (name) => `CROSS JOIN UNNEST(sequence(n, 9999)) AS ${name} (${name})`;
  await trino().run(
    `CREATE VIEW ${view} AS SELECT n FROM ${seed} ${["a", "b", "c"].map(many).join(" ")} WHERE a + b + c < 4`,
  );
  return view;
}

/** The workers that are running a statement which copies `view`. */
export async function workersCopying(view: string): Promise<string[]> {
  const tasks = await trino().all(
    `SELECT DISTINCT node_id FROM system.runtime.tasks AS t JOIN system.runtime.queries AS q USING (query_id)
      WHERE q.state = 'RUNNING' AND t.state = 'RUNNING' AND query LIKE 'CREATE TABLE%${view.split(".")[2]}%'`,
    z.any(),
  );
  return tasks.map(({ node_id }) => node_id);
}

const kiosko = (name: string): string => readFileSync(join(PACKAGE_ROOT, "examples/kiosko", name), "utf8");
const valuesOf = (csv: string): string =>
  csv
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => `(${line.split(",").map((cell) => literal(cell || null))})`)
    .join();

export const KIOSKO_CONTRACT = kiosko("contract.yaml").replace(/^dataset.*\n/, "");
export const KIOSKO_FILES = { "dim_product.csv": kiosko("dim_product.csv") };
/** Both in SQL that Postgres and Trino share. */
export const KIOSKO_ORDERS = `SELECT order_id, store_id, product_id, CAST(quantity AS integer) AS quantity,
  CAST(unit_price AS decimal(10, 2)) AS unit_price, CAST(replace(order_ts, 'T', ' ') AS timestamp(6)) AS order_ts
  FROM (VALUES ${valuesOf(kiosko("orders_2026-08-14.csv"))}) AS t (order_id, store_id, product_id, quantity, unit_price, order_ts)`;
export const KIOSKO_PRODUCTS = `SELECT product_id, CAST(price AS decimal(10, 2)) AS reference_price
  FROM (VALUES ${valuesOf(kiosko("dim_product.csv"))}) AS t (product_id, name, category, cost, price)`;

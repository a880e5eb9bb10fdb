import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { deliver } from "@/lib/delivery/deliver";
import { storedPath } from "@/lib/delivery/deliveries";
import { withDuckDb } from "@/lib/engine/duckdb";
import { literal } from "@/lib/sql/quote";
import { actor } from "../site";
import { inPostgres, newName, TRINO, trino } from "./databases";
import { openTableSite } from "./sites";

/** A source on `system` with rows written as `id:price:note`, and its downstream. Trino uses its faster memory catalog. */
export async function openFeed(system: string, contract: string) {
  const isTrino = system === "trino";
  const name = newName();
  const schema = isTrino ? `memory.${name}` : name;
  const runSql = (sql: string) => (isTrino ? trino().all(sql, z.any()) : inPostgres(sql));
  await runSql(`CREATE SCHEMA ${schema}`);
  const site = openTableSite(isTrino ? `${TRINO}?work=${schema}` : system, contract);
  const selects = { rows: [] as string[], retractions: [] as string[] };
  const selectStandingRows = (rows: string, retractions: string) =>
    `SELECT id, price, note FROM ${rows} AS r WHERE NOT EXISTS (
      SELECT 1 FROM ${retractions} AS x WHERE x._run = r._run AND x._row = r._row AND x._delivery > r._delivery) ORDER BY id`;

  return {
    ...site,
    async checkRows(rows: string, options = {}) {
      const values = rows.split(" ").map((row) => row.replace(/(.*):(.*):(.*)/, "($1, $2, '$3')"));
      await runSql(
        `CREATE OR REPLACE VIEW ${schema}.source AS SELECT * FROM (VALUES ${values}) AS t (id, price, note)`,
      );
      return site.checkTable(`${schema}.source`, options);
    },
    /** Delivers, and returns the delivery's counts and all the rows that downstream then holds. */
    async deliverRows() {
      const table = isTrino ? `${schema}.target` : undefined;
      const { delivery } = await deliver(site.workspace, { dataset: "d", table, actor }, async () => {});
      if (delivery?.files)
        for (const part of ["rows", "retractions"] as const)
          selects[part].push(
            `SELECT *, ${delivery.delivery} AS _delivery FROM read_parquet(${literal(copyPart(delivery, part))})`,
          );
      const [rows, retractions] = Object.values(selects).map((parts) => `(${parts.join(" UNION ALL ")})`);
      const standing = table
        ? await runSql(selectStandingRows(table, `${table}_retractions`))
        : await withDuckDb((db) => db.all(selectStandingRows(rows, retractions), z.any()));
      return {
        count: delivery?.count,
        retracted: delivery?.retracted,
        rows: standing.map(({ id, price, note }) => `${id}:${price}:${note}`).join(" "),
      };
    },
    listWorkTables: async () =>
      (await runSql(`SHOW TABLES FROM ${schema} LIKE 'lazaret%'`)).map(({ Table }) => Table.split("_").at(-1)).sort(),
  };

  /** A purge rewrites the stored file, and must not reach downstream's copy. */
  function copyPart(delivery, part) {
    const path = join(site.folder, `${part}-${delivery.delivery}.parquet`);
    copyFileSync(storedPath(site.workspace, delivery, part), path);
    return path;
  }
}

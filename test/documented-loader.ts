import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { deliver } from "@/lib/delivery/deliver";
import { openDownstream } from "./downstream";
import { ROOT } from "./server";
import { actor } from "./site";

const manual = readFileSync(join(ROOT, "docs/pipelines.md"), "utf8");
const LOADER = manual.split("### Loading a delivery")[1].match(/```sql\n(.*?)```/s)[1];

export const LOADER_0_1_0 = `CREATE TABLE IF NOT EXISTS loaded (delivery INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS orders AS FROM 'incoming/orders-000001.parquet' LIMIT 0;
BEGIN;
INSERT INTO loaded VALUES (1);
DELETE FROM orders USING 'incoming/retractions/orders-000001.parquet' AS gone
  WHERE orders._run = gone._run AND orders._row = gone._row;
INSERT INTO orders BY NAME FROM 'incoming/orders-000001.parquet';
COMMIT;`;

/** A table `orders` that the SQL in the manual loads, from any number of workspaces. */
export async function openWarehouse() {
  const { db } = await openDownstream(null);
  async function load(workspace, delivery, script = LOADER) {
    const { folder, publish } = await openDownstream(workspace);
    await publish(delivery);
    const sql = script
      .replaceAll("incoming/", `${folder}/`)
      .replaceAll("orders-000001", `${delivery.dataset}-${String(delivery.delivery).padStart(6, "0")}`)
      .replace("VALUES (1)", `VALUES (${delivery.delivery})`);
    for (const statement of sql.split(";").filter((text) => text.trim()))
      await db.run(statement).catch(async (error) => {
        await db.run("ROLLBACK");
        throw error;
      });
  }
  return {
    db,
    load,
    /** Delivers and loads everything that is pending, and returns the deliveries. */
    async loadPending(workspace, script?) {
      const deliveries = [];
      for (;;) {
        const { delivery } = await deliver(workspace, { dataset: "d", actor }, async () => {});
        if (!delivery) return deliveries;
        await load(workspace, delivery, script);
        deliveries.push(delivery);
      }
    },
    listRows: async () =>
      (await db.all("SELECT id, q FROM orders ORDER BY ALL", z.any())).map(({ id, q }) => `${id},${q}`),
  };
}

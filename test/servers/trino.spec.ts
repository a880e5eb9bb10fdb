import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { deliver } from "@/lib/delivery/deliver";
import { listDeliveries, tables } from "@/lib/delivery/deliveries";
import { withExport } from "@/lib/delivery/export-rows";
import { listIncidents } from "@/lib/incident/incidents";
import { listReports } from "@/lib/run/report";
import { saveContract } from "@/lib/run/save-contract";
import { addressOf } from "@/lib/source/address";
import { connect as connectTo } from "@/lib/source/trino/cluster";
import { sweepLake } from "@/lib/source/trino/sweep";
import { undo } from "@/lib/triage/undo";
import { purge } from "@/lib/upkeep/purge";
import { verify } from "@/lib/upkeep/verify";
import { Lazaret } from "@/test/server";
import { actor, grounds } from "@/test/site";
import {
  CERTIFICATE,
  endlessView,
  KIOSKO_CONTRACT,
  KIOSKO_FILES,
  KIOSKO_ORDERS,
  KIOSKO_PRODUCTS,
  lakeTable,
  newName,
  TRINO,
  TRINO_TLS,
  trino,
  workersCopying,
} from "./databases";
import { openLakeSite, until } from "./sites";

const select = (sql: string) => trino().all(sql, z.any());
const rowsOf = async (site, run, key) => [
  ...new Set((await site.failures(run)).filter((one) => one.key === key).map(({ row }) => row)),
];

/** A way to the cluster that a test can cut. `cutsAt` is asked about each request, and `loses` about each answer. */
async function cable(cutsAt: (request: string) => boolean, loses = () => false) {
  const sockets = new Set<Socket>();
  const state = { isCut: false, url: "" };
  const server = createServer((near) => {
    const far = connect(Number(new URL(TRINO).port), "127.0.0.1");
    for (const socket of [near, far]) sockets.add(socket.on("error", () => {}));
    far.on("data", (answer) => (loses() ? near.destroy() : near.write(answer))).on("end", () => near.end());
    near.on("data", (request) => {
      state.isCut ||= cutsAt(String(request));
      if (state.isCut) near.destroy();
      else far.write(request);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  state.url = `trino://lazaret@127.0.0.1:${(server.address() as AddressInfo).port}/lake`;
  return state;
}

test("Kiosko is checked, fixed against the cluster, checked again, and each row is delivered once", async () => {
  const [orders, products] = [await lakeTable(KIOSKO_ORDERS), await lakeTable(KIOSKO_PRODUCTS, "memory")];
  const site = openLakeSite(KIOSKO_CONTRACT.replace("dim_product.csv", `{ table: ${products} }`));
  const { workspace } = site;
  let cutsAt = /$^/;
  const line = await cable((request) => cutsAt.test(request));
  const source = site.url.replace(TRINO, line.url);
  const target = `tests.${newName()}`;
  const deliverNow = async (table = target) => (await deliver(workspace, { dataset: "d", table, actor })).delivery;
  const downstream = async () =>
    (
      await select(`SELECT order_id || ':' || CAST(quantity AS varchar) AS sale FROM ${target} AS r WHERE NOT EXISTS (
        SELECT 1 FROM ${target}_retractions AS x WHERE x._run = r._run AND x._row = r._row AND x._delivery > r._delivery) ORDER BY 1`)
    ).map(({ sale }) => sale.slice(6));

  const first = await site.checkTable(orders, { source });
  expect(first.counts).toMatchObject({ total: 12, clean: 6, open: 6 });
  const [twin] = await rowsOf(site, first.run, "ORD-9502");
  await expect(site.set(first.run, [twin], { order_id: "ORD-9501" })).rejects.toThrow("ORD-9501 appears in 2 rows");
  await site.set(first.run, [twin], { order_id: "ORD-9512" });
  await site.set(first.run, "quantity.gt", { quantity: "1" });
  const released = await site.decide("release", first.run, "product_id.references");
  await site.decide("reject", first.run, "unit_price.required");
  await expect(withExport(workspace, [first.run], { rows: "accepted", format: "csv" }, async () => {})).rejects.toThrow(
    "stay on the Trino cluster",
  );
  await expect(deliver(workspace, { dataset: "d", actor })).rejects.toThrow("with --table");

  // The connection is lost between the ledger's commit and the table's, and then the receipt is.
  cutsAt = /INSERT INTO/;
  await expect(deliverNow()).rejects.toThrow("could not be reached");
  [cutsAt, line.isCut] = [/$^/, false];
  expect(listDeliveries(workspace, "d")).toMatchObject([{ count: 9, received: false }]);
  cutsAt = /SHOW TABLES/;
  expect(await deliverNow()).toMatchObject({ delivery: 1, received: true });
  [cutsAt, line.isCut] = [/$^/, false];
  workspace.run(tables.updateTable("deliveries").set({ received: 0 }));
  expect(await deliverNow()).toMatchObject({ delivery: 1, received: true });
  expect(await deliverNow()).toBeNull();
  expect(await downstream()).toEqual(["01:3", "04:1", "05:2", "06:3", "07:1", "08:2", "10:2", "11:1", "12:2"]);
  expect(await select(`SELECT _state, _decision, _waived FROM ${target} WHERE order_id = 'ORD-9508'`)).toEqual([
    { _state: "released", _decision: released.decision, _waived: ["product_id.references"] },
  ]);

  await undo(workspace, released.decision, grounds, { actor });
  expect(await deliverNow()).toMatchObject({ delivery: 2, count: 0, retracted: 1 });
  expect(await site.checkTable(orders, { source })).toMatchObject({ run: first.run, repeat: true });

  await trino().run(`UPDATE ${orders} SET quantity = 9 WHERE order_id = 'ORD-9501'`);
  const second = await site.checkTable(orders, { source });
  expect(second).toMatchObject({ replaces: first.run, counts: { clean: 6, open: 3, fixed: 2, rejected: 1 } });
  expect(await deliverNow()).toMatchObject({ delivery: 3, count: 1, retracted: 1 });
  expect(await downstream()).toEqual(["01:9", "04:1", "05:2", "06:3", "07:1", "10:2", "11:1", "12:2"]);
  expect(await site.workTables()).toEqual(["checkpoint", "held", "held", "rows", "rows"]);
  expect(await verify(workspace)).toMatchObject({ sound: true });

  await purge(workspace, second.run, grounds, actor);
  expect(await site.workTables()).toEqual(["checkpoint"]);

  // The purge erased the fixes and the hashes, so every delivered row is retracted and the clean ones are sent again.
  expect(await site.checkTable(orders, { source })).toMatchObject({ replaces: second.run, counts: { open: 6 } });
  expect(await deliverNow()).toMatchObject({ delivery: 4, count: 6, retracted: 8 });
});

test("a statement whose answer is lost is sent again, and runs once", async () => {
  const table = await lakeTable("SELECT 1 AS n", "memory");
  let losses = 0;
  const line = await cable(
    () => false,
    () => losses++ < 2,
  );
  await connectTo(addressOf(line.url), "test").run(`INSERT INTO ${table} VALUES 2`);
  expect(await select(`SELECT count(*) AS n FROM ${table}`)).toEqual([{ n: 2 }]);
});

test("over TLS a login gets in with its password, to a cluster whose certificate holds", async () => {
  const table = await lakeTable("SELECT CAST('ab' AS char(5)) AS code, 'lazaret' AS who", "memory");
  const site = openLakeSite("columns: { code: { type: string, in: [ab] } }");
  const source = new URL(`${TRINO_TLS}&work=memory.${newName()}`);
  const trusting = { NODE_EXTRA_CA_CERTS: CERTIFICATE, TRINO_PASSWORD: source.password };
  source.password = "";
  const check = (env) =>
    new Lazaret(site.workspace.dir, env).run(
      ...["check", "--source", source.href, "--table", table, "--where", "who = current_user", "--json"],
      ...["--contract", join(site.folder, "contract.yaml")],
    );
  const passed = await check(trusting);
  expect(passed.stderr).toBe("");
  expect(JSON.parse(passed.stdout).counts).toMatchObject({ total: 1, clean: 1 });
  expect((await check({ ...trusting, TRINO_PASSWORD: "wrong" })).stderr).toContain(
    "did not let lazaret@example.org in",
  );
  expect((await check({ ...trusting, NODE_EXTRA_CA_CERTS: "" })).stderr).toContain("self-signed certificate");
});

test("a fix sees the clean rows of its group, and of the dataset's other runs", async () => {
  const table = await lakeTable(
    "SELECT * FROM (VALUES (1, 1, 'a', 'x'), (2, 2, 'a', 'x'), (2, 3, 'a', 'x'), (2, 4, 'a', 'y'), (2, 5, 'b', 'z'), (2, 6, 'b', 'z')) AS t (part, id, shop, town)",
    "memory",
  );
  const site = openLakeSite(
    "key: id\ncolumns: { id: integer, shop: string, town: { type: string, same_for: [shop] } }\nchecks: [{ column: id, unique: true, across: runs }]",
  );
  const more = { source: `${TRINO}?work=memory.${newName()}` };
  await site.checkTable(table, { ...more, where: "part = 1" });
  const { run, counts } = await site.checkTable(table, { ...more, where: "part = 2 -- the second" });
  expect(counts).toMatchObject({ total: 5, open: 1 });
  const rows = await rowsOf(site, run, "4");
  await expect(site.set(run, rows, { town: "z" })).rejects.toThrow("2 of the 3 rows with shop=a have x");
  await expect(site.set(run, rows, { id: "1" })).rejects.toThrow("already accepted in another run");
  expect((await site.set(run, rows, { shop: "b", town: "z" })).counts.fixed).toBe(1);
  await expect(deliver(site.workspace, { dataset: "d", table, actor })).rejects.toThrow("cannot take this delivery");
  expect(await select(`SELECT count(*) AS n FROM ${table}`)).toEqual([{ n: 6 }]);
});

test("what cannot run there is refused by name, before a row is read", async () => {
  const table = await lakeTable(KIOSKO_ORDERS, "memory");
  const site = openLakeSite(`columns: { order_id: { type: string, pattern: '\\bORD.*' }, quantity: integer }
checks:
  - { id: near, expression: "levenshtein(order_id, 'ORD') < 9" }
  - { id: mixed, expression: "quantity = '1'" }`);
  await expect(site.checkTable(table)).rejects.toThrow(
    /order_id.pattern cannot run on Trino.*\nnear cannot run on Trino: levenshtein\(\).*\nmixed cannot run on Trino/,
  );
  site.setContract("columns: { quantity: integer }");
  for (const where of [`true; DELETE FROM ${table}`, "true) OR (true", "true LIMIT 1"])
    await expect(site.checkTable(table, { where })).rejects.toThrow("must be one SQL condition");
  await expect(site.checkTable(table, { where: "1 IN (SELECT * FROM TABLE(sequence(1, 2)))" })).rejects.toThrow(
    "table function",
  );
  await expect(site.checkTable("tests.absent")).rejects.toThrow("does not exist");
  expect(listReports(site.workspace)).toEqual([]);
});

test("a cancel stops the query, a lost connection is an incident, and neither leaves a run or a table", async () => {
  const site = openLakeSite(KIOSKO_CONTRACT, KIOSKO_FILES);
  const [view, control] = [await endlessView(), new AbortController()];
  const cancelled = expect(site.checkTable(view, { signal: control.signal })).rejects.toThrow("stop");
  await until(async () => (await workersCopying(view)).length > 0);
  control.abort(new Error("stop"));
  await cancelled;
  await until(async () => (await workersCopying(view)).length === 0);

  await saveContract(site.workspace, await site.source(), { actor });
  let isArmed = true;
  const line = await cable((request) => isArmed && request.includes("checksum("));
  const lost = site.checkTable(await lakeTable(KIOSKO_ORDERS, "memory"), { source: site.url.replace(TRINO, line.url) });
  await expect(lost).rejects.toThrow(/^Trino at .* could not be reached/);
  expect(listReports(site.workspace)).toEqual([]);
  expect(listIncidents(site.workspace, { unresolved: true })).toHaveLength(1);
  [isArmed, line.isCut] = [false, false];
  expect(await sweepLake(site.workspace)).toBe(true);
  expect(await site.workTables()).toEqual([]);
});

test("nested values of types that Trino cannot cast to JSON are read as JSON", async () => {
  const uuid = "12151fd2-7586-11e9-8f9e-2a86e4085a59";
  const table = `memory.default.${newName()}`;
  await trino().run(`CREATE TABLE ${table} AS SELECT
    ARRAY[UUID '${uuid}', NULL] AS ids,
    MAP(ARRAY[DATE '2026-08-14'], ARRAY[ARRAY[TIME '08:30:00']]) AS shifts,
    CAST(ROW('ab', TIMESTAMP '2026-08-14 08:30:00.5 +02:00', ROW(1.50, NULL)) AS
      row("short code" char(4), sent timestamp(3) with time zone, part row(price decimal(4, 2), spare row(id uuid)))) AS detail`);
  onTestFinished(() => trino().run(`DROP TABLE ${table}`));
  const site = openLakeSite("columns: { ids: { type: string, in: [none] } }");
  const { run } = await site.checkTable(table);
  const [row] = await site.query(run, "SELECT _v0, _v1, _v2 FROM held");
  expect(Object.values(row).map((text) => JSON.parse(String(text)))).toEqual([
    [uuid, null],
    { "2026-08-14": ["08:30:00"] },
    { "short code": "ab", sent: "2026-08-14T06:30:00.5Z", part: { price: 1.5, spare: null } },
  ]);
});

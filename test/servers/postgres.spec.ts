import { execFileSync } from "node:child_process";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { deliver } from "@/lib/delivery/deliver";
import { withDuckDb } from "@/lib/engine/duckdb";
import { listIncidents } from "@/lib/incident/incidents";
import { listReports } from "@/lib/run/report";
import { getRun, ORIGINAL } from "@/lib/run/run";
import { storedParquet } from "@/lib/run/stored-rows";
import { unblock } from "@/lib/triage/unblock";
import { purge } from "@/lib/upkeep/purge";
import { verify } from "@/lib/upkeep/verify";
import { actor, grounds } from "@/test/site";
import {
  CERTIFICATE,
  inPostgres,
  KIOSKO_CONTRACT,
  KIOSKO_FILES,
  KIOSKO_ORDERS,
  KIOSKO_PRODUCTS,
  newName,
  POSTGRES,
} from "./databases";
import { openTableSite } from "./sites";

async function tableOf(select: string, as = "TABLE"): Promise<string> {
  const table = `public.${newName()}`;
  await inPostgres(`CREATE ${as} ${table} AS ${select}`);
  return table;
}
const kioskoSite = () => openTableSite("postgres", KIOSKO_CONTRACT, KIOSKO_FILES);
const deliverFrom = async ({ workspace }) =>
  (await deliver(workspace, { dataset: "d", actor }, async () => {})).delivery;

test("Kiosko gives 6 of 12, and checking again keeps decisions and delivers only what changed", async () => {
  const [site, table] = [kioskoSite(), await tableOf(KIOSKO_ORDERS)];
  const first = await site.checkTable(table);
  expect(first.counts).toMatchObject({ total: 12, clean: 6, open: 6 });
  await site.decide("release", first.run, "quantity.gt");
  expect(await deliverFrom(site)).toMatchObject({ count: 7, retracted: 0 });

  // It moves the row within the table, and changes nothing.
  await inPostgres(`UPDATE ${table} SET quantity = quantity WHERE order_id = 'ORD-9501'`);
  expect(await site.checkTable(table.toUpperCase())).toMatchObject({ run: first.run, repeat: true });

  await inPostgres(`UPDATE ${table} SET quantity = 9 WHERE order_id = 'ORD-9501'`);
  const second = await site.checkTable(table);
  expect(second).toMatchObject({ replaces: first.run, counts: { clean: 6, open: 5, released: 1 } });
  expect(await deliverFrom(site)).toMatchObject({ count: 1, retracted: 1 });

  await inPostgres(`UPDATE ${table} SET quantity = 3 WHERE order_id = 'ORD-9501'`);
  expect(await site.checkTable(table)).toMatchObject({ replaces: second.run, repeat: false });
});

test("a reference may be a table, which is read again for every check", async () => {
  const [orders, products] = [await tableOf(KIOSKO_ORDERS), await tableOf(KIOSKO_PRODUCTS)];
  const site = openTableSite("postgres", KIOSKO_CONTRACT.replace("dim_product.csv", `{ table: ${products} }`));
  expect((await site.checkTable(orders)).counts.open).toBe(6);
  const stored = { contract: { dataset: "d" } };
  expect((await site.checkTable(orders, stored)).repeat).toBe(true);
  await inPostgres(`INSERT INTO ${products} VALUES ('P099', 1)`);
  expect(await site.checkTable(orders, stored)).toMatchObject({ contract_version: 2, counts: { open: 5 } });
});

test("values arrive exactly, and typed ones are never read as a spelling", async () => {
  const texts = [null, "", "\\N", "a\tb\r\nc\\n\\", '"é,😀', "\\."];
  const table = await tableOf(`SELECT n, t, 1.234::numeric AS d, 9007199254740993 AS big, 'NaN'::float8 AS f,
    timestamptz '2026-08-14 10:00:00.000001+02' AS zoned, timestamp '2026-08-14 10:00' AS wall, date '2026-03-04' AS day
    FROM (VALUES ${texts.map((text, n) => `(${n}, ${text === null ? "NULL" : `$$${text}$$`})`)}) AS v (n, t)`);
  const site = openTableSite(
    "postgres",
    `timezone: Asia/Kolkata\nread: { decimal: "," }
columns: { t: string, d: { type: decimal, scale: 3, in: [1.234] }, big: { type: integer, in: ["9007199254740993"] }, f: number,
  zoned: { type: timestamp, in: ["2026-08-14T08:00:00.000001Z"] }, wall: { type: timestamp, in: ["2026-08-14T04:30:00Z"] },
  day: { type: date, format: "%d/%m/%Y", in: ["2026-03-04"] } }`,
  );
  const { run, checks } = await site.checkTable(table);
  expect(checks.filter(({ status }) => status !== "passed").map(({ id }) => id)).toEqual(["f.type"]);
  const original = storedParquet(getRun(site.workspace, run), ORIGINAL);
  const rows = await withDuckDb((db) => db.all(`SELECT t FROM ${original}`, z.any()));
  expect(rows.map(({ t }) => t)).toEqual(texts);
});

test("a table of several row groups is a repeat, and one of no rows is blocked", async () => {
  const table = await tableOf("SELECT n, md5(n::text) AS t FROM generate_series(1, 300000) AS n");
  const site = openTableSite("postgres", "columns: { n: integer }");
  expect((await site.checkTable(table)).counts.clean).toBe(300_000);
  expect((await site.checkTable(table)).repeat).toBe(true);
  expect(await site.checkTable(table, { where: "n < 0 -- none" })).toMatchObject({ status: "blocked", replaces: null });
});

test("a where is one condition, and cannot write", async () => {
  const [site, table, sequence] = [kioskoSite(), await tableOf(KIOSKO_ORDERS), newName()];
  await inPostgres(`CREATE SEQUENCE ${sequence}`);
  for (const where of [
    `true; DELETE FROM ${table}`,
    "true) OR (true",
    "true AS boolean) OR CAST(true",
    "true OFFSET 1",
  ])
    await expect(site.checkTable(table, { where })).rejects.toThrow("must be one SQL condition");
  await expect(site.checkTable(table, { where: `nextval('${sequence}') > 0` })).rejects.toThrow("read-only");
  await expect(site.checkTable(table, { where: " " })).rejects.toThrow("is empty");
  expect((await site.checkTable(table, { where: "store_id = 'S04' AND quantity > 2" })).counts.total).toBe(2);
  expect(await inPostgres(`SELECT count(*)::int AS n FROM ${table}`)).toEqual([{ n: 12 }]);
});

test("the password is in no error and nowhere in the workspace", async () => {
  const [site, table] = [kioskoSite(), await tableOf(KIOSKO_ORDERS)];
  const { password } = new URL(POSTGRES);
  const source = POSTGRES.replace(`:${password}`, "");
  await expect(site.checkTable(table, { source: POSTGRES })).rejects.toThrow(/^Take the password out[^@]*$/);
  vi.stubEnv("LAZARET_SOURCE_POSTGRES", "");
  vi.stubEnv("PGPASSWORD", "wrong");
  await expect(site.checkTable(table, { source })).rejects.toThrow("did not let lazaret in");
  vi.stubEnv("PGPASSWORD", password);
  await site.checkTable(table, { source }).finally(vi.unstubAllEnvs);
  expect(() => execFileSync("grep", ["-r", password, site.workspace.dir])).toThrow(
    expect.objectContaining({ status: 1 }),
  );
});

test("a lost connection or a cancel leaves no run", async () => {
  const site = openTableSite("postgres", "columns: { n: integer }");
  const view = await tableOf(
    "SELECT n FROM generate_series(1, 600) AS n WHERE pg_sleep(0.1 + n * 0) IS NOT NULL",
    "VIEW",
  );
  const copying = `FROM pg_stat_activity WHERE query LIKE 'COPY%${view.split(".")[1]}%'`;
  const underWay = () => vi.waitUntil(async () => (await inPostgres(`SELECT 1 ${copying}`)).length > 0, 60_000);
  const endIt = () => inPostgres(`SELECT pg_terminate_backend(pid, 10000) ${copying}`);

  const lost = expect(site.checkTable(view)).rejects.toThrow(/could not be read: .* Nothing was checked/);
  await underWay().then(endIt);
  await lost;

  const control = new AbortController();
  const cancelled = expect(site.checkTable(view, { signal: control.signal })).rejects.toThrow("stop");
  await underWay();
  control.abort(new Error("stop"));
  await cancelled;
  // The view would take a minute.
  await vi.waitUntil(async () => (await inPostgres(`SELECT 1 ${copying}`)).length === 0, 30_000);
  expect(listReports(site.workspace)).toEqual([]);
});

test("TLS is used and checked as libpq's modes say", async () => {
  const site = openTableSite("postgres", "columns: { ssl: { type: boolean, in: [true] } }");
  const view = await tableOf("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()", "VIEW");
  const isEncrypted = async (options: string, host = "127.0.0.1") => {
    vi.stubEnv("LAZARET_SOURCE_TLS", `${POSTGRES.replace("127.0.0.1", host)}?${options}`);
    const report = await site.checkTable(view, { source: "tls", dryRun: true }).finally(vi.unstubAllEnvs);
    return report.counts.clean === 1;
  };
  const trusted = `sslrootcert=${CERTIFICATE}`;
  expect(await isEncrypted("")).toBe(false);
  expect(await isEncrypted("sslmode=require")).toBe(true);
  expect(await isEncrypted(`sslmode=verify-full&${trusted}`)).toBe(true);
  await expect(isEncrypted("sslmode=verify-full")).rejects.toThrow(/self-signed.*sslrootcert=FILE/);
  // The certificate is not for this name.
  await expect(isEncrypted(`sslmode=verify-full&${trusted}`, "localhost")).rejects.toThrow("does not match");
  expect(await isEncrypted(`sslmode=verify-ca&${trusted}`, "localhost")).toBe(true);
});

test("an address, a key with included columns, a name beyond ASCII and a wide table are read", async () => {
  const table = `public.Übersicht_${newName()}`;
  await inPostgres(`CREATE TABLE ${table} (id int, host inet, more json, PRIMARY KEY (id) INCLUDE (more));
    INSERT INTO ${table} VALUES (2, '192.0.2.0/24', '{}'), (1, '192.0.2.1', '{}')`);
  const site = openTableSite("postgres", "columns: { id: integer, host: { type: string, looks_like: ipv4 } }");
  expect(await site.failures((await site.checkTable(table)).run)).toMatchObject([{ row: 2, value: "192.0.2.0/24" }]);
  const wide = await tableOf(
    `SELECT 1 AS id, '192.0.2.1' AS host, ${Array.from({ length: 900 }, (_, n) => `0 AS c${n}`)}`,
  );
  expect((await site.checkTable(wide)).counts.clean).toBe(1);
});

test("a database that is not there is an incident", async () => {
  const [site, table] = [kioskoSite(), await tableOf(KIOSKO_ORDERS)];
  await site.checkTable(table);
  vi.stubEnv("LAZARET_SOURCE_GONE", `${POSTGRES}_gone`);
  await expect(site.checkTable(table, { source: "gone" }).finally(vi.unstubAllEnvs)).rejects.toThrow("does not exist");
  expect(listIncidents(site.workspace, { unresolved: true })).toContainEqual(
    expect.objectContaining({ subject: "file_unreadable" }),
  );
});

test("after a purge the table is checked again, and downstream holds each row once", async () => {
  const [site, table] = [kioskoSite(), await tableOf(KIOSKO_ORDERS)];
  const first = await site.checkTable(table);
  expect(await deliverFrom(site)).toMatchObject({ count: 6 });
  await purge(site.workspace, first.run, grounds, actor);
  const second = await site.checkTable(table);
  expect(second).toMatchObject({ replaces: first.run, repeat: false, counts: { clean: 6 } });
  expect(await deliverFrom(site)).toMatchObject({ count: 6, retracted: 6 });

  await purge(site.workspace, second.run, grounds, actor);
  await inPostgres(`DELETE FROM ${table}`);
  const blocked = await site.checkTable(table);
  expect(blocked.checks).toContainEqual(expect.objectContaining({ detail: "The table has 0 rows, fewer than 1." }));
  expect(await deliverFrom(site)).toBeNull();
  await unblock(site.workspace, blocked.run, grounds, { actor });
  expect(await deliverFrom(site)).toMatchObject({ count: 0, retracted: 6 });
  expect(await verify(site.workspace)).toMatchObject({ sound: true });
});

/** A login role that may read `tables`, and a connection name for it, with `options` in its URL. */
async function createReader(...tables: string[]) {
  const role = newName();
  await inPostgres(`CREATE ROLE ${role} LOGIN PASSWORD 'reader'; GRANT SELECT ON ${tables.join()} TO ${role}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const defineConnection = (options = "") => {
    const url = Object.assign(new URL(POSTGRES), { username: role, password: "reader", search: options });
    vi.stubEnv("LAZARET_SOURCE_READER", url.href);
    return { source: "reader" };
  };
  return { role, defineConnection };
}

test("row-level security is refused for a table, a view, a where and a reference, unless row_security=on", async () => {
  const select = "SELECT generate_series(1, 5) AS n";
  const [table, otherTable] = [await tableOf(select), await tableOf(select)];
  const view = await tableOf(`SELECT * FROM ${table}`, "VIEW");
  const { role, defineConnection } = await createReader(table, otherTable, view);
  const site = openTableSite("postgres", "columns: { n: integer }");
  expect((await site.checkTable(table, defineConnection())).counts.total).toBe(5);
  await inPostgres(`ALTER TABLE ${table} ENABLE ROW LEVEL SECURITY; CREATE POLICY visible ON ${table} USING (n < 5);
    ALTER VIEW ${view} OWNER TO ${role}`);

  const expected = /^Row-level security.*row_security=on/;
  await expect(site.checkTable(table, defineConnection())).rejects.toThrow(expected);
  await expect(site.checkTable(view, defineConnection())).rejects.toThrow(expected);
  const where = `n IN (SELECT n FROM ${table})`;
  await expect(site.checkTable(otherTable, { ...defineConnection(), where })).rejects.toThrow(expected);
  const referencing = openTableSite("postgres", `references: { r: { table: ${table} } }\ncolumns: { n: integer }`);
  await expect(referencing.checkTable(otherTable, defineConnection())).rejects.toThrow(expected);
  await expect(site.checkTable(table, defineConnection("row_security=yes"))).rejects.toThrow(/on or off/);
  expect(await deliverFrom(site)).toMatchObject({ count: 5, retracted: 0 });
  expect((await site.checkTable(table, defineConnection("row_security=on"))).counts.total).toBe(4);
});

test("a role's statement_timeout does not cancel the COPY", async () => {
  const view = await tableOf("SELECT 1 AS n FROM pg_sleep(1.5)", "VIEW");
  const { role, defineConnection } = await createReader(view);
  await inPostgres(`ALTER ROLE ${role} SET statement_timeout = '500ms'`);
  const site = openTableSite("postgres", "columns: { n: integer }");
  expect((await site.checkTable(view, defineConnection())).counts.total).toBe(1);
});

import { afterEach, expect, test, vi } from "vitest";
import { actor, openSite } from "@/test/site";
import { addressOf, passwordFor } from "./address";
import { tlsFor } from "./postgres-tls";
import { nextTime, savedSources, saveSource } from "./saved-sources";
import { nameParts } from "./table-name";
import { refuseMovingWhere } from "./where";

afterEach(vi.unstubAllEnvs);

test.each([
  "postgres://reader:hunter2@db.example.org/shop",
  "postgres://reader@db.example.org/shop?password=hunter2",
  "postgres://reader:hunter2#@db.example.org/shop",
  "postgres://reader@x:1/hunter2@db.example.org",
  "postgres://reader:hunter2%@db.example.org/shop",
  "host=db password=hunter2",
  "hunter2",
])("%s is refused, and not quoted", (url) => {
  expect(() => addressOf(url)).toThrow(
    expect.objectContaining({ fault: "invalid", message: expect.not.stringContaining("hunter2") }),
  );
});

test("a connection's password goes only to its own server and user", () => {
  vi.stubEnv("LAZARET_SOURCE_SHOP", "postgres://reader:p%40ss@db.example.org/shop");
  vi.stubEnv("PGPASSWORD", "");
  expect(JSON.stringify(addressOf("shop"))).not.toMatch(/p(@|%40)ss/);
  expect(passwordFor(addressOf("shop"))).toBe("p@ss");
  for (const other of ["reader@other.example.org", "reader@db.example.org:5433", "admin@db.example.org"])
    expect(passwordFor(addressOf(`postgres://${other}/shop`))).toBe("");
});

test("a saved source can only name a connection of the environment", async () => {
  vi.stubEnv("LAZARET_SOURCE_SHOP", "postgres://reader@db.example.org/shop");
  const site = openSite("columns: { n: integer }");
  await site.check(["n", "1"]);
  const save = (connection) => saveSource(site.workspace, { connection, table: "sales.orders", dataset: "d" }, actor);
  for (const connection of ["postgres://reader@other.example.org/shop", "PATH", ""])
    expect(() => save(connection)).toThrow("no such connection");
  save("shop");
  expect(() => save("shop")).toThrow("already a source");
  expect(savedSources(site.workspace)).toHaveLength(1);
});

test("a schedule keeps its time of day, however many checks were missed", () => {
  const nightly = { minutes: 1440, from: "2026-08-14T04:00:00+02:00" };
  expect(nextTime(nightly, new Date("2026-08-01T00:00:00Z"))).toBe("2026-08-14T02:00:00.000Z");
  expect(nextTime(nightly, new Date("2026-08-20T02:00:00Z"))).toBe("2026-08-21T02:00:00.000Z");
});

test("a table's name is read as SQL reads it", () => {
  expect(nameParts('Sales."Order ""Lines"".2026"', "SCHEMA.TABLE")).toEqual(["sales", 'Order "Lines".2026']);
  for (const name of ["orders", "a.b.c", "a.b; DROP TABLE c", "a..b"])
    expect(() => nameParts(name, "SCHEMA.TABLE")).toThrow("Write the name as");
});

test("a connection that leaves the machine is encrypted and checked, unless it says otherwise", () => {
  const tlsOf = (rest) => tlsFor(addressOf(`postgres://reader@${rest}`));
  vi.stubEnv("PGSSLROOTCERT", "");
  for (const mode of ["", "prefer"]) {
    vi.stubEnv("PGSSLMODE", mode);
    expect(["db.example.org/shop", "db.example.org/shop?sslmode=disable", "localhost/shop"].map(tlsOf)).toEqual([
      { rejectUnauthorized: true },
      false,
      false,
    ]);
  }
  expect(() => tlsOf("db.example.org/shop?sslmode=verify-ca")).toThrow("needs sslrootcert");
  expect(addressOf("trino://me@trino.example.org:443/lake").options).toEqual({ ssl: "true" });
  expect(() => addressOf("trino://me@trino.example.org/lake?ssl=yes")).toThrow("true or false");
});

test("a where that would mean other rows tomorrow is refused", () => {
  for (const where of ["day = CURRENT_DATE", "at > now () - interval '1' day", "day = 'yesterday'::date"])
    expect(() => refuseMovingWhere(where)).toThrow("reads the clock");
  for (const where of [
    undefined,
    "day = DATE '2026-08-14' -- not current_date",
    `due = 'now' AND "current_date" > now`,
  ])
    expect(() => refuseMovingWhere(where)).not.toThrow();
});

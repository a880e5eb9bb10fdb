import { expect, test } from "vitest";
import { inPostgres, lakeTable, newName } from "./databases";
import { openTableSite } from "./sites";

const listFailedValues = async (site, run) => (await site.failures(run)).map(({ value }) => value).sort();

test("Postgres: a decimal reads a float with an exponent, and a number refuses a bigint that it would round", async () => {
  const table = `public.${newName()}`;
  await inPostgres(`CREATE TABLE ${table} AS
    SELECT * FROM (VALUES (1e15::float8, 9007199254740992), (1.5e20::float8, 9007199254740993)) AS source (amount, x)`);
  const site = openTableSite(
    "postgres",
    "columns: { amount: { type: decimal, in: [1000000000000000, 150000000000000000000] }, x: number }",
  );
  expect(await listFailedValues(site, (await site.checkTable(table)).run)).toEqual(["9007199254740993"]);
});

test("Trino: unit, accounting signs and allow_rounding", async () => {
  const table = await lakeTable(`SELECT * FROM (VALUES
    ('2.5 kg', '(3.00)', '0.10000000000000001', 9007199254740992, '9007199254740993'),
    ('(4kg)', '3-', '9007199254740993', 9007199254740993, '1'),
    ('700 g', '$3', '0.30000000000000004', 1, '1')) AS source (weight, amount, x, big, rounded)`);
  const site = openTableSite(
    "trino",
    `columns:
  weight: { type: decimal, unit: kg, in: [2.5, -4] }
  amount: { type: integer, in: [-3] }
  x: number
  big: number
  rounded: { type: number, allow_rounding: true }`,
  );
  const { run } = await site.checkTable(table);
  expect(await listFailedValues(site, run)).toEqual(["$3", "700 g", "9007199254740993", "9007199254740993"]);
  expect((await site.failures(run)).map(({ detail }) => detail).join()).toContain("set unit: '$'");
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { draftContract } from "@/lib/contract/draft/draft-contract";
import { fileLoader, lines } from "@/test/load-file";

const { load, refusal, scratch } = fileLoader();
const declared = { id: "integer", city: "string" } as const;
const header = ["id", "city"];
const records = [
  { id: 1, city: "Zürich" },
  { id: 2, city: "York" },
];
const arrays = records.map(Object.values);
const expected = [
  ["1", "Zürich"],
  ["2", "York"],
];

describe.each([0, 2])("with an indent of %i", (indent) => {
  const serialize = (value) => JSON.stringify(value, null, indent);

  test.each(
    Object.entries({
      "one key": { título: "東京", links: [], results: records, next: null },
      "a nested key": { response: { count: 2, items: records } },
      "the key with the declared columns": { errors: [{ code: 7 }], data: records, included: [{ id: 9 }] },
      "a root that has a declared key too": { id: 7, data: records },
      "an array of arrays": [header, ...arrays],
      "an array of arrays with a title": { range: "A1:B4", values: [["Orders"], header, ...arrays] },
      "pandas' split orientation": { columns: header, index: [0, 1], data: arrays },
      "pandas' table orientation": { schema: { fields: [{ name: "id" }] }, data: records },
    }),
  )("rows are read from %s, with or without declared columns", async (name, value) => {
    expect((await load(serialize(value), declared)).values).toEqual(expected);
    if (name !== "the key with the declared columns")
      expect((await load(serialize(value), {})).values).toEqual(expected);
  });

  test("two equal keys are refused by name", async () => {
    expect((await refusal(serialize({ old: records, new: records }), declared)).message).toMatch(/"old" and "new"/);
  });

  test("an empty array under a key has no rows", async () => {
    expect((await load(serialize({ count: 0, results: [] }), declared)).total).toBe(0);
  });

  test("a truncated root object is refused", async () => {
    expect((await refusal(serialize({ data: records }).slice(0, -9), declared)).message).toMatch(/truncated/);
  });

  test.each([
    { id: { 0: 1, 1: 2 }, city: { 0: "a", 1: "b" } },
    { id: { x: 1, y: 2 }, city: { x: "a", y: "b" } },
    { id: [1, 2], city: ["a", "b"] },
    { 0: records[0], 1: records[1] },
  ])("%j is refused as column-oriented", async (value) => {
    for (const columns of [declared, {}])
      expect((await refusal(serialize(value), columns)).message).toMatch(/column-oriented/);
  });
});

test("rows under a key span many chunks", async () => {
  const data = Array.from({ length: 50_000 }, (_, id) => ({ id, city: "東京" }));
  const { total, values } = await load(JSON.stringify({ data, note: "東".repeat(800_000) }), declared);
  expect([total, values.at(-1)]).toEqual([50_000, ["49999", "東京"]]);
});

test("one object with the declared columns is a row", async () => {
  expect((await load('{"a": 1, "items": [{"b": 2}]}', { a: "integer" })).values).toEqual([["1", '[{"b": 2}]']]);
});

test("an array row of another length is malformed", async () => {
  expect((await load('[["id","city"],[1],[2,"York"],7]', declared)).values).toEqual(["[1]", ["2", "York"], "7"]);
});

describe("nested keys", () => {
  const customer = '{"city":"Leeds","geo":{"lat":1.50}}';
  const file = lines(`{"customer":${customer},"tags":{"a":1}}`, '{"customer":null}');
  const loadFirstRow = async (columns) => {
    const { reading, values } = await load(file, columns);
    return Object.fromEntries(reading.columns.map(({ name }, index) => [name, values[0][index]]));
  };

  test("an object with no declared key stays JSON", async () => {
    for (const columns of [{}, { customer: "string" }])
      expect(await loadFirstRow(columns)).toEqual({ customer, tags: '{"a":1}' });
  });

  test("a declared key expands its object only", async () => {
    expect(await loadFirstRow({ "customer.geo.lat": "string" })).toEqual({
      "customer.geo.lat": "1.50",
      "customer.city": "Leeds",
      tags: '{"a":1}',
    });
    expect(await loadFirstRow({ customer: "string", "customer.city": "string" })).toMatchObject({
      customer,
      "customer.city": "Leeds",
    });
  });

  test("a key first seen after many flat records is read", async () => {
    const { values } = await load(lines(...Array(300).fill('{"id":1}'), '{"id":2,"a":{"b":3}}'), {
      id: "integer",
      "a.b": "integer",
    });
    expect(values.at(-1)).toEqual(["2", "3"]);
  });

  test("a draft declares the nested keys and not their parent", async () => {
    const path = join(scratch, "nested.jsonl");
    writeFileSync(path, file);
    const draft = JSON.stringify(await draftContract({ path, name: "nested.jsonl" }, { scratch }));
    for (const name of ["customer.city", "customer.geo.lat", "tags.a"]) expect(draft).toContain(`  ${name}:`);
    expect(draft).not.toContain("  customer:");
  });

  test("a parent that is always null gives missing values", async () => {
    const { reading } = await load('[{"id":1,"a":null}]', { id: "integer", "a.b": "integer" });
    expect(reading.columns.map(({ source }) => source)).toEqual(["declared", "declared"]);
  });
});

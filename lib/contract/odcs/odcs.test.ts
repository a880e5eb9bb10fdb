import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { DuckDb } from "@/lib/engine/duckdb";
import { saveContract } from "@/lib/run/save-contract";
import { actor, openSite } from "@/test/site";
import { temporaryFolder, temporaryWorkspace } from "@/test/temporary";
import { parseContract } from "../parse";
import { contractFromDisk, contractFromUpload } from "../sources";
import { getContract } from "../version";
import { writeContractFolder } from "../write-out";
import { asLazaret } from "./as-lazaret";
import { exportOdcs } from "./export";
import { unenforcedRules } from "./unenforced";

const db = await DuckDb.open();
afterAll(() => db.close());

const parsed = async (text) => (await parseContract(db, text, "c.yaml")).contract;
const meaning = async (text) => {
  const contract = await parsed(text);
  return { ...contract, checks: contract.checks.map((check) => ({ ...check, line: null })) };
};
const exported = async (text) => exportOdcs({ text, contract: await parsed(text), version: 1 });
const imported = (text, table?) => asLazaret(text, "c.odcs.yaml", { db, table });
const odcs = (properties, table = {}, top = {}) =>
  stringify({ apiVersion: "v3.1.0", kind: "DataContract", schema: [{ name: "d", properties, ...table }], ...top });

const COLUMNS = {
  id: ["string", "{ type: string, required: true, unique: true, pattern: 'a|b[)]+', min_length: 1 }"],
  NO: [
    "{ type: string, in: [NO, 007, 'null', ' x'], looks_like: country }",
    "{ type: string, pattern: '(?i)x', looks_like: url }",
  ],
  "2024": ["integer", "{ type: integer, gt: 0, max: 9223372036854775807, in: [1, 2], not_in: [3] }"],
  price: [
    "{ type: decimal, scale: 3, min: 0.50, lt: 1e3, outlier: 6 }",
    "{ type: number, min: -1.25, description: 'Net: no tax' }",
  ],
  day: [
    "{ type: date, format: '%d.%m.%Y', min: 2020-01-01, max: now }",
    "{ type: date, format: '%j/%Y' }",
    "{ type: date, format: '%d/%m/%y' }",
    "{ type: date, format: '%d/%m/%y', century_start: 2000 }",
    "{ type: date, format: ['%d/%m/%y', unix_seconds], century_start: 1930 }",
  ],
  at: ["{ type: timestamp, format: '%Y-%m-%dT%H:%M:%S%z', fresh_within: 24h }", "timestamp"],
  ok: ["boolean", "{ type: boolean, true_values: [Y], false_values: [N] }"],
  sku: [
    "{ type: string, references: products.sku }",
    "{ type: string, references: products.item code, same_for: [id] }",
  ],
};
const TOP = [
  "key: id",
  "description: Daily sales",
  "owner: night-shift",
  "timezone: Europe/Berlin",
  "severity: { validity: low }",
  "extra_columns: warn",
  "read: { delimiter: ';', missing: [N/A, NULL] }",
  "expected_every: 90m",
  "resolve_within: 7d",
  "retain: 30d",
  "runbook: steps.md",
];
const CHECKS = [
  "{ unique: [id, sku], block_above: 1% }",
  "{ column: sku, required: true, on_fail: warn, block_above: 20 }",
  "{ column: sku, unique: true, across: runs, on_fail: block, severity: critical }",
  "{ column: ok, required: true, where: price > 1, id: ok when dear }",
  '{ column: price, max: 99.90, dimension: accuracy, step: Triage, guidance: "Ask.\\n\\nThen *wait*." }',
  "{ column: sku, in: [a, b], block_above: 0, description: Known items }",
  "{ column: sku, pattern: '^x$', block_above: 3 }",
  "{ id: either, expression: \"(price > 1) OR (id <> ')')\" }",
  "{ id: remarked, column: price, expression: 'price > 0 -- always', on_fail: warn }",
  "{ id: total, aggregate: 'sum(price) > 0 AND max(extract(year from day)) > 2000' }",
  "{ row_count: { min: 0, max: 100 } }",
  "{ id: usual-size, row_count: { min: 10 }, on_fail: warn }",
  "{ max_quarantined: 10% }",
  "{ row_count_change: 50%, on_fail: block }",
  "{ column: day, type: date, on_fail: block }",
  "{ references: { columns: [id, sku], to: products, keys: [a, b] } }",
  "{ column: price, baseline: { by: sku, from: history, within: 50% } }",
];
const contracts = fc
  .tuple(
    fc.subarray(TOP),
    fc.tuple(
      ...Object.entries(COLUMNS).map(([name, forms]) => fc.constantFrom(...forms).map((form) => `  ${name}: ${form}`)),
    ),
    fc.shuffledSubarray(CHECKS),
  )
  .map(([top, columns, checks]) =>
    [
      "dataset: d",
      "references: { products: products.csv }",
      ...top,
      "columns:",
      ...columns,
      `checks: [${checks.join(", ")}]`,
    ].join("\n"),
  );

describe("an export", () => {
  test("comes back as the same contract, with every rule enforced", async () => {
    await fc.assert(
      fc.asyncProperty(contracts, async (text) => {
        const back = await imported(await exported(text));
        expect(unenforcedRules(back)).toEqual([]);
        expect(await meaning(back)).toEqual(await meaning(text));
      }),
      { seed: 6, numRuns: 25 },
    );
  }, 60_000);

  test("says in ODCS's words what it can, and an edit to those counts", async () => {
    const text = `dataset: d
expected_every: 24h
columns: { id: { type: string, required: true, in: [a, b] }, q: { type: integer, gt: 0 } }
checks: [{ column: q, required: true, on_fail: warn }, { id: small, expression: q < 9 }]`;
    const document = parse(await exported(text));
    const [id, q] = document.schema[0].properties;
    id.required = false;
    id.quality[0].arguments.validValues.push("c");
    q.logicalTypeOptions.exclusiveMinimum += 5;
    q.quality[0].severity = "error";
    document.schema[0].quality[0].query = document.schema[0].quality[0].query.replace("9", "99");
    document.slaProperties[0].value *= 2;
    expect(await meaning(await imported(stringify(document)))).toEqual(
      await meaning(`dataset: d
expected_every: 48h
columns: { id: { type: string, in: [a, b, c] }, q: { type: integer, gt: 5 } }
checks: [{ column: q, required: true }, { id: small, expression: q < 99 }]`),
    );
  });

  test.each(["lazaret", "odcs"] as const)(
    "to a folder as %s serves another workspace, and stays inside",
    async (format) => {
      const site = openSite("", { "items.csv": "sku\na\n", "steps.md": "## Look\n" });
      site.setContract(
        `runbook: steps.md\nreferences: { items: "${join(site.folder, "items.csv")}" }\ncolumns: { sku: { type: string, references: items.sku } }`,
      );
      await saveContract(site.workspace, await site.source(), { actor });
      const [folder, other] = [temporaryFolder(), temporaryWorkspace()];
      const [contract = "", ...files] = await writeContractFolder(
        site.workspace,
        getContract(site.workspace, "d"),
        format,
        folder,
      );
      expect(files.map((file) => [file, readFileSync(file, "utf8")])).toEqual([
        [join(folder, "items.csv"), "sku\na\n"],
        [join(folder, "steps.md"), "## Look\n"],
      ]);
      await saveContract(other, await contractFromDisk(contract), { actor });
      expect(getContract(other, "d").digest).toBe(getContract(site.workspace, "d").digest);
    },
  );
});

describe("an import", () => {
  const failuresUnder = async (text, lines) => {
    const site = openSite("");
    site.write("contract.yaml", text);
    const { run, status } = await site.check(lines);
    return [status, ...(await site.failures(run)).map(({ row, check }) => `${row} ${check}`)];
  };
  const v = (more) =>
    odcs([
      { name: "n", logicalType: "integer" },
      { name: "v", logicalType: "string", ...more },
    ]);
  const rule = (quality, more = {}) => v({ quality: [quality], ...more });

  test.each([
    [
      "a pattern matches anywhere",
      v({ logicalTypeOptions: { pattern: "^a|b" } }),
      ["ax", "xbx", "xa"],
      ["3 v.pattern"],
    ],
    [
      "a key is required and unique",
      v({ primaryKey: true }),
      ["a", "a", "", "b"],
      ["1 v.unique", "2 v.unique", "3 v.required"],
    ],
    [
      "a rule said twice fails once",
      rule({ metric: "nullValues", mustBe: 0 }, { required: true }),
      ["a", ""],
      ["2 v.required"],
    ],
    [
      "a decimal keeps its size",
      v({ logicalType: "number", physicalType: "DECIMAL(3, 1)" }),
      ["99.9", "100", "1.25"],
      ["2 v.digits", "3 v.type"],
    ],
    [
      "a multiple",
      v({ logicalType: "number", logicalTypeOptions: { multipleOf: 0.1 } }),
      ["0.3", "0", "19.9", "0.35"],
      ["4 v.multiple_of"],
    ],
    [
      "a small integer",
      v({ logicalType: "integer", logicalTypeOptions: { format: "u8" } }),
      ["255", "256", "-1"],
      ["2 v.u8", "3 v.u8"],
    ],
    [
      "a two-digit year, which is 20yy",
      v({ logicalType: "date", logicalTypeOptions: { format: "dd/MM/yy", maximum: "2050-01-01" } }),
      ["03/04/26", "03/04/99"],
      ["2 v.max"],
    ],
    [
      "a date's format",
      v({ logicalType: "date", logicalTypeOptions: { format: "dd/MM/yyyy" } }),
      ["03/04/2026", "04/13/2026"],
      ["2 v.type"],
    ],
    [
      "a query that counts bad rows",
      rule({ type: "sql", query: "SELECT count(*) FROM {object} WHERE {property} = 'x';", mustBe: 0 }),
      ["a", "x"],
      ["2 v.expression"],
    ],
    [
      "a query with the placeholders of datacontract-cli",
      rule({
        type: "sql",
        query: `SELECT count(*) FROM {model} WHERE "{field}" = 'x' OR {model}.{field} = 'y'`,
        mustBe: 0,
      }),
      ["a", "x", "y"],
      ["2 v.expression", "3 v.expression"],
    ],
    [
      "missing values under one limit",
      rule({ metric: "missingValues", arguments: { missingValues: [null, "N/A"] }, mustBeLessThan: 3 }),
      ["a", "", "N/A"],
      ["2 v.expression", "3 v.expression"],
    ],
  ])("%s", async (_, text, values, failures) => {
    const lines = ["n,v", ...values.map((value, at) => `${at},${value}`)];
    expect(await failuresUnder(text, lines)).toEqual(["quarantined", ...failures]);
  });

  test.each([
    [{ metric: "rowCount", mustBeBetween: [4, 6] }, "blocked"],
    [{ metric: "rowCount", mustBeBetween: [3, 5] }, "passed"],
    [{ metric: "rowCount", mustNotBeBetween: [3, 5] }, "blocked"],
    [{ metric: "rowCount", mustBeGreaterThan: 4, severity: "warning" }, "passed"],
    [{ metric: "duplicateValues", arguments: { properties: ["v"] }, mustBeLessThan: 50, unit: "percent" }, "blocked"],
    [
      { metric: "duplicateValues", arguments: { properties: ["v"] }, mustBeLessOrEqualTo: 50, unit: "percent" },
      "quarantined",
    ],
    [{ type: "sql", query: "select avg(n) as mean from D where v = 'a'", mustBeLessThan: 1.5 }, "blocked"],
    [{ type: "sql", query: "SELECT COUNT(*) FROM {object} WHERE v IS NOT NULL", mustBeLessThan: 3600 }, "passed"],
    [{ type: "sql", query: "SELECT COUNT(*) FROM {object} WHERE v IS NOT NULL", mustBeLessThan: 4 }, "blocked"],
    [{ type: "sql", query: "SELECT COUNT(*) FROM d WHERE v = 'a'", mustBeLessThan: 51, unit: "percent" }, "passed"],
    [{ type: "sql", query: "SELECT COUNT(*) FROM d WHERE v = 'a'", mustBeLessThan: 50, unit: "percent" }, "blocked"],
    [{ type: "sql", query: "SELECT max(n) FROM {model}", mustBeGreaterThan: 1, mustBeLessThan: 5 }, "passed"],
    [{ type: "sql", query: "SELECT max(n) FROM {model}", mustBeGreaterThan: 1, mustBeLessThan: 4 }, "blocked"],
    [{ metric: "rowCount", mustBeGreaterThan: 1, mustBeLessThan: 5 }, "passed"],
    [{ metric: "rowCount", mustBeGreaterThan: 1, mustBeLessThan: 4 }, "blocked"],
    [{ metric: "rowCount", mustBeGreaterThan: 4, mustNotBe: 9 }, "blocked"],
    [
      { metric: "duplicateValues", arguments: { properties: ["v"] }, mustBeGreaterOrEqualTo: 0, mustBeLessThan: 2 },
      "blocked",
    ],
  ])("%j makes four rows %s", async (quality, status) => {
    const text = odcs([{ name: "n", logicalType: "integer" }, { name: "v" }], { quality: [quality] });
    expect((await failuresUnder(text, ["n,v", "1,a", "2,a", "3,b", "4,c"]))[0]).toBe(status);
  });

  test("lists each rule that it cannot enforce, also after another trip", async () => {
    const text = await imported(
      odcs(
        [
          {
            name: "v",
            logicalType: "string",
            requird: true,
            logicalTypeOptions: { pattern: "(?=a)", format: "hostname", maxLength: 3 },
            relationships: [{ to: "other.yaml#/schema/t/properties/id" }],
            quality: [
              { type: "text", description: "Looks\nright" },
              { type: "custom", engine: "soda", implementation: "x" },
              { type: "sql", query: "SELECT count(*) FROM d WHERE v IN (FROM read_csv('secret.csv'))", mustBe: 0 },
              { type: "sql", query: "SELECT count(*) FROM elsewhere", mustBe: 0 },
              { metric: "nullValues", mustBeGreaterThan: 1 },
            ],
          },
        ],
        {},
        { slaProperties: [{ property: "latency", value: 4, unit: "d" }] },
      ),
    );
    const listed = [
      "requird",
      "hostname",
      "other.yaml",
      "Looks right",
      "soda",
      "elsewhere",
      "mustBeGreaterThan",
      "latency",
      "(?=a)",
      "subquery",
    ];
    expect(unenforcedRules(text)).toEqual(listed.map((words) => expect.stringContaining(words)));
    expect(parse(text).columns).toEqual({ v: { type: "string", max_length: 3 } });
    expect(unenforcedRules(await imported(await exported(text)))).toEqual(unenforcedRules(text));
  });

  test("by upload names in the run's report what was not enforced", async () => {
    const site = openSite("");
    const contract = contractFromUpload(site.workspace, { text: rule({ type: "text", description: "Is polite" }) });
    expect((await site.check(["n,v", "1,a"], { contract })).notices).toEqual([
      expect.stringMatching(/^Not enforced: .*Is polite/),
    ]);
  });

  test("reads 3.0's date with a time as a timestamp", async () => {
    const site = openSite("");
    const format = "yyyy-MM-dd'T'HH:mm:ss.SSSXXX";
    const text = odcs([
      { name: "a", logicalType: "date", physicalType: "timestamp" },
      { name: "b", logicalType: "date", logicalTypeOptions: { format } },
    ]);
    const lines = [
      "a,b",
      "2026-08-14 10:00,2026-08-14T10:00:00.000Z",
      "2026-08-14 11:00,2026-08-14T10:00:00.000+02:00",
    ];
    const { counts } = await site.check(lines, { contract: contractFromUpload(site.workspace, { text }) });
    expect(counts).toMatchObject({ clean: 2 });
  });

  test("reads 3.2's enum, leaves its measures out, and takes no variable for a value", async () => {
    const variable = "$".concat("{REGION}");
    const properties = [
      { name: "size", enum: [{ value: "S", label: "Small" }, { value: "L" }], deprecated: true },
      { name: "region", enum: [{ value: variable }] },
      { name: "revenue", semanticType: "measure" },
    ];
    const text = await imported(odcs(properties, {}, { apiVersion: "v3.2.0" }));
    expect(parse(text).columns).toEqual({ size: { type: "string", in: ["S", "L"] }, region: { type: "string" } });
    expect(unenforcedRules(text)).toEqual([expect.stringContaining(variable)]);
  });

  test("knows short names, and leaves another table's SLA to that table", async () => {
    const quality = [{ metric: "nullValues", mustBe: 0, dimension: "ac" }];
    const schema = ["a", "b"].map((name) => ({ name, properties: [{ name: "v", quality }] }));
    const slaProperties = [
      { property: "frequency", value: 1, unit: "h", element: "b.v" },
      { property: "fy", value: 1, unit: "d", element: "a.v" },
      { property: "TimeToRepair", value: 4, unit: "h" },
    ];
    expect(parse(await imported(odcs([], {}, { schema, slaProperties })))).toMatchObject({
      expected_every: "1d",
      resolve_within: "4h",
      checks: [{ dimension: "accuracy" }],
    });
  });

  test("takes one table, and names the others", async () => {
    const schema = ["a", "b"].map((name) => ({
      name,
      properties: [{ name: "v", physicalName: `${name}_v`, required: true }],
    }));
    const text = odcs([], {}, { schema });
    expect(unenforcedRules(await imported(text))).toEqual([expect.stringContaining("The table b")]);
    expect(parse(await imported(text, "b"))).toEqual({
      dataset: "b",
      columns: { b_v: { type: "string", required: true } },
    });
    await expect(imported(text, "c")).rejects.toThrow('no table "c"');
  });

  test.each([
    [odcs([]), "no table with properties"],
    [odcs([{ name: "v" }], {}, { apiVersion: "v2.2.2" }), "ODCS v2.2.2"],
    [v({ required: "yes" }), "schema[0].properties[1].required"],
    [rule({ type: "custom", engine: "lazaret", implementation: { sane_for: ["n"] } }), "same_for"],
  ])("refuses what it cannot read, with the cause", (text, cause) => expect(imported(text)).rejects.toThrow(cause));
});

test("read.prefer survives an export and an import", async () => {
  const prefer = { delimiter: ";", decimal: ",", formats: { day: "%d/%m/%Y" } };
  const text = stringify({ dataset: "d", read: { prefer }, columns: { day: "date" } });
  const result = await imported(await exported(text));
  expect((await parsed(result)).read).toEqual({ prefer });
});

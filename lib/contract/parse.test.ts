import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { afterAll, expect, test } from "vitest";
import { parse } from "yaml";
import { DuckDb } from "@/lib/engine/duckdb";
import { parseContract } from "./parse";
import { contractJsonSchema } from "./schema";

const db = await DuckDb.open();
afterAll(() => db.close());

const read = async (yaml) => (await parseContract(db, `dataset: d\n${yaml}`, "c.yaml")).contract;
const mistakes = (yaml) =>
  read(yaml).then(
    () => [],
    (error) => error.details.mistakes.map(({ line, message }) => `${line}: ${message}`),
  );
const withSql = (kind, sql) =>
  `columns: { a: integer, "Unit price": decimal, t: timestamp, s: string }\nchecks: [{ id: e, ${kind}: ${JSON.stringify(sql)} }]`;

test("mistakes of form and of meaning come all at once, each with its line and likely fix", async () => {
  expect(
    await mistakes(`colour: red
columns:
  a: { type: integer, uniqe: true, min: 9, max: 2 }
  b: varchar
  c: { type: string, severity: low }
checks:
  - { column: aa, required: true }
  - { column: b, min: 3 }
  - { column: c, references: shops.id }`),
  ).toEqual([
    expect.stringMatching(/^2: Unknown key "colour"/),
    '4: Unknown key "uniqe". Did you mean "unique"?',
    expect.stringMatching(/^4: No value of a can meet both min 9 and max 2/),
    '5: type of b cannot be "varchar". Did you mean "string"?',
    expect.stringMatching(/^6: "severity" cannot stand under a column/),
    '8: There is no column "aa". Did you mean "a"?',
    expect.stringMatching(/^10: There is no reference "shops"/),
  ]);
});

test.each([
  ["columns: { a: { type: integer, required: } }", /required of a is missing/],
  ["columns: { a: { type: integer, required: yes } }", /must be true or false/],
  ["columns: { a: { type: string, pattern: '(?=x)' } }", /pattern is not valid/],
  ["columns: { a: { type: date, min: 14.08.2026 } }", /like 2026-08-14/],
  ["columns: { a: { type: date, format: '%Q' } }", /format is not valid/],
  ["columns: { a: { type: integer, in: [1, two] } }", /"two" does not suit/],
  ["columns: { a: { type: boolean, false_values: [N, ''] } }", /empty cell is always missing/],
  ["columns: { a: { type: string, scale: 2 } }", /scale is for a decimal/],
  ["columns: { a: string, A: string }", /same header/],
  ["columns: { 'unit  price': string, 'unit price': string }", /same header/],
  ["columns: { a: string, a: integer }", /unique/],
  ["columns: { __proto__: { type: string, required: true } }", /cannot be called/],
  ["columns: { a: string }\ntimezone: CEST+1", /IANA/],
  ["columns: { a: string }\nseverity: { valdity: low }", /Did you mean "validity"/],
  ["columns: { a: integer }\nchecks: [{ column: a, type: integer, on_fail: warn }]", /cannot have on_fail: warn/],
  ["columns: { a: integer }\nchecks: [{ column: a, min: 1, max: 2 }]", /one kind/],
  ["columns: { a: { type: integer, min: 1 } }\nchecks: [{ column: a, min: 2 }]", /Two checks have the id "a.min"/],
  ["columns: { a: integer }\nchecks: [{ column: a, min: 2, block_above: 0.1 }]", /share up to 100%/],
  ["columns: { a: integer }\nchecks: [{ expression: a > 0 }]", /needs an id/],
  ["columns: { a: { type: number, baseline: { from: file, withn: 5 } } }", /Did you mean "within"/],
])("%s is a mistake", async (yaml, message) => {
  expect((await mistakes(yaml)).join("\n")).toMatch(message);
});

test.each([
  ["a in (select 1)", /subquery/],
  ["a > 0; drop table x", /not one SQL condition/],
  ["a > 0 from range(3)", /nothing after it/],
  ["a > 0) or (true", /not one SQL condition/],
  ["random() < 0.5", /cannot call random/],
  ["t < now()", /max: now/],
  ["t < current_date", /max: now/],
  ["s = current_setting('home_directory')", /cannot call current_setting/],
  ["s = getvariable('held')", /cannot call getvariable/],
  ["pg_sleep(9) is null", /cannot call pg_sleep/],
  ["t > ago(interval 1 day)", /cannot call ago/],
  ["a > lag(a) over ()", /window/],
  ["columns(*) is null", /star/],
  ["sum(a) > 0", /use aggregate/],
  ["list_sum(range(a * 4000000000)) > 0", /time limit and out of memory in range/],
  ["levenshtein(repeat('a', 300000), s) > 0", /at most 1,000/],
  ["LPAD(s, a::int, '0') = s", /in lpad/],
  ["s.lower() = s", /Write lower\(s\)/],
  ["repeat(repeat(s, 1000), 1000) = s", /in repeat/],
  ["a + 1", /true or false/],
  ["_row > 0", /not a declared column/],
])("the expression %s is refused", async (sql, message) => {
  expect((await mistakes(withSql("expression", sql))).join("\n")).toMatch(message);
});

test.each([
  [`"Unit price" * A between 0 and 1e6 -- a comment`, ["Unit price", "a"]],
  [
    "lpad(s, 13, '0') <> repeat('0', 13) and list_sum([s[i]::int for i in range(1, length(s) + 1)]) > 0",
    ["s", "s", "s"],
  ],
  ["a::decimal(10, 2) > 0 and rpad(s, 5, ' ') <> null", ["a", "s"]],
  ["case a when 1 then s like 'é%' else extract(hour from t) < 12 end", ["a", "s", "t"]],
  ["len(list_filter(string_split(s, ';'), lambda x: x = '')) = 0 and nullif(a, 0)::text <> 'a'", ["s", "a"]],
  ["t + interval 1 day > date '2026-01-01' and a in (1, 2)", ["t", "a"]],
])("the expression %s is read", async (sql, columns) => {
  const { condition } = (await read(withSql("expression", sql))).checks.find(({ id }) => id === "e");
  expect(condition.parts.flatMap((part) => part.column ?? [])).toEqual(columns);
});

test("values and names mean what is written, whatever YAML would make of them", async () => {
  const contract = await read(
    "read: { missing: [NULL, -999] }\ncolumns:\n  zip: { type: string, in: [01067, 1.10, True, NO] }\n  2024: { type: integer, max: 9007199254740993 }",
  );
  expect(contract.columns.map(({ name }) => name)).toEqual(["zip", "2024"]);
  expect(contract.read.missing).toEqual(["NULL", "-999"]);
  expect(contract.checks.filter(({ kind }) => kind === "in" || kind === "max").map(({ argument }) => argument)).toEqual(
    [["01067", "1.10", "True", "NO"], "9007199254740993"],
  );
});

test("severity comes from the check, else the contract's map, else the dimension", async () => {
  const { checks } = await read(
    "severity: { validity: low }\ncolumns: { a: { type: integer, required: true, gt: 0 } }\nchecks: [{ column: a, lt: 9, severity: critical }]",
  );
  expect(["a.required", "a.gt", "a.lt"].map((id) => checks.find((check) => check.id === id).severity)).toEqual([
    "high",
    "low",
    "critical",
  ]);
});

test("the JSON Schema takes the examples and refuses a typo", () => {
  const isValid = new Ajv({ strict: false }).compile(contractJsonSchema());
  for (const name of ["kiosko", "survey"])
    expect(isValid(parse(readFileSync(`examples/${name}/contract.yaml`, "utf8")))).toBe(true);
  expect(isValid({ dataset: "d", columns: { a: { type: "string", requird: true } } })).toBe(false);
});

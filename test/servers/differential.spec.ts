import fc from "fast-check";
import { expect, test } from "vitest";
import { KINDS } from "@/lib/checks/registry";
import { quoteCell } from "@/lib/intake/csv-sql";
import { literal } from "@/lib/sql/quote";
import { lakeTable } from "./databases";
import { openTableSite } from "./sites";

type Pools = Record<string, (string | null)[]>;

/** Seeded rows of text, each cell drawn from its column's pool. */
function rowsFrom(pools: Pools, count: number, seed: number, firstId = 1): (string | null)[][] {
  const row = fc.tuple(...Object.values(pools).map((pool) => fc.noBias(fc.constantFrom(...pool))));
  return fc.sample(row, { numRuns: count, seed }).map((cells, at) => [String(firstId + at), ...cells]);
}

/** Checks the same rows as a file in DuckDB and as a table on Trino, where `types` are those of its columns. */
function twinSites(contract: string, pools: Pools, types: Record<string, string> = {}) {
  const sites = [0, 1].map(() => openTableSite("trino", contract, { "ref.csv": REFERENCE }));
  const names = ["id", ...Object.keys(pools)];
  const typed = (name: string, at: number) =>
    types[name]?.endsWith("zone")
      ? `CAST(from_iso8601_timestamp_nanos(r[${at + 1}]) AS ${types[name]}) AS ${name}`
      : `CAST(r[${at + 1}] AS ${types[name] ?? "varchar"}) AS ${name}`;
  return async (rows: (string | null)[][]) => {
    const table = await lakeTable(
      `SELECT ${names.map(typed)} FROM UNNEST(CAST(json_parse(${literal(JSON.stringify(rows))}) AS array(array(varchar)))) AS t (r)`,
    );
    const lines = [names.join(), ...rows.map((cells) => cells.map((cell) => quoteCell(cell ?? "")).join())];
    const reports = [await sites[0].check(lines), await sites[1].checkTable(table)];
    const [file, lake] = await Promise.all(
      reports.map(async ({ run, counts, checks, status }, at) => ({
        status,
        counts,
        checks: JSON.parse(JSON.stringify(checks).replace(/\b(file|table)\b/g, "input")),
        failures: (await sites[at].failures(run))
          .map(({ key, check, value, detail }) => JSON.stringify([key, check, value, detail]))
          // A stored timestamp has no spelling for its sentence to name.
          .map((failure) => (types.at ? failure.replace(" written as %Y-%m-%d", "") : failure))
          .sort(),
      })),
    );
    expect(lake.failures).toEqual(file.failures);
    expect(lake).toEqual(file);
    return file.checks;
  };
}

const REFERENCE = "code,n,price\nA,1,1.2\né,2,0\n😀,9007199254740993,100\nA,1,1.2\n";
const BIG = ["9007199254740992", "9007199254740993", "9223372036854775807", "-9223372036854775808"];
const WORDS = ["A", "A", "a", "é", "e\u0301", "😀", "A ", "A\n", "it's", "٣", "12", "", " ", "\u00a0", "N/A", null];
const TEXT: Pools = {
  code: WORDS,
  n: [
    "1",
    "2",
    "2",
    "0",
    "-1",
    "7",
    " 7 ",
    "+7",
    "7.0",
    "1.5",
    "0x10",
    "1_000",
    "1e2",
    "1E+11",
    "−3",
    "1 000",
    "9223372036854775808",
    ...BIG,
    "N/A",
    null,
  ],
  price: [
    "1.2",
    "1.80",
    "1.81",
    "0.6",
    "0.59",
    "0",
    "150.00",
    "1.005",
    "1.200",
    ".5",
    "5.",
    "1,234.50",
    "60 EUR",
    "1e-2",
    null,
  ],
  x: ["1.5", "1.5", "2", "2.5", "3", "0.1", "-0.0", "1e300", "1e999", "NaN", "Infinity", "inf", "1d", "0x1p3", null],
  flag: ["true", "FALSE", " Y", "n", "1", null],
  day: [
    "2026-08-16",
    "2026-08-17",
    "2026-8-1",
    "2026-02-30",
    "2024-02-29",
    "2026-08-14T00:00:00",
    "2026-08-14 10:00",
    "epoch",
    null,
  ],
  at: [
    "2026-08-16T10:25:00Z",
    "2026-08-16T10:25:00.000001Z",
    "2026-08-16T12:25:00+02:00",
    "2026-08-16 12:25:00",
    "2026-08-16 04:55-0530",
    "2026-08-16T10:25:00.0000009 UTC",
    "2025-10-26 02:30:00",
    "2025-10-26T01:30:00Z",
    "2026-03-29 02:30:00",
    "2026-03-29T01:30:00Z",
    "2026-08-14",
    "2026-08-14T25:00:00",
    "infinity",
    null,
  ],
  look: [
    "ü@exämple.org",
    "a@b",
    "https://example.org/a\u00a0b",
    "HTTP://example.org",
    "192.0.2.1",
    "192.0.2.256",
    "DE",
    "EUR",
    "EUR\n",
    "123e4567-e89b-12d3-a456-426614174000",
    null,
  ],
  extra: ["x", null],
};

const CONTRACT = `key: id
timezone: Europe/Berlin
extra_columns: warn
read: { missing: [N/A] }
references: { ref: ref.csv }
columns:
  id: { type: integer, unique: true }
  code: { type: string, required: true, references: ref.code, in: [A, é, "it's"], not_in: [😀], min_length: 2, max_length: 1000, pattern: '\\d+|\\w$|[^\\s\\pL]' }
  n: { type: integer, gt: 0, max: "9007199254740992", not_in: ["9007199254740993"], same_for: [code, day] }
  price: { type: decimal, min: 0.6, lt: 150, baseline: { by: code, from: ref.price, within: 50% } }
  x: { type: number, min: 0.1, outlier: 3, baseline: { by: flag, from: file, within: 0.5 } }
  flag: { type: boolean, true_values: [Y], false_values: [n], in: ["true"] }
  day: { type: date, max: now, min: 2024-03-01, fresh_within: 1h }
  at: { type: timestamp, max: now, not_in: ["2025-10-26T01:30:00Z", "2026-03-29T01:30:00Z"], fresh_within: 1h }
  look: string
checks:
  - { column: code, max_length: 1, id: short, on_fail: warn, where: "n > 1" }
  - { unique: [code, n, at] }
  - { unique: [x, day, price], where: "flag" }
  - { unique: [code, n, day], across: runs, id: ever }
  - { references: { columns: [code, n], to: ref, keys: [code, n] } }
  - { column: price, baseline: { by: day, from: history, within: 10% }, id: usual }
${["email", "url", "uuid", "ipv4", "country", "currency"].map((look) => `  - { column: look, looks_like: ${look}, id: ${look} }`).join("\n")}
  - { id: halves, expression: "n / 2 <> 3.5 AND n % 2 = 1" }
  - { id: ratio, expression: "price / (x - 1.5) > 0.5" }
  - { id: overflow, expression: "n + 1 > 0" }
  - { id: local, expression: "hour(\\"at\\") <> 12 OR day - DATE '2026-08-01' BETWEEN 0 AND 15 OR \\"at\\" < '2026-01-01'" }
  - { id: words, expression: "CASE WHEN flag THEN upper(trim(code)) IN ('A', 'É') ELSE code LIKE '_' OR regexp_matches(look, '^\\\\d') END" }
  - { id: total, aggregate: "sum(price) / count(*) < avg(price) AND count(DISTINCT code) FILTER (WHERE flag) < 3", on_fail: warn }
  - { row_count: { max: 100 }, where: "flag", on_fail: warn }
  - { row_count_change: 10% }
  - { max_quarantined: 10%, on_fail: warn }
  - { column: id, max: 100000, id: few }`;

/** Rows that pass, so that the second run has a history. */
const SOUND = CONTRACT.replace(
  /^( {2}(?:code|n|price|x|flag|day|at): \{ type: \w+(?:, true_values.*?\[n\])?).*/gm,
  "$1 }",
)
  .replace(/^checks:.*?(?= {2}- \{ unique: \[code, n, day)/ms, "checks:\n")
  .replace(/^ {2}- \{ (references|column: look|id: [^t]).*\n/gm, "");

test("text gives the same failures from DuckDB and from Trino, for every kind of check", async () => {
  const checks = await twinSites(CONTRACT, TEXT)(rowsFrom(TEXT, 1500, 9));
  const failed = new Set(checks.filter(({ status }) => status === "failed").map(({ kind }) => kind));
  // A table has no malformed line and no overlap. The others fail below, or in feeds.spec.ts.
  expect(KINDS.map(({ name }) => name).filter((name) => !failed.has(name))).toEqual(
    expect.toSatisfy((rest) =>
      rest.every((name) => ["structure", "overlap", "columns", "row_count_change", "max_retracted"].includes(name)),
    ),
  );
});

const TYPED: Pools = {
  ...TEXT,
  n: ["1", "2", "2", "0", "-1", "7", ...BIG, null],
  price: ["1.200", "1.800", "1.810", "0.600", "0.590", "0.000", "150.000", "1.005", null],
  x: ["1.5", "1.5", "2.0", "2.5", "3.0", "0.1", "-0.0", "1.0E300", "NaN", "Infinity", null],
  flag: ["true", "false", null],
  day: ["2026-08-16", "2026-08-17", "2024-02-29", null],
  at: [
    "2026-08-16 12:25:00",
    "2026-08-16 12:25:00.000001",
    "2025-10-26 02:30:00",
    "2026-03-29 02:30:00",
    "2026-08-14 00:00:00",
    null,
  ],
};
const TYPES = {
  id: "integer",
  n: "bigint",
  price: "decimal(10, 3)",
  x: "double",
  flag: "boolean",
  day: "date",
  at: "timestamp(6)",
};

test("so do typed columns, an absent one, and checks that compare with earlier runs", async () => {
  await twinSites(
    CONTRACT.replace("  look: string", "  look: string\n  gone: integer"),
    TYPED,
    TYPES,
  )(rowsFrom(TYPED, 1000, 10));

  const instants = { ...TYPED, at: ["2026-08-16T10:25:00Z", "2026-08-16T10:25:00.000001Z", null] };
  const check = twinSites(SOUND, instants, { ...TYPES, at: "timestamp(6) with time zone" });
  await check(rowsFrom(instants, 200, 11));
  const second = await check(rowsFrom(instants, 300, 12, 1000));
  expect(second.filter(({ status }) => status === "failed").map(({ id }) => id)).toEqual(
    expect.arrayContaining(["ever", "usual", "row_count_change"]),
  );
});

test("a bare date is the start of its day in both, where the clocks skip midnight", async () => {
  const days = { at: ["2026-09-05", "2026-09-06", "2026-09-06 00:00", "2026-09-07"] };
  const contract = `timezone: America/Santiago
columns: { id: integer, at: { type: timestamp, not_in: ["2026-09-06T04:00:00Z"] } }`;
  const checks = await twinSites(contract, days)(rowsFrom(days, 40, 13));
  expect(checks.filter(({ failed }) => failed > 0).map(({ id }) => id)).toEqual(
    expect.arrayContaining(["at.type", "at.not_in"]),
  );
});

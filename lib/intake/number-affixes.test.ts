import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { listSuggestions } from "@/lib/triage/suggestions/list";
import { fileLoader, lines } from "@/test/load-file";
import { openSite } from "@/test/site";

const { load } = fileLoader();

async function loadColumn(column, cells) {
  const content = lines("n;v", ...cells.map((cell, index) => `${index};${cell}`));
  const { values, reading, agreed, rows } = await load(content, { n: "integer", v: column }, { reread: true });
  expect(agreed).toBe(true);
  expect(rows.map(({ texts }) => texts[1])).toEqual(cells);
  return { values: values.map((row) => row[1]), notices: reading.notices };
}

async function expectValues(column, expected) {
  const { values, notices } = await loadColumn(
    column,
    expected.map(([cell]) => cell),
  );
  expect(values.map((value, index) => [expected[index][0], value])).toEqual(expected);
  return notices;
}

describe("number precision", () => {
  test("a number fails if a double would drop its digits", () =>
    expectValues("number", [
      ["0.1", "0.1"],
      ["9007199254740992", "9007199254740992.0"],
      ["0.10000000000000001", "0.1"],
      ["1.000000000000000056e-01", "0.1"],
      ["0.30000000000000004", "0.30000000000000004"],
      ["2.50000000000000000000", "2.5"],
      ["0.00000000000000000000", "0.0"],
      ["5e-324", "5e-324"],
      ["9007199254740993", null],
      ["-9,007,199,254,740,993", null],
      ["9.007199254740993e15", null],
      ["0.12345678901234567890123", null],
      ["1e-400", null],
    ]));

  test("allow_rounding reads the nearest double", () =>
    expectValues({ type: "number", allow_rounding: true }, [["9007199254740993", "9007199254740992.0"]]));

  test("any double is read from its shortest text and from 17 or 19 digits", async () => {
    const doubles = fc.sample(fc.double({ noNaN: true, noDefaultInfinity: true }), { seed: 17, numRuns: 300 });
    const cells = doubles.flatMap((value) => [String(value), value.toPrecision(17), value.toExponential(18)]);
    const { values } = await loadColumn("number", cells);
    expect(values.map((value) => value && Number(value))).toEqual(cells.map(Number));
  });

  test("a stored number with an exponent is read by a decimal if it is exact", async () => {
    const numbers = ["1e+15", "-1.5e+20", "1.234567890123456e+15", "1.2345678901234568e+17", "1e+40", '"1E+15"'];
    const { values } = await load(
      lines(...numbers.map((text) => `{"v":${text}}`)),
      { v: "decimal" },
      { name: "a.jsonl" },
    );
    expect(values.flat()).toEqual([
      "1000000000000000.00",
      "-150000000000000000000.00",
      "1234567890123456.00",
      null,
      null,
      null,
    ]);
  });
});

describe("affixes", () => {
  test("accounting signs and an apostrophe are read, but no second sign", async () => {
    const notices = await expectValues("decimal", [
      ["1,250.00", "1250.00"],
      ["100.50-", "-100.50"],
      ["(2,000.00)", "-2000.00"],
      ["( 3.5 )", "-3.50"],
      ["'7.25", "7.25"],
      ["'-7.25", "-7.25"],
      ...["(-5)", "-5-", "(5)-", "(5", "12.-", "3-4", "5+", "(1.234)"].map((cell) => [cell, null]),
    ]);
    expect(notices.join()).toMatch(/read as negative.*apostrophe/);
  });

  test("the currency symbol of most cells is read with signs in any usual order", async () => {
    const negatives = [
      "-$5",
      "$-5",
      "($5)",
      "$(5)",
      "$ (5.00)",
      "$5-",
      "5-$",
      "5 $-",
      "-5 $",
      "(5 $)",
      "(5) $",
      "- $5",
    ];
    const notices = await expectValues("decimal", [
      ["$1,234.50", "1234.50"],
      ["$.50", "0.50"],
      ["6", "6.00"],
      ...negatives.map((cell) => [cell, "-5.00"]),
      ...["€5", "R$5", "$5$", "5 USD", "-$-5", "$"].map((cell) => [cell, null]),
    ]);
    expect(notices.join()).toContain("amounts in $. To pin it, add `unit: '$'` under the column v");
  });

  test("the decimal mark is inferred from the digits between the affixes", () =>
    expectValues("decimal", [
      ["1.183,23 €", "1183.23"],
      ["1.200\u00a0€", "1200.00"],
      ["4,00- €", "-4.00"],
    ]));

  test("a symbol that half of the cells or fewer have is not read", () =>
    expectValues("integer", [
      ["$1", null],
      ["2", "2"],
    ]));

  test.each([
    ["kg", { "2.5 kg": "2.5", "3kg": "3.0", "4": "4.0", "700 g": null, "2 kgs": null, $5: null }],
    ["%", { "15%": "15.0", "(2.5%)": "-2.5" }],
    ["EUR", { "EUR 5.5": "5.5", "-5 EUR": "-5.0", "5 USD": null }],
    ["m2", { "12 m2": "12.0", "m2 7": "7.0" }],
    ["Rs", { "Rs 50": "50.0", "Rs.50": null }],
  ])("unit %s reads that unit or none", (unit, cells) => expectValues({ type: "number", unit }, Object.entries(cells)));
});

describe("in a run", () => {
  const listDetails = async (site, run) => (await site.failures(run)).map(({ detail }) => detail);

  test("a change of currency fails until unit accepts it", async () => {
    const site = openSite("load_mode: append\ncolumns: { v: decimal }");
    await site.check(["v", "€1.50", "€2.50"]);
    await site.check(["v", "3.50"]);
    for (const cell of ["$4.50", "$5.50"]) {
      const { run, notices } = await site.check(["v", cell, "$9", "€1"]);
      expect(site.counts(run).open).toBe(2);
      expect(notices.join()).toContain("earlier files had €. To accept the change, add `unit: '$'`");
      expect((await listDetails(site, run))[0]).toContain("in € (to read it, set unit: '$' on the column)");
      expect(await listSuggestions(site.workspace, run)).toEqual([]);
    }
    site.setContract("load_mode: append\ncolumns: { v: { type: decimal, unit: $ } }");
    expect(site.counts((await site.check(["v", "$6.50"])).run).open).toBe(0);
  });

  test("a failure names the setting that would read the cell", async () => {
    const site = openSite("columns: { q: integer, x: number }");
    const { run } = await site.check(["q,x", "3 kg,1", "1.5 kg,1", "1,9007199254740993"]);
    expect(await listDetails(site, run)).toEqual([
      "q=3 kg is not a whole number (to read it, set unit: 'kg' on the column)",
      "q=1.5 kg is not a whole number",
      expect.stringContaining("allow_rounding: true"),
    ]);
    await expect(site.set(run, [3], { x: "9007199254740995" })).rejects.toThrow();
  });

  test("fixes and suggestions use the column's unit", async () => {
    const site = openSite("columns: { v: { type: decimal, unit: kg } }");
    const { run } = await site.check(["v", "2.5 kg", "3 kg", "4 KG", "3 lb"]);
    expect(await listSuggestions(site.workspace, run)).toMatchObject([{ row: 3, value: "4.00" }]);
    await site.set(run, [4], { v: "(1.36 kg)" });
    expect(await site.query(run, "SELECT CAST(_v0 AS VARCHAR) AS v FROM held WHERE _row = 4")).toEqual([
      { v: "-1.36" },
    ]);
  });
});

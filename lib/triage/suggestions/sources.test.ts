import { expect, test } from "vitest";
import { openSite } from "@/test/site";
import { listSuggestions } from "./list";

const NONE = undefined;
const repeat = (count, make) => Array.from({ length: count }, (_, at) => make(at));

/** In a file with one column of `sound` values, each key of `cells` gets its value as a suggestion, or `NONE`. */
async function expectSuggestions(column, sound, cells, { files = {}, top = "" } = {}) {
  const site = openSite(`${top}\ncolumns: { n: string, ${column} }\nchecks: [{ max_quarantined: 100% }]`, files);
  const texts = Object.keys(cells);
  const { run, counts } = await site.check([
    `n,${column.split(":")[0]}`,
    ...[...texts, ...sound].map((text, at) => `n${at},"${text}"`),
  ]);
  expect(counts.open).toBe(texts.length);
  const found = await listSuggestions(site.workspace, run);
  expect(Object.fromEntries(texts.map((text, at) => [text, found.find(({ row }) => row === at + 1)?.value]))).toEqual(
    cells,
  );
}

const reference = (keys) => ({ top: "references: { r: r.csv }", files: { "r.csv": ["key", ...keys].join("\n") } });

test("spaces, case and misspellings, but no name that is merely similar", () =>
  expectSuggestions(
    "v: { type: string, in: [Lisbon, São Paulo, Iraq, Gambia, North Dakota, confirmed, Zone A, Marta, Marty, A+] }",
    ["Lisbon"],
    {
      " lisbon\u200b": "Lisbon",
      Lisbno: "Lisbon",
      "Sao-Paulo": "São Paulo",
      "Nrth Dakota": "North Dakota",
      "N/A": null,
      Iran: NONE,
      Zambia: NONE,
      "South Dakota": NONE,
      unconfirmed: NONE,
      "Zone B": NONE,
      Marti: NONE,
      "A-": NONE,
    },
  ));

test("no neighbour among dense codes, however large the reference", () =>
  expectSuggestions(
    "v: { type: string, references: r.key }",
    ["P00001"],
    {
      P05003: NONE,
      P14999: NONE,
      P0123: NONE,
      P00123B: NONE,
      Q00123: NONE,
      p00123: "P00123",
      PO0123: "P00123",
      "P-00123": "P00123",
    },
    reference(repeat(5000, (at) => `P${String(at).padStart(5, "0")}`)),
  ));

test("one wrong digit among sparse codes, and lost leading zeros", () =>
  expectSuggestions(
    "v: { type: string, references: r.key }",
    [],
    { 7391824651: "7391824650", 1067: "01067" },
    reference(["7391824650", "01067", ...repeat(40, (at) => String(1e9 + at * 123_456_791))]),
  ));

test("a pattern is met the way that the column's other values meet it", () =>
  expectSuggestions("v: { type: string, pattern: '[A-Z]{2}-\\d+' }", ["AB-1", "CD-2"], {
    "EF-3 ": "EF-3",
    "gh-4": "GH-4",
    "IJ - 5": "IJ-5",
    "6": NONE,
  }));

test("a unit is dropped only if the amount stays the same", async () => {
  await expectSuggestions("v: integer", ["250", "500", "900", "1200", "2000"], {
    "750 g": "750",
    "3 kg": NONE,
    "2 lb": NONE,
    "2k": NONE,
    "2 dozen": NONE,
    "300 boxes": NONE,
    "300-400": NONE,
    "0x10": NONE,
    "1.5": NONE,
  });
  await expectSuggestions("weight_kg: decimal", ["1.5", "900"], { "3 KG": "3.00", "500 g": NONE, "5 lb": NONE });
  await expectSuggestions("v: integer", ["1", "2.0", "9.0"], {
    "3 pcs": "3",
    x4: "4",
    "1,200 pcs": "1200",
    "2.500": NONE,
    "1.5 pcs": NONE,
  });
});

test("currencies, signs and separators", async () => {
  await expectSuggestions("v: decimal", ["1.20", "45.00", "980.10", "15.25", "1500.75", "7.00"], {
    "€12.50": "12.50",
    "12,50 EUR": "12.50",
    "-€3.00": "-3.00",
    "(45.10 EUR)": "-45.10",
    "1.234,56": "1234.56",
    "1.2.3": NONE,
    "12.3456": NONE,
    "€2m": NONE,
  });
  await expectSuggestions("v: decimal", ["10.00", "20.00"], { "€12.50": NONE, "$12.50": NONE });
  await expectSuggestions("price_usd: decimal", ["10.00", "20.00"], { "€12.50": NONE, "$12.50": "12.50" });
});

test("a percent sign is settled by the column's other values", async () => {
  await expectSuggestions("v: decimal", ["0.10", "0.25", "0.40"], { "15%": "0.15" });
  await expectSuggestions("v: decimal", ["10", "25", "40"], { "15%": "15.00" });
  await expectSuggestions("v: decimal", [], { "15%": NONE });
});

test("a date with one reading, or with one among many others", async () => {
  await expectSuggestions(
    "v: date",
    repeat(6, (at) => `2026-04-0${at + 1}`),
    {
      "14/08/2026": "2026-08-14",
      "Fri, 14th August 2026": "2026-08-14",
      "03/04/2026": NONE,
      "2026-02-30": NONE,
      "0000-00-00": null,
    },
  );
  await expectSuggestions(
    "v: date",
    repeat(28, (at) => `2026-08-${String(at + 1).padStart(2, "0")}`),
    { "03/08/2026": "2026-08-03", "01/02/2026": NONE },
  );
  await expectSuggestions(
    "v: timestamp",
    ["2026-08-14T10:00:00", "2026-08-14T11:00:00"],
    { "14.08.2026 2:30 PM": "2026-08-14T12:30:00Z" },
    { top: "timezone: Europe/Berlin" },
  );
});

test("words for true and false, and for no value where none is allowed", async () => {
  await expectSuggestions("v: boolean", ["true"], { Y: "true", no: "false", maybe: NONE, "-": null });
  await expectSuggestions("v: { type: integer, required: true }", ["1"], { "N/A": NONE });
  await expectSuggestions("v: { type: integer, min: 0 }", ["1"], { "-999": null, "-3": NONE });
});

test("a power of ten only where it lands on the baseline", () =>
  expectSuggestions(
    "v: { type: decimal, baseline: { from: file, within: 50% } }",
    repeat(9, () => "1.20"),
    {
      "125.00": "1.25",
      "0.12": "1.20",
      "60.00": NONE,
      "17.00": NONE,
      "120.01": NONE,
      "-120.00": NONE,
    },
  ));

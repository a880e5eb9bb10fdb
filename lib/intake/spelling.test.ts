import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Column } from "@/lib/contract/contract";
import { fileLoader, lines } from "@/test/load-file";
import { twoReadingsSchema } from "./two-readings";

const { load, refusal } = fileLoader();
type Type = Column["type"] | Omit<Column, "name">;
const file = (cells: string[], delimiter = ";") =>
  `n${delimiter}v\n${cells.map((cell) => `x${delimiter}"${cell}"\n`).join("")}`;
const times = (count: number, cell: string): string[] => Array(count).fill(cell);

/** The values of one column. Whatever they are, each cell's text must come back exactly. */
async function read(type: Type, cells: string[], options = {}, delimiter = ";") {
  const { rows } = await load(file(cells, delimiter), { v: type }, options);
  expect(rows.map((row) => row.texts[0] ?? "")).toEqual(cells);
  return rows.map((row) => row.values[0]);
}

describe("types", () => {
  test.each<[Type, Record<string, string>, string[]]>([
    ["string", { "01067": "01067", " a ": " a ", NULL: "NULL", é: "é" }, ["", "  ", "\u00a0"]],
    [
      "integer",
      {
        "-3": "-3",
        " 8 ": "8",
        "+7": "7",
        "17850.0": "17850",
        "1 000": "1000",
        "1.2E+03": "1200",
        "9007199254740993": "9007199254740993",
      },
      ["1.5", "0x10", "1_000", "12 pcs", "9223372036854775808", "1.23457E+11", "1.25e1", "12 34", "-", " "],
    ],
    ["number", { "1.5": "1.5", "−2": "-2.0", "1e3": "1000.0", ".5": "0.5" }, ["NaN", "inf", "1e999", "1_0", "1.2.3"]],
    [
      "decimal",
      { "1.500": "1.50", "2": "2.00", "-0.00": "0.00", "1e-2": "0.01", "1.2345E+03": "1234.50", "1'234.5": "1234.50" },
      ["1.005", "1e-3"],
    ],
    ["decimal", { "12345678901234567890.12": "12345678901234567890.12", "1.10": "1.10" }, ["9".repeat(40)]],
    ["boolean", { true: "true", " FALSE": "false" }, ["Y", "1", "t"]],
    [{ type: "boolean", true_values: ["Y"], false_values: ["N"] }, { Y: "true", N: "false" }, ["maybe"]],
    [
      "date",
      { "2026-08-14": "2026-08-14", "2024-02-29": "2024-02-29", "2026-08-14 00:00:00": "2026-08-14" },
      ["2026-02-30", "epoch", "infinity", "14/08/2026", "14-08-26", "2026-08-14 10:00"],
    ],
    [
      "date",
      { "20260814": "2026-08-14", "00010101": "0001-01-01", " 99991231": "9999-12-31" },
      ["14082026", "00000000"],
    ],
    [{ type: "date", format: "%Y/%j" }, { "2026/032": "2026-02-01" }, ["2026-02-01", "epoch", "infinity", "26/032"]],
    [
      "timestamp",
      {
        "2026-08-14T08:00:00": "2026-08-14T08:00:00Z",
        "2026-08-14T24:00:00": "2026-08-15T00:00:00Z",
        "2026-08-14 08:00:00.25-04:00": "2026-08-14T12:00:00.25Z",
        "2026-08-14 12:05 AM": "2026-08-14T00:05:00Z",
        "2026-08-14 1:05 pm +0530": "2026-08-14T07:35:00Z",
        "2026-08-14": "2026-08-14T00:00:00Z",
      },
      ["2026-08-14T25:00:00", "2026-08-14 13:00 PM", "2026-08-14 08:00 Mars", "infinity"],
    ],
  ])("%j", async (type, readable, unreadable) => {
    const values = await read(type, [...Object.keys(readable), ...unreadable]);
    expect(values).toEqual([...Object.values(readable), ...unreadable.map(() => null)]);
  });

  test("a timestamp with no offset is in the contract's zone", async () => {
    const cells = ["2026-08-14 08:00:00", "2026-01-14T08:00", "2026-08-14T08:00:00Z"];
    const expected = ["2026-08-14T06:00:00Z", "2026-01-14T07:00:00Z", "2026-08-14T08:00:00Z"];
    expect(await read("timestamp", cells, { timezone: "Europe/Berlin" })).toEqual(expected);
    expect(await read("timestamp", cells.toReversed(), { timezone: "Europe/Berlin" })).toEqual(expected.toReversed());
    const pinned = { type: "timestamp", format: "%d/%m/%Y %H.%M" } as const;
    expect(await read(pinned, ["14/08/2026 08.00"], { timezone: "Europe/Berlin" })).toEqual(expected.slice(0, 1));
  });

  test.each([1, 99])("an empty cell is missing, whatever a boolean's words (after %i cells)", async (count) => {
    const values = await read({ type: "boolean", false_values: ["N", ""] }, [...times(count, "N"), "", " "]);
    expect(values.slice(-3)).toEqual(["false", null, null]);
  });

  test("a missing word is no value, even one that could be read", async () => {
    const missing = ["N/A", "-999"];
    expect(await read("integer", ["-999", " N/A ", "1"], { missing })).toEqual([null, null, "1"]);
    expect(await read("string", ["N/A", "N/A?"], { missing })).toEqual([null, "N/A?"]);
  });

  test("a format that strptime does not know is named", async () => {
    expect((await refusal(file(["1"]), { v: { type: "date", format: "%Q" } })).message).toMatch(/%Q/);
  });
});

describe("spelling", () => {
  test("is settled by the whole file, not its start", async () => {
    const dates = await read("date", [...times(3000, "03/04/2026"), ...times(100, "08/14/2026")]);
    expect([dates[0], dates.at(-1)]).toEqual(["2026-03-04", "2026-08-14"]);
    const numbers = await read("decimal", [...times(3000, "1.250"), ...times(100, "2,5")]);
    expect([numbers[0], numbers.at(-1)]).toEqual(["1250.00", "2.50"]);
    const late = await read("date", [...times(200, "2026-08-14"), ...times(300, "14 Aug 2026")]);
    expect([late[0], late.at(-1)]).toEqual([null, "2026-08-14"]);
  });

  test.each<[Type, string[], string[]]>([
    ["date", ["03/04/2026", "05/06/2026"], ["03/04/2026 → 2026-04-03", "03/04/2026 → 2026-03-04"]],
    ["date", ["08/14/2026", ...times(200, "03/04/2026")], ["03/04/2026 → 2026-03-04", "03/04/2026 → 2026-04-03"]],
    ["timestamp", ["3/4/26 8:00"], ["3/4/26 → 2026-04-03", "3/4/26 → 2026-03-04"]],
    ["number", ["1,234", "7"], ["1,234 → 1234", "1,234 → 1.234"]],
    ["decimal", ["1.5", ...times(200, "1.250")], ["1.250 → 1.25", "1.250 → 1250"]],
    ["integer", ["1.000"], ["1.000 → 1", "1.000 → 1000"]],
  ])("a tie in a %s column stops the run, and each pin settles it (%#)", async (type, cells, previews) => {
    const { readings } = twoReadingsSchema.parse((await refusal(file(cells), { v: type })).details);
    expect(readings.map((reading) => reading.preview[0])).toEqual(previews);
    const pinned = [];
    for (const { path, value } of readings.map((reading) => reading.pin)) {
      const pin = { [String(path.at(-1))]: value };
      pinned.push(await (path[0] === "read" ? read(type, cells, pin) : read({ type, ...pin } as Type, cells)));
    }
    expect(pinned[0]).not.toEqual(pinned[1]);
  });

  test("missing words and empty cells count for no spelling", async () => {
    const cells = [...times(300, "NA"), ...times(300, ""), "2,5", "1.250"];
    expect((await read("decimal", cells, { missing: ["NA"] })).slice(-3)).toEqual([null, "2.50", "1250.00"]);
  });

  test("numbers of several groups outvote those that could be fractions", async () => {
    expect(await read("number", ["1.234.567", "-9.000.000.001", "1.250"])).toEqual([
      "1234567.0",
      "-9000000001.0",
      "1250.0",
    ]);
    expect(await read("number", ["1,234,567", "1,250"])).toEqual(["1234567.0", "1250.0"]);
  });

  test("a tie goes to the other columns, then to the point, then to whole numbers", async () => {
    const declared = { a: "number", b: "number", c: "date", d: "date" } as const;
    const { values } = await load(lines("a;b;c;d", "1.234;0,5;03/04/2026;08/14/2026"), declared);
    expect(values).toEqual([["1234.0", "0.5", "2026-03-04", "2026-08-14"]]);
    expect(await read("number", ["1.234"], {}, ",")).toEqual(["1.234"]);
    expect(await read("integer", ["1.234"], {}, ",")).toEqual([null]);
    expect(await read("integer", ["1.234"])).toEqual(["1234"]);
    expect(await read("integer", ["1,234"], {}, ",")).toEqual(["1234"]);
  });

  test("readings that give the same values are no tie", async () => {
    expect(await read("date", ["04/04/2026"])).toEqual(["2026-04-04"]);
    expect(await read("date", ["1 May 2026"])).toEqual(["2026-05-01"]);
  });

  test("dates with dots are two readings, unless a decimal comma says that the day comes first", async () => {
    const declared = { day: "date", price: "decimal" } as const;
    await expect(load(lines("day,price", "03.04.2026,1.50"), declared)).rejects.toThrow(/two ways/);
    expect((await load(lines("day;price", "03.04.2026;1,50"), declared)).values).toEqual([["2026-04-03", "1.50"]]);
  });

  test("notices give the line that pins, and no cell", async () => {
    const { reading } = await load(lines("a;b", "1.234,5;14.08.2026"), { a: "decimal", b: "date" });
    expect(reading.notices.join("\n")).toMatch(/delimiter: ';'.*decimal: ','.*format: '%d.%m.%Y'/s);
    expect(JSON.stringify(reading)).not.toMatch(/234|2026/);
  });
});

test("for any cells, the scan's shortcuts give what the full guards give, and keep the text", async () => {
  const usual: [Type, string, object][] = [
    ["integer", "-120", { decimal: "." }],
    ["decimal", "1204.50", { decimal: "." }],
    ["decimal", "0,25", { decimal: "," }],
    ["number", "10,5", { decimal: "," }],
    ["integer", "120.0", { decimal: "." }],
    ["integer", "120,0", { decimal: ",", missing: ["12,0"] }],
    ["decimal", "-10.5", { decimal: ".", missing: ["-10"] }],
    ["decimal", "10,5", { decimal: "," }],
    ["boolean", "true", {}],
    ["boolean", "True", {}],
    [{ type: "boolean", true_values: ["1", "T"], false_values: ["0", "-"] }, "1", { missing: ["-"] }],
    [{ type: "date", format: "%Y%m%d" }, "20260814", {}],
    [{ type: "date", format: "%Y%m%d" }, "20260814 00:00:00", {}],
    ["number", "-1.5e+90", { decimal: "." }],
    ["number", "1.5", { decimal: ".", missing: ["15"] }],
    [{ type: "date", format: "%Y-%m-%d" }, "2026-08-14T00:00:00", {}],
    [{ type: "date", format: "%Y-%m-%d" }, "2026-08-14 00:00:00.000Z", {}],
    [{ type: "date", format: "%m/%d/%Y" }, "8/14/2026 12:00:00 AM", {}],
    [{ type: "timestamp", format: "%Y-%m-%d" }, "2026-10-24 02:30:00", { timezone: "Europe/Berlin" }],
    [{ type: "timestamp", format: "%Y%m%d %H%M" }, "20260329 0130", { timezone: "Europe/Berlin" }],
    [{ type: "timestamp", format: "%Y%m%dT%H%M%SZ" }, "10260814T200500Z", { timezone: "Asia/Kolkata" }],
    [{ type: "date", format: "%d|%m|%Y %H" }, "14|08|0126 10", {}],
    [{ type: "timestamp", format: "%Y-%m-%d" }, "2026-08-14T20:05:00+02:00", {}],
    [{ type: "date", format: "%m/%d/%Y" }, "8/14/2026", {}],
    [{ type: "timestamp", format: "%Y-%m-%d" }, "2026-08-14T20:05:00", {}],
    [{ type: "timestamp", format: "%Y-%m-%d" }, "2026-03-29 02:30:00.120Z", { timezone: "Europe/Berlin" }],
    [
      { type: "timestamp", format: "%d %b %y", century_start: 1930 },
      "14 Aug 26 12:05 AM",
      { timezone: "Asia/Kolkata" },
    ],
  ];
  const edit = fc.tuple(fc.nat(24), fc.nat(1), fc.constantFrom("", ..."01249 .,-+:_eZT"));
  for (const [type, cell, options] of usual) {
    const edited = fc
      .array(edit, { maxLength: 2 })
      .map((edits) =>
        edits.reduce(
          (text, [at, cut, put]) => text.slice(0, at % cell.length) + put + text.slice((at % cell.length) + cut),
          cell,
        ),
      );
    const cells = [...times(100, cell), ...fc.sample(edited, { seed: 8, numRuns: 2000 })];
    const { rows, agreed } = await load(file(cells), { v: type }, { ...options, reread: true });
    expect(rows.map((row) => row.texts[0] ?? "")).toEqual(cells);
    expect([cell, agreed]).toEqual([cell, true]);
  }
});

test.each([".", ","])("a padded or grouped decimal is read exactly, or not at all (%s)", async (decimal) => {
  const number = fc.record({
    sign: fc.constantFrom("", "-"),
    whole: fc.bigInt(1n, 10n ** 15n).chain((most) => fc.constantFrom(most, 1n + (most % 99_999n))),
    fraction: fc.stringMatching(/^[0-9]{0,3}0{0,3}$/),
    form: fc.constantFrom("grouped", "spaces", "zeros"),
  });
  const numbers = fc.sample(number, { seed: 3, numRuns: 1500 });
  const cells = numbers.map(({ sign, whole, fraction, form }) => {
    const grouped = whole.toLocaleString(decimal === "." ? "en" : "de");
    const text = sign + { grouped, spaces: whole, zeros: `00${whole}` }[form] + (fraction && decimal + fraction);
    return form === "spaces" ? `  ${text} ` : text;
  });
  expect(await read("decimal", cells, { decimal })).toEqual(
    numbers.map(({ sign, whole, fraction }) =>
      /^..0*[1-9]/.test(fraction) ? null : `${sign}${whole}.${fraction.padEnd(2, "0").slice(0, 2)}`,
    ),
  );
});

test.each([
  ["Europe/Berlin", 2026],
  ["America/Santiago", 2026],
  ["Australia/Lord_Howe", 2026],
  ["Africa/Casablanca", 2026],
  ["Pacific/Apia", 2011],
])("in %s, every hour around %i is the instant that the calendar gives", async (timezone, year) => {
  const clocks = Array.from({ length: 24 * 1200 }, (_, hour) => new Date(Date.UTC(year - 2, 11, 1, hour, 15)));
  const cells = [...times(100, `${year}-06-01T12:00:00`), ...clocks.map((clock) => clock.toISOString().slice(0, 19))];
  for (const texts of [cells, cells.map((cell) => cell.slice(0, 10))])
    expect((await load(lines("t", ...texts), { t: "timestamp" }, { timezone, reread: true })).agreed).toBe(true);
});

test("a time that the clocks skip is unreadable, in any spelling, and one that comes twice is the later", async () => {
  const inBerlin = async (column, ...texts) =>
    (await load(lines("t", ...texts), { t: column }, { timezone: "Europe/Berlin", reread: true })).values.flat();
  const expected = ["2026-03-29T00:30:00Z", null, "2026-10-25T01:30:00Z"];
  expect(await inBerlin("timestamp", "2026-03-29 01:30:00", "2026-03-29 02:30:00", "2026-10-25 02:30:00")).toEqual(
    expected,
  );
  expect(await inBerlin("timestamp", "29.03.2026 01:30", "29.3.2026 2:30", "25.10.2026 02:30")).toEqual(expected);
  expect(
    await inBerlin({ type: "timestamp", format: "%Y%m%d%H%M" }, "202603290130", "202603290230", "202610250230"),
  ).toEqual(expected);
});

test.each([
  ["timestamp", "2026-09-05", "2026-09-06"],
  ["timestamp", "25.08.2026 00:00", "6.9.2026"],
  [{ type: "timestamp", format: "%Y%m%d" }, "20260905", "20260906"],
])("a bare date is the start of its day, also where the clocks skip midnight (%#)", async (t, usual, skipping) => {
  const file = lines("t", usual, skipping, ` ${skipping}`);
  const { values, agreed } = await load(file, { t }, { timezone: "America/Santiago", reread: true });
  expect([values.flat().slice(1), agreed]).toEqual([["2026-09-06T04:00:00Z", "2026-09-06T04:00:00Z"], true]);
});

test.each([
  ["America/Havana", "2026-11-01", "2026-11-01T04:00:00Z"],
  ["America/Santiago", "2026-04-05", "2026-04-05T04:00:00Z"],
  ["America/Nuuk", "2026-03-29", "2026-03-29T01:00:00Z"],
  ["Etc/GMT-1", "0001-01-01", "0000-12-31T23:00:00Z"],
])("in %s, %s starts at %s", async (timezone, day, start) => {
  const { values, agreed } = await load(lines("t", day, ` ${day}`), { t: "timestamp" }, { timezone, reread: true });
  expect([values.flat(), agreed]).toEqual([[start, start], true]);
});

test("the year 0000 is exported as ISO 8601 has it, and %z reads Z", async () => {
  const file = lines("t,day,z", "0001-01-01 00:00:00,0000-01-01,2026-08-14T10:00:00Z");
  const declared = { t: "timestamp", day: "date", z: { type: "timestamp", format: "%Y-%m-%dT%H:%M:%S%z" } } as const;
  const { values, agreed } = await load(file, declared, { timezone: "Etc/GMT-1", reread: true });
  expect([values, agreed]).toEqual([[["0000-12-31T23:00:00Z", "0000-01-01", "2026-08-14T10:00:00Z"]], true]);
});

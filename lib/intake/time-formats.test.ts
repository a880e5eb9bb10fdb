import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { fileLoader, lines } from "@/test/load-file";

const { load, refusal } = fileLoader();
beforeAll(() => void vi.useFakeTimers({ toFake: ["Date"], now: new Date("2027-01-08") }));
afterAll(() => void vi.useRealTimers());

const buildFile = (cells, name = "v") => lines(`n;${name}`, ...cells.map((cell) => `1;${cell}`));

/** Also asserts that each cell's text is kept, and that a fix with that text has the same value. */
async function expectValues(column, expected, options = {}, name = "v") {
  const cells = expected.map(([cell]) => cell);
  const { rows, agreed, reading } = await load(
    buildFile(cells, name),
    { [name]: column },
    { ...options, reread: true },
  );
  expect(rows.map((row) => [row.texts[0], row.values[0]])).toEqual(expected);
  expect(agreed).toBe(true);
  return reading.notices.join("\n");
}

test.each([
  ["Europe/London", "BST", "12:18"],
  ["Europe/London", "GMT", "13:18"],
  ["Europe/Dublin", "IST", "12:18"],
  ["Asia/Kolkata", "IST", "07:48"],
  ["Asia/Shanghai", "CST", "05:18"],
  ["US/Central", "CST", "19:18"],
  ["UTC", "CET", "12:18"],
  ["UTC", "EDT", "17:18"],
  ["UTC", "GMT+2", "11:18"],
  ["UTC", "-0330", "16:48"],
  ["UTC", "Europe/Berlin", "11:18"],
  ["UTC", "Europe/Nowhere", null],
  ["Europe/Berlin", "BST", null],
  ["UTC", "CST", null],
  ["UTC", "XYZ", null],
])("in %s, 13:18 with the zone name %s is %s UTC", async (timezone, zoneName, time) => {
  const expected = time && `2026-08-06T${time}:00Z`;
  for (const [format, cell] of [
    ["%Y-%m-%d %H:%M %Z", `2026-08-06 13:18 ${zoneName}`],
    ["%a %b %d %H:%M:%S %Z %Y", `Thu Aug 06 13:18:00 ${zoneName} 2026`],
  ])
    await expectValues({ type: "timestamp", format }, [[cell, expected]], { timezone });
});

test.each(["Z", " UTC", " GMT", "+00:00"])("the literal %s in a format means UTC", async (suffix) => {
  const column = { type: "timestamp", format: `%Y-%m-%dT%H:%M${suffix}` };
  await expectValues(column, [[`2026-08-06T13:18${suffix}`, "2026-08-06T13:18:00Z"]], { timezone: "America/Denver" });
});

test.each([
  ["birth_date", [1954]],
  ["DOB", [1931, 2020]],
  ["v", [1954, 1985, 2003]],
  ["v", [2026, 2031]],
  ["v", [1999, 2026, 2028]],
  ["maturityDate", [2031, 2054, 2070]],
])("two-digit years in %s are %j", async (name, years) => {
  const expected = years.map((year) => [`23/10/${String(year).slice(2)}`, `${year}-10-23`]);
  expect(await expectValues("date", expected, {}, name)).toContain("century_start");
});

test("an ambiguous century stops the run, and century_start settles it", async () => {
  expect((await refusal(buildFile(["23/10/54"]), { v: "date" })).message).toContain("century_start: 1928");
  await expectValues({ type: "date", century_start: 1900 }, [
    ["23/10/54", "1954-10-23"],
    ["29/02/00", null],
  ]);
  const column = { type: "timestamp", format: "%y%m%d %H%M%z", century_start: 2000 };
  await expectValues(column, [["991023 1200+02", "2099-10-23T10:00:00Z"]]);
});

test.each([
  [{ type: "timestamp" }, "2026-08-14T10:00:00.123456400Z", "2026-08-14T10:00:00.123456Z"],
  [{ type: "timestamp" }, "14.08.2026 10:00:00,1234561", "2026-08-14T10:00:00.123456Z"],
  [{ type: "timestamp", format: "%Y%m%d %H%M%S.%n" }, "20260814 100000.123456400", "2026-08-14T10:00:00.123456Z"],
  [{ type: "timestamp", format: "unix_seconds" }, "1786700000.1234561", "2026-08-14T09:33:20.123456Z"],
  [{ type: "date" }, "2026-08-14 10:00", "2026-08-14"],
  [{ type: "date" }, "46248.75", "2026-08-14"],
])("%j drops digits of %s only with allow_rounding", async (column, cell, expected) => {
  expect(await expectValues(column, [[cell, null]])).toContain("allow_rounding: true");
  await expectValues({ ...column, allow_rounding: true }, [[cell, expected]]);
});

test("trailing zeros below a microsecond are exact", async () => {
  await expectValues("timestamp", [["2026-08-14T10:00:00.123456000Z", "2026-08-14T10:00:00.123456Z"]]);
});

test("Excel serial numbers have five digits, and are read where most cells are such", async () => {
  const dates = [
    ["46248", "2026-08-14"],
    ["46249.0", "2026-08-15"],
    ["2026", null],
  ];
  expect(await expectValues("date", dates)).toContain("Excel serial numbers");
  const times = [
    ["46248,5416666667", "2026-08-14T11:00:00Z"],
    ["46248", "2026-08-13T22:00:00Z"],
  ];
  await expectValues("timestamp", times, { timezone: "Europe/Berlin" });
  await expectValues("date", [
    ["2026-08-14", "2026-08-14"],
    ["2026-08-15", "2026-08-15"],
    ["46248", null],
  ]);
});

test.each([
  ["unix_seconds", "1786700000", "2026-08-14T09:33:20Z"],
  ["unix_milliseconds", "1786700000250", "2026-08-14T09:33:20.25Z"],
])("%s is offered, and reads %s", async (format, cell, expected) => {
  expect(await expectValues("timestamp", [[cell, null]])).toContain(`format: ${format}`);
  const values = [
    [cell, expected],
    [`${cell}000`, null],
    ["soon", null],
  ];
  await expectValues({ type: "timestamp", format }, values, { timezone: "Asia/Tokyo" });
});

test.each([
  ["de", undefined, "14. März 2026", "2. Okt. 2026"],
  ["de", undefined, "14-Mrz-26", "02-OKT-26"],
  ["fr", undefined, "14 mars 2026", "2 oct. 2026"],
  ["es", undefined, "14 de marzo de 2026", "2 de octubre de 2026"],
  ["pl", undefined, "14 marca 2026", "2 października 2026"],
  ["ru", undefined, "14 марта 2026 г.", "2 окт. 2026"],
  ["it", "%Y %B %d", "2026 marzo 14", "2026 ott 02"],
])("locale %s with format %s reads %s", async (locale, format, march, october) => {
  await expectValues(
    { type: "date", format },
    [
      [march, "2026-03-14"],
      [october, "2026-10-02"],
    ],
    { locale },
  );
});

test("a notice offers read.locale", async () => {
  expect(await expectValues("date", [["14. März 2026", null]])).toContain("locale: de");
});

test("the first listed format that reads a cell applies", async () => {
  await expectValues({ type: "date", format: "%d/%m/%Y", fallback_formats: ["%m/%d/%Y", "%m/%d/%y"] }, [
    ["03/04/1950", "1950-04-03"],
    ["08/14/2026", "2026-08-14"],
    ["4/2/20", "2020-04-02"],
    ["2026-08-14", null],
  ]);
});

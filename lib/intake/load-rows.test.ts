import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import ExcelJS from "exceljs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fromBufferPromise } from "yauzl";
import { ZipFile } from "yazl";
import { literal } from "@/lib/sql/quote";
import { fileLoader, lines } from "@/test/load-file";
import { twoReadingsSchema } from "./two-readings";

const { load, refusal, scratch, run } = fileLoader();

async function withParts(file: Buffer, edit: (xml: string) => string) {
  const [read, written] = [await fromBufferPromise(file), new ZipFile()];
  for await (const entry of read.eachEntry()) {
    if (entry.fileName.endsWith("/")) continue;
    written.addBuffer(Buffer.from(edit(await text(await read.openReadStreamPromise(entry)))), entry.fileName);
  }
  written.end();
  return buffer(written.outputStream);
}

async function workbook(sheets: Record<string, unknown[][]>, edit?: (book: ExcelJS.Workbook) => void, shared = true) {
  const book = new ExcelJS.Workbook();
  for (const [name, rows] of Object.entries(sheets)) book.addWorksheet(name).addRows(rows);
  edit?.(book);
  return Buffer.from(await book.xlsx.writeBuffer({ useSharedStrings: shared }));
}

async function parquet(query: string) {
  const path = join(scratch, "made.parquet");
  await run(`COPY (${query}) TO ${literal(path)}`);
  return readFileSync(path);
}

describe("one sample saved again", () => {
  const declared = { zip: "string", name: "string", price: "decimal", day: "date", at: "timestamp" } as const;
  const header = Object.keys(declared);
  const expected = [
    ["01067", 'Zoë "Z"; a,b|c', "1234.50", "2026-08-14", "2026-08-14T18:05:00Z"],
    ["48143", "two\nlines", "-0.75", "2026-08-03", "2026-08-03T08:00:00Z"],
    ["99999", null, null, null, null],
  ];
  const spelled = (prices: string[], days: string[], clocks: string[]) =>
    expected.map(([zip, name], row) =>
      [zip, name, prices[row], days[row], days[row] && days[row] + clocks[row]].map((cell) => cell ?? ""),
    );
  const spellings = {
    plain: spelled(["1234.5", "-.75"], ["2026-08-14", "2026-08-03"], ["T18:05:00", "T10:00:00+02:00"]),
    german: spelled(["1.234,50", "-0,75"], ["14.08.2026", "03.08.2026"], [" 18:05", " 08:00"]),
    french: spelled(["1\u202f234,5", "-0,75"], ["14/08/26", "03/08/26"], [" 18:05:00", " 08:00:00"]),
    american: spelled(["1,234.50", "-0.75"], ["8/14/2026", "8/3/2026"], [" 6:05 PM", " 8:00 AM"]),
    named: spelled([" 1234.50 ", "-0.750"], ["14 Aug 2026", "3 AUG 2026"], [", 18:05", ", 8:00"]),
    long: spelled(["+1234.50", "−0.75"], ["August 14, 2026", "August 3, 2026"], [" 18:05 UTC", " 08:00 UTC"]),
  };
  const layouts: Record<string, (rows: string[][]) => string[][]> = {
    plain: (rows) => [header, ...rows],
    titled: (rows) => [
      ["Orders, August"],
      ["price", "list"],
      [],
      header.map((name) => ` ${name.toUpperCase()}`),
      ...rows,
    ],
    reversed: (rows) => [header, ...rows].map((row) => row.toReversed()),
    gaps: (rows) => [header, ...rows.flatMap((row) => [row, [], ["", "", ""]])],
    surplus: (rows) => [header, ...rows.map((row) => [...row, ""])],
  };
  const text = (rows: string[][], delimiter: string, end = "\n") =>
    rows
      .map(
        (row) =>
          row.map((cell) => (/["\n,;|]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join(delimiter) + end,
      )
      .join("");
  const formats: Record<string, (rows: string[][]) => string | Buffer | Promise<Buffer>> = {
    commas: (rows) => text(rows, ","),
    "semicolons with a mark and CRLF": (rows) => `\ufeff${text(rows, ";", "\r\n")}`,
    "a space after each comma": (rows) => text(rows, ", "),
    "bars with CR": (rows) => text(rows, "|", "\r"),
    "a sep line": (rows) => `sep=;\r\n${text(rows, ";")}`,
    "UTF-16 tabs": (rows) => Buffer.from(`\ufeff${text(rows, "\t", "\r\n")}`, "utf16le"),
    gzip: (rows) => gzipSync(text(rows, ",")),
    workbook: (rows) => workbook({ Data: rows }),
  };

  test.each(Object.keys(formats))("as %s", async (format) => {
    const files = [
      ...Object.values(spellings).map(layouts.plain),
      ...Object.values(layouts).map((layout) => layout(spellings.german)),
    ];
    for (const rows of files) expect((await load(await formats[format](rows), declared)).values).toEqual(expected);
  });

  test.each(Object.entries(spellings))("as JSON in %s spelling", async (_, rows) => {
    const records = rows.map((row) => Object.fromEntries(header.map((name, at) => [name, row[at] || undefined])));
    expect((await load(JSON.stringify(records, null, 2), declared)).values).toEqual(expected);
    expect(
      (await load(`\ufeff${records.map((record) => JSON.stringify(record)).join("\r\n")}`, declared)).values,
    ).toEqual(expected);
  });
});

describe("JSON", () => {
  test("numbers keep their text and have no spelling", async () => {
    const file = lines(
      '{"id": 12345678901234567890, "v": 1.250, "more": {"a": [1.10, "}"]}}',
      '{"v": "2,5", "late": true}',
    );
    expect((await load(file, { id: "string", v: "decimal" })).values).toEqual([
      ["12345678901234567890", "1.25", '{"a": [1.10, "}"]}', null],
      [null, "2.50", null, "true"],
    ]);
  });

  test("what is not one object is malformed, and an object of no values is a row", async () => {
    const bad = ['{"a": 1', "[1]", "7", '{"a": 1, "a": 2}'];
    expect((await load(lines('{"a": 1}', "", ...bad, "{}"), { a: "integer" })).values).toEqual([["1"], ...bad, [null]]);
    expect((await load('[{"a": 1}, 7, {"a": x}]', { a: "integer" })).values).toEqual([["1"], "7", '{"a": x}']);
    expect((await load("[]", { a: "integer" })).total).toBe(0);
  });

  test("a record reads the same late in a file, where usual ones take a shortcut, as at its start", async () => {
    const values = [
      '"x"',
      '""',
      '"a\\"\\n\\u00e9,"',
      '"\\x"',
      '"ü"',
      "-1.50",
      "1e3",
      "01",
      "true",
      "null",
      "[1]",
      '{"a":1}',
      '{ "a" : [ ] , "b":{"c":[null,"]\\",\\u00e9"]} }',
      "[[[[1.50]]]]",
      '"[1]"',
      ...["[1,]", "[1 2]", "[,]", '{"a"}', '{"a":1,}', "{1:1}", "[01]", '{"a":1 "b":2}'],
      "",
    ];
    const pair = fc.tuple(
      fc.constantFrom("a", "b", "c.", "cx"),
      fc.constantFrom(":", " : "),
      fc.constantFrom(...values),
    );
    const record = fc
      .tuple(fc.array(pair, { maxLength: 3 }), fc.constantFrom(",", ", "), fc.constantFrom("}", "}", " }", ",}"))
      .map(([pairs, comma, end]) => `{${pairs.map(([key, ...rest]) => `"${key}"${rest.join("")}`).join(comma)}${end}`);
    const records = fc.sample(record, { seed: 9, numRuns: 1800 });
    const first = '{"a":[1],"b":{},"c.":3,"cx":4}';
    const declared = { a: "number", b: "string" } as const;
    for (const frame of [(all) => lines(...all), (all) => `[${all.join(",\n")}]`]) {
      const read = async (some) =>
        (await load(frame([first, ...some]), declared, { decimal: "," })).rows.slice(1).map(({ row, ...rest }) => rest);
      const early = [];
      for (let at = 0; at < records.length; at += 90) early.push(...(await read(records.slice(at, at + 90))));
      expect(await read(records)).toEqual(early);
    }
  });

  test("a nested value of a million parts is one cell, late in a file too", async () => {
    const vast = JSON.stringify(Array(700).fill(Array(700).fill([1, 2, 3])));
    const { values } = await load(lines(...Array(150).fill('{"a":[[1]]}'), `{"a":${vast}}`, '{"a":[]}'), {
      a: "string",
    });
    expect(values.slice(149).flat()).toEqual(["[[1]]", vast, "[]"]);
  });

  test.each(["// Orders of 14 August\n", "```json\n", "orders = "])("an array behind %j is refused", async (before) => {
    for (const array of ['[{"a":1},{"a":2}]', '[\n  {"a":1},\n  {"a":2}\n]']) {
      expect((await refusal(before + array, { a: "integer" }, { name: "a.json" })).message).toMatch(/before its array/);
    }
    const jsonLines = lines(`${before}[{"a":1}]`, '{"a":2}');
    expect((await load(jsonLines, { a: "integer" }, { name: "a.jsonl" })).values.at(-1)).toEqual(["2"]);
  });

  test("an array of many chunks is whole, and one cut short is refused", async () => {
    const records = Array.from({ length: 40_000 }, (_, n) => ({ n, text: '東京 \\", ] é'.repeat(3) }));
    const file = JSON.stringify(records);
    expect((await load(file, {})).values).toEqual(records.map(({ n, text }) => [String(n), text]));
    expect((await refusal(file.slice(0, -9), {})).message).toMatch(/never closed/);
  });
});

describe("Parquet", () => {
  test("values lose nothing, whatever spelling is pinned", async () => {
    const file = await parquet(`SELECT 9007199254740993 AS id, 1.234::DOUBLE AS v, DATE '2026-04-03' AS day,
      TIMESTAMPTZ '2026-08-14 08:00:00.123456+00' AS at, [{a: 1}] AS nested, 0.1::FLOAT AS f`);
    const declared = {
      id: "integer",
      v: "number",
      day: { type: "date", format: "%m/%d/%Y" },
      at: "timestamp",
    } as const;
    expect((await load(file, declared, { decimal: ",", timezone: "Asia/Tokyo" })).values).toEqual([
      ["9007199254740993", "1.234", "2026-04-03", "2026-08-14T08:00:00.123456Z", '[{"a":1}]', "0.1"],
    ]);
  });
});

describe("workbooks", () => {
  test.each([false, true])("cells are read as Excel shows them (1904: %s)", async (date1904) => {
    const at = new Date("2026-08-14T10:20:30Z");
    const rows = [
      ["zip", "v", "day", "at", "ok", "note"],
      [1067, 0.1 + 0.2, at, at, true, { richText: [{ text: "a" }, { text: "ß" }] }],
      [48143, { error: "#N/A" }, new Date("2026-04-03"), null, false, { formula: "A1", result: "x" }],
      [48143, { formula: "1/0" }, "03/04/2026", null, null, 1e-7],
    ];
    const file = await workbook(
      { Data: rows },
      (book) => {
        book.properties.date1904 = date1904;
        book.worksheets[0].getCell("A2").numFmt = "00000";
      },
      date1904,
    );
    const strict = await load(file, { day: "date" });
    expect(strict.rows.filter((row) => row.values[0] !== null)).toHaveLength(1);
    expect(strict.reading.notices).toEqual([expect.stringContaining("allow_rounding: true")]);
    const day = { type: "date", allow_rounding: true } as const;
    const read = await load(file, { zip: "string", v: "decimal", day, at: "timestamp", ok: "boolean" });
    expect(read.values).toEqual([
      ["01067", "0.30", "2026-08-14", "2026-08-14T10:20:30Z", "true", "aß"],
      ["48143", null, "2026-04-03", null, "false", "x"],
      ["48143", null, null, null, null, "0.0000001"],
    ]);
    expect(read.rows.map((row) => row.texts[1])).toEqual(["0.3", "#N/A", "=1/0"]);
    expect(read.reading.notices).toEqual([expect.stringMatching(/time of day was dropped from 1 date cell in day/)]);
  });

  test("the sheet with the columns is read, and two such sheets stop the run", async () => {
    const sheets = { Notes: [["read me"]], July: [["a"], [7]] };
    expect((await load(await workbook(sheets), { a: "integer" })).reading.settled).toEqual({ sheet: "July" });
    const two = await workbook({ ...sheets, August: [["a"], [8]] });
    const { readings } = twoReadingsSchema.parse((await refusal(two, { a: "integer" })).details);
    expect(readings.map(({ pin, preview }) => [pin.value, preview])).toEqual([
      ["July", ["a", "7"]],
      ["August", ["a", "8"]],
    ]);
    expect((await load(two, { a: "integer" }, { sheet: "August" })).values).toEqual([["8"]]);
    expect((await refusal(two, { a: "integer" }, { sheet: "May" })).message).toMatch(/Notes, July and August/);
  });

  test("rows read the same by the shortcut as by the XML parser", async () => {
    const cell = fc.constantFrom(
      null,
      "x",
      " é ",
      "a&b",
      "_x000D_",
      "1\n2",
      1.5,
      7,
      true,
      new Date("2026-08-14"),
      { formula: "A1", result: 2 },
      { formula: "B1" },
      { error: "#N/A" },
    );
    const rows = [["a", "b", "c"], ...fc.sample(fc.array(cell, { maxLength: 4 }), { seed: 2, numRuns: 3000 })];
    for (const shared of [true, false]) {
      const file = await workbook({ Data: rows }, undefined, shared);
      // The same XML, with end tags that only the parser knows.
      const unusual = await withParts(file, (xml) => xml.replace(/<\/(row|si)>/g, "</$1 >"));
      const { rows: read } = await load(file, { a: "number" });
      expect(read.length).toBeGreaterThan(2000);
      expect(read).toEqual((await load(unusual, { a: "number" })).rows);
    }
  });

  test("a sheet may have no header", async () => {
    const file = await workbook({ Empty: [], Data: [[1, "x"], [2]] });
    expect((await load(file, { n: "integer", s: "string" }, { header_row: "none" })).values).toEqual([
      ["1", "x"],
      ["2", null],
    ]);
  });

  test("a row in a comment is no row", async () => {
    const hidden = '<!-- </row><row r="9"><c r="A9"><v>9</v></c></row> -->';
    const file = await withParts(await workbook({ Data: [["a"], [1], [2]] }), (xml) =>
      xml.replaceAll("</row>", `</row>${hidden}`),
    );
    expect((await load(file, { a: "integer" })).values).toEqual([["1"], ["2"]]);
  });

  test("one that unzips to more than it declares is refused", async () => {
    const file = await workbook({ Data: [["a"]] });
    for (const { index } of file.toString("latin1").matchAll(/PK\cA\cB.{6}\cH/gs)) file.writeUInt32LE(9, index + 24);
    expect((await refusal(file, {})).message).toMatch(/damaged.*not of the size/);
  });

  test("one that would unzip past the limit is refused unread", async () => {
    const file = await workbook({ Data: [["a"]] });
    // The unzipped size in the directory record of each deflated entry.
    for (const { index } of file.toString("latin1").matchAll(/PK\cA\cB.{6}\cH/gs))
      file.writeUInt32LE(2 ** 31, index + 24);
    expect((await refusal(file, {})).fault).toBe("too_large");
  });
});

test("a file that was cut short is named as damaged", async () => {
  for (const file of [gzipSync("a\n1\n2\n"), await workbook({ Data: [["a"]] }), await parquet("SELECT 1 AS a")]) {
    const { message } = await refusal(file.subarray(0, -10), { a: "integer" }, { name: "orders" });
    expect(message).toMatch(/^orders is a damaged or incomplete/);
    expect(message).not.toContain(scratch);
  }
});

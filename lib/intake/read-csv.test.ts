import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fileLoader, lines } from "@/test/load-file";
import { LIMITS } from "./limits";
import { PROBED_BYTES } from "./plain-csv";
import { twoReadingsSchema } from "./two-readings";

const { load, refusal } = fileLoader();
const ab = { a: "string", b: "string" } as const;
const abc = { ...ab, c: "string" } as const;
/** Enough rows that what follows them is past anything read ahead. */
const padding = (row: string, count = 30_000) => `${row}\n`.repeat(count);

describe.each([
  ["at the start", 0],
  ["late in the file", 30_000],
])("%s", (_, before) => {
  const wide = "1".repeat(Math.ceil(PROBED_BYTES / 30_000));
  const tail = async (text: string) =>
    (await load(`a,b,c\n${padding(`${wide},2,3`, before)}${text}x,y,z\n`, abc)).values.slice(before);
  const last = ["x", "y", "z"];

  test.each(["1,2", "1,2,3,4", "1,2,3,", '1,2,3,""', '"1,2,3', '1,"2"x,3', '"1" "2",3,4', '1,"2,3\n4,5,6\n7,8",9'])(
    "%j is one malformed row with its raw text",
    async (record) => expect(await tail(`${record}\n`)).toEqual([record, last]),
  );

  test.each([
    ['7" tile,2,3\n', ['7" tile', "2", "3"]],
    ['"1","say ""hi""",3\n', ["1", 'say "hi"', "3"]],
    ['1, "2" ,3\n', ["1", "2", "3"]],
    ['1,"two, or\r\nthree, lines, long",3\n', ["1", "two, or\r\nthree, lines, long", "3"]],
    ['1," ",3\n', ["1", null, "3"]],
    ["1,2,3\r\n", ["1", "2", "3"]],
    ["1,2,3\r", ["1", "2", "3"]],
    ["\n , ,\n,,,,\n  \n1,2,3\n", ["1", "2", "3"]],
  ])("%j is a row", async (text, cells) => expect(await tail(text)).toEqual([cells, last]));

  test("bytes that are not UTF-8 stop the run, in a column that is not declared too", async () => {
    const file = Buffer.from(`a,b\n${padding("1,2", before)}3,M\xfcller \x80\n`, "latin1");
    const { readings } = twoReadingsSchema.parse((await refusal(file, { a: "string" })).details);
    expect(readings[0]).toMatchObject({ preview: ["3,Müller €"], pin: { value: "windows-1252" } });
    expect((await load(file, ab, { encoding: "windows-1252" })).values.at(-1)).toEqual(["3", "Müller €"]);
  });
});

test("an empty surplus is forgiven only if every record has it", async () => {
  const uniform = `a,b\n${padding("1,2,")}`;
  expect((await load(uniform, ab)).values.at(-1)).toEqual(["1", "2"]);
  const { values } = await load(`${uniform}1,2,3\n`, ab);
  expect([values[0], values.at(-1)]).toEqual(["1,2,", "1,2,3"]);
});

test("a column with no name is kept if it holds anything", async () => {
  const { reading, values } = await load(lines("a,,,b,", "1,,x,2,"), ab);
  expect(reading.columns.map((column) => column.name)).toEqual(["a", "b", "column_3"]);
  expect(values).toEqual([["1", "2", "x"]]);
});

test("absent and ambiguous columns are empty, and no cell is lost", async () => {
  const { reading, values } = await load(lines("a,b,B", "1,2,3"), { ...ab, c: "date" });
  expect(reading.columns.map(({ name, source }) => `${name} ${source}`)).toEqual([
    "a declared",
    "b ambiguous",
    "c absent",
    "b_1 extra",
    "B_2 extra",
  ]);
  expect(values).toEqual([["1", null, null, "2", "3"]]);
});

test("what is pinned is enforced", async () => {
  expect((await load(lines("a;b", "1;2"), ab, { delimiter: "," })).reading.columns[0]?.source).toBe("absent");
  expect((await load(lines("a,b", "", "b,a", "1,2"), ab, { header_row: 3 })).values).toEqual([["2", "1"]]);
  expect((await refusal(lines("a,b"), ab, { header_row: 5 })).message).toMatch(/header_row/);
});

test.each(["||", "§", " ", "\u001f"])("%j can be pinned as the delimiter", async (delimiter) => {
  const file = (...rows: string[]) => lines("a,b", ...rows).replaceAll(",", delimiter);
  expect((await load(file("1,x|y", ",2"), ab, { delimiter })).values).toEqual([
    ["1", "x|y"],
    [null, "2"],
  ]);
  expect((await load(file('"1",""', "short", '2,"3"'), ab, { delimiter })).values).toEqual([
    ["1", null],
    "short",
    ["2", "3"],
  ]);
});

test("with no declared column, titles are passed over and the separator is found", async () => {
  const { reading, total } = await load(lines("Orders, August;;", "", "n;price;note", "1;1,5;", "2;2,5;x"), {});
  expect([reading.columns.map((column) => column.name), total]).toEqual([["n", "price", "note"], 2]);
  expect(reading.settled).toEqual({ delimiter: ";", header_row: 3 });
});

test("a header alone has no rows, and no header is an error", async () => {
  expect((await load("a,b", ab)).total).toBe(0);
  expect((await load("a,b\n", ab)).total).toBe(0);
  expect((await refusal("", ab)).message).toMatch(/zero bytes/);
  expect((await refusal("\n,\n", ab)).message).toMatch(/empty/);
});

test("limits are refused by name, and a large cell below them is read", async () => {
  expect((await refusal("a,".repeat(LIMITS.columns + 1), ab)).message).toMatch(/more columns than/);
  expect((await refusal(`a,b\n1,${"x".repeat(LIMITS.rowBytes + 1)}\n`, ab)).message).toMatch(
    /A row of data.csv is larger/,
  );
  expect((await load(`a,b\n1,${"x".repeat(5e6)}\n`, ab)).values[0]?.[1]).toHaveLength(5e6);
});

test("a quote that is never closed costs one row, however much follows", async () => {
  const row = `1,${"x".repeat(LIMITS.rowBytes / 100)}`;
  const { values } = await load(`a,b\n"0,0\n${padding(row, 120)}`, ab);
  expect([values[0], values.length]).toEqual(['"0,0', 121]);
});

test.each(["1,2\r3,4\r\n5,6\r\n", '1,2\r\n3,4\r\n5,"6', `1,2\r\n3,4\r\n5,${"x".repeat(9e6)}`])(
  "no row is lost where DuckDB would stop without an error (%#)",
  async (end) => {
    const { total } = await load(`a,b\r\n${padding(`${"x".repeat(96)},1\r`, 80_000)}${end}`, ab);
    expect(total).toBe(80_003);
  },
);

/** The records of any text, by a definition that shares nothing with the reader. */
function model(body: string, width: number) {
  const cell = / ?"((?:[^"]|"")*)" *(?=[,\r\n]|$)|(?! ?")([^,\r\n]*)/y;
  const records: { raw: string; cells: string[] | null }[] = [];
  for (let start = 0; start < body.length; ) {
    let cells: string[] | null = [];
    let end = start - 1;
    do {
      cell.lastIndex = end + 1;
      const match = cell.exec(body);
      cells = match && [...cells, match[2] ?? match[1].replaceAll('""', '"')];
      end = match ? cell.lastIndex : start + body.slice(start).search(/[\r\n]|$/);
    } while (cells && body[end] === ",");
    if (cells?.join("").trim() !== "") records.push({ raw: body.slice(start, end), cells });
    start = end + 1;
  }
  const rowWidths = records.flatMap(({ cells }) =>
    cells && cells.length >= width ? (cells.slice(width).join("").trim() ? -1 : cells.length) : [],
  );
  const usualCount = rowWidths.filter((count) => count === rowWidths[0]).length;
  const hasSurplus =
    rowWidths[0] > width &&
    usualCount * 2 > rowWidths.length &&
    rowWidths.slice(usualCount).every((count) => count >= width && count < rowWidths[0]);
  const mergesRows = (cells: string[]) => {
    const text = cells.map((value) => (/[\r\n]/.test(value) ? value : "x")).join(",");
    const textLines = text.match(/[^\r\n]+/g) ?? [];
    return textLines.length > 1 && textLines.every((line) => line.match(/,(?! )/g)?.length === cells.length - 1);
  };
  return records.map(({ raw, cells }) =>
    cells && cells.length === (hasSurplus ? rowWidths[0] : width) && !mergesRows(cells)
      ? cells.slice(0, width).map((text) => text || null)
      : raw,
  );
}

test.each([
  ["at the start", []],
  ["after the bytes that are probed", Array(128).fill(`${"x".repeat(PROBED_BYTES / 128)},y`)],
])("every record of any file lands in exactly one row, with its text, %s", async (_, before) => {
  const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 5 });
  const sound = fc.oneof(
    text("x", "é", " "),
    text("x", ",", '""', "\n", "\r\n", " ").map((inner) => `"${inner}"`),
  );
  const record = fc.oneof(
    { weight: 6, arbitrary: fc.tuple(sound, sound).map((cells) => cells.join(",")) },
    { weight: 1, arbitrary: text("x", ",", '"', '"', " ", "\n", "\r") },
    { weight: 1, arbitrary: fc.tuple(sound, text('"', " ", ","), sound).map((parts) => parts.join("")) },
  );
  const top = fc.constantFrom([], [""], ["Title", ""], ["", ",", '7" title']);
  await fc.assert(
    fc.asyncProperty(
      top,
      fc.array(record, { maxLength: 5 }),
      fc.constantFrom("\n", "\r\n"),
      fc.constantFrom([], ["last,sound"]),
      async (above, records, end, after) => {
        const body = [...before, ...records, ...after].join(end);
        const { rows, total } = await load([...above, "a,b", body].join(end), ab);
        expect(rows.map((row) => row.malformed ?? row.texts)).toEqual(model(body, 2));
        expect(rows.map((row) => row.row)).toEqual(Array.from({ length: total }, (_, index) => index + 1));
      },
    ),
    { seed: 3, numRuns: 300 },
  );
});

test("in a lone column of numbers, commas are decimal marks if most rows have one, else stray separators", async () => {
  expect((await load(lines("v", "1,5", "3", "2,25"), { v: "number" })).values).toEqual([["1.5"], ["3.0"], ["2.25"]]);
  expect((await load(lines("v", "1,5", "3", "4"), { v: "number" })).values).toEqual(["1,5", ["3.0"], ["4.0"]]);
});

test("short rows fail with a notice, and are padded where the contract says so", async () => {
  const file = lines("a,b,c", "1,2,3", "4", '5,"x, y"', "6,7,8,9", '"open');
  const strict = await load(file, abc);
  expect(strict.values).toEqual([["1", "2", "3"], "4", '5,"x, y"', "6,7,8,9", '"open']);
  expect(strict.reading.notices).toEqual([expect.stringMatching(/^2 records .*short_rows: pad/)]);
  const padded = await load(file, abc, { short_rows: "pad" });
  expect(padded.values).toEqual([["1", "2", "3"], ["4", null, null], ["5", "x, y", null], "6,7,8,9", '"open']);
  expect(padded.reading.notices).toEqual([]);
  expect((await load(lines("a,b,c", "1,2", "3,4"), abc, { short_rows: "pad" })).values[1]).toEqual(["3", "4", null]);
});

test.each([0, 30_000])("a quote needs no space before it where other separators have one (%i)", async (before) => {
  const file = `a, b, c\n${padding("1, 2, 3", before)}1,"x, y", 3\n" p,", q, r\n`;
  expect((await load(file, abc)).values.slice(before)).toEqual([
    ["1", "x, y", "3"],
    [" p,", "q", "r"],
  ]);
});

test("in a lone column, an empty quoted cell is a row and an empty line is not", async () => {
  expect((await load(lines("a", "x", "", '""', "y"), { a: "string" })).values).toEqual([["x"], [null], ["y"]]);
});

test("a tab can be pinned as it is typed", async () => {
  for (const delimiter of ["\\t", "tab"])
    expect((await load("a\tb\n1\t2\n", ab, { delimiter })).values).toEqual([["1", "2"]]);
});

test("a pin that hides the declared columns is named", async () => {
  const noticesOf = async (file, read) => (await load(file, ab, read)).reading.notices.join();
  expect(await noticesOf(lines("a;b", "1;2"), { delimiter: "," })).toMatch(/semicolons.*delimiter: ';'/);
  expect(await noticesOf(lines("Title", "Note", "a,b", "1,2"), { header_row: 2 })).toMatch(/on row 3.*header_row is 2/);
  expect(await noticesOf(lines("a,c", "1,2"), { delimiter: ",", header_row: 1 })).toMatch(
    /^The header matches 1 of 2 declared columns/,
  );
});

test("with no declared column, a wide title is passed over too", async () => {
  const file = lines("Sales,by,store,", "August,,,", "n,store,price,note", "1,x,2,y", "2,x,3,z");
  expect((await load(file, {})).reading.settled?.header_row).toBe(3);
});

test.each([
  ["plain", "1,x\n2,y\n"],
  ["a byte-order mark, CRLF and no last line end", "\ufeff1;x\r\n2;y"],
  ["a sep line and blank rows", 'sep=|\n\n"1"|x\n|\n2|y\n'],
])("with no header, the columns are in the contract's order: %s", async (_, file) => {
  const rows = [
    ["1", "x"],
    ["2", "y"],
  ];
  expect((await load(file, { b: "integer", a: "string" }, { header_row: "none" })).values).toEqual(rows);
  const { reading, values } = await load(file, {}, { header_row: "none" });
  expect([reading.columns.map(({ name }) => name), values]).toEqual([["column_1", "column_2"], rows]);
});

test("with no header, a malformed first record is the first row", async () => {
  const { values } = await load(lines('"open,x', "1", "2,y"), ab, { header_row: "none" });
  expect(values).toEqual(['"open,x', "1", ["2", "y"]]);
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { twoReadingsSchema } from "@/lib/intake/two-readings";
import { fileLoader, lines } from "@/test/load-file";
import { type DraftOptions, draftContract } from "./draft-contract";

const { scratch } = fileLoader();

async function draft(content: string, options: Partial<DraftOptions> = {}, name = "data.csv") {
  const path = join(scratch, "upload");
  writeFileSync(path, content);
  const drafted = await draftContract({ path, name }, { scratch, ...options });
  return { ...drafted, contract: parse(drafted.text) };
}

const table = (header: string, rows: number, row: (n: number) => unknown[]) =>
  lines(header, ...Array.from({ length: rows }, (_, n) => row(n).join(",")));

test("a short file gives types and preferences, and no rule that is mere chance", async () => {
  const file = lines(
    "Sales",
    "zip;day;price;paid;n;note",
    "01067;14.08.2026;1,50;yes;N/A;a",
    "48143;15.08.2026;2,25;no;3;",
  );
  const { contract, quarantined } = await draft(file, {}, "Sales 2026-08.csv.gz");
  expect(quarantined).toBe(0);
  expect(contract).toEqual({
    dataset: "sales",
    read: { missing: ["N/A"], prefer: { delimiter: ";", decimal: ",", formats: { day: "%d.%m.%Y" } } },
    columns: {
      zip: { type: "string", required: true },
      day: { type: "date", required: true },
      price: { type: "decimal", required: true, min: 0 },
      paid: { type: "boolean", true_values: ["yes"], false_values: ["no"], required: true },
      n: { type: "integer" },
      note: "string",
    },
  });
});

test("rules that nearly hold are drafted, with the rows that each would quarantine", async () => {
  const { contract, text, quarantined } = await draft(
    table("order_id,store_code,city,status,quantity,email", 400, (n) => [
      `ORD-${String(n === 7 ? 6 : n).padStart(4, "0")}`,
      n === 20 ? "x" : `S${n % 20}`,
      n === 30 ? "Twon" : `Town ${"abcdefghij"[n % 10]}`,
      n === 40 ? "shiped" : ["open", "shipped", "returned"][n % 3],
      n === 50 ? "2 pcs" : n === 51 ? "" : n % 7,
      `buyer${n}@example.org`,
    ]),
  );
  expect(contract.key).toBe("order_id");
  expect(contract.columns.email.looks_like).toBe("email");
  expect(contract.columns.order_id.pattern).toBe("ORD-[0-9]{4}");
  expect(text.match(/\S.* # would quarantine [1-9].*/g)).toEqual([
    "unique: true # would quarantine 2 rows",
    "pattern: S[0-9]+ # would quarantine 1 row",
    "same_for: [store_code] # would quarantine 1 row",
    "in: [open, returned, shipped] # would quarantine 1 row",
    "type: integer # would quarantine 1 row",
    "required: true # would quarantine 1 row",
  ]);
  expect(quarantined).toBe(7);
});

test("a rule that only the sample bears out is dropped", async () => {
  const { contract } = await draft(table("id,v", 40_000, (n) => [Math.floor((n + 1) / 50) % 2 ? 1 : n, n % 3]));
  expect(contract.columns.id).toEqual({ type: "integer", required: true });
});

test("two readings stop a draft until a pin settles them", async () => {
  const file = lines("day,n", "03/04/2026,1");
  const { readings } = twoReadingsSchema.parse(await draft(file).catch((error) => error.details));
  expect((await draft(file, { pins: [readings[1].pin] })).contract.columns.day.format).toBe("%m/%d/%Y");
});

test("any header and file name stay text", async () => {
  const file = lines('"a: #b",2026,true,twice,twice,,constructor', "x,x,x,x,x,x,x", "short");
  const { contract, quarantined } = await draft(file, {}, "x\rowner: y.csv");
  expect(Object.keys(contract.columns).sort()).toEqual(["2026", "a: #b", "constructor", "true"]);
  expect([contract.owner, quarantined]).toEqual([undefined, 1]);
});

test("short rows are padded where they are the sender's habit, and not where they are strays", async () => {
  const habit = await draft(table("n,day,note", 40, (n) => (n % 2 ? [n, "2026-08-14"] : [n, "2026-08-14", "x"])));
  expect([habit.contract.read.short_rows, habit.quarantined]).toEqual(["pad", 0]);
  const strays = await draft(table("n,day,note", 100, (n) => (n % 50 ? [n, "2026-08-14", "x"] : [n])));
  expect([strays.contract.read.short_rows, strays.quarantined]).toEqual([undefined, 2]);
});

test("a header that looks like data is pointed out, and a file can be drafted without one", async () => {
  const file = lines("MSFT,2026-08-13,39.81", "IBM,2026-08-14,36.35", "IBM,2026-08-15,36.50");
  expect((await draft(file)).text).toContain("--header-row none");
  const { contract, total, text } = await draft(file, { pins: [{ path: ["read", "header_row"], value: "none" }] });
  expect([contract.read.header_row, contract.columns.column_2.type, total]).toEqual(["none", "date", 3]);
  expect(text).not.toContain("--header-row");
});

test.each([
  [0, "append"],
  [1, "append"],
  [5001, undefined],
])("a key that counts from %i is drafted with load_mode %s", async (start, loadMode) => {
  const { contract } = await draft(table("id,v", 200, (n) => [start + n, n % 3]));
  expect([contract.key, contract.load_mode]).toEqual(["id", loadMode]);
});

test("a draft allows rounding where timestamps have digits below a microsecond", async () => {
  const { contract } = await draft("n,at\n1,2026-08-14 10:00:00.1234567\n2,2026-08-15 10:00:00.7654321\n");
  expect(contract.columns.at).toMatchObject({ type: "timestamp", allow_rounding: true });
});

import { z } from "zod";
import { copyTo, copyToParquet } from "@/lib/engine/copy";
import type { DuckDb } from "@/lib/engine/duckdb";
import { exportText } from "@/lib/intake/cell-sql";
import { literal, type Sql } from "@/lib/sql/quote";
import { type Exported, type ExportRequest, FORMULA, NUMBER, wouldRunAsFormula } from "./export-schema";
import { type Field, type Sheet, selectSheet } from "./sheet";

export async function writeSheet(
  db: DuckDb,
  sheet: Sheet,
  path: string,
  { format, raw = false }: Pick<ExportRequest, "format" | "raw">,
): Promise<Exported> {
  switch (format) {
    case "parquet":
      return { count: await copyToParquet(db, selectSheet(sheet), path, { columns: sheet.fields.length }), guarded: 0 };
    case "jsonl":
      return { count: await copyTo(db, selectSheet(sheet, jsonCell), path, "FORMAT json"), guarded: 0 };
    case "xlsx": {
      const { writeWorkbook } = await import("./write-workbook");
      return { count: await writeWorkbook(db, asText(sheet), path), guarded: 0 };
    }
    case "csv":
      return writeCsv(db, asText(sheet), path, raw);
  }
}

const jsonCell = (field: Field): Sql =>
  ["decimal", "date", "timestamp"].includes(field.type) ? exportText(field, field.value) : field.value;

const asText = ({ from, fields }: Sheet): Sheet => ({
  from,
  fields: fields.map((field) => ({
    ...field,
    value: field.joiner ? `array_to_string(${field.value}, ${literal(field.joiner)})` : exportText(field, field.value),
  })),
});

const wouldRun = (text: Sql): Sql =>
  `(regexp_matches(${text}, ${literal(FORMULA)}) AND NOT regexp_matches(${text}, ${literal(NUMBER)}))`;

async function writeCsv(db: DuckDb, { from, fields }: Sheet, path: string, raw: boolean): Promise<Exported> {
  const isText = ({ type }: Field): boolean => !raw && type === "string";
  const hasFormulaName = ({ name }: Field): boolean => !raw && wouldRunAsFormula(name);
  const cell = (field: Field): Sql => {
    const { value } = field;
    const text = isText(field) ? `CASE WHEN ${wouldRun(value)} THEN '''' || ${value} ELSE ${value} END` : value;
    // A row of one missing value would be a blank line, which readers skip.
    return fields.length === 1 ? `coalesce(${text}, '')` : text;
  };
  const headed = fields.map((field) => (hasFormulaName(field) ? { ...field, name: `'${field.name}` } : field));
  const count = await copyTo(db, selectSheet({ from, fields: headed }, cell), path, "FORMAT csv, HEADER");

  const tallies = fields.filter(isText).map(({ value }) => `count_if(${wouldRun(value)})`);
  const { cells } = await db.one(
    `SELECT list_sum([count(*) * 0, ${tallies.join(", ")}]) AS cells FROM ${from} AS r`,
    z.object({ cells: z.number() }),
  );
  return { count, guarded: cells + fields.filter(hasFormulaName).length };
}

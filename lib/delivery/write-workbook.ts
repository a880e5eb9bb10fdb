import { createReadStream, createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { ZipFile } from "yazl";
import { z } from "zod";
import { copyTo } from "@/lib/engine/copy";
import type { DuckDb } from "@/lib/engine/duckdb";
import { refused } from "@/lib/errors";
import { CHUNK_BYTES } from "@/lib/intake/file-bytes";
import { distinctNames } from "@/lib/sql/quote";
import { counted, formatCount } from "@/lib/words";
import { MOST_WORKBOOK_ROWS } from "./export-schema";
import type { Field, Sheet } from "./sheet";
import { headingXml, rowsXml } from "./sheet-xml";
import { fixedParts, SHEET_END, SHEET_PART, sheetStart } from "./workbook-parts";

const MOST_COLUMNS = 16_384;
const LONGEST_CELL = 32_767;
const WIDEST_COLUMN = 255;
const INSTEAD = "Export to .csv, .jsonl or .parquet instead.";

/** `sheet` has every value as an export spells it. DuckDB writes the rows' XML. Returns the number of rows. */
export async function writeWorkbook(db: DuckDb, sheet: Sheet, path: string): Promise<number> {
  await requireFit(db, sheet);
  const { fields } = sheet;
  const formats = [...new Set(fields.map(numberFormat))];
  const rowsPath = `${path}.rows`;
  try {
    const rows = rowsXml(sheet, (field) => formats.indexOf(numberFormat(field)));
    const count = await copyTo(db, rows, rowsPath, "FORMAT csv, HEADER false, QUOTE '', ESCAPE ''");
    const heading = await db.one(
      headingXml(distinctNames(fields.map(({ name }) => name))),
      z.object({ xml: z.string() }),
    );
    async function* sheetXml(): AsyncIterable<Buffer> {
      yield Buffer.from(sheetStart(fields.map(widthOf)) + heading.xml);
      yield* createReadStream(rowsPath, { highWaterMark: CHUNK_BYTES });
      yield Buffer.from(SHEET_END);
    }
    await zip(fixedParts(formats), Readable.from(sheetXml(), { objectMode: false }), path);
    return count;
  } finally {
    await rm(rowsPath, { force: true });
  }
}

async function zip(parts: [name: string, xml: string][], sheet: Readable, path: string): Promise<void> {
  const [archive, file] = [new ZipFile(), createWriteStream(path)];
  for (const source of [archive, sheet]) source.on("error", (error: Error) => file.destroy(error));
  for (const [name, xml] of parts) archive.addBuffer(Buffer.from(xml), name);
  archive.addReadStream(sheet, SHEET_PART, { compressionLevel: 1 });
  archive.end();
  await pipeline(archive.outputStream, file).finally(() => sheet.destroy());
}

async function requireFit(db: DuckDb, { from, fields }: Sheet): Promise<void> {
  if (fields.length > MOST_COLUMNS)
    throw refused(`A sheet holds ${formatCount(MOST_COLUMNS)} columns, and there are more. ${INSTEAD}`);
  const texts = fields.filter(({ type }) => type === "string");
  // A spreadsheet counts a character beyond U+FFFF as two.
  const lengths = texts.map(
    ({ value }) => `max(CASE WHEN strlen(${value}) > ${LONGEST_CELL}
      THEN length(regexp_replace(${value}, '[^\\x00-\\x{ffff}]', '..', 'g')) ELSE 0 END)`,
  );
  const { count, longest } = await db.one(
    `SELECT count(*) AS count, [${lengths.join(", ")}]::INTEGER[] AS longest FROM ${from} AS r`,
    z.object({ count: z.number(), longest: z.array(z.number().nullable()) }),
  );
  if (count > MOST_WORKBOOK_ROWS)
    throw refused(
      `A sheet holds ${counted(MOST_WORKBOOK_ROWS, "row")}, and there are ${formatCount(count)}. ${INSTEAD}`,
    );
  for (const [at, length] of longest.entries()) {
    if (length === null || length <= LONGEST_CELL) continue;
    throw refused(
      `A cell holds ${counted(LONGEST_CELL, "character")}, and a value of ${texts[at]?.name} has ${formatCount(length)}. ${INSTEAD}`,
    );
  }
}

const widthOf = ({ name, type }: Field): number =>
  Math.min(WIDEST_COLUMN, Math.max(type === "timestamp" ? 22 : 14, name.length + 2));

function numberFormat({ type, scale = 2 }: Field): string {
  if (type === "decimal") return scale > 0 ? `0.${"0".repeat(Math.min(scale, 30))}` : "0";
  return { string: "@", timestamp: "@", integer: "0", date: "yyyy-mm-dd", number: "General", boolean: "General" }[type];
}

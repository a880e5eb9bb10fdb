import { z } from "zod";
import { filePath } from "@/lib/engine/duckdb";
import { invalid, isLazaretError, messageOf } from "@/lib/errors";
import { literal, type Sql } from "@/lib/sql/quote";
import { exportText } from "./cell-sql";
import { cellAt, cellsUpTo } from "./csv-sql";
import { checkColumnCount } from "./limits";
import { CELL_KINDS, type CellKind, type Intake, type LoadedRows } from "./source";
import { typeRows } from "./type-rows";

/** DuckDB reads a decimal of a higher precision as DOUBLE. */
const MAX_DECIMAL_PRECISION = 38;
const UNSUPPORTED_FEATURE = /^Not implemented|unsupported|not (yet )?supported|encrypted/i;

function kindOf(type: string): CellKind {
  if (/^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\([\d, ]+\))$/.test(type)) return CELL_KINDS.number;
  return /^(DATE|TIMESTAMP[\w ]*)$/.test(type) ? CELL_KINDS.date : CELL_KINDS.text;
}

/** Text that loses nothing of the value. */
function textOf(type: string, value: Sql): Sql {
  if (/^(STRUCT|MAP|UNION)|\]$/.test(type)) return `CAST(to_json(${value}) AS VARCHAR)`;
  if (type === "TIMESTAMP WITH TIME ZONE") return exportText({ name: "", type: "timestamp" }, value);
  // Some writers leave text unmarked, as bytes.
  if (type === "BLOB") return `coalesce(TRY(decode(${value})), CAST(${value} AS VARCHAR))`;
  return `CAST(${value} AS VARCHAR)`;
}

export async function loadParquet(intake: Intake): Promise<LoadedRows> {
  try {
    return await load(intake);
  } catch (error) {
    if (isLazaretError(error) || /^(Out of Memory|INTERRUPT)/i.test(messageOf(error))) throw error;
    const cause = messageOf(error).split("\n")[0]?.replaceAll(intake.path, intake.name);
    if (UNSUPPORTED_FEATURE.test(cause?.replaceAll(intake.name, "") ?? "")) {
      throw invalid(
        `${intake.name} uses a Parquet feature that DuckDB, Lazaret's reader, does not support. Export it with default settings and no encryption. ${cause}`,
      );
    }
    throw invalid(`${intake.name} is a damaged or incomplete Parquet file. ${cause}`);
  }
}

async function load(intake: Intake): Promise<LoadedRows> {
  const { db, name, path } = intake;
  const scan = `read_parquet(${filePath(path)}, hive_partitioning = false)`;
  const columns = await db.all(`DESCRIBE FROM ${scan}`, z.object({ column_name: z.string(), column_type: z.string() }));
  checkColumnCount(name, columns.length);
  const fields = await readFields(intake);
  rejectWideDecimals(name, fields);
  const from = `${scan} AS file(${cellsUpTo(columns.length).join(", ")})`;
  const typeAt = (index: number): string => columns[index]?.column_type ?? "VARCHAR";
  const textAt = (index: number): Sql =>
    // INT96 is an instant in UTC, which DuckDB reads as a TIMESTAMP with no time zone.
    fields[index]?.isInt96 && typeAt(index) === "TIMESTAMP"
      ? textOf("TIMESTAMP WITH TIME ZONE", `timezone('UTC', ${cellAt(index)})`)
      : textOf(typeAt(index), cellAt(index));
  const sample = await db.all(
    `SELECT [${columns.map((_, index) => `coalesce(left(${textAt(index)}, 512), '')`).join(", ")}] AS cells FROM ${from} LIMIT 100`,
    z.object({ cells: z.array(z.string()) }),
  );
  // A table's snapshot holds every value as text, and says which of its columns were numbers or dates.
  const [snapshot] = await db.all(
    `SELECT TRY(decode(value)) AS kinds FROM parquet_kv_metadata(${filePath(path)}) WHERE key = 'lazaret_kinds'::BLOB`,
    z.object({ kinds: z.string().nullable() }),
  );
  return typeRows(intake, {
    from,
    hasLargeBatches: true,
    records: await db.count(`FROM ${scan}`),
    header: fields.map((field) => field.name),
    textAt,
    kindAt: (index) => literal(snapshot?.kinds?.[index] ?? kindOf(typeAt(index))),
    sample: sample.map(({ cells }) => cells),
    favoursPoint: true,
    notices: [],
    settled: {},
  });
}

interface ParquetField {
  name: string;
  isInt96: boolean;
  /** The largest precision of a decimal in this field or nested in it. */
  precision: number;
}

/** The top-level fields. A scan renames the second of `id` and `ID`, which would hide that there are two. */
async function readFields({ db, path }: Intake): Promise<ParquetField[]> {
  const [, ...nodes] = await db.all(
    `SELECT name, coalesce(num_children, 0) AS children, coalesce(type = 'INT96', false) AS "isInt96",
      coalesce(TRY_CAST(regexp_extract(logical_type, 'precision=(\\d+)', 1) AS INTEGER), "precision", 0) AS "precision"
    FROM parquet_schema(${filePath(path)})`,
    z.object({ name: z.string(), children: z.number(), isInt96: z.boolean(), precision: z.number() }),
  );
  const fields: ParquetField[] = [];
  let pendingChildCount = 0;
  for (const { children, ...node } of nodes) {
    const parent = pendingChildCount > 0 ? fields.at(-1) : undefined;
    if (parent) {
      parent.precision = Math.max(parent.precision, node.precision);
      pendingChildCount--;
    } else fields.push(node);
    pendingChildCount += children;
  }
  return fields;
}

function rejectWideDecimals(fileName: string, fields: readonly ParquetField[]): void {
  const field = fields.find(({ precision }) => precision > MAX_DECIMAL_PRECISION);
  if (!field) return;
  throw invalid(
    `The column ${field.name} of ${fileName} has a decimal of precision ${field.precision}, which cannot be read without rounding. Export it as a string, or with a precision of at most ${MAX_DECIMAL_PRECISION}.`,
  );
}

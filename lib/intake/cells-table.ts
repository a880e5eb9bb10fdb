import { rm } from "node:fs/promises";
import { copyToParquet } from "@/lib/engine/copy";
import { type DuckDb, filePath } from "@/lib/engine/duckdb";
import { ident, type Sql } from "@/lib/sql/quote";
import { keptTextAt } from "@/lib/sql/rows";
import { scratchPath } from "./file-bytes";
import type { PlacedColumn } from "./header";
import type { Intake, TextSource } from "./source";

/** With the room that DuckDB leaves in its blocks. */
const BYTES = { typedCell: 15, textCell: 6, character: 1.2 };
/** Rows of more text are as quick to keep as Parquet, in half the memory: a table takes them twice, on one thread. */
const LONG_ROW_BYTES = 300;
/** What a table may take of the memory limit. The checks need the rest. */
const MEMORY_SHARE = { usualRows: 0.75, longRows: 0.05 };

/** A record's weight, its raw text if it is malformed, and the folded texts. */
const OWN_COLUMNS = 3;

/** What a scan fills. Its rows are numbered by `rowid`, from 0. */
export interface CellsTable {
  name: Sql;
  fill(query: Sql): Promise<void>;
  drop(): Promise<void>;
}

/**
 * A table that would not fit in memory is Parquet in scratch instead. Spilled, it would be packed and unpacked again by
 * every pass over it, and a database on disk takes half as long again to fill.
 */
export function placeCellsTable(
  { db, into, scratch }: Intake,
  source: TextSource,
  placed: readonly PlacedColumn[],
): CellsTable {
  const columns = placed.filter(({ index }) => index !== null);
  const texts = columns.filter(({ type }) => type === "string");
  const isLong = rowBytes(source, texts) > LONG_ROW_BYTES;
  const width = columns.length + OWN_COLUMNS;
  const kept = placed.flatMap((column, at) =>
    column.index === null || column.type === "string" ? [] : keptTextAt(at),
  );
  const unfoldedWidth = width + kept.length;
  // To keep the order, each of several threads would hold its whole batch.
  const isSerial = db.isTooWideForThreads(width) || (isLong && source.hasLargeBatches);
  // DuckDB allows a second thread by the count of columns, and kept texts that are folded into one count once.
  const isFolded = !isSerial && db.isTooWideForThreads(unfoldedWidth);
  const share = MEMORY_SHARE[isLong && !isSerial ? "longRows" : "usualRows"];
  const store =
    source.records * rowBytes(source, columns) < share * db.memoryLimit
      ? inMemory(db, ident(`${into}_stored`))
      : inParquet(db, scratchPath(scratch), isFolded ? width : unfoldedWidth);
  const name = ident(`${into}_cells`);
  return {
    name,
    async fill(query) {
      const stored = isFolded
        ? `SELECT * EXCLUDE (${kept.join(", ")}), struct_pack(${kept.join(", ")}) AS kept FROM (${query})`
        : query;
      const fillStore = (): Promise<void> => db.withoutListJoins(() => store.fill(stored));
      await (isSerial ? db.onOneThread(fillStore) : fillStore());
      await db.run(`CREATE VIEW ${name} AS
        SELECT ${store.rowid} AS rowid, * ${isFolded ? "EXCLUDE (kept), kept.*" : ""} FROM ${store.name}`);
    },
    drop: () => db.run(`DROP VIEW ${name}`).then(store.drop),
  };
}

type Store = CellsTable & { rowid: Sql };

const inMemory = (db: DuckDb, name: Sql): Store => ({
  name,
  rowid: "rowid",
  fill: (query) => db.run(`CREATE TABLE ${name} AS ${query}`),
  drop: () => db.run(`DROP TABLE ${name}`),
});

const inParquet = (db: DuckDb, path: string, columns: number): Store => ({
  name: `read_parquet(${filePath(path)}, hive_partitioning = false)`,
  rowid: "file_row_number",
  fill: async (query) => void (await copyToParquet(db, query, path, { columns, isOwn: true })),
  drop: () => rm(path),
});

function rowBytes({ sample }: TextSource, columns: readonly PlacedColumn[]): number {
  const cellBytes = ({ type, index }: PlacedColumn): number => {
    if (type !== "string") return BYTES.typedCell;
    const characters = sample.reduce((sum, cells) => sum + (cells[index ?? -1]?.length ?? 0), 0);
    return BYTES.textCell + (BYTES.character * characters) / Math.max(sample.length, 1);
  };
  return columns.reduce((sum, column) => sum + cellBytes(column), 0);
}

import { join } from "node:path";
import type { DuckDb } from "@/lib/engine/duckdb";
import type { Reading } from "@/lib/intake/reading";
import { quarantinedRows } from "@/lib/run/stored-rows";
import type { Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { getCleanIndexFile, getIndexName, writeIndexFile } from "./index-files";
import { selectCleanIndex, selectIdentities } from "./index-sql";
import type { RecordStore } from "./record-store";

/** The rows of a file or table that is being checked. They are hashed only if something is compared with them. */
export class IncomingRecords {
  private readonly tables = new Map<string, { keyColumns: string[]; table: Sql }>();

  constructor(
    readonly store: RecordStore,
    readonly rows: Sql,
    readonly reading: Reading,
    readonly total: number,
  ) {}

  /** A table of `_row`, `_hash` and `_is_identified`. With no `keyColumns`, the hashes are of all values. */
  async hashRows(keyColumns: string[]): Promise<Sql> {
    const { store, reading, rows, tables } = this;
    const name = getIndexName(keyColumns);
    const table =
      tables.get(name)?.table ??
      (await store.createTable(
        "incoming",
        `SELECT * FROM ${selectIdentities(store.hasher, reading, keyColumns, rows)} AS hashed`,
      ));
    tables.set(name, { keyColumns, table });
    return table;
  }

  /** For a store in `db`: writes the hashes as the new run's index, so that the next check need not compute them again. */
  async saveIndex(db: DuckDb, runId: string, dir: string): Promise<void> {
    const quarantined = quarantinedRows({ dir, record: { reading: this.reading } });
    for (const { keyColumns, table } of this.tables.values()) {
      const clean = `(FROM ${table} ANTI JOIN (SELECT ${ROW} FROM ${quarantined}) USING (${ROW}))`;
      await writeIndexFile(db, selectCleanIndex(runId, clean), join(dir, getCleanIndexFile(keyColumns)));
    }
  }
}

import { foldedName } from "@/lib/column-names";
import { copyTo, ROW_GROUP } from "@/lib/engine/copy";
import type { DuckDb } from "@/lib/engine/duckdb";
import { invalid } from "@/lib/errors";
import { cellAt } from "@/lib/intake/csv-sql";
import type { CellKind } from "@/lib/intake/source";
import { ident, literal, type Sql } from "@/lib/sql/quote";

export interface TableColumn {
  name: string;
  kind: CellKind;
}

/**
 * Writes a table's rows, whose text is in `c0`, `c1`.., as a file that intake reads. Text loses nothing of any type,
 * and the kinds tell intake which columns have no spelling to settle. The same rows always give the same bytes.
 */
export async function writeSnapshot(db: DuckDb, rows: Sql, columns: TableColumn[], path: string): Promise<number> {
  const names = columns.map(({ name }) => foldedName(name));
  const twice = names.find((name, at) => names.indexOf(name) !== at);
  if (twice)
    throw invalid(`Two columns are called ${twice}, in different case or spacing. Check a view that renames one.`);
  const cells = columns.map(({ name }, at) => `r.${cellAt(at)} AS ${ident(name)}`);
  const kinds = literal(columns.map(({ kind }) => kind).join(""));
  const options = `FORMAT parquet, ROW_GROUP_SIZE ${Math.min(ROW_GROUP, Math.ceil(1e6 / columns.length))},
    WRITE_BLOOM_FILTER false, KV_METADATA {lazaret_kinds: ${kinds}}`;
  // Where a row group ends depends on how threads share the work.
  return db.onOneThread(() => copyTo(db, `SELECT ${cells.join(", ")} FROM ${rows} AS r`, path, options));
}

import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { positionOfColumn } from "@/lib/column-names";
import { copyTo, copyToParquet } from "@/lib/engine/copy";
import { filePath } from "@/lib/engine/duckdb";
import { sqlType } from "@/lib/intake/cell-sql";
import { LocalRecordStore } from "@/lib/records/local-store";
import type { RunRow } from "@/lib/run/run";
import { ident, literal, literals, type Sql } from "@/lib/sql/quote";
import { ROW, valueAt } from "@/lib/sql/rows";
import { acceptedRows, decidedRows } from "@/lib/triage/accepted-rows";
import { forgetProjection } from "@/lib/triage/projections";
import { newId } from "@/lib/workspace/ledger";
import {
  type Addition,
  type Batch,
  type BatchWriter,
  type DeliveryContext,
  decisionOf,
  namesOf,
  STAMPS,
} from "./batch";
import { type CheckpointPart, readCheckpointParts } from "./checkpoints";
import type { Reset } from "./delivery-groups";
import type { DeliveredColumn, DeliveryPart } from "./delivery-schema";

const NO_STAMPS: Sql[] = ["''", "CAST(0 AS BIGINT)", "''", "''", "CAST([] AS VARCHAR[])"];

const selectParquetFiles = (paths: string[]): Sql =>
  `read_parquet([${paths.map(filePath).join(", ")}], hive_partitioning := false)`;

/** Stages a delivery as Parquet files in scratch. */
export class FileBatchWriter implements BatchWriter {
  readonly store: LocalRecordStore;
  private readonly partPaths: Record<DeliveryPart, string[]> = { rows: [], retractions: [] };

  constructor(
    private readonly context: DeliveryContext,
    private readonly reset?: Reset,
  ) {
    this.store = new LocalRecordStore(context.workspace, context.db);
  }

  readonly readCheckpoints = async (runs: RunRow[], parts?: readonly CheckpointPart[]): Promise<Sql | null> => {
    const stored = readCheckpointParts(this.context.workspace, runs, parts);
    if (stored.length === 0) return null;
    const paths = stored.map(() => join(this.context.scratch, newId("checkpoint")));
    for (const [index, { bytes }] of stored.entries()) await writeFile(paths[index] ?? "", bytes);
    // Format 1 stored NULL as the `_seq` of a clean row.
    return `(SELECT [${literals(stored.map(({ runId }) => runId))}][CAST(file_index AS BIGINT) + 1] AS _run, ${ROW}, coalesce(_seq, 0) AS _seq,
      key_run, key_row, CAST(NULL AS UUID) AS _hash FROM ${selectParquetFiles(paths)})`;
  };

  async addRows({ run, rowNumbers, rowCount, hasCleanRows }: Addition, columns: DeliveredColumn[]): Promise<void> {
    const { workspace, db } = this.context;
    const accepted = hasCleanRows
      ? await acceptedRows(db, workspace, run)
      : `(${await decidedRows(db, workspace, run)})`;
    const isInOrder = rowNumbers === null && run.row.released + run.row.fixed === 0;
    const rows = isInOrder
      ? accepted
      : `(FROM ${accepted} ${rowNumbers ? `WHERE ${ROW} IN (${rowNumbers})` : ""} ORDER BY ${ROW})`;
    const getValue = (column: DeliveredColumn): Sql =>
      `r.${valueAt(positionOfColumn(run.record.reading.columns, column))}`;
    const stamps = [literal(run.id), `r.${ROW}`, "r._state", decisionOf(workspace, run), "r._waived"];
    const writtenCount = await this.writePart(
      "rows",
      `${selectRows(columns, getValue, stamps)} FROM ${rows} AS r`,
      columns.length,
    );
    if (writtenCount !== rowCount)
      throw new Error(`Delivery aborted: expected ${rowCount} rows for run ${run.id}, wrote ${writtenCount}.`);
    await forgetProjection(db, run.id);
  }

  async addRetractions(keys: Sql): Promise<void> {
    await this.writePart("retractions", `${keys} ORDER BY ALL`, 0);
  }

  async writeCheckpoints(rows: Sql): Promise<(runId: string, part: CheckpointPart) => Promise<Buffer | null>> {
    return async (runId, part) => {
      const path = join(this.context.scratch, newId("checkpoint"));
      // Consecutive numbers take next to no space in Parquet's second version.
      const rowCount = await copyTo(
        this.context.db,
        `SELECT ${ROW}, _seq, key_run, key_row FROM ${rows} WHERE _run = ${literal(runId)} AND _seq ${part === "clean" ? "=" : "<>"} 0 ORDER BY ${ROW}`,
        path,
        "FORMAT parquet, PARQUET_VERSION v2, COMPRESSION zstd",
      );
      return rowCount === 0 ? null : readFile(path);
    };
  }

  async finish({ columns }: Batch): Promise<Pick<Batch, "names" | "paths">> {
    // Both files are always there, so that a loader has one case.
    if (this.partPaths.rows.length === 0)
      await this.writePart("rows", `${selectRows(columns, () => "NULL", NO_STAMPS)} WHERE false`, columns.length);
    if (this.partPaths.retractions.length === 0)
      await this.addRetractions(`SELECT '' AS _run, CAST(0 AS BIGINT) AS ${ROW} WHERE false`);
    const paths = {
      rows: await this.joinParts("rows", columns.length),
      retractions: await this.joinParts("retractions", 0),
    };
    return {
      names: namesOf(columns),
      paths: this.reset ? await this.writeResetFiles(paths, this.reset, columns.length) : paths,
    };
  }

  /** Both files get columns that an ordinary delivery's lack, so that a loader which does not know resets fails on either. */
  private async writeResetFiles(
    paths: Record<DeliveryPart, string>,
    { keptRuns }: Reset,
    columnCount: number,
  ): Promise<Record<DeliveryPart, string>> {
    const { db, scratch } = this.context;
    const resetPaths = { rows: join(scratch, "reset-rows"), retractions: join(scratch, "reset-retractions") };
    const checkpoints = await this.readCheckpoints(keptRuns);
    const keptKeys = checkpoints
      ? `SELECT key_run || ':' || key_row AS _keep FROM ${checkpoints} AS kept
          ANTI JOIN ${selectParquetFiles([paths.retractions])} AS retracted ON retracted._run = key_run AND retracted.${ROW} = key_row ORDER BY key_run, key_row`
      : "SELECT '' AS _keep WHERE false";
    await copyToParquet(db, keptKeys, resetPaths.retractions, { columns: 1 });
    await copyToParquet(
      db,
      `SELECT *, true AS _lazaret_reset FROM ${selectParquetFiles([paths.rows])}`,
      resetPaths.rows,
      { columns: columnCount + STAMPS.length },
    );
    return resetPaths;
  }

  private writePart(part: DeliveryPart, rows: Sql, columnCount: number): Promise<number> {
    const path = join(this.context.scratch, `${part}-${this.partPaths[part].length}`);
    this.partPaths[part].push(path);
    return copyToParquet(this.context.db, rows, path, { columns: columnCount + STAMPS.length });
  }

  private async joinParts(part: DeliveryPart, columnCount: number): Promise<string> {
    const [paths, path] = [this.partPaths[part], join(this.context.scratch, part)];
    if (paths.length === 1) await rename(paths[0] ?? "", path);
    else
      await copyToParquet(this.context.db, `FROM ${selectParquetFiles(paths)}`, path, {
        columns: columnCount + STAMPS.length,
      });
    return path;
  }
}

function selectRows(columns: DeliveredColumn[], getValue: (column: DeliveredColumn) => Sql, stamps: Sql[]): Sql {
  const names = [...namesOf(columns), ...STAMPS];
  const cells = [...columns.map((column) => `CAST(${getValue(column)} AS ${sqlType(column)})`), ...stamps];
  return `SELECT ${cells.map((cell, index) => `${cell} AS ${ident(names[index] ?? "")}`).join(", ")}`;
}

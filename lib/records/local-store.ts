import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { DuckDb } from "@/lib/engine/duckdb";
import { getRun, type Run, type RunRow, runDir } from "@/lib/run/run";
import { cleanRows, quarantinedRows } from "@/lib/run/stored-rows";
import { ident, literal, literals, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { loadRowHistory, selectRowVersions } from "@/lib/triage/row-versions";
import { newId } from "@/lib/workspace/ledger";
import { readSetting } from "@/lib/workspace/settings";
import type { Workspace } from "@/lib/workspace/workspace";
import { createDuckDbHasher, type RowHasher } from "./identity";
import {
  getCleanIndexFile,
  getIndexName,
  getQuarantinedIndexFile,
  getRetainedIndexPath,
  removeOutdatedVersions,
  selectIndexFiles,
  writeIndexFile,
} from "./index-files";
import { listIndexSegments } from "./index-segments";
import {
  selectCleanIndex,
  selectEmptyIndex,
  selectIdentities,
  selectQuarantinedIndex,
  VERSION_COLUMNS,
} from "./index-sql";
import { IS_ACCEPTED, IS_ACCEPTED_NOW, type RecordStore } from "./record-store";

/** The records of the runs whose rows are in the workspace. A run's index is built when it is first asked for. */
export class LocalRecordStore implements RecordStore {
  readonly hasher: RowHasher;

  constructor(
    readonly workspace: Workspace,
    readonly engine: DuckDb,
  ) {
    const salt = readSetting(workspace, "record-salt", z.string());
    if (salt === undefined) throw new Error('The setting "record-salt" is missing from the workspace.');
    this.hasher = createDuckDbHasher(salt);
  }

  hasRun(run: RunRow): boolean {
    return run.cluster === null && run.has_records === 1;
  }

  async createTable(label: string, query: Sql): Promise<Sql> {
    const table = ident(newId(label));
    await this.engine.run(`CREATE TEMP TABLE ${table} AS ${query}`);
    return table;
  }

  fetchInto(table: Sql, query: Sql): Promise<void> {
    return this.engine.run(`INSERT INTO ${table} ${query}`);
  }

  async readIndex(runs: RunRow[], keyColumns: string[], { skipCleanRows } = { skipCleanRows: false }): Promise<Sql> {
    const available = runs.filter((run) => this.hasRun(run));
    const retainedPath = (run: RunRow, columns: string[]): string =>
      getRetainedIndexPath(this.workspace, run.id, getIndexName(columns));
    // Retention kept no hashes for a key that came later. Such rows are known by their values alone.
    const unkeyed = available.filter((run) => run.purged && !existsSync(retainedPath(run, keyColumns)));
    const keyed = available.filter((run) => !unkeyed.includes(run));

    const listFiles = async (run: RunRow): Promise<string[]> =>
      run.purged ? [retainedPath(run, keyColumns)] : this.buildIndexFiles(run, keyColumns);
    const { paths, extraRunIds } = await listIndexSegments(this, keyed, keyColumns, listFiles);
    const conditions = [
      ...(extraRunIds.length > 0 ? [`_run NOT IN (${literals(extraRunIds)})`] : []),
      ...(skipCleanRows ? ["_state <> 'clean'"] : []),
    ];
    const selects = [
      paths.length > 0 && `FROM ${selectIndexFiles(paths)} WHERE ${conditions.join(" AND ") || "true"}`,
      unkeyed.length > 0 &&
        `SELECT * REPLACE (false AS _is_identified) FROM ${selectIndexFiles(unkeyed.map((run) => retainedPath(run, [])))}`,
    ].filter(Boolean);
    return selects.length > 0 ? `(${selects.join(" UNION ALL ")})` : selectEmptyIndex("CAST(NULL AS UUID)");
  }

  async readAcceptedRows(row: RunRow): Promise<Sql> {
    if (row.purged)
      return `(SELECT _run, ${ROW}, _seq FROM ${await this.readIndex([row], [])} WHERE ${IS_ACCEPTED_NOW})`;
    const run = this.getRunAsOf(row);
    const history = row.released + row.fixed > 0 ? await loadRowHistory(this.engine, this.workspace, run) : null;
    const decided =
      history && `UNION ALL SELECT ${ROW}, _seq FROM ${history.table} WHERE _is_current AND ${IS_ACCEPTED}`;
    return `(SELECT ${literal(row.id)} AS _run, * FROM (SELECT ${ROW}, CAST(0 AS BIGINT) AS _seq FROM ${cleanRows(run)} ${decided ?? ""}))`;
  }

  private getRunAsOf(row: RunRow): Run {
    return { ...getRun(this.workspace, row.id), row };
  }

  private async buildIndexFiles(row: RunRow, keyColumns: string[]): Promise<string[]> {
    const { engine, hasher, workspace } = this;
    const cleanPath = join(runDir(workspace, row.id), getCleanIndexFile(keyColumns));
    const quarantinedPath = join(runDir(workspace, row.id), getQuarantinedIndexFile(keyColumns, row.head));
    if (!existsSync(cleanPath)) {
      const run = this.getRunAsOf(row);
      const identities = selectIdentities(hasher, run.record.reading, keyColumns, cleanRows(run));
      await writeIndexFile(engine, selectCleanIndex(run.id, identities), cleanPath);
    }
    if (row.clean === row.total) return [cleanPath];
    if (!existsSync(quarantinedPath)) {
      const run = this.getRunAsOf(row);
      const identify = (rows: Sql, columns?: Sql): Sql =>
        selectIdentities(hasher, run.record.reading, keyColumns, rows, columns);
      const history = await loadRowHistory(engine, workspace, run);
      const versions = history && identify(selectRowVersions(run, history), VERSION_COLUMNS);
      await writeIndexFile(
        engine,
        selectQuarantinedIndex(run.id, identify(quarantinedRows(run)), versions),
        quarantinedPath,
      );
      await removeOutdatedVersions(quarantinedPath);
    }
    return [cleanPath, quarantinedPath];
  }
}

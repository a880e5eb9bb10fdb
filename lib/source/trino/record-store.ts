import type { DuckDb } from "@/lib/engine/duckdb";
import type { Trino } from "@/lib/engine/trino";
import { scaleOf } from "@/lib/intake/cell-sql";
import type { RowHasher } from "@/lib/records/identity";
import { getIndexName } from "@/lib/records/index-files";
import {
  selectCleanIndex,
  selectEmptyIndex,
  selectIdentities,
  selectQuarantinedIndex,
  VERSION_COLUMNS,
} from "@/lib/records/index-sql";
import { IS_ACCEPTED_NOW, type RecordStore } from "@/lib/records/record-store";
import { formatCluster, getRun, type Run, type RunRow } from "@/lib/run/run";
import { literals, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { clockIn, isMissing } from "@/lib/sql/trino/cells";
import { loadRowHistory, selectRowVersions } from "@/lib/triage/row-versions";
import type { Workspace } from "@/lib/workspace/workspace";
import { cleanRowsInLake, copiedRows, workTable } from "./cluster";
import { printOf } from "./source-table";
import { download } from "./transfer";
import type { Work } from "./work";

/** The checkpoint tables of format 1 hold hashes that were made this way, so it must not change. */
const trinoHasher: RowHasher = {
  isMissing,
  hashTexts: printOf,
  toCanonicalText(column, value) {
    const text = `CAST(${column.type === "timestamp" ? clockIn(value, "UTC") : value} AS varchar)`;
    return scaleOf(column) > 0 ? `rtrim(rtrim(${text}, '0'), '.')` : text;
  },
};

/** Each run's index takes about ten stages of a query, and Trino allows 150. */
const MAX_RUNS_PER_STATEMENT = 4;

/**
 * The records of the runs on one cluster. Their index is written to a work table when it is first read: queries refer
 * to it many times, and Trino would plan and hash each reference anew.
 */
export class TrinoRecordStore implements RecordStore {
  readonly hasher: RowHasher = trinoHasher;
  readonly engine: Trino;
  private readonly indexes = new Map<string, { table: Sql | null; runIds: Set<string> }>();
  private readonly sentVersions = new Map<string, Sql | null>();

  constructor(
    readonly workspace: Workspace,
    private readonly db: DuckDb,
    private readonly work: Work,
  ) {
    this.engine = work.trino;
  }

  hasRun(run: RunRow): boolean {
    return run.cluster === formatCluster(this.work.address) && run.has_records === 1;
  }

  async createTable(label: string, query: Sql): Promise<Sql> {
    return (await this.work.create(label, query)).table;
  }

  fetchInto(table: Sql, query: Sql): Promise<void> {
    return download(this.engine, `(${query})`, this.db, table);
  }

  async readIndex(runs: RunRow[], keyColumns: string[], { skipCleanRows } = { skipCleanRows: false }): Promise<Sql> {
    const available = runs.filter((run) => this.hasRun(run));
    const indexName = getIndexName(keyColumns);
    const index = this.indexes.get(indexName) ?? { table: null, runIds: new Set() };
    this.indexes.set(indexName, index);
    const missing = available.filter(({ id }) => !index.runIds.has(id));
    // Hashing every clean row would be wasted on a query that reads only the quarantined ones.
    if (skipCleanRows && missing.length > 0 && available.length <= MAX_RUNS_PER_STATEMENT)
      return this.selectIndex(available, keyColumns, true);
    for (let start = 0; start < missing.length; start += MAX_RUNS_PER_STATEMENT) {
      const chunk = missing.slice(start, start + MAX_RUNS_PER_STATEMENT);
      const query = `SELECT * FROM ${await this.selectIndex(chunk, keyColumns, false)}`;
      if (index.table) await this.engine.run(`INSERT INTO ${index.table} ${query}`);
      else index.table = await this.createTable("index", query);
      for (const { id } of chunk) index.runIds.add(id);
    }
    if (available.length === 0) return this.selectIndex([], keyColumns, skipCleanRows);
    return `(SELECT * FROM ${index.table} WHERE _run IN (${literals(available.map(({ id }) => id))})
      ${skipCleanRows ? "AND _state <> 'clean'" : ""})`;
  }

  private async selectIndex(runs: RunRow[], keyColumns: string[], skipCleanRows: boolean): Promise<Sql> {
    const selects: Sql[] = [];
    for (const row of runs) {
      const run = { ...getRun(this.workspace, row.id), row };
      const { lake, reading } = run.record;
      if (!lake) continue;
      const identify = (rows: Sql, columns?: Sql): Sql =>
        selectIdentities(this.hasher, reading, keyColumns, rows, columns);
      const hasQuarantinedRows = row.clean < row.total;
      if (!skipCleanRows)
        selects.push(selectCleanIndex(run.id, identify(hasQuarantinedRows ? cleanRowsInLake(lake) : copiedRows(lake))));
      if (!hasQuarantinedRows) continue;
      const quarantined = `(SELECT * FROM ${copiedRows(lake)} WHERE ${ROW} IN (SELECT ${ROW} FROM ${workTable(lake.address, lake.held)}))`;
      const versions = await this.sendVersions(run);
      selects.push(
        selectQuarantinedIndex(run.id, identify(quarantined), versions && identify(versions, VERSION_COLUMNS)),
      );
    }
    return selects.length > 0 ? `(${selects.join(" UNION ALL ")})` : selectEmptyIndex("CAST(NULL AS varbinary)");
  }

  async readAcceptedRows(run: RunRow): Promise<Sql> {
    return `(SELECT _run, ${ROW}, _seq FROM ${await this.selectIndex(this.hasRun(run) ? [run] : [], [], false)} WHERE ${IS_ACCEPTED_NOW})`;
  }

  private async sendVersions(run: Run): Promise<Sql | null> {
    if (!this.sentVersions.has(run.id)) {
      const history = await loadRowHistory(this.db, this.workspace, run);
      this.sentVersions.set(
        run.id,
        history && (await this.work.send("versions", this.db, selectRowVersions(run, history))),
      );
    }
    return this.sentVersions.get(run.id) ?? null;
  }
}

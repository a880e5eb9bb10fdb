import { positionOfColumn } from "@/lib/column-names";
import { type Addition, type Batch, type BatchWriter, type DeliveryContext, namesOf } from "@/lib/delivery/batch";
import { type CheckpointPart, readCheckpointParts } from "@/lib/delivery/checkpoints";
import type { DeliveredColumn } from "@/lib/delivery/delivery-schema";
import type { RunRow } from "@/lib/run/run";
import { ident, literal, type Sql } from "@/lib/sql/quote";
import { ROW, valueAt } from "@/lib/sql/rows";
import { trinoType } from "@/lib/sql/trino/cells";
import { shownName } from "../table-name";
import { acceptedInLake } from "./accepted";
import { tableParts } from "./cluster";
import { DELIVERY, makeTarget } from "./publish-delivery";
import { TrinoRecordStore } from "./record-store";
import type { Work } from "./work";

const NO_METADATA: Sql[] = ["''", "0", "''", "''", "'[]'"];

/** Stages a delivery in work tables that the ledger does not know yet. A checkpoint there is the name of a work table. */
export class TrinoBatchWriter implements BatchWriter {
  readonly store: TrinoRecordStore;
  private readonly target: string[];
  private readonly rowSelects: Sql[] = [];
  private readonly retractionSelects: Sql[] = [];

  constructor(
    private readonly context: DeliveryContext,
    private readonly work: Work,
    table: string,
  ) {
    this.store = new TrinoRecordStore(context.workspace, context.db, work);
    this.target = tableParts(work.address, table);
  }

  readonly readCheckpoints = async (runs: RunRow[], parts: readonly CheckpointPart[]): Promise<Sql | null> => {
    const selects = readCheckpointParts(this.context.workspace, runs, parts).map(({ runId, part, bytes }) => {
      const [table, operator] = [bytes.toString(), part === "clean" ? "=" : "<>"];
      // Format 1 kept one run in a table, with the hash of each row's values in place of its decision.
      return table.endsWith('_holding"')
        ? `SELECT CAST(${literal(runId)} AS varchar) AS _run, ${ROW}, CAST(${part === "clean" ? 0 : -1} AS bigint) AS _seq, key_run, key_row, _print AS _hash
            FROM ${table} WHERE _state ${operator} 'clean'`
        : `SELECT *, CAST(NULL AS varbinary) AS _hash FROM ${table} WHERE _run = ${literal(runId)} AND _seq ${operator} 0`;
    });
    return selects.length > 0 ? `(${selects.join(" UNION ALL ")})` : null;
  };

  async addRows({ run, rowNumbers }: Addition, columns: DeliveredColumn[]): Promise<void> {
    const { workspace, db } = this.context;
    const { lake, reading } = run.record;
    if (!lake) throw new Error(`Run ${run.id} was not checked on Trino.`);
    const accepted = await acceptedInLake(workspace, db, this.work, run, lake);
    const getValue = (column: DeliveredColumn): Sql => `r.${valueAt(positionOfColumn(reading.columns, column))}`;
    const metadata = [literal(run.id), `r.${ROW}`, "r._state", "r._decision", "r._waived"];
    this.rowSelects.push(
      `${selectRows(columns, getValue, metadata)} FROM ${accepted} AS r ${rowNumbers ? `WHERE r.${ROW} IN (${rowNumbers})` : ""}`,
    );
  }

  async addRetractions(keys: Sql): Promise<void> {
    this.retractionSelects.push(keys);
  }

  async writeCheckpoints(rows: Sql): Promise<() => Promise<Buffer>> {
    const { table } = await this.work.create("checkpoint", `SELECT * FROM ${rows}`);
    return async () => Buffer.from(table);
  }

  async finish({ columns, runs }: Batch): Promise<Pick<Batch, "names" | "paths" | "lake">> {
    const { work, target } = this;
    const stage = async (
      label: string,
      selects: Sql[],
      countKey: "count" | "retracted",
      parts: string[],
    ): Promise<Sql> => {
      const expectedCount = runs.reduce((sum, run) => sum + run[countKey], 0);
      const staged = await work.create(label, selects.join(" UNION ALL "));
      if (staged.rows !== expectedCount)
        throw new Error(`Delivery aborted: expected ${expectedCount} rows in ${staged.table}, wrote ${staged.rows}.`);
      await makeTarget(work.trino, parts, staged.table);
      return staged.table;
    };
    const noRows = `${selectRows(columns, () => "NULL", NO_METADATA)} WHERE false`;
    const noKeys = `SELECT CAST('' AS varchar) AS _run, CAST(0 AS bigint) AS ${ROW} WHERE false`;
    const retractionsTarget = target.with(2, `${target[2]}_retractions`);
    const staged = {
      rows: await stage("delivery", [noRows, ...this.rowSelects], "count", target),
      retractions: await stage("retractions", [noKeys, ...this.retractionSelects], "retracted", retractionsTarget),
    };
    const tables = { rows: shownName(target), retractions: shownName(retractionsTarget) };
    return { names: namesOf(columns, [DELIVERY]), paths: null, lake: { address: work.address, staged, tables } };
  }
}

function selectRows(columns: DeliveredColumn[], getValue: (column: DeliveredColumn) => Sql, metadata: Sql[]): Sql {
  const names = namesOf(columns, [DELIVERY]);
  const cells = columns.map(
    (column, index) => `CAST(${getValue(column)} AS ${trinoType(column)}) AS ${ident(names[index] ?? "")}`,
  );
  const [run, row, state, decision, waived] = metadata;
  return `SELECT ${cells.join(", ")}, CAST(${run} AS varchar) AS _run, CAST(${row} AS bigint) AS ${ROW}, CAST(${state} AS varchar) AS _state,
    CAST(${decision} AS varchar) AS _decision, CAST(json_parse(${waived}) AS array(varchar)) AS _waived`;
}

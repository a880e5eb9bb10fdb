import { columnsOf } from "@/lib/checks/registry";
import type { Check, Contract } from "@/lib/contract/contract";
import type { IncomingRecords } from "@/lib/records/incoming-records";
import type { LocalRecordStore } from "@/lib/records/local-store";
import { createTakenKeysTable, findKeyHolders, type KeyLookup } from "@/lib/records/taken-keys";
import type { Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { otherRuns, type Place } from "./other-runs";
import { getRun, type RunRow } from "./run";
import { requireRowsHere } from "./stored-rows";

/** Looks up the keys of a file that is being checked in the other runs, and remembers which were taken. */
export class KeyGuard {
  private readonly lookup: KeyLookup;
  private readonly holdersByCheck = new Map<Check, Sql | null>();

  constructor(
    store: LocalRecordStore,
    private readonly incoming: IncomingRecords,
    place: Place,
    contract: Contract,
    /** The counted runs that the file replaces. */
    private readonly predecessors: RunRow[],
  ) {
    const readOwnIdentities = (keyColumns: string[]): Promise<Sql> => incoming.hashRows(keyColumns);
    this.lookup = { store, place, contract, reading: incoming.reading, readOwnIdentities };
  }

  async loadTakenKeys(check: Check, table: Sql): Promise<void> {
    const { store, place } = this.lookup;
    const onCluster = check.acrossRuns && otherRuns(store.workspace, place).find((run) => run.cluster && !run.purged);
    if (onCluster) requireRowsHere(getRun(store.workspace, onCluster.id), `compared with a file by ${check.id}`);
    const holders = await this.findHolders(check);
    this.holdersByCheck.set(check, holders);
    const hits =
      holders &&
      `SELECT ${ROW} FROM ${await this.incoming.hashRows(columnsOf(check))} SEMI JOIN ${holders} USING (_hash)`;
    const subject = `(FROM ${this.incoming.rows} WHERE ${hits ? `${ROW} IN (${hits})` : "false"})`;
    await createTakenKeysTable(this.lookup, check, table, subject, holders);
  }

  /** Whether a decision has accepted one of the file's keys since it was judged. Other decisions do not concern it. */
  async hasNewlyTakenKeys(): Promise<boolean> {
    for (const [check, known] of this.holdersByCheck) {
      const holders = known && (await this.findHolders(check));
      if (holders && (await this.lookup.store.engine.exists(`FROM ${holders} EXCEPT FROM ${known}`))) return true;
    }
    return false;
  }

  /** A key that a replaced run had as clean stays its own, though another run's copy was released beside it. */
  private async findHolders(check: Check): Promise<Sql | null> {
    const { store } = this.lookup;
    const holders = await findKeyHolders(this.lookup, check, () => this.incoming.hashRows(columnsOf(check)));
    if (!holders || this.predecessors.length === 0 || !(await store.engine.exists(`FROM ${holders}`))) return holders;
    const ownKeys = `SELECT _hash FROM ${await store.readIndex(this.predecessors, columnsOf(check))} WHERE _state = 'clean'`;
    return store.createTable(
      "holders",
      `FROM ${holders} WHERE _displaced_seq IS NOT NULL OR _hash NOT IN (${ownKeys})`,
    );
  }
}

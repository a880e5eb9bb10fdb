import type { Generated } from "kysely";

export type DeliveryTables = {
  deliveries: {
    dataset: string;
    number: number;
    seq: number;
    /** The entry that names the present file of rows: `seq`, until a purge erases some. */
    rows_seq: number;
    /** Until its caller has its files, it is given again in place of a new one. */
    received: Generated<number>;
  };
  /** The callers' own names for deliveries. */
  delivery_ids: { dataset: string; id: string; number: number };
  /** Which rows of a run downstream holds. Row numbers only, never a value. */
  checkpoints: {
    run: string;
    dataset: string;
    /** The run's `head` when the rows were computed, or 0 if some of them are still to be delivered. */
    head: number;
    /** Downstream holds every clean row, and none under the key of another row of the same run. */
    is_complete: number;
    /** A reset has deleted these rows downstream, and they have not been sent again. */
    needs_resend: number;
    /**
     * Parquet with `_row`, `_seq`, `key_run` and `key_row`; null for no rows. For a run on Trino, the name of the work
     * table that has them.
     */
    clean: Buffer | null;
    decided: Buffer | null;
  };
};

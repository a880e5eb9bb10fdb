import type { Generated } from "kysely";

export interface LedgerTables {
  entries: {
    seq: number;
    id: string;
    at: string;
    action: string;
    dataset: string | null;
    actor: string;
    via: string;
    step: string | null;
    reason: string | null;
    request: string | null;
    body: string;
    hash: string;
  };
  entry_runs: { run: string; seq: number };
  /** Cell values, outside the chain so that a purge can erase them. The chain holds their salted hash. */
  sealed: { run: string; seq: number; salt: Buffer; bytes: Buffer };
  contracts: { dataset: string; version: number; seq: number };
  /** Derived from the ledger, in the transaction of each entry that changes it. */
  runs: {
    id: string;
    seq: number;
    /** The latest entry that changed the run's rows or their way downstream. */
    head: number;
    dataset: string;
    /** The first of the runs that replace one another. */
    lineage: string;
    at: string;
    status: string;
    sha256: string;
    bytes: number;
    source: string | null;
    total: number;
    clean: number;
    open: number;
    released: number;
    fixed: number;
    rejected: number;
    unblocked: Generated<number>;
    replaced_by: string | null;
    purged: Generated<number>;
    /** Null for a file whose contract sets none, and for every run of format 1. */
    load_mode: "append" | "upsert" | "snapshot" | null;
    /**
     * Orders the versions of a record. It is `at`, except that a resend with no time of its own has that of the run it
     * replaces, and that the newest run moves forward when its file arrives again with a later time.
     */
    effective_at: string;
    /** The `host:port` of the Trino cluster that has its clean rows. */
    cluster: string | null;
    /** Its rows, or after retention their hashes, can still be read. */
    has_records: Generated<number>;
    /** A decision kept one of its rows in place of another run's row with the same key. */
    displaces: Generated<number>;
    /** Of its typed rows in file order. Filled in when a file with as many rows arrives. */
    content_digest: string | null;
    withdrawn: Generated<number>;
    /** 1, together with `replaced_by`, for a snapshot that a later snapshot follows. */
    superseded: Generated<number>;
  };
  /** The runs that a run replaces while it is neither blocked nor withdrawn. */
  replacements: { run: string; predecessor: string };
  settings: { name: string; value: string };
}

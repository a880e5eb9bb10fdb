/**
 * Tallies that spare Coverage from reading the whole ledger. Triggers keep them, in the transaction of each entry.
 * `digest` is that of `computeCheckDigest`, so a check whose definition changes starts at zero.
 */
export type CoverageTables = {
  /** One for each check of each contract version. */
  check_definitions: { dataset: string; version: number; id: string; digest: string };
  /** Over the runs that are not withdrawn, and are either not replaced or superseded. */
  check_totals: { dataset: string; id: string; digest: string; runs: number; failures: number };
  /** One for each check that failed in a run, whatever that run's state. */
  check_failures: { run: string; id: string; dataset: string; digest: string; at: string; waived: number };
  /** The change in a run's open row count on a day, in UTC, whatever that run's state. */
  open_changes: { day: string; run: string; dataset: string; change: number };
};

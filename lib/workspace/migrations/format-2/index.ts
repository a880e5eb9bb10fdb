import type { Database } from "better-sqlite3";
import { migrateCheckpoints } from "./checkpoints";
import { migrateCoverage } from "./coverage";
import { migrateRuns } from "./runs";

/** One file for each concern. They run in this order, within one transaction. */
const STEPS: readonly ((sqlite: Database) => void)[] = [
  // Later steps read the columns that this one adds.
  migrateRuns,
  migrateCheckpoints,
  migrateCoverage,
];

export function migrateToFormat2(sqlite: Database): void {
  for (const step of STEPS) step(sqlite);
}

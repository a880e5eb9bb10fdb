import type { Database } from "better-sqlite3";

/** Format 1 kept one row for each lineage. Its blobs keep their layout. */
export function migrateCheckpoints(sqlite: Database): void {
  sqlite.exec(`
    CREATE TABLE checkpoints (
      run TEXT PRIMARY KEY REFERENCES runs, dataset TEXT NOT NULL, head INTEGER NOT NULL, is_complete INTEGER NOT NULL,
      needs_resend INTEGER NOT NULL DEFAULT 0, decided BLOB, clean BLOB
    ) STRICT;
    CREATE INDEX checkpoints_by_dataset ON checkpoints (dataset, run, head, is_complete, needs_resend);
    INSERT INTO checkpoints SELECT run, dataset, head, 1, 0, decided, clean FROM holdings;
    DROP TABLE holdings;
  `);
}

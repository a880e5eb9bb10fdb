import type { Database } from "better-sqlite3";

export function migrateRuns(sqlite: Database): void {
  sqlite.exec(`
    ALTER TABLE runs ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE runs ADD COLUMN superseded INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE runs ADD COLUMN load_mode TEXT;
    ALTER TABLE runs ADD COLUMN cluster TEXT;
    ALTER TABLE runs ADD COLUMN has_records INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE runs ADD COLUMN displaces INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE runs ADD COLUMN content_digest TEXT;
    ALTER TABLE runs ADD COLUMN effective_at TEXT NOT NULL DEFAULT '';
    UPDATE runs SET effective_at = iif(source IS NULL, (SELECT at FROM runs AS first WHERE first.id = runs.lineage), at);
    UPDATE runs SET cluster = (
      SELECT (body ->> '$.lake.address.host') || ':' || (body ->> '$.lake.address.port') FROM entries WHERE seq = runs.seq
    ) WHERE source IS NOT NULL;
    UPDATE runs SET has_records = 0 WHERE purged = 1 OR (cluster IS NOT NULL AND replaced_by IS NOT NULL);

    CREATE TABLE replacements (
      run TEXT NOT NULL REFERENCES runs, predecessor TEXT NOT NULL REFERENCES runs, PRIMARY KEY (run, predecessor)
    ) STRICT, WITHOUT ROWID;
    INSERT INTO replacements
      SELECT later.id, earlier.id FROM runs AS later
      JOIN runs AS earlier ON earlier.lineage = later.lineage AND earlier.seq < later.seq
      LEFT JOIN runs AS successor ON successor.id = earlier.replaced_by
      WHERE successor.seq IS NULL OR successor.seq >= later.seq;

    INSERT INTO settings VALUES ('record-salt', json_quote(hex(randomblob(8))));
  `);
}

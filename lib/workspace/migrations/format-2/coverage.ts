import type { Database } from "better-sqlite3";
import { computeCheckDigest } from "../../check-digest";

const buildIsCounted = (run: string): string =>
  `(${run}.withdrawn = 0 AND (${run}.replaced_by IS NULL OR ${run}.superseded = 1))`;

/** Adds the run `NEW` to `check_totals` where `sign` is 1, and subtracts it where `sign` is -1. */
const buildTotalsUpdate = (sign: string): string => `
  INSERT INTO check_totals SELECT dataset, id, digest, ${sign}, ${sign} * failed FROM evaluated_checks WHERE run = NEW.id
  ON CONFLICT DO UPDATE SET runs = runs + excluded.runs, failures = failures + excluded.failures;`;

// Format 1 deleted the tallies of a replaced run. They now stay and are filtered on reading, so that it can be restored.
const SCHEMA_SQL = `
DROP TRIGGER tally_run;
DROP TRIGGER untally_replaced;
DROP TRIGGER untally_purged;
DROP INDEX check_failures_waived;
ALTER TABLE check_totals RENAME COLUMN rule TO digest;
ALTER TABLE check_failures RENAME COLUMN rule TO digest;
CREATE INDEX check_failures_waived ON check_failures (dataset, id, digest, at, waived) WHERE waived > 0;

CREATE TABLE check_definitions (
  dataset TEXT NOT NULL, version INTEGER NOT NULL, id TEXT NOT NULL, digest TEXT NOT NULL, PRIMARY KEY (dataset, version, id)
) STRICT, WITHOUT ROWID;

CREATE VIEW evaluated_checks AS
  SELECT runs.id AS run, runs.dataset, runs.at, definition.id, definition.digest, result.value ->> 'failed' AS failed
  FROM runs CROSS JOIN entries ON entries.seq = runs.seq
  CROSS JOIN json_each(entries.body, '$.checks') AS result
  CROSS JOIN check_definitions AS definition ON definition.dataset = runs.dataset
    AND definition.version = entries.body ->> 'contractVersion' AND definition.id = result.value ->> 'id'
  WHERE result.value ->> 'status' <> 'not_run'
    AND (result.value ->> 'level' = 'file' OR result.value ->> 'not_judged' < runs.total);

CREATE TRIGGER tally_run AFTER INSERT ON runs BEGIN
  ${buildTotalsUpdate(buildIsCounted("NEW"))}
  INSERT INTO check_failures SELECT run, id, dataset, digest, at, 0 FROM evaluated_checks WHERE run = NEW.id AND failed > 0;
  INSERT INTO open_changes SELECT substr(min(NEW.at, at), 1, 10), NEW.id, NEW.dataset, NEW.open FROM entries WHERE seq = NEW.head;
END;
CREATE TRIGGER retally_run AFTER UPDATE OF replaced_by, withdrawn, superseded ON runs
WHEN ${buildIsCounted("NEW")} <> ${buildIsCounted("OLD")} BEGIN
  ${buildTotalsUpdate(`(${buildIsCounted("NEW")} - ${buildIsCounted("OLD")})`)}
END;`;

const BACKFILL_SQL = `
DELETE FROM check_totals;
INSERT INTO check_totals SELECT dataset, id, digest, count(*), sum(failed) FROM evaluated_checks
WHERE run IN (SELECT id FROM runs WHERE ${buildIsCounted("runs")}) GROUP BY dataset, id, digest;

DELETE FROM check_failures;
INSERT INTO check_failures SELECT run, id, dataset, digest, at, 0 FROM evaluated_checks WHERE failed > 0;
UPDATE check_failures SET waived = waivers.row_count FROM (
  SELECT part.value ->> 'run' AS run, waiver.value ->> 0 AS id, sum(waiver.value ->> 1) AS row_count
  FROM entries, json_each(body, '$.parts') AS part, json_each(part.value, '$.waived') AS waiver
  WHERE action IN ('release', 'carry') AND seq NOT IN (SELECT body ->> '$.undoes.seq' FROM entries WHERE action = 'undo')
  GROUP BY 1, 2
) AS waivers WHERE check_failures.run = waivers.run AND check_failures.id = waivers.id;

DELETE FROM open_changes;
INSERT INTO open_changes SELECT substr(at, 1, 10), run, dataset, sum(change) FROM (
  SELECT min(runs.at, entries.at) AS at, runs.id AS run, runs.dataset, body ->> '$.counts.open' AS change
  FROM runs JOIN entries USING (seq)
  UNION ALL
  SELECT at, part.value ->> 'run', dataset, -(SELECT sum(value) FROM json_each(part.value, '$.moved'))
  FROM entries, json_each(body, '$.parts') AS part WHERE part.value -> 'moved' IS NOT NULL
) GROUP BY 1, 2;`;

/** Keys the coverage tallies by each check's digest in place of its rule text, and rebuilds them from the ledger. */
export function migrateCoverage(sqlite: Database): void {
  sqlite.exec(SCHEMA_SQL);
  sqlite.function("compute_check_digest", (json) => computeCheckDigest(JSON.parse(json)));
  sqlite.exec(`
    INSERT INTO check_definitions SELECT contracts.dataset, version, value ->> 'id', compute_check_digest(value)
    FROM contracts JOIN entries USING (seq), json_each(body, '$.contract.checks')`);
  sqlite.exec(BACKFILL_SQL);
}

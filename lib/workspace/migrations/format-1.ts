/** The schema of workspace format 1. It is released, so this text never changes. */
export const FORMAT_1_SQL = `
CREATE TABLE entries (
  seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, at TEXT NOT NULL, action TEXT NOT NULL, dataset TEXT,
  actor TEXT NOT NULL, via TEXT NOT NULL, step TEXT, reason TEXT, request TEXT, body TEXT NOT NULL, hash TEXT NOT NULL
) STRICT;
CREATE INDEX entries_by_dataset ON entries (dataset, seq);
CREATE INDEX entries_by_actor ON entries (actor, seq);
CREATE INDEX entries_by_action ON entries (action, seq);
CREATE INDEX entries_by_step ON entries (step, seq) WHERE step IS NOT NULL;
CREATE INDEX entries_by_time ON entries (at);
CREATE UNIQUE INDEX entries_by_request ON entries (request) WHERE request IS NOT NULL;
CREATE TRIGGER entries_never_change BEFORE UPDATE ON entries BEGIN SELECT RAISE(ABORT, 'The ledger is append-only.'); END;
CREATE TRIGGER entries_never_go BEFORE DELETE ON entries BEGIN SELECT RAISE(ABORT, 'The ledger is append-only.'); END;

CREATE TABLE entry_runs (run TEXT NOT NULL, seq INTEGER NOT NULL REFERENCES entries, PRIMARY KEY (run, seq)) STRICT, WITHOUT ROWID;
CREATE INDEX entry_runs_by_entry ON entry_runs (seq);

CREATE TABLE sealed (
  run TEXT NOT NULL, seq INTEGER NOT NULL REFERENCES entries, salt BLOB NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (run, seq)
) STRICT;
CREATE INDEX sealed_by_entry ON sealed (seq);

CREATE TABLE contracts (
  dataset TEXT NOT NULL, version INTEGER NOT NULL, seq INTEGER NOT NULL REFERENCES entries, PRIMARY KEY (dataset, version)
) STRICT, WITHOUT ROWID;

CREATE TABLE runs (
  id TEXT PRIMARY KEY, seq INTEGER NOT NULL UNIQUE REFERENCES entries, head INTEGER NOT NULL, dataset TEXT NOT NULL,
  lineage TEXT NOT NULL, at TEXT NOT NULL, status TEXT NOT NULL, sha256 TEXT NOT NULL, bytes INTEGER NOT NULL, source TEXT,
  total INTEGER NOT NULL, clean INTEGER NOT NULL, open INTEGER NOT NULL,
  released INTEGER NOT NULL, fixed INTEGER NOT NULL, rejected INTEGER NOT NULL,
  unblocked INTEGER NOT NULL DEFAULT 0, replaced_by TEXT, purged INTEGER NOT NULL DEFAULT 0,
  CONSTRAINT balance CHECK (
    total = clean + open + released + fixed + rejected AND min(clean, open, released, fixed, rejected) >= 0
  )
) STRICT;
CREATE INDEX runs_by_dataset ON runs (dataset, at, seq);
CREATE INDEX runs_by_size ON runs (dataset, bytes);
CREATE INDEX runs_by_lineage ON runs (lineage);

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE rules (
  id TEXT PRIMARY KEY, dataset TEXT NOT NULL, seq INTEGER NOT NULL REFERENCES entries, expires TEXT NOT NULL,
  from_run TEXT, revoked_seq INTEGER REFERENCES entries, salt BLOB, bytes BLOB
) STRICT;
CREATE INDEX rules_by_dataset ON rules (dataset, seq);

CREATE TABLE rule_uses (
  rule TEXT NOT NULL REFERENCES rules, run TEXT NOT NULL, at TEXT NOT NULL, decision TEXT, count INTEGER NOT NULL, refusal TEXT,
  PRIMARY KEY (rule, run)
) STRICT, WITHOUT ROWID;
CREATE INDEX rule_uses_by_run ON rule_uses (run);

CREATE TABLE incidents (
  id TEXT PRIMARY KEY, seq INTEGER NOT NULL UNIQUE REFERENCES entries, thread TEXT NOT NULL, dataset TEXT NOT NULL,
  subject TEXT NOT NULL, run TEXT UNIQUE, file TEXT, runbook_version INTEGER NOT NULL, severity TEXT NOT NULL,
  summary TEXT NOT NULL, detail TEXT, status TEXT NOT NULL, owner TEXT, since TEXT NOT NULL, opened_at TEXT NOT NULL,
  acknowledged_at TEXT, resolved_at TEXT, announce_by TEXT
) STRICT;
CREATE INDEX incidents_by_dataset ON incidents (dataset, seq);
CREATE INDEX incidents_unresolved ON incidents (dataset) WHERE resolved_at IS NULL;
CREATE INDEX incidents_unannounced ON incidents (announce_by) WHERE announce_by IS NOT NULL;

CREATE TABLE incident_entries (
  incident TEXT NOT NULL REFERENCES incidents, seq INTEGER NOT NULL REFERENCES entries, PRIMARY KEY (incident, seq)
) STRICT, WITHOUT ROWID;

CREATE TABLE alerts (
  seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, incident TEXT NOT NULL REFERENCES incidents,
  thread TEXT NOT NULL, kind TEXT NOT NULL, body TEXT NOT NULL
) STRICT;
CREATE INDEX alerts_by_incident ON alerts (incident);
CREATE INDEX alerts_by_thread ON alerts (thread);

CREATE TABLE channels (
  id TEXT PRIMARY KEY, kind TEXT NOT NULL, label TEXT NOT NULL, target TEXT NOT NULL, datasets TEXT NOT NULL,
  min_severity TEXT NOT NULL, added_at TEXT NOT NULL, quiet_until TEXT NOT NULL DEFAULT '', leased_until TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE TABLE outbox (
  alert INTEGER NOT NULL REFERENCES alerts ON DELETE CASCADE, channel TEXT NOT NULL REFERENCES channels ON DELETE CASCADE,
  state TEXT NOT NULL DEFAULT 'waiting', attempts INTEGER NOT NULL DEFAULT 0, due_at TEXT NOT NULL, tried_at TEXT, error TEXT,
  owed TEXT, PRIMARY KEY (alert, channel)
) STRICT, WITHOUT ROWID;
CREATE INDEX outbox_by_channel ON outbox (channel, state, alert);

CREATE TABLE deliveries (
  dataset TEXT NOT NULL, number INTEGER NOT NULL, seq INTEGER NOT NULL UNIQUE REFERENCES entries,
  rows_seq INTEGER NOT NULL REFERENCES entries, received INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (dataset, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE delivery_ids (
  dataset TEXT NOT NULL, id TEXT NOT NULL, number INTEGER NOT NULL, PRIMARY KEY (dataset, id),
  FOREIGN KEY (dataset, number) REFERENCES deliveries
) STRICT, WITHOUT ROWID;

CREATE TABLE holdings (
  lineage TEXT PRIMARY KEY, dataset TEXT NOT NULL, run TEXT NOT NULL REFERENCES runs, head INTEGER NOT NULL,
  decided BLOB, clean BLOB
) STRICT;
CREATE INDEX holdings_by_dataset ON holdings (dataset, lineage, run, head);

CREATE TABLE people (
  id TEXT PRIMARY KEY, createdAt TEXT NOT NULL, updatedAt TEXT NOT NULL, name TEXT NOT NULL, email TEXT NOT NULL UNIQUE, emailVerified INTEGER NOT NULL, image TEXT, role TEXT NOT NULL
) STRICT;

CREATE TABLE sessions (
  id TEXT PRIMARY KEY, createdAt TEXT NOT NULL, updatedAt TEXT NOT NULL, userId TEXT NOT NULL REFERENCES people ON DELETE CASCADE, token TEXT NOT NULL UNIQUE, expiresAt TEXT NOT NULL,
  ipAddress TEXT, userAgent TEXT
) STRICT;
CREATE INDEX sessions_by_person ON sessions (userId);

CREATE TABLE credentials (
  id TEXT PRIMARY KEY, createdAt TEXT NOT NULL, updatedAt TEXT NOT NULL, userId TEXT NOT NULL REFERENCES people ON DELETE CASCADE, providerId TEXT NOT NULL, accountId TEXT NOT NULL, password TEXT,
  accessToken TEXT, refreshToken TEXT, idToken TEXT, accessTokenExpiresAt TEXT, refreshTokenExpiresAt TEXT, scope TEXT,
  UNIQUE (providerId, accountId)
) STRICT;
CREATE INDEX credentials_by_person ON credentials (userId);

CREATE TABLE verifications (id TEXT PRIMARY KEY, createdAt TEXT NOT NULL, updatedAt TEXT NOT NULL, identifier TEXT NOT NULL, value TEXT NOT NULL, expiresAt TEXT NOT NULL) STRICT;

CREATE TABLE names (folded TEXT PRIMARY KEY, email TEXT NOT NULL) STRICT;

CREATE TABLE invitations (
  id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, email TEXT NOT NULL UNIQUE, name TEXT NOT NULL, role TEXT NOT NULL,
  person TEXT REFERENCES people ON DELETE CASCADE, issuer TEXT REFERENCES people ON DELETE CASCADE, expires TEXT NOT NULL
) STRICT;

CREATE TABLE tokens (
  id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, person TEXT NOT NULL REFERENCES people ON DELETE CASCADE, name TEXT NOT NULL, role TEXT NOT NULL,
  created TEXT NOT NULL, expires TEXT, used TEXT
) STRICT;

CREATE TABLE check_totals (
  dataset TEXT NOT NULL, id TEXT NOT NULL, rule TEXT NOT NULL, runs INTEGER NOT NULL, failures INTEGER NOT NULL,
  PRIMARY KEY (dataset, id, rule)
) STRICT, WITHOUT ROWID;

CREATE TABLE check_failures (
  run TEXT NOT NULL, id TEXT NOT NULL, dataset TEXT NOT NULL, rule TEXT NOT NULL, at TEXT NOT NULL, waived INTEGER NOT NULL,
  PRIMARY KEY (run, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX check_failures_waived ON check_failures (dataset, id, rule, at, waived) WHERE waived > 0;

CREATE TABLE open_changes (
  day TEXT NOT NULL, run TEXT NOT NULL, dataset TEXT NOT NULL, change INTEGER NOT NULL, PRIMARY KEY (day, run)
) STRICT, WITHOUT ROWID;
CREATE INDEX open_changes_by_run ON open_changes (run);

CREATE INDEX runs_waiting ON runs (dataset, at) WHERE open > 0;

CREATE TRIGGER tally_run AFTER INSERT ON runs BEGIN
  
  INSERT INTO check_totals SELECT NEW.dataset, id, rule, 1, 1 * failed FROM (
  SELECT value ->> 'id' AS id, value ->> 'rule' AS rule, value ->> 'failed' AS failed
  FROM json_each((SELECT body FROM entries WHERE seq = NEW.seq), '$.checks')
  WHERE value ->> 'status' <> 'not_run' AND (value ->> 'level' = 'file' OR value ->> 'not_judged' < NEW.total)) WHERE true
  ON CONFLICT DO UPDATE SET runs = runs + excluded.runs, failures = failures + excluded.failures;
  INSERT INTO check_failures SELECT NEW.id, id, NEW.dataset, rule, NEW.at, 0 FROM (
  SELECT value ->> 'id' AS id, value ->> 'rule' AS rule, value ->> 'failed' AS failed
  FROM json_each((SELECT body FROM entries WHERE seq = NEW.seq), '$.checks')
  WHERE value ->> 'status' <> 'not_run' AND (value ->> 'level' = 'file' OR value ->> 'not_judged' < NEW.total)) WHERE failed > 0;
  
  INSERT INTO open_changes SELECT substr(min(NEW.at, at), 1, 10), NEW.id, NEW.dataset, NEW.open FROM entries WHERE seq = NEW.head
  ON CONFLICT DO UPDATE SET change = change + excluded.change;
END;
CREATE TRIGGER tally_open AFTER UPDATE OF open ON runs WHEN NEW.open <> OLD.open BEGIN
  
  INSERT INTO open_changes SELECT substr(at, 1, 10), NEW.id, NEW.dataset, NEW.open - OLD.open FROM entries WHERE seq = NEW.head
  ON CONFLICT DO UPDATE SET change = change + excluded.change;
END;
CREATE TRIGGER tally_waivers AFTER INSERT ON entries WHEN NEW.action IN ('release', 'carry') BEGIN
  
  UPDATE check_failures SET waived = waived + 1 * (waiver.value ->> 1)
  FROM json_each(NEW.body, '$.parts') AS part, json_each(part.value, '$.waived') AS waiver
  WHERE check_failures.run = part.value ->> 'run' AND check_failures.id = waiver.value ->> 0;
END;
CREATE TRIGGER untally_waivers AFTER INSERT ON entries WHEN NEW.action = 'undo' BEGIN
  
  UPDATE check_failures SET waived = waived + -1 * (waiver.value ->> 1)
  FROM json_each((SELECT body FROM entries WHERE seq = NEW.body ->> '$.undoes.seq'), '$.parts') AS part, json_each(part.value, '$.waived') AS waiver
  WHERE check_failures.run = part.value ->> 'run' AND check_failures.id = waiver.value ->> 0;
END;
CREATE TRIGGER untally_replaced AFTER UPDATE OF replaced_by ON runs WHEN OLD.replaced_by IS NULL BEGIN
  
  INSERT INTO check_totals SELECT NEW.dataset, id, rule, -1, -1 * failed FROM (
  SELECT value ->> 'id' AS id, value ->> 'rule' AS rule, value ->> 'failed' AS failed
  FROM json_each((SELECT body FROM entries WHERE seq = NEW.seq), '$.checks')
  WHERE value ->> 'status' <> 'not_run' AND (value ->> 'level' = 'file' OR value ->> 'not_judged' < NEW.total)) WHERE true
  ON CONFLICT DO UPDATE SET runs = runs + excluded.runs, failures = failures + excluded.failures;
  DELETE FROM check_failures WHERE run = NEW.id;
  DELETE FROM open_changes WHERE run = NEW.id;
END;
CREATE TRIGGER untally_purged AFTER UPDATE OF purged ON runs WHEN NEW.open > 0 BEGIN
  DELETE FROM open_changes WHERE run = NEW.id;
END;
`;

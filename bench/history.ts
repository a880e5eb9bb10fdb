import { join } from "node:path";
import { fillMonth } from "@/lib/demo/fill-month";
import { loadDemo } from "@/lib/demo/load-demo";
import { DAY } from "@/lib/time";
import { formatCount } from "@/lib/words";
import { Workspace } from "@/lib/workspace/workspace";
import { Lazaret } from "@/test/server";
import { type Line, median, milliseconds, quantile } from "./measure";

const DATASETS = 50;
const RUNS = 20_000;
const ENTRIES = 1_000_000;
const SAMPLES = 20;

/**
 * Copies of the demo's entries, with their derived rows: 400 nights of 50 feeds, each run with an incident and 49
 * decisions. The copies have no files and no valid hash, which these pages do not read.
 */
const COPIES = `
CREATE TEMP TABLE model AS SELECT row_number() OVER (ORDER BY runs.seq) - 1 AS nth, runs.*, body
  FROM runs JOIN entries USING (seq) WHERE runs.dataset = 'payments' AND status = 'quarantined' AND open = 0;
CREATE TEMP TABLE model_decision AS SELECT row_number() OVER (ORDER BY seq) - 1 AS nth, entries.*, run
  FROM entries JOIN entry_runs USING (seq) WHERE action IN ('release', 'fix', 'reject') AND entries.dataset <> 'orders';
CREATE TEMP TABLE base AS SELECT max(seq) + 1 AS seq, (SELECT count(*) FROM model) AS models,
  (SELECT count(*) FROM model_decision) AS decisions FROM entries;
CREATE TEMP TABLE copy AS WITH RECURSIVE count(n) AS (VALUES (0) UNION ALL SELECT n + 1 FROM count LIMIT ${RUNS})
  SELECT n, 'r-' || n AS id, 'feed_' || (n % ${DATASETS}) AS dataset, seq + ${DATASETS} + n * ${ENTRIES / RUNS} AS seq,
    n % models AS nth, strftime('%FT%R:%fZ', 'now', ((n - ${RUNS}) * 1.0 / ${DATASETS}) || ' days') AS at FROM count, base;
CREATE TEMP TABLE turn AS WITH RECURSIVE count(k) AS (VALUES (1) UNION ALL SELECT k + 1 FROM count LIMIT ${ENTRIES / RUNS - 1})
  SELECT k FROM count;
CREATE INDEX temp.model_decision_by_nth ON model_decision (nth);

INSERT INTO entries SELECT base.seq + n, 'c-' || n, copy.at, action, copy.dataset, actor, via, step, reason, NULL,
    json_set(body, '$.version', 1, '$.contract.dataset', copy.dataset), hash
  FROM base, copy, contracts JOIN entries ON entries.seq = contracts.seq
  WHERE n < ${DATASETS} AND contracts.dataset = 'payments' AND version = 2;
INSERT INTO contracts SELECT dataset, 1, base.seq + n FROM base, copy WHERE n < ${DATASETS};
INSERT INTO check_definitions SELECT copy.dataset, 1, definition.id, digest FROM copy, check_definitions AS definition
  WHERE n < ${DATASETS} AND definition.dataset = 'payments' AND version = 2;

INSERT INTO entries SELECT * FROM (
  SELECT copy.seq, copy.id, copy.at, 'run', copy.dataset, 'nightly-load', 'api', NULL, NULL, NULL,
    json_set(body, '$.at', copy.at, '$.contractVersion', 1), sha256 FROM copy JOIN model USING (nth)
  UNION ALL
  SELECT copy.seq + k, 'd-' || (copy.seq + k), copy.at, action, copy.dataset, 'analyst-' || (n % 23), via, step, reason, NULL,
    replace(body, run, copy.id), hash FROM base, copy, turn JOIN model_decision ON model_decision.nth = (n + k) % decisions
) ORDER BY 1;
INSERT INTO entry_runs SELECT id, seq FROM copy UNION ALL SELECT id, seq + k FROM copy, turn;

INSERT INTO runs (id, seq, head, dataset, lineage, at, effective_at, status, sha256, bytes, source, total, clean, open, released, fixed, rejected)
  SELECT copy.id, copy.seq, copy.seq, copy.dataset, copy.id, copy.at, copy.at, status, hex(randomblob(32)), bytes, NULL,
  total, clean, total - clean, 0, 0, 0 FROM copy JOIN model USING (nth);
UPDATE runs SET open = 0, rejected = open WHERE id IN (SELECT id FROM copy WHERE n % 41 > 0);
UPDATE check_failures SET waived = 1 WHERE run IN (SELECT id FROM copy WHERE n % 3 = 0);
INSERT INTO incidents SELECT 'i-' || n, copy.seq + 1, 'i-' || n, copy.dataset, subject, copy.id, file, 1, severity, summary, NULL,
    iif(n % 41 > 0, 'resolved', 'open'), owner, copy.at, copy.at, NULL,
    iif(n % 41 > 0, strftime('%FT%R:%fZ', copy.at, (n % 29) || ' minutes'), NULL), NULL
  FROM copy JOIN model USING (nth) JOIN incidents ON incidents.run = model.id;
`;

async function buildHistory(folder: string): Promise<string> {
  const workspace = Workspace.open(folder);
  try {
    await loadDemo(workspace);
    await fillMonth(workspace);
    const { sqlite } = workspace;
    sqlite.pragma("cache_size = -500000");
    workspace.transaction(() => sqlite.exec(COPIES));
    const count = (what: string): string => formatCount(Number(sqlite.prepare(`SELECT ${what}`).pluck().get()));
    return `${count("count(DISTINCT dataset) FROM runs")} datasets, ${count("count(*) FROM runs")} runs, ${count("count(*) FROM entries")} entries`;
  } finally {
    workspace.close();
  }
}

/** Whole pages over HTTP, from the request to the last byte of their HTML. */
export async function* history(folder: string): AsyncGenerator<Line> {
  const workspace = join(folder, "workspace");
  yield [await buildHistory(workspace), "Median, ms", "p95, ms"];
  const lazaret = await new Lazaret(workspace, { LAZARET_LOG_LEVEL: "warn" }).start();
  const daysAgo = (days: number): string => new Date(Date.now() - days * DAY).toISOString().slice(0, 10);
  const pages = {
    Home: "/",
    Coverage: "/coverage",
    "Coverage, 365 days": "/coverage?days=365",
    "A dataset's coverage": "/datasets/feed_7/coverage",
    Log: "/log",
    "Log of a person and a dataset": "/log?actor=analyst-3&dataset=feed_7",
    "Log of a day long ago": `/log?from=${daysAgo(300)}&to=${daysAgo(300)}`,
    "Log up to a day long ago": `/log?to=${daysAgo(300)}`,
    "Log of an action on a day": `/log?action=fix&from=${daysAgo(300)}&to=${daysAgo(300)}`,
    "Log that nothing matches": "/log?action=fix&step=Resolve&actor=nightly-load",
    "Log of an action that a step never has": "/log?action=fix&step=Detect",
  };
  const load = async (path: string): Promise<void> => {
    const response = await fetch(lazaret.origin + path, { headers: { authorization: `Bearer ${lazaret.token}` } });
    await response.text();
    if (!response.ok || response.redirected) throw new Error(`${path} answered ${response.status}.\n${lazaret.log}`);
  };
  try {
    for (const [name, path] of Object.entries(pages)) {
      const times: number[] = [];
      for (let turn = 0; turn < SAMPLES; turn++) times.push(await milliseconds(() => load(path)));
      yield [name, Math.round(median(times)), Math.round(quantile(times, 0.95))];
    }
  } finally {
    await lazaret.stop();
  }
}

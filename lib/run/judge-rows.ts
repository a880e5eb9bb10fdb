import { compileRowChecks, PASS, type RowCheck } from "@/lib/checks/compile";
import type { Setting } from "@/lib/checks/scope";
import { suspectsOf } from "@/lib/checks/suspects";
import { failed, judged, verdictOf } from "@/lib/checks/verdicts";
import type { DuckDb } from "@/lib/engine/duckdb";
import { duckdb } from "@/lib/sql/dialect";
import { literal, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { buildLookups, listCrossRunNeeds, loadNeeds, type Surroundings } from "./build-lookups";
import { historyRuns } from "./other-runs";
import type { CheckResult } from "./report-schema";
import { checkResults, tally } from "./results";
import { rowSet } from "./row-set";
import { withinTimeLimit } from "./time-limit";

/** The rows that may not pass every check, in file order, with their verdicts. */
export const FLAGGED: Sql = "flagged";

export interface Judgement {
  setting: Setting;
  total: number;
  /** The row checks that ran. Their lookups and `FLAGGED` are in the database. */
  checks: RowCheck[];
  skipped: string[];
  results: CheckResult[];
  quarantined: number;
  notices: string[];
}

/**
 * Gives every row of the relation `rows` a verdict for every check. One pass over the file finds the few rows that
 * may fail, and only those are judged in full. The rows that `alsoFlag` selects are flagged even if they pass.
 */
export async function judgeRows(
  db: DuckDb,
  rows: Sql,
  total: number,
  surroundings: Surroundings,
  alsoFlag?: Sql,
): Promise<Judgement> {
  const { workspace, prepared, place, reading } = surroundings;
  const { contract } = prepared;
  const setting: Setting = {
    dialect: duckdb,
    reading,
    now: new Date(place.at),
    rows,
    crossRunChecks: surroundings.crossRunChecks,
    peers: (check, { cleanRowsAreAlone }) =>
      cleanRowsAreAlone
        ? `(FROM ${FLAGGED} WHERE ${verdictOf({ position: contract.checks.indexOf(check) })} <> ${PASS})`
        : rows,
  };
  const compiled = compileRowChecks(contract, setting);
  const notices = await loadNeeds(db, compiled, surroundings);
  for (const { uniqueCheck, table } of listCrossRunNeeds(compiled))
    await surroundings.loadTakenKeys(uniqueCheck, table);
  await db.confineTo([workspace.dir]);
  await db.run(`SET SESSION TimeZone = ${literal(contract.timezone)}`);

  return withinTimeLimit(db, contract, total, async () => {
    const skipped = await buildLookups(
      db,
      compiled.filter(({ screen }) => !screen),
    );
    const checks = compiled.filter(({ check }) => !skipped.has(check.id));
    const suspects = suspectsOf(rows, checks, alsoFlag && `${ROW} IN (${alsoFlag})`);
    await db.run(`CREATE TEMP TABLE ${FLAGGED} AS FROM ${suspects} ORDER BY ${ROW}`);
    const screened = checks.filter(({ screen }) => screen);
    await buildLookups(db, screened);
    for (const check of screened) await acquit(db, check, total);

    const { tallies, quarantined } = await tally(db, FLAGGED, checks);
    const partial = checks.filter(({ hasUnsuspected }) => hasUnsuspected);
    if (partial.length > 0)
      for (const [id, whole] of (await tally(db, judged(rows, partial), partial)).tallies) tallies.set(id, whole);
    const file = {
      inputType: surroundings.inputType,
      feed: surroundings.feed,
      reading,
      now: setting.now,
      total,
      quarantined,
      get recentTotals() {
        return historyRuns(workspace, place).map((row) => row.total);
      },
      one: db.one.bind(db),
    };
    const results = await checkResults(contract, setting, file, { tallies, skipped });
    return { setting, total, checks, skipped: [...skipped.keys()], results, quarantined, notices };
  });
}

/** Passes the rows that only the screen failed. Through bitmaps, because an update that joins cannot spill. */
async function acquit(db: DuckDb, check: RowCheck, total: number): Promise<void> {
  const column = verdictOf(check);
  const verdicts = judged(`(SELECT * EXCLUDE (${column}) FROM ${FLAGGED} WHERE ${failed(check)})`, [check]);
  const passes = await rowSet(db, "acquitted", `FROM ${verdicts} WHERE ${column} = ${PASS}`, total);
  await db.run(`UPDATE ${FLAGGED} SET ${column} = ${PASS} WHERE ${passes}`);
}

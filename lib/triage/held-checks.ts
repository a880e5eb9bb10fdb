import { z } from "zod";
import { compileRowChecks, type RowCheck } from "@/lib/checks/compile";
import { groupingOf } from "@/lib/checks/grouping";
import { columnsOf, quarantines, readsOf } from "@/lib/checks/registry";
import type { Setting } from "@/lib/checks/scope";
import { failed } from "@/lib/checks/verdicts";
import type { Check, Contract } from "@/lib/contract/contract";
import type { DuckDb } from "@/lib/engine/duckdb";
import { refused } from "@/lib/errors";
import { LocalRecordStore } from "@/lib/records/local-store";
import {
  createKeyLookup,
  createTakenKeysTable,
  findKeyHolders,
  isGuardedRun,
  listCrossRunChecks,
  selectKeyedRows,
} from "@/lib/records/taken-keys";
import { listCrossRunNeeds } from "@/lib/run/build-lookups";
import { loadAcceptedRows, otherRuns, placeOf, valueIn } from "@/lib/run/other-runs";
import type { RunFacts } from "@/lib/run/run";
import { cleanRows, cleanRowsAtHand } from "@/lib/run/stored-rows";
import { duckdb } from "@/lib/sql/dialect";
import type { Sql } from "@/lib/sql/quote";
import { ROW, valueAt } from "@/lib/sql/rows";
import { columnList } from "./accepted-rows";
import { mayShareCleanKey } from "./clean-keys";
import { findUneditedKeyHolders } from "./key-holders-cache";
import { comparedColumns } from "./projection";
import type { Bench } from "./projections";

/** Stands for rows that are on a cluster, in SQL that is compiled but must not be run. */
const ELSEWHERE: Sql = "rows_on_the_cluster";

export const settingOf = (run: RunFacts): Setting => ({
  dialect: duckdb,
  reading: run.record.reading,
  now: new Date(run.record.at),
  rows: `(SELECT ${columnList(run)} FROM held WHERE _state <> 'rejected' UNION ALL SELECT ${columnList(run)} FROM ${run.record.lake ? ELSEWHERE : cleanRows(run)})`,
});

export interface Supposing {
  /** The subject's rows stand in for their stored selves, with edits to these columns. */
  edited?: string[];
  /** Selects the `_row` of rows to take as rejected. */
  rejected?: Sql;
  /** Another contract than the run's. The caller makes its frozen lookups. */
  contract?: Contract;
  /** Leaves out the other checks. */
  only?: Check[];
  /** This check compares with no other run. */
  withinRun?: Check;
}

/**
 * The run's very own checks, less those that only warn, ready to judge the table `subject` with `live` lookups.
 * Checks that compare rows see the run's rows that are not rejected. They hold until the next call on the same bench,
 * which makes the view of the other runs anew for its own subject.
 */
export async function heldChecks(
  bench: Bench,
  subject: Sql,
  { edited, rejected, contract, only, withinRun }: Supposing = {},
): Promise<RowCheck[]> {
  const { workspace, db, projection } = bench;
  const { run } = projection;
  const columns = columnList(run);
  const replaced = [edited && `SELECT ${ROW} FROM ${subject}`, rejected].filter(Boolean).join(" UNION ALL ");
  const changed = new Set([...(edited ?? []), ...(await editedIn(bench, subject))]);
  const nearClean = new Set<Check>();
  for (const check of only ?? run.version.contract.checks)
    if (readsOf(check).some((name) => changed.has(name)) && (await mayShareCleanKey(bench, check, subject)))
      nearClean.add(check);
  const isGuarded = isGuardedRun(workspace, run) && !contract?.loadMode;
  const clean = new Map<Check, Sql | null>();
  const setting: Setting = {
    ...settingOf(run),
    subject,
    crossRunChecks: listCrossRunChecks(contract ?? run.version.contract, isGuarded).filter(
      (check) => check !== withinRun,
    ),
    peers(check, { cleanRowsAreAlone }) {
      const withClean = !cleanRowsAreAlone || contract !== undefined || nearClean.has(check);
      if (withClean && !clean.has(check)) clean.set(check, run.record.lake ? null : cleanRows(run));
      return `(SELECT ${columns} FROM held WHERE _state <> 'rejected' ${replaced && `AND ${ROW} NOT IN (${replaced})`}
        ${edited ? `UNION ALL SELECT ${columns} FROM ${subject}` : ""} ${withClean ? `UNION ALL SELECT ${columns} FROM ${clean.get(check)}` : ""})`;
    },
  };
  const compile = (): RowCheck[] =>
    compileRowChecks(
      contract ?? run.version.contract,
      setting,
      (check) =>
        quarantines(check) &&
        (only?.includes(check) ?? true) &&
        (contract !== undefined || !run.record.skipped.includes(check.id)),
    );
  let checks = compile();
  if (run.record.lake) {
    const whole = contract && checks.find(({ lookup }) => lookup?.frozen && lookup.query.includes(ELSEWHERE));
    if (whole)
      throw refused(
        `${whole.check.id} needs all the rows, which are on the cluster. Check the table again: decisions carry over.`,
      );
    // Compiling has shown which checks compare with clean rows.
    for (const check of clean.keys()) clean.set(check, await cleanRowsFor(bench, run, [check], subject));
    checks = compile();
  }
  for (const { table, uniqueCheck } of listCrossRunNeeds(checks)) {
    if (run.record.lake) {
      await loadAcceptedRows(db, workspace, table, otherRuns(workspace, placeOf(run)), setting.reading, (other) =>
        cleanRowsFor(bench, other, [uniqueCheck], subject),
      );
      continue;
    }
    const lookup = createKeyLookup(new LocalRecordStore(workspace, db), run);
    const isEdited = contract !== undefined || columnsOf(uniqueCheck).some((name) => changed.has(name));
    const holders = isEdited
      ? await findKeyHolders(lookup, uniqueCheck, async () => selectKeyedRows(lookup, uniqueCheck, subject))
      : await findUneditedKeyHolders(bench, lookup, uniqueCheck, subject);
    await createTakenKeysTable(lookup, uniqueCheck, table, subject, holders);
  }
  return checks;
}

/** At least those clean rows of `other`, which may be the bench's own run, that `checks` compare `subject` with. */
async function cleanRowsFor(bench: Bench, other: RunFacts, checks: Check[], subject: Sql): Promise<Sql> {
  const { lake, reading } = other.record;
  if (!lake) return cleanRows(other);
  const { cleanPeersInLake } = await import("@/lib/source/trino/peers");
  const own = bench.projection.run.record.reading;
  const selects: Sql[] = [];
  for (const check of checks) {
    const { on } = groupingOf(reading, check);
    const reads = [...new Set(checks.flatMap((one) => groupingOf(reading, one).reads))];
    const keys = reading.columns.flatMap((column, at) =>
      on.includes(at) ? `${valueIn(own, column)} AS ${valueAt(at)}` : [],
    );
    if (keys.length > 0)
      selects.push(
        `FROM ${await cleanPeersInLake(bench, other, lake, { on, reads }, `(SELECT ${keys.join(", ")} FROM ${subject})`)}`,
      );
  }
  return selects.length > 0 ? `(${selects.join(" UNION ALL ")})` : `(FROM ${cleanRowsAtHand(other)} LIMIT 0)`;
}

/** The compared columns that a row of `subject` may have had edited. */
async function editedIn({ db, projection }: Bench, subject: Sql): Promise<string[]> {
  const edited = comparedColumns(projection.run).filter((name) => projection.editedColumns.has(name));
  return edited.length > 0 && (await db.exists(`FROM ${subject} SEMI JOIN originals USING (${ROW})`)) ? edited : [];
}

/** Those of `checks` for which `test` holds in one of the `judged` rows. */
export async function failedAmong(db: DuckDb, judged: Sql, checks: RowCheck[], test = failed): Promise<RowCheck[]> {
  const { any } = await db.one(
    `SELECT [${checks.map((one) => `bool_or(${test(one)})`).join(", ")}] AS "any" FROM ${judged}`,
    z.object({ any: z.array(z.boolean().nullable()) }),
  );
  return checks.filter((_, at) => any[at]);
}

import { compileRowChecks, type RowCheck } from "@/lib/checks/compile";
import type { CheckedFile } from "@/lib/checks/kind";
import { quarantines } from "@/lib/checks/registry";
import { cellOf, type Setting } from "@/lib/checks/scope";
import { failedAny, judged } from "@/lib/checks/verdicts";
import type { Check } from "@/lib/contract/contract";
import type { DuckDb } from "@/lib/engine/duckdb";
import { invalid, messageOf, tooLarge } from "@/lib/errors";
import type { Reading } from "@/lib/intake/reading";
import { buildLookups, listCrossRunNeeds, type Surroundings } from "@/lib/run/build-lookups";
import { FLAGGED, type Judgement } from "@/lib/run/judge-rows";
import { loadReferences } from "@/lib/run/load-references";
import { historyRuns, otherRuns } from "@/lib/run/other-runs";
import { checkResults, tally } from "@/lib/run/results";
import { getRun, type Lake } from "@/lib/run/run";
import { rowColumns, WHOLE } from "@/lib/run/stored-rows";
import { duckdb } from "@/lib/sql/dialect";
import { allOf, anyOf, literal, type Sql } from "@/lib/sql/quote";
import { keptTextAt, MALFORMED, ROW, valueAt } from "@/lib/sql/rows";
import { trino as dialect } from "@/lib/sql/trino/dialect";
import { formatCount } from "@/lib/words";
import { acceptedInLake, valuesIn } from "./accepted";
import { copiedRows, isSameCluster } from "./cluster";
import { download } from "./transfer";
import { cannotRun } from "./translate";
import type { Work } from "./work";

/** A table whose rows have been copied, and wait to be judged. */
export interface Copied {
  work: Work;
  lake: Omit<Lake, "held">;
  reading: Reading;
  total: number;
  translated: Map<string, Sql>;
  onStep(text: string): void;
}

export interface Judged {
  judgement: Judgement;
  /** The work table of the rows that came back, with `_holds` where the cluster found a failure that quarantines. */
  suspects: Sql;
  /** The checks by which a decision on a held row depends on clean ones. */
  withCleanPeers: Check[];
}

/** DuckDB's copy of `suspects`. */
export const FETCHED: Sql = "fetched_rows";
const MOST_FETCHED = 20e6;
/** What a row's values can raise, as opposed to the query or the cluster. */
const VALUE_ERRORS = /^(DIVISION_BY_ZERO|INVALID_(CAST|FUNCTION)_ARGUMENT|NUMERIC_VALUE_OUT_OF_RANGE)$/;

const refersToFile = ({ needs }: RowCheck): boolean => needs.some((need) => "reference" in need);

/**
 * Gives every row a verdict for every check, on the cluster. The rows that fail come back with what they were compared
 * with, and the same checks in DuckDB's dialect write their sentences, as they will for any fix.
 */
export async function judgeOnCluster(
  db: DuckDb,
  copied: Copied,
  surroundings: Surroundings,
  alsoFlag?: Sql,
): Promise<Judged> {
  const { work, reading, total, translated, onStep } = copied;
  const { workspace, prepared, place, scratch, crossRunChecks } = surroundings;
  const { contract } = prepared;
  const rows = copiedRows(copied.lake);
  const withCleanPeers = new Set<Check>();
  const here: Setting = { dialect: duckdb, reading, now: new Date(place.at), rows: FETCHED, crossRunChecks };
  const peers: Setting["peers"] = (check, { cleanRowsAreAlone }) => {
    if (!cleanRowsAreAlone) withCleanPeers.add(check);
    return rows;
  };
  const there: Setting = { ...here, dialect, rows, translated, peers };
  const [local, remote] = [compileRowChecks(contract, here), compileRowChecks(contract, there)];

  await db.run(`CREATE TEMP TABLE ${FETCHED} AS
      SELECT CAST(0 AS BIGINT) AS ${ROW}, ${WHOLE}, ${rowColumns(reading, () => ["NULL", "NULL"])}, true AS _holds LIMIT 0;
    ${["history", ...listCrossRunNeeds(local).map(({ table }) => table)].map((view) => `CREATE TEMP VIEW ${view} AS FROM ${FETCHED}`).join(";")}`);
  const references = local.flatMap(({ needs }) => needs.filter((need) => "reference" in need));
  const notices = await loadReferences(db, prepared, references, scratch);
  await db.confineTo([workspace.dir]);
  // The time goes on the cluster, so here memory counts for more than speed.
  await db.run(`SET SESSION TimeZone = ${literal(contract.timezone)}; SET threads = 1;
    SET allocator_flush_threshold = '4MB'; SET allocator_bulk_deallocation_flush_threshold = '4MB'`);
  const skipped = await buildLookups(db, local.filter(refersToFile));

  const tables = new Map<number, Sql>();
  for (const one of remote) {
    const { check, position, lookup } = one;
    if (!lookup) continue;
    onStep(`Preparing ${check.id}`);
    if (refersToFile(one)) {
      tables.set(position, await work.upload(lookup.table, db, lookup.table));
      continue;
    }
    const earlier = await earlierRows(db, copied, surroundings, one);
    const { table, rows: keys } = await work.create(lookup.table, `${earlier} SELECT * FROM (${lookup.query})`);
    if (lookup.frozen && keys > MOST_FETCHED)
      throw tooLarge(cannotRun(check, `it has more keys than the ${formatCount(MOST_FETCHED)} that a run can keep`));
    tables.set(position, table);
  }
  const lookups = remote.flatMap(({ position, lookup }) =>
    lookup ? `${lookup.table} AS (SELECT * FROM ${tables.get(position)})` : [],
  );
  const verdicts = `(${lookups.length > 0 ? `WITH ${lookups.join(", ")}` : ""} SELECT * FROM ${judged(rows, remote)})`;

  onStep("Checking rows");
  const counted = await tally(work.trino, verdicts, remote);
  const carried = alsoFlag && `${ROW} IN (SELECT ${ROW} FROM ${await work.send("carried", db, `(${alsoFlag})`)})`;
  const cells = reading.columns.flatMap((_, at) => [valueAt(at), keptTextAt(at)]);
  const failing = remote.filter(({ check }) => counted.tallies.get(check.id)?.failed);
  const suspects = await work.create(
    "suspects",
    `SELECT ${[ROW, MALFORMED, ...cells].join(", ")}, ${failedAny(failing.filter(({ check }) => quarantines(check)))} AS _holds
      FROM ${verdicts} WHERE ${anyOf([failedAny(failing), carried])}`,
  );
  if (suspects.rows > MOST_FETCHED) throw tooMany(suspects.rows, failing, counted.tallies);

  onStep("Fetching the rows that failed");
  await download(work.trino, suspects.table, db, FETCHED);
  for (const one of local.filter((check) => !refersToFile(check)))
    for (const [id, why] of await fetchLookup(db, copied, one, tables.get(one.position), suspects.table))
      skipped.set(id, why);
  const checks = local.filter(({ check }) => !skipped.has(check.id));
  await flagFetched(db, checks, total, suspects.rows);
  const { tallies, quarantined } = await tally(db, FLAGGED, checks);
  for (const [id, own] of tallies) own.notJudged = counted.tallies.get(id)?.notJudged ?? 0;

  onStep("Checking the table as a whole");
  const file: CheckedFile = {
    inputType: surroundings.inputType,
    feed: surroundings.feed,
    reading,
    now: here.now,
    total,
    quarantined,
    recentTotals: historyRuns(workspace, place).map((row) => row.total),
    one: (sql, row) =>
      work.trino
        .one(sql, row)
        .catch((error) =>
          Promise.reject(VALUE_ERRORS.test(error.details?.trino) ? new Error(messageOf(error)) : error),
        ),
  };
  const results = await checkResults(contract, there, file, { tallies, skipped });
  return {
    judgement: { setting: here, total, checks, skipped: [...skipped.keys()], results, quarantined, notices },
    suspects: suspects.table,
    withCleanPeers: [...withCleanPeers].filter(quarantines),
  };
}

/** Makes `FLAGGED` a slice at a time: sorting all the rows at once takes more memory. */
async function flagFetched(db: DuckDb, checks: RowCheck[], total: number, fetched: number): Promise<void> {
  const slice = (after: number, last: number): Sql => {
    const rows = `(SELECT * EXCLUDE (_holds) FROM ${FETCHED} WHERE ${ROW} > ${after} AND ${ROW} <= ${last})`;
    return `FROM ${judged(rows, checks)} ORDER BY ${ROW}`;
  };
  const step = Math.ceil(total / Math.min(16, Math.ceil((fetched + 1) / 20_000)));
  await db.run(`CREATE TEMP TABLE ${FLAGGED} AS ${slice(0, step)}`);
  for (let done = step; done < total; done += step) await db.run(`INSERT INTO ${FLAGGED} ${slice(done, done + step)}`);
}

function tooMany(rows: number, failing: RowCheck[], tallies: Map<string, { failed: number }>): Error {
  const counts = failing.map(({ check }) => `${check.id} ${formatCount(tallies.get(check.id)?.failed ?? 0)}`);
  return tooLarge(
    `${formatCount(rows)} rows fail (${counts.join(", ")}), and a run brings back at most ${formatCount(MOST_FETCHED)}. Mend the contract, or check the table in parts with --where.`,
  );
}

/** A WITH that names the accepted rows of the dataset's other runs, if the check needs them. */
async function earlierRows(
  db: DuckDb,
  { work, reading }: Copied,
  { workspace, place }: Surroundings,
  { check, needs }: RowCheck,
): Promise<Sql> {
  const [need] = needs;
  if (!need || "reference" in need) return "";
  const { table } = need;
  if (table !== "history" && place.loadMode === "upsert")
    throw invalid(
      cannotRun(check, "across: runs would compare each record with its own earlier versions under load_mode: upsert"),
    );
  const selects = [`SELECT ${valuesIn(reading, null)} WHERE false`];
  for (const { id } of (table === "history" ? historyRuns : otherRuns)(workspace, place).filter(
    ({ has_records, purged }) => has_records && !purged,
  )) {
    const run = getRun(workspace, id);
    const { lake } = run.record;
    if (!lake || !isSameCluster(lake.address, work.address))
      throw invalid(cannotRun(check, `it compares with run ${id}, whose rows are not on this cluster`));
    selects.push(
      `SELECT ${valuesIn(reading, run.record.reading)} FROM ${await acceptedInLake(workspace, db, work, run, lake)}`,
    );
  }
  return `WITH ${table} AS (${selects.join(" UNION ALL ")})`;
}

/** A frozen lookup comes back whole, as a fix may need any key of it. Of another, only the suspects' keys do. */
async function fetchLookup(
  db: DuckDb,
  { work, reading }: Copied,
  one: RowCheck,
  table: Sql | undefined,
  suspects: Sql,
): Promise<Map<string, string>> {
  const { lookup } = one;
  if (!lookup || !table) return new Map();
  const into = `fetched_${lookup.table}`;
  await db.run(`CREATE TEMP TABLE ${into} AS FROM (${lookup.query}) LIMIT 0`);
  const keys = lookup.on.map((name) => cellOf({ reading, now: new Date(0) }, name).value);
  const wanted = lookup.frozen
    ? table
    : `${table} JOIN (SELECT DISTINCT ${keys.join(", ")} FROM ${suspects}) ON ${allOf(keys.map((key, at) => `key${at} = ${key}`))}`;
  await download(work.trino, wanted, db, into);
  return buildLookups(db, [{ ...one, lookup: { ...lookup, query: `FROM ${into}` } }]);
}

import type { RowCheck } from "@/lib/checks/compile";
import { groupingOf } from "@/lib/checks/grouping";
import { kindOf, quarantines } from "@/lib/checks/registry";
import { sharesValues } from "@/lib/checks/scope";
import { failed, failuresOf, judged } from "@/lib/checks/verdicts";
import { foundFailures } from "@/lib/run/stored-rows";
import { anyOf, literal, literals, type Sql } from "@/lib/sql/quote";
import { keptTextAt, MALFORMED, ROW, valueAt } from "@/lib/sql/rows";
import { failedAmong, heldChecks, settingOf } from "./held-checks";
import { hasMark, MARKS, markedChecks, marksOf } from "./marks";
import { comparedColumns } from "./projection";
import { type Bench, inTurn } from "./projections";
import { withStanding } from "./standing";

/**
 * Brings the projection's table `failures` up to date: `_row`, `check`, `value`, `detail` and `status`.
 * An open row's failure `fails`, is `waived`, or now `passes`; one that only warns `warns`, also on a clean row.
 * A row that is no longer open keeps what it had when it last was. Nothing is decided by this table, nor by `MARKS`,
 * which sums it up: it is what people see and select by.
 */
export async function refreshFailures(bench: Bench): Promise<void> {
  const { projection } = bench;
  if (projection.failuresHead === projection.head) return;
  await inTurn(bench.db, projection.run.id, async () => {
    const { head } = projection;
    if (projection.failuresHead === head) return;
    await projection.use(bench.db, async (db) => {
      if (projection.failuresHead === null) await db.run(`CREATE TABLE IF NOT EXISTS failures AS ${asFound(bench)}`);
      if (!(await db.exists("FROM stirred"))) return;
      await rejudgeAmended({ ...bench, db });
      await rejudgeCompared({ ...bench, db });
      await db.run("CREATE OR REPLACE TABLE stirred AS FROM stirred LIMIT 0");
    });
    projection.failuresHead = head;
  });
}

function asFound({ projection: { run } }: Bench): Sql {
  const holding = run.version.contract.checks.filter(quarantines).map(({ id }) => id);
  const checks = run.version.contract.checks.map(({ id }) => id);
  return `SELECT "row" AS ${ROW}, CAST("check" AS ENUM(${literals(checks)})) AS "check", value, detail,
      CAST(CASE WHEN "check" IN (${literals(holding)}) THEN 'fails' ELSE 'warns' END AS ENUM('fails', 'waived', 'passes', 'warns')) AS status
    FROM ${foundFailures(run)}`;
}

const among = (table: Sql): Sql => `${ROW} IN (SELECT ${ROW} FROM ${table})`;
const statusOf = (check: Sql): Sql => `CASE WHEN list_contains(_waived, ${check}) THEN 'waived' ELSE 'fails' END`;
const idsOf = (checks: RowCheck[]): Sql => literals(checks.map(({ check }) => check.id));

/** An open row can differ from how it arrived, in values or waivers, only if a decision once left it open. */
async function rejudgeAmended(bench: Bench): Promise<void> {
  const once = `(FROM images WHERE _state = 'open' AND ${among("stirred")})`;
  if (!(await bench.db.exists(`FROM ${once}`))) return;
  const amended = withStanding(`(FROM held WHERE _state = 'open' AND ${among(once)})`);
  if ((await bench.db.write(`CREATE TEMP TABLE amended AS FROM ${amended}`)) === 0) return;
  const checks = await heldChecks(bench, "amended");
  await rewrite(bench, judged("amended", checks, { live: true }), checks);
}

/** A check that compares rows can change its verdict on any open row in the group of one that was stirred. */
async function rejudgeCompared(bench: Bench): Promise<void> {
  const { db } = bench;
  const { run } = bench.projection;
  const { reading } = run.record;
  const comparing = run.version.contract.checks.filter((check) => quarantines(check) && kindOf(check).comparesRows);
  if (comparing.length === 0) return;
  const keys = new Map(comparing.map((check) => groupingOf(reading, check).on).map((on) => [String(on), on]));
  const groups = [...keys.values()].map((on) => {
    const names = reading.columns.filter((_, at) => on.includes(at)).map(({ name }) => name);
    return `_state = 'open' AND ${sharesValues(settingOf(run), names, "stirred")}`;
  });
  // Joined by OR, the groups would cost a scan of every column. A stirred row with no key is in no group, and passes.
  const inGroup =
    groups.length === 1
      ? groups.join()
      : among(`(${groups.map((group) => `SELECT ${ROW} FROM held WHERE ${group}`).join(" UNION ALL ")})`);
  const read = comparedColumns(run);
  const cells = reading.columns.flatMap(({ name }, at) => (read.includes(name) ? [valueAt(at), keptTextAt(at)] : []));
  const columns = [ROW, MALFORMED, "_seq", MARKS, ...cells].join(", ");
  if ((await db.write(`CREATE TEMP TABLE compared AS SELECT ${columns} FROM held WHERE ${inGroup}`)) === 0) return;

  const checks = await heldChecks(bench, "compared", { only: comparing });
  if (checks.length === 0) return;
  // Sentences are costly, so they are written again only where the marks do not show that a verdict is as it was.
  const marked = markedChecks(run);
  const differs = checks.map((one) =>
    marked.includes(one.check) ? `(${failed(one)}) <> ${hasMark(run, [one.check])}` : "true",
  );
  const changed = `(FROM ${judged("compared", checks, { live: true })} WHERE ${anyOf(["_seq IS NOT NULL", ...differs])})`;
  await rewrite(bench, withStanding(changed), checks);
}

/** Replaces what these judged rows, which have their standing, show for `checks`. */
async function rewrite({ db, projection: { run } }: Bench, rows: Sql, checks: RowCheck[]): Promise<void> {
  if ((await db.write(`CREATE OR REPLACE TEMP TABLE rejudged AS FROM ${rows}`)) === 0) return;
  const failing = await failedAmong(db, "rejudged", checks);
  const found =
    failing.length > 0 &&
    failuresOf(
      "rejudged",
      failing,
      ({ check, detail }) => [`${literal(check.id)} AS id`, `${detail} AS detail`, "_waived"],
      true,
    );
  const replace = `CREATE OR REPLACE TEMP TABLE failing AS SELECT ${ROW}, id, value, detail, ${statusOf("id")} FROM ${found};
    DELETE FROM failures USING failing WHERE failures.${ROW} = failing.${ROW} AND CAST("check" AS VARCHAR) = id;
    INSERT INTO failures FROM failing;`;
  const possible = run.version.contract.checks.map(({ id }) => id);
  await db.run(`BEGIN;
    UPDATE failures SET status = 'passes' WHERE "check" IN (${idsOf(checks)}) AND ${among("rejudged")};
    ${found ? replace : ""}
    UPDATE held SET ${MARKS} = ${marksOf(run, "now.ids", possible)} FROM rejudged AS one LEFT JOIN (
      SELECT ${ROW}, list(CAST("check" AS VARCHAR)) AS ids FROM failures WHERE status = 'fails' AND ${among("rejudged")} GROUP BY ${ROW}) AS now USING (${ROW}) WHERE held.${ROW} = one.${ROW};
    COMMIT`);
}

import type { RowCheck } from "@/lib/checks/compile";
import { allShown } from "@/lib/checks/fragments";
import { columnsOf, readsOf } from "@/lib/checks/registry";
import { cellOf, lookupField, seenBy } from "@/lib/checks/scope";
import { failed, failedAny } from "@/lib/checks/verdicts";
import { phrase } from "@/lib/sql/phrase";
import { allOf, anyOf, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { shapeOf } from "../../filter";
import { settingOf } from "../../held-checks";
import { countText, type Failing, quoted, type Source } from "../source";
import { faultyRows, survey } from "../survey";
import { differTogether } from "../together";
import { isPlaceholder } from "./placeholder";

const LONGEST_COMPARED = 500;

/** The value that the rest of a `same_for` group has. */
export const groupValue: Source = async (failing) => {
  const queries: Sql[] = [];
  for (const one of failing.own)
    if (one.check.kind === "same_for" && one.lookup) queries.push(await fromGroup(failing, one, one.lookup));
  return queries;
};

async function fromGroup(failing: Failing, one: RowCheck, lookup: NonNullable<RowCheck["lookup"]>): Promise<Sql> {
  const { cell, run, rows } = failing;
  const setting = settingOf(run);
  const keys = lookup.on.map((name) => cellOf(setting, name));
  const [usual, most, members] = ["usual", "most", "members"].map((name) => lookupField(one.position, name));
  const manner = `hash(${[cell, ...keys].map(({ value }) => value).join(", ")})`;
  const faulty = faultyRows(failing, [one]);
  const repeats = await survey(
    failing,
    `check${one.position}_repeats`,
    `SELECT ${manner} AS manner, count(*) AS times, (sum(count(*)) OVER () - count(*)) / ${run.record.counts.total} AS rate FROM ${faulty} GROUP BY 1`,
  );
  const together = await differTogether(failing, one, `SELECT *, 0 AS manner FROM ${faulty}`);

  const misspelt =
    cell.column.type === "string"
      ? `CASE WHEN ${isPlaceholder("held")} THEN true WHEN length(held) <= ${LONGEST_COMPARED} AND length(value) <= ${LONGEST_COMPARED}
          THEN ${shapeOf("held")} <> ${shapeOf("value")} AND damerau_levenshtein(lower(trim(held)), lower(value)) 
            <= greatest(1, least(length(value) * 0.4, CASE WHEN length(trim(held)) <> length(value) THEN 2 END)) END`
      : "false";
  // One misspelling can be repeated. Another value, in more rows than the column's other slips explain, is true of them.
  const isSlip = `CASE WHEN misspelt THEN times = 1 OR times * 3 <= most
    ELSE NOT astray AND (times = 1 OR (times = 2 AND most >= 10) OR (times * 4 <= most AND times <= by_chance + 3 * sqrt(by_chance) + 1)) END`;
  return `SELECT ${ROW}, value, misspelt AND times <= 2 AND most >= 3 * times AS certain,
      ${phrase`${countText("most")} of the ${countText("members")} rows with ${"shown"} have ${quoted("value")}.`} AS evidence
    FROM (SELECT *, coalesce(${misspelt}, false) AS misspelt FROM (
      SELECT ${ROW}, ${cell.value} AS held, ${cell.spell(usual ?? "")} AS value, ${most} AS most, ${members} AS members,
        coalesce(times, 1) AS times, rate * ${members} AS by_chance, ${allShown(keys)} AS shown, ${isAstray(failing, lookup.on)} AS astray
      FROM ${rows} JOIN (${lookup.query}) AS ${lookup.table} ON ${lookup.join} LEFT JOIN ${repeats} ON manner = ${manner}
      WHERE ${allOf([
        `${most} * 2 > ${members}`,
        anyOf([failed(one), allOf([cell.missing, seenBy(setting, one.check)])]),
        ...lookup.on.map((key) => `NOT ${isLikelierWrong(failing, key)}`),
      ])}))
    WHERE ${isSlip} AND ${ROW} NOT IN (FROM ${together})`;
}

const howManyFail = (checks: RowCheck[]): Sql =>
  ["0", ...checks.map((one) => `CAST(${failed(one)} AS INTEGER)`)].join(" + ");

/** The key fails too, and explains as many of the row's failures: the row may be in the wrong group. */
function isLikelierWrong({ checks, column }: Failing, key: string): Sql {
  const blame = (name: string): Sql => howManyFail(checks.filter(({ check }) => readsOf(check).includes(name)));
  const judging = checks.filter(({ check }) => check.kind !== "unique" && columnsOf(check).includes(key));
  return `(${failedAny(judging)} AND ${blame(key)} >= ${blame(column.name)})`;
}

/** The row disagrees with its group on most of what the group shares. */
function isAstray({ checks }: Failing, keys: string[]): Sql {
  const shared = checks.filter(({ check, lookup }) => check.kind === "same_for" && String(lookup?.on) === String(keys));
  return `${howManyFail(shared)} > ${Math.max(1, shared.length / 2)}`;
}

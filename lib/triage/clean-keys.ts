import { groupingOf } from "@/lib/checks/grouping";
import { quarantines } from "@/lib/checks/registry";
import type { Check } from "@/lib/contract/contract";
import { sqlType } from "@/lib/intake/cell-sql";
import type { RunFacts } from "@/lib/run/run";
import { cleanRows } from "@/lib/run/stored-rows";
import type { Sql } from "@/lib/sql/quote";
import { valueAt } from "@/lib/sql/rows";
import type { Bench } from "./projections";

/*
 * An edited key must be compared with every clean row, and those are on disk. Four bytes of each in memory show at once
 * that nearly any key is none of theirs.
 */

const tableOf = ({ version }: RunFacts, check: Check): Sql => `clean_keys_${version.contract.checks.indexOf(check)}`;

function keyHash({ record: { reading } }: RunFacts, check: Check): Sql {
  const { on } = groupingOf(reading, check);
  const values = reading.columns.flatMap((column, at) =>
    on.includes(at) ? `CAST(${valueAt(at)} AS ${sqlType(column)})` : [],
  );
  return `CAST(hash(${values.join(", ")}) >> 32 AS UINTEGER)`;
}

export async function hashCleanKeys({ db, projection }: Bench): Promise<void> {
  const { run, aids } = projection;
  if (run.record.lake) return;
  for (const check of run.version.contract.checks.filter((one) => one.kind === "unique" && quarantines(one))) {
    const table = tableOf(run, check);
    if (aids.has(table)) continue;
    await db.run(`CREATE OR REPLACE TABLE ${table} AS SELECT ${keyHash(run, check)} AS key FROM ${cleanRows(run)}`);
    aids.add(table);
  }
}

/** False only if no clean row has the key of a row of `subject`. */
export async function mayShareCleanKey({ db, projection }: Bench, check: Check, subject: Sql): Promise<boolean> {
  const table = tableOf(projection.run, check);
  if (!projection.aids.has(table)) return true;
  return db.exists(`FROM ${table} WHERE key IN (SELECT ${keyHash(projection.run, check)} FROM ${subject})`);
}

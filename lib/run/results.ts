import { z } from "zod";
import { absentFor, NOT_JUDGED, type RowCheck } from "@/lib/checks/compile";
import type { CheckedFile, Finding } from "@/lib/checks/kind";
import { columnsOf, kindOf, quarantines, statedRule } from "@/lib/checks/registry";
import { type Setting, scopeOf } from "@/lib/checks/scope";
import { failed, failedAny, verdictOf } from "@/lib/checks/verdicts";
import type { Check, Contract } from "@/lib/contract/contract";
import { exceeds } from "@/lib/contract/quantities";
import type { Engine } from "@/lib/engine/engine";
import type { Sql } from "@/lib/sql/quote";
import { listed } from "@/lib/words";
import type { CheckResult, RunStatus } from "./report-schema";

export interface Tally {
  failed: number;
  notJudged: number;
}

export interface RowFindings {
  tallies: Map<string, Tally>;
  /** Why, for the checks that had nothing to judge by. */
  skipped: Map<string, string>;
}

/** Counts each check's verdicts in a relation that was judged, and the rows that they quarantine. */
export async function tally(
  engine: Engine,
  verdicts: Sql,
  checks: RowCheck[],
): Promise<{ tallies: Map<string, Tally>; quarantined: number }> {
  const count = (condition: Sql, name: Sql): Sql => `count(CASE WHEN ${condition} THEN 1 END) AS ${name}`;
  const counts = checks.flatMap((one, at) => [
    count(failed(one), `failed${at}`),
    count(`${verdictOf(one)} = ${NOT_JUDGED}`, `unjudged${at}`),
  ]);
  const held = count(failedAny(checks.filter(({ check }) => quarantines(check))), "quarantined");
  const found = await engine.one(
    `SELECT ${[held, ...counts].join(", ")} FROM ${verdicts}`,
    z.record(z.string(), z.number()),
  );
  const tallyAt = (at: number): Tally => ({
    failed: found[`failed${at}`] ?? 0,
    notJudged: found[`unjudged${at}`] ?? 0,
  });
  return {
    tallies: new Map(checks.map(({ check }, at) => [check.id, tallyAt(at)])),
    quarantined: found.quarantined ?? 0,
  };
}

/** Judges the file checks, and gives a result for every check of the contract. */
export async function checkResults(
  contract: Contract,
  setting: Setting,
  file: CheckedFile,
  rows: RowFindings,
): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  for (const [position, check] of contract.checks.entries()) {
    const kind = kindOf(check);
    const absent = absentFor(check, setting.reading);
    const obstacle =
      absent.length > 0
        ? `The ${file.inputType} has no readable column ${listed(absent, "or")}.`
        : rows.skipped.get(check.id);
    if (obstacle)
      results.push(
        resultOf(
          check,
          { status: "not_run", detail: obstacle },
          { failed: 0, notJudged: kind.level === "row" ? file.total : 0 },
          file,
        ),
      );
    else if (kind.level === "row")
      results.push(rowResult(check, rows.tallies.get(check.id) ?? { failed: 0, notJudged: 0 }, file));
    else {
      const found = await kind.judge(check, file, scopeOf(setting, check, position, []));
      results.push(resultOf(check, found, { failed: Number(found.status === "failed"), notJudged: 0 }, file));
    }
  }
  return results;
}

function rowResult(check: Check, tally: Tally, file: CheckedFile): CheckResult {
  const judgedNone = tally.notJudged === file.total;
  const status = tally.failed > 0 ? "failed" : judgedNone ? "not_run" : "passed";
  return resultOf(check, { status, detail: judgedNone ? "No row could be judged." : null }, tally, file);
}

const resultOf = (
  check: Check,
  { status, detail, brief }: Finding,
  { failed, notJudged }: Tally,
  { total, inputType }: CheckedFile,
): CheckResult => ({
  id: check.id,
  kind: check.kind,
  level: kindOf(check).level,
  columns: columnsOf(check),
  dimension: check.dimension,
  severity: check.severity,
  on_fail: check.onFail,
  status,
  failed,
  not_judged: notJudged,
  blocks:
    failed > 0 && (check.onFail === "block" || (check.blockAbove !== null && exceeds(failed, check.blockAbove, total))),
  rule: statedRule(check, inputType),
  detail,
  brief,
});

export const statusOf = (results: CheckResult[], quarantined: number): RunStatus =>
  results.some(({ blocks }) => blocks) ? "blocked" : quarantined > 0 ? "quarantined" : "passed";

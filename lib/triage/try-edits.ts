import { FAIL, PASS, type RowCheck } from "@/lib/checks/compile";
import { canBeWaived, columnsOf, readsOf } from "@/lib/checks/registry";
import { failed, judged, verdictOf } from "@/lib/checks/verdicts";
import { allOf, anyOf, literal, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { CHOSEN } from "./choose";
import type { Fix } from "./decision-schema";
import { proposalsOf } from "./edits";
import { failedAmong, heldChecks } from "./held-checks";
import type { Bench } from "./projections";
import { editedRows, firstOf, type Proposed } from "./proposal";
import { isUnwaived, stateOf } from "./standing";

/**
 * For each chosen row that the edits change: its outcome as `_state`, `_waived` and `_edits`; `changes`, a list of
 * column, before and after; `refusal`, a sentence if the edit may not be made; and `remaining`, what keeps it open.
 */
export const TRIED: Sql = "tried";

/** The rows of `TRIED` whose edit may be made. */
export const APPLICABLE: Sql = `(FROM ${TRIED} WHERE refusal IS NULL)`;

const textList = (items: Sql[]): Sql =>
  `list_filter(CAST([${items.join(", ")}] AS VARCHAR[]), lambda item: item IS NOT NULL)`;

/** Applying suggestions takes those that hold: one may hold only with another that was left out. */
export const skipsRefused = ({ edits, skip_refused }: Omit<Fix, "selection">): boolean =>
  skip_refused ?? edits.every(({ op }) => op === "suggestions");

/** Makes `TRIED` by judging the chosen rows before and after the edits. Returns the columns that they edit. */
export async function tryEdits(bench: Bench, request: Omit<Fix, "selection">): Promise<string[]> {
  return tryProposals(bench, await proposalsOf(bench, request.edits), skipsRefused(request));
}

/** As `tryEdits`, for new text that the caller has computed. */
export async function tryProposals(bench: Bench, proposed: Proposed, skipRefused: boolean): Promise<string[]> {
  const { db } = bench;
  const columns = proposed.proposals.map(({ column }) => column.name);
  if (columns.length === 0) {
    await db.run(`CREATE TEMP TABLE ${TRIED} (${ROW} BIGINT, _state VARCHAR, _waived VARCHAR[], _edits MAP(VARCHAR, VARCHAR),
      changes STRUCT("column" VARCHAR, before VARCHAR, after VARCHAR)[], refusal VARCHAR, remaining VARCHAR)`);
    return columns;
  }
  await db.run(`CREATE TEMP TABLE edited AS ${editedRows(bench.projection.run, proposed)}`);
  let checks: RowCheck[] = [];
  const attempt = async (): Promise<Sql> => {
    checks = await heldChecks(bench, "edited", { edited: columns });
    return attemptOn(bench, checks, columns);
  };
  await db.run(`CREATE TEMP TABLE ${TRIED} AS ${await attempt()}`);
  // A bulk fix is judged on its combined result, and leaving rows out changes that.
  while (skipRefused && checks.some(({ lookup }) => lookup && !lookup.frozen)) {
    const written = await db.write(
      `DELETE FROM edited WHERE ${ROW} IN (SELECT ${ROW} FROM ${TRIED} WHERE refusal IS NOT NULL)`,
    );
    if (written === 0) break;
    await db.run(`DELETE FROM ${TRIED} WHERE refusal IS NULL; INSERT INTO ${TRIED} ${await attempt()}`);
  }
  return columns;
}

/**
 * The query of `TRIED`. Planning a query costs far more than running it on a row, so the rows are judged first, and only
 * the checks that one of them fails are asked for sentences and for their verdicts before the edit.
 */
async function attemptOn(bench: Bench, checks: RowCheck[], columns: string[]): Promise<Sql> {
  const { db } = bench;
  let failing = await failedAmong(db, judged("edited", checks, { live: true }), checks);
  const isOfSeveral = ({ check }: RowCheck): boolean => columnsOf(check).length > 1;
  const asked = failing.some(isOfSeveral) ? checks : failing;
  if (asked.length > 0) {
    const before = await heldChecks(bench, CHOSEN, { only: asked.map(({ check }) => check) });
    await db.run(`CREATE OR REPLACE TEMP TABLE unedited AS
      SELECT ${[ROW, ...before.map((one) => `${verdictOf(one)} AS was_${verdictOf(one)}`)].join(", ")} FROM ${judged(CHOSEN, before, { live: true })}`);
    failing = await heldChecks(bench, "edited", { edited: columns, only: failing.map(({ check }) => check) });
  }

  const touches = (names: string[]): Sql =>
    anyOf(names.filter((name) => columns.includes(name)).map((name) => `_set${columns.indexOf(name)}`));
  const was = (one: RowCheck, verdict: number): Sql => `was_${verdictOf(one)} = ${verdict}`;
  const cures = anyOf(
    asked.map((one) =>
      allOf([was(one, FAIL), failing.some(({ check }) => check === one.check) && `NOT ${failed(one)}`]),
    ),
  );
  const stillFails = (one: RowCheck): Sql =>
    allOf([
      touches(columnsOf(one.check)),
      canBeWaived(one.check) && was(one, FAIL),
      // A failure of several columns is on no one of them, so it is no reason to refuse an edit that cures another.
      isOfSeveral(one) && `NOT ${cures}`,
    ]);
  const refuses = (one: RowCheck): Sql => `${failed(one)} AND (${was(one, PASS)} OR ${stillFails(one)})`;
  const lapsed = textList(
    checks
      .filter(({ check }) => readsOf(check).some((name) => columns.includes(name)))
      .map(({ check }) => `CASE WHEN ${touches(readsOf(check))} THEN ${literal(check.id)} END`),
  );
  const sentence = (one: RowCheck, when: Sql): Sql => `CASE WHEN ${when} THEN _d${one.position} END`;

  return `SELECT ${ROW}, ${stateOf(failing, "waived")} AS _state, waived AS _waived, _edits, changes,
      ${firstOf(["objection", ...failing.map((one) => sentence(one, refuses(one)))])} AS refusal,
      ${firstOf(failing.map((one) => sentence(one, isUnwaived(one, "waived"))))} AS remaining
    FROM (SELECT *, CASE WHEN len(_waived) = 0 THEN _waived ELSE list_filter(_waived, lambda id: NOT list_contains(${lapsed}, id)) END AS waived
      FROM ${judged("edited", failing, { live: true, details: true })})
    ${asked.length > 0 ? `JOIN unedited USING (${ROW})` : ""}`;
}

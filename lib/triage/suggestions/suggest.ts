import { z } from "zod";
import { FAIL, PASS, type RowCheck } from "@/lib/checks/compile";
import { columnsOf, readsOf } from "@/lib/checks/registry";
import { cellOf } from "@/lib/checks/scope";
import { failed, judged, verdictOf } from "@/lib/checks/verdicts";
import { anyOf, type Sql } from "@/lib/sql/quote";
import { MALFORMED, ROW } from "@/lib/sql/rows";
import { columnList } from "../accepted-rows";
import { failedAmong, heldChecks, settingOf } from "../held-checks";
import type { Bench } from "../projections";
import { editedRows, type Proposal, type Proposed } from "../proposal";
import { isUnwaived } from "../standing";
import type { Failing, Source } from "./source";
import { booleanWord } from "./sources/boolean-word";
import { dateSpelling } from "./sources/date-spelling";
import { earlierFix } from "./sources/earlier-fix";
import { groupValue } from "./sources/group-value";
import { nearestValue } from "./sources/nearest-value";
import { numberSpelling } from "./sources/number-spelling";
import { placeholder } from "./sources/placeholder";
import { powerOfTen } from "./sources/power-of-ten";
import { spacesAndCase } from "./sources/spaces-and-case";

/** Of a cell's candidates that pass, a certain one wins, and then the earliest source's. */
const SOURCES: readonly Source[] = [
  spacesAndCase,
  earlierFix,
  booleanWord,
  dateSpelling,
  numberSpelling,
  groupValue,
  placeholder,
  nearestValue,
  powerOfTen,
];

/** `_row`, the column's `position`, `value`, `confidence` and `evidence`: at most one for each failing cell. */
export const SUGGESTED: Sql = "suggested";
const AILING: Sql = "ailing";

/** Makes `SUGGESTED` for the table `subject`, which holds open rows with their standing. */
export async function suggest(bench: Bench, subject: Sql): Promise<void> {
  const checks = await heldChecks(bench, subject);
  await bench.db.run(`CREATE TEMP TABLE ${AILING} AS FROM ${judged(subject, checks, { live: true })} WHERE ${MALFORMED} IS NULL;
    CREATE TEMP TABLE candidates (${ROW} BIGINT, position INTEGER, rank INTEGER, value VARCHAR, confidence VARCHAR, evidence VARCHAR);
    CREATE TEMP TABLE ${SUGGESTED} AS FROM candidates`);
  for (const failing of await failingColumns(bench, checks)) await gather(failing);
  await verify(bench, checks);
}

async function failingColumns(bench: Bench, checks: RowCheck[]): Promise<Failing[]> {
  const { run } = bench.projection;
  const ailing = await failedAmong(bench.db, AILING, checks, isUnwaived);
  return run.record.reading.columns.flatMap((column, position) => {
    // Nothing says what a duplicate's key should have been.
    const own = checks.filter(({ check }) => check.kind !== "unique" && columnsOf(check).includes(column.name));
    const failing = own.filter((one) => ailing.includes(one));
    const rows = `(FROM ${AILING} WHERE ${anyOf(failing.map((one) => isUnwaived(one)))})`;
    return failing.length > 0
      ? [{ bench, run, column, position, cell: cellOf(settingOf(run), column.name), rows, checks, own, failing }]
      : [];
  });
}

async function gather(failing: Failing): Promise<void> {
  const queries: Sql[] = [];
  for (const source of SOURCES) queries.push(...(await source(failing)));
  if (queries.length === 0) return;
  const ranked = queries.map(
    (query, at) => `SELECT ${ROW}, CASE WHEN certain THEN ${at} ELSE ${queries.length + at} END AS rank,
      CAST(value AS VARCHAR) AS value, CASE WHEN certain THEN 'certain' ELSE 'likely' END AS confidence, evidence FROM (${query})`,
  );
  await failing.bench.db.run(`INSERT INTO candidates
    SELECT ${ROW}, ${failing.position}, min(rank), value, min_by(confidence, rank), min_by(evidence, rank)
    FROM (${ranked.join(" UNION ALL ")}) JOIN ${AILING} USING (${ROW})
    WHERE value IS DISTINCT FROM ${failing.cell.text} AND value IS DISTINCT FROM '' GROUP BY ${ROW}, value`);
}

/** Lays each cell's best candidate over its row, all at once, and strikes those that the checks refuse, until none is. */
async function verify(bench: Bench, before: RowCheck[]): Promise<void> {
  const { db, projection } = bench;
  const { columns } = projection.run.record.reading;
  await db.run(`CREATE TEMP TABLE unsettled AS SELECT DISTINCT ${ROW} FROM candidates`);
  const isUnsettled = `${ROW} IN (SELECT ${ROW} FROM unsettled)`;
  for (;;) {
    await db.run(`DELETE FROM ${SUGGESTED} WHERE ${isUnsettled};
      INSERT INTO ${SUGGESTED} FROM candidates SEMI JOIN (
        SELECT ${ROW}, position, min(rank) AS rank FROM candidates WHERE ${isUnsettled} GROUP BY ALL) USING (${ROW}, position, rank)`);
    const proposed = await asProposals(bench, AILING, `(FROM ${SUGGESTED} WHERE ${isUnsettled})`);
    const edited = proposed.proposals.map(({ column }) => column.name);
    if (edited.length === 0) return;
    const carried = [
      ...before.map((one) => `${verdictOf(one)} AS was_${verdictOf(one)}`),
      ...edited.map((_, at) => `_set${at}`),
    ];
    await db.run(`CREATE OR REPLACE TEMP TABLE supposed AS
      SELECT ${columnList(projection.run)}, ${carried.join(", ")} FROM (${editedRows(projection.run, proposed)})`);
    const after = await heldChecks(bench, "supposed", { edited });
    const verdicts = edited.map((name, at) => {
      const reading = after.filter(({ check }) => readsOf(check).includes(name));
      const refusing = reading.map((one) =>
        columnsOf(one.check).includes(name) ? failed(one) : `(${failed(one)} AND was_${verdictOf(one)} = ${PASS})`,
      );
      const uncovered = reading.map((one) => `(${failed(one)} AND was_${verdictOf(one)} <> ${FAIL})`);
      return `{position: ${columns.findIndex((column) => column.name === name)},
        refused: _set${at} AND ${anyOf(refusing)}, doubted: _set${at} AND ${anyOf(uncovered)}}`;
    });
    // A guess that shows up a failure in another column is probably the wrong guess.
    const struck = await bench.db.write(`CREATE OR REPLACE TEMP TABLE struck AS SELECT ${ROW}, position, rank FROM (
        SELECT ${ROW}, unnest([${verdicts.join(", ")}], recursive := true) FROM ${judged("supposed", after, { live: true })})
      JOIN ${SUGGESTED} USING (${ROW}, position) WHERE refused OR (doubted AND confidence = 'likely')`);
    if (struck === 0) return;
    await db.run(`DELETE FROM candidates WHERE (${ROW}, position, rank) IN (FROM struck);
      CREATE OR REPLACE TEMP TABLE unsettled AS SELECT DISTINCT ${ROW} FROM struck`);
  }
}

/** Some of `SUGGESTED` as edits to `rows`. */
export async function asProposals({ db, projection }: Bench, rows: Sql, suggestions: Sql): Promise<Proposed> {
  const found = await db.all(`SELECT DISTINCT position FROM ${suggestions}`, z.object({ position: z.int() }));
  const edited = [...projection.run.record.reading.columns.entries()].filter(([at]) =>
    found.some(({ position }) => position === at),
  );
  const pivoted = edited.flatMap(([at]) => [
    `bool_or(position = ${at}) AS _suggests${at}`,
    `max(value) FILTER (position = ${at}) AS _suggested${at}`,
  ]);
  return {
    rows: `(FROM ${rows} LEFT JOIN (SELECT ${[ROW, ...pivoted].join(", ")} FROM ${suggestions} GROUP BY ${ROW}) USING (${ROW}))`,
    proposals: edited.map(
      ([at, column]): Proposal => ({
        column,
        when: `coalesce(_suggests${at}, false)`,
        text: `_suggested${at}`,
        spelling: "exact",
      }),
    ),
  };
}

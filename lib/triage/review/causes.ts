import { z } from "zod";
import { canBeWaived, columnsOf, quarantines } from "@/lib/checks/registry";
import type { Check } from "@/lib/contract/contract";
import type { DuckDb } from "@/lib/engine/duckdb";
import { literals, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import type { Workspace } from "@/lib/workspace/workspace";
import { failureCondition, isFiltered, shapeOf, statusesOf, warningChecks } from "../filter";
import { type Filter, NOW_PASSES } from "../filter-schema";
import { findComplaint, hasTellingValues, titleOf } from "./cause-title";
import { getCrossRunScope } from "./earlier-row";
import { runsIn } from "./outline";
import type { Cause, CausePart, View, ViewState } from "./review-schema";
import { filterIn, keyOf, matching, remembered, type Source, withSources } from "./source";
import { waitingMarks } from "./waiting";

const MOST_PARTS = 12;
/** A cause travels in a URL. */
const LONGEST_VALUE = 200;

/** The causes of a view's rows, largest first and warnings last. They ignore the view's own check and cause. */
export async function causesOf(workspace: Workspace, view: View): Promise<Cause[]> {
  const runs = runsIn(workspace, view).filter(({ row }) => !row.purged);
  if (runs.length === 0) return [];
  const { check, cause, ...filter } = filterIn(view);
  const causes = await remembered(keyOf(runs, "causes", view.state, filter), () =>
    withSources(workspace, runs, view, (db, sources) => findCauses(db, sources, view.state, filter)),
  );
  const markOf = waitingMarks(workspace, runs);
  return causes.map((one) => ({
    ...one,
    cross_run:
      one.kind === "unique"
        ? runs.reduceRight<Cause["cross_run"]>(
            (scope, run) => scope ?? getCrossRunScope(workspace, run, one.check ?? ""),
            undefined,
          )
        : undefined,
    waiting: markOf(one) ?? markOf({ check: one.check }),
    parts: one.parts.map((part) => ({ ...part, waiting: markOf(part) })),
  }));
}

const groupSchema = z.object({
  check: z.string(),
  cause: z.string().nullable(),
  rows: z.number(),
  values: z.number(),
  example: z.string().nullable(),
  level: z.enum(["check", "shape", "value"]),
});
type Group = z.infer<typeof groupSchema>;

/** Whether a failure is of one of the view's rows, whatever they fail. */
function isInView(source: Source, state: ViewState, { q, pick, entry }: Filter): Sql {
  // With no warnings only held rows have failures, and the decided ones are as a rule the fewer.
  if (state === "open" && !isFiltered({ q, pick, entry }) && warningChecks(source.run).length === 0)
    return `${ROW} NOT IN (SELECT ${ROW} FROM ${source.schema}.held WHERE _state <> 'open')`;
  return `${ROW} IN (SELECT ${ROW} FROM ${matching(source, state, { q, pick, entry })})`;
}

/** Each check's total, and its largest shapes and values. A shape that has only one value is left to that value. */
function groupsSql(sources: Source[], state: ViewState, filter: Filter): Sql {
  const failures = sources.map((source) => {
    const telling = source.run.version.contract.checks.filter(hasTellingValues).map(({ id }) => id);
    return `SELECT CAST("check" AS VARCHAR) AS "check", value, rows FROM (
      SELECT "check", CASE WHEN "check" IN (${literals([...telling, ""])}) THEN value END AS value, count(*) AS rows
      FROM ${source.schema}.failures WHERE ${failureCondition(source.run, filter, statusesOf(state))} AND ${isInView(source, state, filter)} GROUP BY ALL)`;
  });
  const summary = `sum(rows) AS rows, count(value) AS "values", first(value ORDER BY rows DESC, value) AS example`;
  const short = `length(value) <= ${LONGEST_VALUE}`;
  return `WITH by_value AS MATERIALIZED (SELECT "check", value, sum(rows) AS rows FROM (${failures.join(" UNION ALL ")}) GROUP BY ALL)
    SELECT "check", NULL AS cause, ${summary}, 'check' AS level FROM by_value GROUP BY "check"
    UNION ALL (FROM (
      SELECT "check", 'shape:' || ${shapeOf("value")} AS cause, ${summary}, 'shape' AS level FROM by_value
        GROUP BY 1, 2 HAVING count(*) > 1 AND length(cause) <= ${LONGEST_VALUE}
      UNION ALL SELECT "check", 'value:' || value, rows, 1, value, 'value' FROM by_value WHERE ${short})
    QUALIFY row_number() OVER (PARTITION BY "check" ORDER BY rows DESC, cause) <= ${MOST_PARTS + 1})
    ORDER BY rows DESC, "check", cause`;
}

async function findCauses(db: DuckDb, sources: Source[], state: ViewState, filter: Filter): Promise<Cause[]> {
  const groups = await db.all(groupsSql(sources, state, filter), groupSchema);
  const checks = new Map(sources.flatMap(({ run }) => run.version.contract.checks.map((one) => [one.id, one])));
  const causes: Cause[] = [];
  for (const whole of groups.filter(({ level }) => level === "check")) {
    const check = checks.get(whole.check);
    if (!check) continue;
    const parts = groups.filter((group) => group.check === check.id && group !== whole);
    const complaint = sources.reduceRight<string | undefined>(
      (found, { run }) => found ?? findComplaint(run, check),
      undefined,
    );
    causes.push(causeOf(check, complaint, whole, parts));
  }
  const passing = state === "open" ? await countPassing(db, sources, filter) : 0;
  if (passing > 0) {
    const rest = { alike: false, waiting: null, columns: [], warns: false, can_be_waived: true, parts: [] };
    causes.push({ ...rest, cause: NOW_PASSES, title: "Now passes, and waits for a decision", rows: passing });
  }
  return causes.sort((a, b) => Number(a.warns) - Number(b.warns) || b.rows - a.rows);
}

function causeOf(check: Check, complaint: string | undefined, whole: Group, groups: Group[]): Cause {
  const partOf = ({ cause, example, rows, level }: Group): CausePart => ({
    check: check.id,
    cause: cause ?? undefined,
    columns: columnsOf(check),
    title: complaint ?? `fails ${check.id}`,
    value: example ?? undefined,
    alike: level === "shape",
    rows,
    waiting: null,
  });
  const covering = groups.find(({ rows }) => rows === whole.rows);
  return {
    ...(covering ? partOf(covering) : { ...partOf(whole), title: titleOf(check, complaint), value: undefined }),
    kind: check.kind,
    severity: check.severity,
    warns: !quarantines(check),
    can_be_waived: canBeWaived(check),
    parts: groups
      .filter((group) => group !== covering)
      .slice(0, MOST_PARTS)
      .map(partOf),
  };
}

async function countPassing(db: DuckDb, sources: Source[], filter: Filter): Promise<number> {
  // Only a decision, on this row or on its copies, can make an open row pass.
  const decided = sources.filter(({ run }) => run.row.head > run.row.seq || run.record.replaces !== null);
  if (decided.length === 0) return 0;
  const counts = decided.map(
    (one) => `(SELECT count(*) FROM ${matching(one, "open", { ...filter, cause: NOW_PASSES })})`,
  );
  return (await db.one(`SELECT ${counts.join(" + ")} AS rows`, z.object({ rows: z.number() }))).rows;
}

import { join } from "node:path";
import { textOf } from "@/lib/checks/compile";
import { sameColumn } from "@/lib/column-names";
import { filePath } from "@/lib/engine/duckdb";
import type { Run } from "@/lib/run/run";
import { literal, type Sql } from "@/lib/sql/quote";
import { MALFORMED, ROW } from "@/lib/sql/rows";
import { filterCondition, statusesOf } from "@/lib/triage/filter";
import type { Filter } from "@/lib/triage/filter-schema";
import { refreshFailures } from "@/lib/triage/live-failures";
import { loadRunOrigins } from "@/lib/triage/origins";
import { ORIGIN_SEQ } from "@/lib/triage/outcome";
import { withProjection } from "@/lib/triage/projections";
import type { Workspace } from "@/lib/workspace/workspace";
import type { Field, Sheet } from "./sheet";

export interface HeldWanted {
  rows: "open" | "rejected";
  filter?: Filter;
}

/** Open or rejected rows as they arrived, with what was wrong. They are gathered in `scratch`, run by run. */
export async function heldSheet(
  workspace: Workspace,
  runs: Run[],
  wanted: HeldWanted,
  scratch: string,
): Promise<Sheet> {
  const columns: { name: string }[] = [];
  for (const column of runs.flatMap(({ record }) => record.reading.columns))
    if (!columns.some((known) => sameColumn(known, column))) columns.push(column);

  const parts = runs.map((run) => ({ run, path: join(scratch, `${run.id}.parquet`) }));
  for (const { run, path } of parts) {
    await withProjection(workspace, run, async (bench) => {
      await refreshFailures(bench);
      await bench.db.run(`COPY (${heldRows(workspace, run, columns, wanted)}) TO ${literal(path)} (FORMAT parquet)`);
    });
  }
  const text = (name: string, value: Sql = name, joiner?: string): Field => ({ name, type: "string", value, joiner });
  return {
    from: `read_parquet([${parts.map(({ path }) => filePath(path)).join(", ")}], hive_partitioning := false)`,
    fields: [
      ...columns.map(({ name }, at) => text(name, `c${at}`)),
      ...(runs.length > 1 ? [text("_file")] : []),
      ...(runs.length > 1 || wanted.rows === "open" ? [text("_run")] : []),
      { name: ROW, type: "integer", value: ROW },
      text("_failures", "_failures", ", "),
      text("_details", "_details", "; "),
      text("_raw"),
      ...(wanted.rows === "rejected" ? [text("_reason")] : []),
    ].map((field) => ({ ...field, value: `r.${field.value}` }) as Field),
  };
}

function heldRows(workspace: Workspace, run: Run, columns: { name: string }[], { rows, filter = {} }: HeldWanted): Sql {
  const { reading, file } = run.record;
  const texts = columns.map((column, at) => {
    const own = reading.columns.find((candidate) => sameColumn(candidate, column));
    return `${textOf({ reading, now: new Date(0) }, own ? [own.name] : [])} AS c${at}`;
  });
  const reasons = (rows === "rejected" ? loadRunOrigins(workspace, run.id) : []).map(
    ({ seq, reason, actor, at, isCarried }) =>
      `, (${seq}, ${literal(isCarried ? `${reason} (${actor}, ${at})` : reason)})`,
  );
  const edited = `${ROW} IN (SELECT ${ROW} FROM originals)`;
  const list = (part: Sql): Sql => `coalesce(list_transform(wrong, lambda one: one.${part}), [])`;
  // The text is the sender's, so what an edit has mended still counts. A row with nothing left shows why it was held.
  return `WITH chosen AS (SELECT ${ROW}, _seq FROM held WHERE _state = '${rows}' AND ${filterCondition(run, filter, statusesOf(rows))}),
      arrived AS (FROM held WHERE NOT ${edited} UNION ALL FROM originals),
      found AS (SELECT ${ROW}, {id: CAST("check" AS VARCHAR), detail: detail} AS one, status = 'fails' OR (status = 'passes' AND ${edited}) AS stands
        FROM failures SEMI JOIN chosen USING (${ROW}) WHERE status <> 'warns'),
      told AS (SELECT ${ROW}, list_sort(coalesce(list(one) FILTER (stands), list(one))) AS wrong FROM found GROUP BY ${ROW})
    SELECT ${texts.join(", ")}, ${literal(file)} AS _file, ${literal(run.id)} AS _run, ${ROW},
      ${list("id")} AS _failures, ${list("detail")} AS _details, ${MALFORMED} AS _raw, _reason
    FROM arrived JOIN chosen USING (${ROW}) LEFT JOIN told USING (${ROW})
    LEFT JOIN (SELECT ${ROW} AS image_row, _seq AS image_seq, ${ORIGIN_SEQ} AS origin_seq FROM images) AS image ON image_row = chosen.${ROW} AND image_seq = chosen._seq
    LEFT JOIN (VALUES (0, CAST(NULL AS VARCHAR))${reasons.join("")}) AS reasons(seq, _reason) ON seq = origin_seq
    ORDER BY ${ROW}`;
}

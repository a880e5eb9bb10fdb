import { z } from "zod";
import { canBeWaived, columnsOf } from "@/lib/checks/registry";
import { SEVERITIES } from "@/lib/contract/vocabulary";
import type { DuckDb } from "@/lib/engine/duckdb";
import { ROW_STATES } from "@/lib/run/report-schema";
import type { Sql } from "@/lib/sql/quote";
import { isOneOf, MALFORMED, ROW } from "@/lib/sql/rows";
import { buildRowChecksum } from "../checksums";
import { cellTexts } from "../search";
import { presentColumns } from "./outline";
import { FAILURE_STATUSES, type ReviewRow, type RowFailure, type ViewState } from "./review-schema";
import { rowsIn, type Source } from "./source";

const texts = z.array(z.string().nullable());
const storedRow = z.object({
  row: z.number(),
  state: z.enum(ROW_STATES),
  checksum: z.number(),
  malformed: z.string().nullable(),
  texts,
});
const storedWaivers = z.object({ row: z.number(), waived: z.array(z.string()) });
const storedFailure = z.object({
  row: z.number(),
  check: z.string(),
  status: z.enum(FAILURE_STATUSES),
  detail: z.string(),
});
const storedRows = z.object({
  rows: z.array(storedRow).nullable(),
  originals: z.array(z.object({ row: z.number(), texts })).nullable(),
  failures: z.array(storedFailure).nullable(),
  accepted: z.array(storedWaivers).nullable(),
});

export interface RowsWanted {
  rows: number[];
  /** Rows of another state are left out. */
  state: ViewState | "held";
  columns: string[];
  /** Cells are cut after this many characters. */
  most?: number;
}

/** The wanted rows of one run, in the order of the file. */
export async function readRows(db: DuckDb, source: Source, wanted: RowsWanted): Promise<ReviewRow[]> {
  const { run, schema } = source;
  const cut = (text: Sql): Sql => (wanted.most ? `left(${text}, ${wanted.most})` : text);
  const cells = `[${cellTexts(run).map(cut).join(", ")}]`;
  const among = isOneOf(wanted.rows);
  const accepted = `(FROM ${schema}.held WHERE ${among} AND _state IN ('released', 'fixed')) JOIN ${schema}.images USING (${ROW}, _seq)`;
  const { json } = await db.one(
    `SELECT CAST(to_json({
      rows: (SELECT list({"row": ${ROW}, state: _state, checksum: ${buildRowChecksum(run)}, malformed: ${cut(MALFORMED)}, texts: ${cells}} ORDER BY ${ROW})
        FROM ${rowsIn(source, wanted.state)} WHERE ${among}),
      originals: ${source.editedColumns.size > 0 ? `(SELECT list({"row": ${ROW}, texts: ${cells}}) FROM ${schema}.originals WHERE ${among})` : "NULL"},
      failures: (SELECT list({"row": ${ROW}, "check": "check", status: status, detail: detail}) FROM ${schema}.failures WHERE ${among}),
      accepted: ${wanted.state === "open" ? "NULL" : `(SELECT list({"row": ${ROW}, waived: _waived}) FROM ${accepted})`}
    }) AS VARCHAR) AS json`,
    z.object({ json: z.string() }),
  );
  const stored = storedRows.parse(JSON.parse(json));
  const names = run.record.reading.columns.map(({ name }) => name);
  const present = new Set(presentColumns(run).map(({ name }) => name));
  const positions = wanted.columns.map((name) => (present.has(name) ? names.indexOf(name) : -1));
  return (stored.rows ?? []).map(({ texts: now, ...row }) => ({
    ...row,
    run: run.id,
    cells: positions.map((at) => at >= 0 && (now[at] ?? null)),
    was:
      stored.originals
        ?.find((original) => original.row === row.row)
        ?.texts.flatMap((value, at) => (value === now[at] ? [] : { column: names[at] ?? "", value })) ?? [],
    failures: described(
      source,
      stored.failures?.filter((failure) => failure.row === row.row) ?? [],
      stored.accepted?.find((one) => one.row === row.row)?.waived,
    ),
  }));
}

const worstFirst = (a: RowFailure, b: RowFailure): number =>
  FAILURE_STATUSES.indexOf(a.status) - FAILURE_STATUSES.indexOf(b.status) ||
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);

/** The live failures stand still once a row is accepted. Of an accepted row's, those that are not `waived` pass. */
function described({ run }: Source, found: z.infer<typeof storedFailure>[], waived?: string[]): RowFailure[] {
  return run.version.contract.checks
    .flatMap((check) =>
      found
        .filter((failure) => failure.check === check.id)
        .map(
          ({ status, detail }): RowFailure => ({
            check: check.id,
            kind: check.kind,
            severity: check.severity,
            dimension: check.dimension,
            columns: columnsOf(check),
            can_be_waived: canBeWaived(check),
            status: !waived || status === "warns" ? status : waived.includes(check.id) ? "waived" : "passes",
            detail,
          }),
        ),
    )
    .sort(worstFirst);
}

import { z } from "zod";
import { columnsOf, kindOf, quarantines, readsOf } from "@/lib/checks/registry";
import { cellOf, lookupName, seenBy, sharesValues } from "@/lib/checks/scope";
import type { Check } from "@/lib/contract/contract";
import type { DuckDb } from "@/lib/engine/duckdb";
import { notFound } from "@/lib/errors";
import { getRun } from "@/lib/run/run";
import { cleanPeers } from "@/lib/run/stored-rows";
import { allOf, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { counted } from "@/lib/words";
import { ledgerHead } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import { columnList } from "../accepted-rows";
import { settingOf } from "../held-checks";
import { findEarlierRow } from "./earlier-row";
import { presentColumns } from "./outline";
import { readRows } from "./read-rows";
import {
  type ExplainedFailure,
  explainedFailureSchema,
  MOST_IN_PAGE,
  type ReviewRow,
  type RowDetail,
  type RowRef,
} from "./review-schema";
import { historyOf } from "./row-history";
import { rowsIn, type Source, withSources } from "./source";

const MOST_PEERS = 6;

/** One row, and `subject`, the relation that has only it. */
interface Subject {
  db: DuckDb;
  source: Source;
  row: number;
  columns: string[];
  subject: Sql;
}

/** All that the side panel shows of a row. */
export function rowDetail(workspace: Workspace, { run: id, row }: RowRef): Promise<RowDetail> {
  const asOf = ledgerHead(workspace);
  const run = getRun(workspace, id);
  const columns = presentColumns(run).map(({ name }) => name);
  return withSources(workspace, [run], {}, async (db, [source]) => {
    const read = async (state: "held" | "clean"): Promise<ReviewRow[]> =>
      source ? readRows(db, source, { rows: [row], state, columns }) : [];
    const found = (await read("held"))[0] ?? (await read("clean"))[0];
    if (!source || !found) throw notFound(`Run ${id} has ${counted(run.row.total, "row")}, so there is no row ${row}.`);
    const subject = `(FROM ${rowsIn(source, found.state)} WHERE ${ROW} = ${row})`;
    const failures: ExplainedFailure[] = [];
    for (const failure of found.failures) {
      const check = run.version.contract.checks.find((one) => one.id === failure.check);
      if (!check) continue;
      const evidence = await EVIDENCE[check.kind]?.({ db, source, row, columns, subject }, check);
      failures.push({
        ...failure,
        ...evidence,
        earlier: check.kind === "unique" ? await findEarlierRow(workspace, run, check, subject) : undefined,
      });
    }
    const arrived = (column: string): string | null =>
      (found.was.find((cell) => cell.column === column) ?? { value: found.cells[columns.indexOf(column)] }).value ||
      null;
    return { ...found, as_of: asOf, columns, failures, history: await historyOf(workspace, db, source, row, arrived) };
  });
}

/** The rows that the check sees, and that agree with the subject on `on`. */
function peers({ source, subject }: Subject, check: Check, on: string[], among: Sql): Sql {
  const setting = settingOf(source.run);
  return `(FROM ${among} WHERE ${allOf([sharesValues(setting, on, subject), seenBy(setting, check)])})`;
}

const EVIDENCE: Record<string, (subject: Subject, check: Check) => Promise<Partial<ExplainedFailure>>> = {
  async unique(subject, check) {
    const { db, source, row, columns } = subject;
    // Every copy is held, unless the check only warns or an edit made a copy of a clean row.
    const isHeld = quarantines(check) && !readsOf(check).some((name) => source.editedColumns.has(name));
    const state = isHeld ? "held" : "all";
    const { others, total } = await db.one(
      `SELECT min(${ROW}, ${MOST_PEERS - 1}) AS others, count(*) + 1 AS total FROM ${peers(subject, check, columnsOf(check), rowsIn(source, state))} WHERE ${ROW} <> ${row}`,
      z.object({ others: z.array(z.number()).nullable(), total: z.number() }),
    );
    if (!others) return {};
    return {
      copies: {
        total,
        rows: await readRows(db, source, { rows: [row, ...others], state, columns, most: MOST_IN_PAGE + 1 }),
      },
    };
  },

  async same_for(subject, check) {
    const { run, schema } = subject.source;
    const { value, spell } = cellOf(settingOf(run), check.column ?? "");
    const among = `(SELECT ${columnList(run)} FROM ${schema}.held WHERE _state <> 'rejected'
      UNION ALL SELECT ${columnList(run)} FROM ${cleanPeers(run, check)})`;
    const group = await subject.db.all(
      `SELECT left(${spell(value)}, ${MOST_IN_PAGE + 1}) AS value, count(*) AS rows FROM ${peers(subject, check, kindOf(check).alsoReads?.(check) ?? [], among)}
        WHERE ${value} IS NOT NULL GROUP BY ${value} ORDER BY 2 DESC, 1 LIMIT ${MOST_PEERS}`,
      explainedFailureSchema.shape.group.unwrap().element,
    );
    return { group };
  },

  async baseline({ db, source: { run, schema }, subject }, check) {
    const keys = (kindOf(check).alsoReads?.(check) ?? []).map(
      (name, at) => `key${at} = ${cellOf(settingOf(run), name).value}`,
    );
    const [baseline] = await db.all(
      `SELECT expected, lowest, highest FROM ${subject} JOIN ${schema}.${lookupName(run.version.contract.checks.indexOf(check))} ON ${allOf(keys)}
        WHERE isfinite(lowest) AND isfinite(highest)`,
      explainedFailureSchema.shape.baseline.unwrap(),
    );
    return { baseline };
  },
};

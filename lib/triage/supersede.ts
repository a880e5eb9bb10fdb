import { z } from "zod";
import { LAZARET } from "@/lib/actor";
import { getKeyColumns } from "@/lib/contract/record-key";
import type { DuckDb } from "@/lib/engine/duckdb";
import { isLazaretError } from "@/lib/errors";
import { followDecision } from "@/lib/incident/follow-run";
import { withRecordStore } from "@/lib/records/open-store";
import { buildRunAttributes, type RecordStore } from "@/lib/records/record-store";
import { getSeriesKeyColumns } from "@/lib/records/standing-versions";
import { describeRunStates, loadRunGraph } from "@/lib/run/dataset-runs";
import { getRun, type RunRow } from "@/lib/run/run";
import { isActive, isCounted } from "@/lib/run/run-graph";
import { literal, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { MOVED, untilCommitted } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { withOwnDb } from "@/lib/workspace/workspace-db";
import { commitDecision, hasMoved, type Part, stepOf } from "./decision";
import type { Fix } from "./decision-schema";
import { NO_EDITS, NO_WAIVERS, OUTCOME, sealOutcome } from "./outcome";
import { forgetProjection, withProjection } from "./projections";

/** The rows to close, as a newer version has come, or to open again, as it has gone. */
const CHANGES: Sql = "main.supersede_changes";

/**
 * Under `upsert`: takes the open rows that have a newer version out of the queue, and puts back those whose newer
 * version has been withdrawn or replaced. Deliveries do not depend on it, so what a crash, an unreachable cluster or
 * constant concurrent decisions keep it from doing is left to its next call.
 */
export async function supersedeOpenRows(workspace: Workspace, dataset: string, at?: Date): Promise<void> {
  const upserts = query
    .selectFrom("runs")
    .select("id")
    .where("dataset", "=", dataset)
    .where("load_mode", "=", "upsert");
  if (!workspace.get(upserts.limit(1))) return;
  await untilCommitted(() => tryToSupersede(workspace, dataset, at)).catch((error) => {
    if (!isLazaretError(error)) throw error;
  });
}

/** A fix that may have edited a key makes its rows versions of other records. */
export async function supersedeAfterKeyEdit(workspace: Workspace, { selection, edits }: Fix, at?: Date): Promise<void> {
  const datasets = selection.runs.flatMap(({ run }) => {
    const { contract } = getRun(workspace, run).version;
    const keyColumns = getKeyColumns(contract);
    return edits.some(({ column }) => column === undefined || keyColumns.includes(column)) ? contract.dataset : [];
  });
  for (const dataset of new Set(datasets)) await supersedeOpenRows(workspace, dataset, at);
}

async function tryToSupersede(workspace: Workspace, dataset: string, at?: Date): Promise<typeof MOVED | undefined> {
  const graph = loadRunGraph(workspace, dataset);
  const decided = query
    .selectFrom("entries")
    .innerJoin("entry_runs", "entry_runs.seq", "entries.seq")
    .select("run")
    .where("action", "=", "supersede")
    .where("dataset", "=", dataset);
  const withSupersededRows = new Set(workspace.all(decided).map(({ run }) => run));
  const series = graph.groupIntoSeries(graph.runs.filter(isCounted));
  const formerMembers = graph.runs.filter((run) => withSupersededRows.has(run.id) && !series.flat().includes(run));
  const groups = [...series, ...formerMembers.map((run) => [run])].flatMap((members) => {
    const active = members.filter(isActive);
    const candidates = active.filter(
      (run) => !run.purged && (withSupersededRows.has(run.id) || (run.open > 0 && run !== active.at(-1))),
    );
    return candidates[0]
      ? { active, candidates, first: candidates[0], keyColumns: getSeriesKeyColumns(workspace, members) }
      : [];
  });
  if (groups.length === 0) return;

  return withOwnDb(workspace, async (db) => {
    await db.run(`CREATE TABLE ${CHANGES} (_run VARCHAR, ${ROW} BIGINT, is_outdated BOOLEAN)`);
    for (const { active, candidates, first, keyColumns } of groups)
      await withRecordStore(workspace, db, first, (store) => findChanges(store, active, candidates, keyColumns));
    const changed = await db.all(
      `SELECT _run AS id, bool_or(is_outdated) AS closes FROM ${CHANGES} GROUP BY _run ORDER BY _run`,
      z.object({ id: z.string(), closes: z.boolean() }),
    );
    const parts: Part[] = [];
    for (const { id } of changed) parts.push(await buildPart(workspace, db, graph.getRun(id)));
    if (parts.length === 0) return;
    const reason = changed.some(({ closes }) => closes)
      ? "A newer version of the record arrived"
      : "The newer version of the record was taken back";
    return workspace.transaction(() => {
      const hasSameRuns = describeRunStates(loadRunGraph(workspace, dataset).runs) === describeRunStates(graph.runs);
      if (!hasSameRuns || parts.some(({ run }) => hasMoved(workspace, run))) return MOVED;
      followDecision(
        workspace,
        commitDecision(workspace, { action: "supersede", reason, parts }, { actor: LAZARET, at }),
      );
    });
  });
}

async function findChanges(
  store: RecordStore,
  series: RunRow[],
  candidates: RunRow[],
  keyColumns: string[],
): Promise<void> {
  const ranks = buildRunAttributes(series, { _rank: (_, index) => index });
  const selectRanked = (index: Sql, condition: Sql): Sql =>
    `SELECT indexed.*, _rank FROM ${index} AS indexed JOIN ${ranks} AS runs ON runs._run = indexed._run WHERE _is_current AND ${condition}`;
  const undecided = await store.createTable(
    "undecided",
    selectRanked(
      await store.readIndex(candidates, keyColumns, { skipCleanRows: true }),
      "_state IN ('open', 'superseded')",
    ),
  );
  const versions = selectRanked(await store.readIndex(series, keyColumns), `_hash IN (SELECT _hash FROM ${undecided})`);
  await store.fetchInto(
    CHANGES,
    `SELECT _run, ${ROW}, _state = 'open' AS is_outdated FROM ${undecided} AS undecided
      JOIN (SELECT _hash, max(_rank) AS newest_rank FROM (${versions}) AS versions GROUP BY _hash) AS newest ON newest._hash = undecided._hash
      WHERE (_state = 'open') = (newest_rank > _rank)`,
  );
}

async function buildPart(workspace: Workspace, db: DuckDb, row: RunRow): Promise<Part> {
  const run = { ...getRun(workspace, row.id), row };
  const outcome = await withProjection(
    workspace,
    run,
    async (session) => {
      await session.db.run(`CREATE TEMP TABLE ${OUTCOME} AS
        SELECT held.${ROW}, CASE WHEN is_outdated THEN 'rejected' ELSE 'open' END AS _state,
          coalesce(_waived, ${NO_WAIVERS}) AS _waived, coalesce(_edits, ${NO_EDITS}) AS _edits
        FROM held JOIN ${CHANGES} AS change ON change._run = ${literal(run.id)} AND change.${ROW} = held.${ROW}
        LEFT JOIN images ON images.${ROW} = held.${ROW} AND images._seq = held._seq`);
      return sealOutcome(session.db, run.id);
    },
    db,
  );
  await forgetProjection(db, run.id);
  return { run, step: stepOf(run), outcome };
}

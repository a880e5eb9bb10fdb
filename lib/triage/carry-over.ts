import { z } from "zod";
import type { Actor } from "@/lib/actor";
import { canBeWaived } from "@/lib/checks/registry";
import { judged } from "@/lib/checks/verdicts";
import { getRun } from "@/lib/run/run";
import { literals, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import type { Workspace } from "@/lib/workspace/workspace";
import { CARRIED, type Carried } from "./carried-decisions";
import { commitDecision, stepOf } from "./decision";
import { heldChecks } from "./held-checks";
import { NO_EDITS, NO_WAIVERS, OUTCOME, type Outcome, sealedGroups, sealOutcome } from "./outcome";
import type { Projection } from "./projection";
import { stateOf } from "./standing";

/**
 * Lays the carried standings over the new run's rows and checks them again. `projection` is spent afterwards.
 * `ownRows` selects rows that keep the standing they have in the new run.
 */
export async function carryOver(
  workspace: Workspace,
  projection: Projection,
  carried: Carried,
  ownRows?: Sql,
): Promise<Outcome | null> {
  const { run } = projection;
  const columns = [...new Set([...carried.columns, ...projection.editedColumns])];
  const waivable = run.version.contract.checks.filter(canBeWaived).map(({ id }) => id);
  return projection.use(carried.db, async (db) => {
    // A row that an earlier carry decided, and that has nothing to take over any more, is open again.
    await db.run(`CREATE TEMP TABLE laid_over AS
      SELECT ${ROW}, CASE WHEN is_rejected THEN 'rejected' ELSE 'open' END AS _state, coalesce(_edits, ${NO_EDITS}) AS _edits,
        list_filter(coalesce(_waived, ${NO_WAIVERS}), lambda id: list_contains(CAST([${literals(waivable)}] AS VARCHAR[]), id)) AS _waived,
        carried._seq IS NOT NULL AS is_decided, _origins, _displaces
      FROM held LEFT JOIN ${CARRIED} USING (${ROW}) WHERE coalesce(carried._seq, held._seq) IS NOT NULL ${ownRows ? `AND ${ROW} NOT IN (${ownRows})` : ""};
      CREATE TEMP VIEW ${OUTCOME} AS FROM laid_over`);
    const first = await sealOutcome(db, run.id, { columns });
    if (!first.sealed) return null;
    await projection.apply(db, [
      { seq: Number.MAX_SAFE_INTEGER, groups: sealedGroups(first.sealed.bytes), action: "carry", columns },
    ]);

    await db.run(
      `CREATE TEMP TABLE subject_rows AS SELECT held.*, _waived, _edits, _origins, _displaces FROM held JOIN laid_over USING (${ROW}) WHERE held._state = 'open' AND is_decided`,
    );
    const checks = await heldChecks({ workspace, db, projection }, "subject_rows");
    await db.run(`DROP VIEW ${OUTCOME}; CREATE TEMP TABLE ${OUTCOME} AS
      SELECT ${ROW}, ${stateOf(checks)} AS _state, _waived, _edits, _origins, _displaces FROM ${judged("subject_rows", checks, { live: true })}
      UNION ALL SELECT ${ROW}, _state, _waived, _edits, _origins, _displaces FROM laid_over WHERE _state = 'rejected' OR NOT is_decided`);
    const waivers = await db.all(
      `SELECT id, count(*) AS rows FROM (SELECT unnest(_waived) AS id FROM ${OUTCOME}) GROUP BY id ORDER BY id`,
      z.object({ id: z.string(), rows: z.number() }),
    );
    const origins = await db.all(
      `SELECT seq, count(*) AS rows FROM (SELECT unnest(_origins) AS seq FROM ${OUTCOME}) GROUP BY seq ORDER BY seq`,
      z.object({ seq: z.number(), rows: z.number() }),
    );
    const second = await sealOutcome(db, run.id, {
      columns,
      waived: waivers.map(({ id, rows }) => [id, rows]),
      origins: origins.map(({ seq, rows }) => [seq, rows]),
      displaces: await db.exists(`FROM ${OUTCOME} WHERE _displaces`),
    });
    const gained = (state: keyof Outcome["moved"]): number => first.moved[state] + second.moved[state];
    return {
      ...second,
      before: first.before,
      moved: { released: gained("released"), fixed: gained("fixed"), rejected: gained("rejected") },
    };
  });
}

/** Within the transaction that commits or unblocks the replacement. */
export function commitCarried(workspace: Workspace, outcome: Outcome, actor: Actor, at?: Date): void {
  const run = getRun(workspace, outcome.run);
  const { replaces } = run.record;
  const reason = `Carried over from ${replaces ? `run ${replaces}` : "earlier versions of these records"}`;
  commitDecision(workspace, { action: "carry", reason, parts: [{ run, step: stepOf(run), outcome }] }, { actor, at });
}

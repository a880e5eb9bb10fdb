import { z } from "zod";
import { columnsOf, quarantines } from "@/lib/checks/registry";
import { seenBy } from "@/lib/checks/scope";
import { refused } from "@/lib/errors";
import { buildKeyHash, createDuckDbHasher } from "@/lib/records/identity";
import { isGuardedRun, listCrossRunChecks } from "@/lib/records/taken-keys";
import { duckdb } from "@/lib/sql/dialect";
import { literal, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import type { Workspace } from "@/lib/workspace/workspace";
import { withWorkspaceDb } from "@/lib/workspace/workspace-db";
import type { Part } from "./decision";
import { IMAGE_COLUMNS, insertImages, sealedGroups } from "./outcome";
import { selectEditedRows } from "./row-versions";

const clashSchema = z.object({ check: z.string(), rows: z.array(z.object({ file: z.string(), row: z.number() })) });

/**
 * Each run's share of a decision is judged against the other runs as they were before it. This throws if two shares
 * accept the same key under a check that compares across runs.
 */
export async function assertDistinctKeys(workspace: Workspace, parts: Part[]): Promise<void> {
  const accepting = parts
    .filter(({ run, outcome: { moved } }) => moved.released + moved.fixed > 0 && run.record.loadMode !== "upsert")
    .map((part) => ({
      ...part,
      checks: listCrossRunChecks(part.run.version.contract, isGuardedRun(workspace, part.run)).filter(quarantines),
    }))
    .filter(({ checks }) => checks.length > 0);
  if (accepting.length < 2) return;
  const [clash] = await withWorkspaceDb(workspace, async (db) => {
    await db.run(`CREATE TEMP TABLE outcomes (${IMAGE_COLUMNS});
      CREATE TEMP TABLE accepted_keys (part INTEGER, file VARCHAR, ${ROW} BIGINT, check_id VARCHAR, key_hash UUID)`);
    for (const [index, { run, outcome, checks }] of accepting.entries()) {
      if (outcome.sealed)
        await insertImages(db, "outcomes", [{ seq: index, groups: sealedGroups(outcome.sealed.bytes) }]);
      const { reading, at, file } = run.record;
      const accepted = `(FROM outcomes WHERE _seq = ${index} AND _state IN ('released', 'fixed'))`;
      const rows = selectEditedRows(run, accepted, new Set(reading.columns.map(({ name }) => name)), "_waived");
      const selects = checks.map((check): Sql => {
        const { hash, isIdentified } = buildKeyHash(createDuckDbHasher(""), reading, columnsOf(check));
        const seen = seenBy({ dialect: duckdb, reading, now: new Date(at), rows }, check) ?? "true";
        return `SELECT ${index}, ${literal(file)}, ${ROW}, ${literal(check.id)}, ${hash} FROM ${rows}
          WHERE ${isIdentified} AND ${seen} AND NOT list_contains(_waived, ${literal(check.id)})`;
      });
      await db.run(`INSERT INTO accepted_keys ${selects.join(" UNION ALL ")}`);
    }
    return db.all(
      `SELECT check_id AS "check", min_by({file: file, "row": ${ROW}}, part, 2) AS rows FROM accepted_keys
        GROUP BY check_id, key_hash HAVING count(DISTINCT part) > 1 LIMIT 1`,
      clashSchema,
    );
  });
  if (clash)
    throw refused(
      `This would accept ${clash.rows.map(({ file, row }) => `row ${row} of ${file}`).join(" and ")}, which fail ${clash.check} together. Decide on one of them first. Nothing was changed.`,
    );
}

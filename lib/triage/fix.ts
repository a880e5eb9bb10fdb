import { z } from "zod";
import type { Actor } from "@/lib/actor";
import { refused } from "@/lib/errors";
import { getRun } from "@/lib/run/run";
import { withinTimeLimit } from "@/lib/run/time-limit";
import type { Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { counted } from "@/lib/words";
import { ledgerHead } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import { computeChangesChecksum, formatChecksum } from "./checksums";
import { choose, requireSound } from "./choose";
import { requireDecidable } from "./decision";
import { changeSchema, type Fix, type FixPreview, fixPreviewSchema } from "./decision-schema";
import { MOST_LISTED, type Notes, OUTCOME } from "./outcome";
import { type Bench, withProjection } from "./projections";
import { recordPreview } from "./recent-previews";
import { APPLICABLE, skipsRefused, TRIED, tryEdits } from "./try-edits";

const OUTCOME_OF: Sql =
  "CASE WHEN refusal IS NOT NULL THEN 'refused' WHEN _state = 'open' THEN 'open' ELSE 'accepted' END";

/** A row for each changed cell of the first rows that meet `condition`. */
const samples = (condition: Sql, rows: number): Sql =>
  `(SELECT ${ROW} AS "row", unnest(changes, recursive := true), ${OUTCOME_OF} AS outcome, coalesce(refusal, remaining) AS why
    FROM (FROM ${TRIED} WHERE ${condition} ORDER BY ${ROW} LIMIT ${rows}))`;

export async function fix(bench: Bench, request: Fix): Promise<Notes> {
  const { db } = bench;
  const columns = await tryEdits(bench, request);
  const { rows, first, why } = await db.one(
    `SELECT count(*) AS rows, min(${ROW}) AS first, min_by(refusal, ${ROW}) AS why FROM ${TRIED} WHERE refusal IS NOT NULL`,
    z.object({ rows: z.number(), first: z.number().nullable(), why: z.string().nullable() }),
  );
  if (rows > 0 && !skipsRefused(request)) {
    throw refused(`The fix is refused${rows > 1 ? ` for ${counted(rows, "row")}` : ""}. Row ${first}: ${why}.`, {
      run: bench.projection.run.id,
      row: first,
    });
  }
  return createFixOutcome(bench, columns);
}

/** Creates `OUTCOME` from the rows of `TRIED` that are not refused. */
export async function createFixOutcome({ db }: Bench, columns: string[]): Promise<Notes> {
  await db.run(`CREATE TEMP VIEW ${OUTCOME} AS SELECT ${ROW}, _state, _waived, _edits FROM ${APPLICABLE}`);
  return { columns, changes: await db.all(`FROM ${samples("refusal IS NULL", MOST_LISTED)}`, changeSchema) };
}

const SAMPLED = 8;

/** The changed cells of the first rows of `TRIED` that have each of `outcomes`. */
export async function listFixSamples({ db, projection }: Bench, outcomes: string[]): Promise<FixPreview["samples"]> {
  if (outcomes.length === 0) return [];
  const changes = await db.all(
    outcomes.map((name) => samples(`${OUTCOME_OF} = '${name}'`, SAMPLED)).join(" UNION ALL "),
    fixPreviewSchema.shape.samples.element.omit({ run: true }),
  );
  return changes.map((change) => ({ ...change, run: projection.run.id }));
}

/** What a fix would do, judged exactly as the fix would be. It writes nothing. With `actor`, it is kept in `recent-previews`. */
export async function previewFix(workspace: Workspace, request: Fix, actor?: Actor): Promise<FixPreview> {
  const asOf = ledgerHead(workspace);
  const runs = request.selection.runs.map(({ run }) => getRun(workspace, run));
  requireSound(request.selection, runs);
  let checksum = BigInt(0);
  const preview: Omit<FixPreview, "as_of" | "changes_checksum"> = {
    selected: 0,
    accepted: 0,
    still_open: 0,
    refused: 0,
    unchanged: 0,
    samples: [],
  };
  for (const run of runs) {
    requireDecidable(run);
    await withProjection(workspace, run, async (bench) => {
      const selected = await choose(bench, request.selection);
      if (selected === 0) return;
      await withinTimeLimit(bench.db, run.version.contract, selected, () => tryEdits(bench, request));
      const outcomes = ["refused", "open", "accepted"] as const;
      const counts = await bench.db.one(
        `SELECT ${outcomes.map((name) => `count(*) FILTER (${OUTCOME_OF} = '${name}') AS "${name}"`).join(", ")} FROM ${TRIED}`,
        z.record(z.enum(outcomes), z.number()),
      );
      const shown = outcomes.filter(
        (name) => counts[name] > 0 && !preview.samples.some(({ outcome }) => outcome === name),
      );
      preview.samples.push(...(await listFixSamples(bench, shown)));
      checksum ^= await computeChangesChecksum(bench, run, APPLICABLE);
      preview.selected += selected;
      preview.accepted += counts.accepted;
      preview.still_open += counts.open;
      preview.refused += counts.refused;
      preview.unchanged += selected - counts.accepted - counts.open - counts.refused;
    });
  }
  const result = { ...preview, as_of: asOf, changes_checksum: formatChecksum(checksum) };
  if (actor) recordPreview(workspace, actor, request, result);
  return result;
}

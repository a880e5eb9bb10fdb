import { z } from "zod";
import type { DuckDb } from "@/lib/engine/duckdb";
import { ROW_STATES } from "@/lib/run/report-schema";
import { ROW } from "@/lib/sql/rows";
import { entriesOfRun } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { decisionBody } from "../decision";
import { loadOrigins } from "../origins";
import { type RowEvent, rowEventSchema } from "./review-schema";
import type { Source } from "./source";

const imageSchema = z.object({
  seq: z.number(),
  state: z.enum(ROW_STATES),
  waived: z.array(z.string()),
  edits: z.array(z.object({ key: z.string(), value: z.string().nullable() })),
  originSeqs: z.array(z.number()).nullable(),
  undone: z.boolean(),
});

/** Each decision on a row, with what it added to the ones before it. `arrived` gives a cell as it arrived. */
export async function historyOf(
  workspace: Workspace,
  db: DuckDb,
  { run, schema }: Source,
  row: number,
  arrived: (column: string) => string | null,
): Promise<RowEvent[]> {
  const images = await db.all(
    `SELECT _seq AS seq, CAST(_state AS VARCHAR) AS state, _waived AS waived, map_entries(_edits) AS edits, _origins AS "originSeqs",
      _seq IN (FROM ${schema}.undone) AS undone FROM ${schema}.images WHERE ${ROW} = ${row} ORDER BY _seq`,
    imageSchema,
  );
  const undos = images.some(({ undone }) => undone)
    ? entriesOfRun(workspace, run.id, ["undo"]).map((entry) => ({ ...entry, of: decisionBody(entry).undoes?.seq }))
    : [];
  const undoOf = (seq: number): (typeof undos)[number] | undefined => undos.find(({ of }) => of === seq);
  return images.map((image) => {
    const entry = workspace.get(query.selectFrom("entries").selectAll().where("seq", "=", image.seq));
    const part = entry && decisionBody(entry).parts.find((one) => one.run === run.id);
    const base = images.findLast(({ seq }) => seq < image.seq && (undoOf(seq)?.seq ?? Infinity) > image.seq);
    const changes = image.edits.flatMap(({ key, value }) => {
      const earlier = base?.edits.find((edit) => edit.key === key);
      return earlier?.value === value
        ? []
        : { column: key, before: earlier ? earlier.value : arrived(key), after: value };
    });
    return rowEventSchema.parse({
      ...entry,
      decision: entry?.id,
      step: part?.step,
      count: part?.count,
      state: image.state,
      waived: image.waived.filter((id) => !base?.waived.includes(id)),
      changes,
      origins: [...loadOrigins(workspace, image.originSeqs ?? []).values()],
      undone_by: undoOf(image.seq)?.actor ?? null,
    });
  });
}

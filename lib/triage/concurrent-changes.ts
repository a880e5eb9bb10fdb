import { z } from "zod";
import type { Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { counted, listed } from "@/lib/words";
import type { Entry } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { decisionBody } from "./decision";
import { type ConcurrentChange, DECISION_ACTIONS, type Selection } from "./decision-schema";
import { formatOrigin } from "./origin-text";
import { listCarriedOrigins, loadOrigins } from "./origins";
import { sealedHeader } from "./outcome";
import type { Bench } from "./projections";

const MAX_VALUE_LENGTH = 60;
const MAX_DESCRIBED_CELLS = 3;
const MAX_DESCRIBED_ORIGINS = 3;
const PAST_TENSE: Record<string, string> = {
  release: "released",
  reject: "rejected",
  fix: "edited",
  carry: "carried earlier decisions over to",
};

/**
 * The dataset's decisions after `as_of`, newest first, except `own_decisions`. A decision that was both made and undone
 * after `as_of` has no net effect, so neither it nor its undo is listed.
 */
export function listConcurrentDecisions(
  workspace: Workspace,
  dataset: string,
  { as_of, own_decisions = [] }: Pick<Selection, "as_of" | "own_decisions">,
): Entry[] {
  if (as_of === undefined) return [];
  const entries = workspace.all(
    query
      .selectFrom("entries")
      .selectAll()
      .where("dataset", "=", dataset)
      .where("seq", ">", as_of)
      .where("action", "in", DECISION_ACTIONS)
      .orderBy("seq", "desc"),
  );
  const cancelledSeqs = new Set(
    entries.flatMap((entry) => {
      const undoneSeq = getUndoneSeq(entry);
      return undoneSeq !== undefined && undoneSeq > as_of ? [entry.seq, undoneSeq] : [];
    }),
  );
  return entries.filter(({ id, seq }) => !cancelledSeqs.has(seq) && !own_decisions.includes(id));
}

const getUndoneSeq = (entry: Entry): number | undefined =>
  entry.action === "undo" ? decisionBody(entry).undoes?.seq : undefined;

/** The `_seq` under which `images` has the rows that `entry` changed. An undo has no images of its own. */
const getImageSeq = (entry: Entry): number => getUndoneSeq(entry) ?? entry.seq;

/** One change for each of `decisions` that touched a row of the relation `rows`. */
export async function findChanges(bench: Bench, decisions: Entry[], rows: Sql): Promise<ConcurrentChange[]> {
  if (decisions.length === 0) return [];
  const overlaps = await bench.db.all(
    `SELECT _seq AS seq, min(${ROW}) AS "row", count(*) AS count, bool_and(_state = 'open') AS "isOpen",
        arg_min_null(_origins, ${ROW}) AS "originSeqs" FROM images
      WHERE _seq IN (${decisions.map(getImageSeq).join()}) AND ${ROW} IN (SELECT ${ROW} FROM ${rows}) GROUP BY _seq`,
    z.object({
      seq: z.number(),
      row: z.number(),
      count: z.number(),
      isOpen: z.boolean(),
      originSeqs: z.array(z.number()).nullable(),
    }),
  );
  return decisions.flatMap((entry) => {
    const overlap = overlaps.find(({ seq }) => seq === getImageSeq(entry));
    return overlap ? toChange(bench.workspace, entry, { ...overlap, run: bench.projection.run.id }) : [];
  });
}

/** The change that `entry` made, whichever rows it touched. */
export function summarizeDecision(workspace: Workspace, entry: Entry): ConcurrentChange[] {
  const part = decisionBody(entry).parts.find(({ count }) => count > 0);
  const row = part?.rows[0];
  if (!part || row === undefined) return [];
  const isOpen = entry.action !== "undo" && part.stillOpen === part.count;
  return [toChange(workspace, entry, { run: part.run, row, count: part.count, isOpen })];
}

interface Overlap extends Pick<ConcurrentChange, "run" | "row" | "count"> {
  /** The decision (for an undo, the undone decision) left all of these rows open. */
  isOpen: boolean;
  /** For a carry: the original decisions on `row`. Undefined if only those of the whole carry are known. */
  originSeqs?: number[] | null;
}

function toChange(workspace: Workspace, entry: Entry, overlap: Overlap): ConcurrentChange {
  const { id, actor, at, reason } = entry;
  const { run, row, count } = overlap;
  const summary = `${actor} ${describeAction(workspace, entry, overlap)} ("${reason}", decision ${id}).${describeOrigins(workspace, entry, overlap)}`;
  return { decision: id, actor, at, run, row, count, summary };
}

function describeOrigins(workspace: Workspace, entry: Entry, { row, originSeqs }: Overlap): string {
  if (entry.action !== "carry") return "";
  const origins =
    originSeqs === undefined
      ? listCarriedOrigins(workspace, entry)
      : [...loadOrigins(workspace, originSeqs ?? []).values()];
  return origins.length > 0
    ? ` Originally${originSeqs ? `, for row ${row}` : ""}, ${listed(origins.map(formatOrigin), "and", MAX_DESCRIBED_ORIGINS)}.`
    : "";
}

function describeAction(workspace: Workspace, entry: Entry, { run, row, count, isOpen }: Overlap): string {
  const rows = count === 1 ? `row ${row}` : `row ${row} and ${counted(count - 1, "other row")}`;
  if (entry.action === "undo") return isOpen ? `undid a decision on ${rows}` : `reopened ${rows}`;
  if (entry.action === "supersede") return isOpen ? `reopened ${rows}` : `closed ${rows} as outdated`;
  if (entry.action === "release" && isOpen) return `waived a failure of ${rows}`;
  const cells = entry.action === "fix" ? describeEditedCells(workspace, entry, run, row) : "";
  return `${PAST_TENSE[entry.action] ?? "decided"} ${rows}${cells && `: ${cells}`}`;
}

function formatValue(value: string | null): string {
  if (value === null) return "no value";
  return JSON.stringify(value.length > MAX_VALUE_LENGTH ? `${value.slice(0, MAX_VALUE_LENGTH)}…` : value);
}

/** A fix logs the values of its first rows only. For a later row this gives the column names. */
function describeEditedCells(workspace: Workspace, entry: Entry, run: string, row: number): string {
  const sealed = workspace.get(
    query.selectFrom("sealed").select("bytes").where("run", "=", run).where("seq", "=", entry.seq),
  );
  const cells = (sealed ? sealedHeader(sealed.bytes).changes : [])
    .filter((change) => change.row === row)
    .map(({ column, before, after }) => `${column} from ${formatValue(before)} to ${formatValue(after)}`);
  const columns = decisionBody(entry).parts.find((part) => part.run === run)?.columns ?? [];
  return listed(cells.length > 0 ? cells : columns, "and", MAX_DESCRIBED_CELLS);
}

import { promisify } from "node:util";
import { deflateRaw, inflateRawSync } from "node:zlib";
import { z } from "zod";
import type { DuckDb } from "@/lib/engine/duckdb";
import { literal, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { type Sealed, seal } from "@/lib/workspace/ledger";
import { changeSchema } from "./decision-schema";

/**
 * What an action leaves in this temporary table: for each row that it touches, the row's whole standing afterwards.
 * `_state`; `_waived`, a list of check ids; `_edits`, a map of column name to text as an export spells it.
 * A row's standing is that of its latest decision that is not undone, so an undo need store nothing.
 */
export const OUTCOME: Sql = "outcome";
export const NO_WAIVERS: Sql = "CAST([] AS VARCHAR[])";
export const NO_EDITS: Sql = "CAST(MAP {} AS MAP(VARCHAR, VARCHAR))";

export const MOST_LISTED = 20;

/** How many rows each state gains. The open ones make up the difference. */
export const movedSchema = z.object({ released: z.int(), fixed: z.int(), rejected: z.int() });
export type Moved = z.infer<typeof movedSchema>;

export const statesSchema = movedSchema.extend({ open: z.int() });

/** A struct of `statesSchema`. */
export const countStates = (from: Sql): Sql =>
  `(SELECT {${statesSchema
    .keyof()
    .options.map((state) => `${state}: count(*) FILTER (_state = '${state}')`)
    .join(", ")}} FROM ${from})`;

const headerSchema = z.object({ changes: z.array(changeSchema).default([]) });
type Header = z.infer<typeof headerSchema>;

export interface Notes extends Partial<Header> {
  /** The columns that it edits. */
  columns?: string[];
  /** How many failures it waives, by check id. */
  waived?: [check: string, rows: number][];
  /** For a carry, whose `OUTCOME` has `_origins`: how many rows each original decision has in it. */
  origins?: [seq: number, rows: number][];
  /** `OUTCOME` has `_displaces`, and it is true for some row. */
  displaces?: boolean;
}

/** One run's share of a decision, ready to commit. */
export interface Outcome extends Required<Pick<Notes, "columns" | "waived">>, Pick<Notes, "origins" | "displaces"> {
  run: string;
  count: number;
  stillOpen: number;
  rows: number[];
  moved: Moved;
  /** The projection's counts that it was worked out from, which must be the ledger's. */
  before: Moved & { open: number };
  sealed: Sealed | null;
}

export async function sealOutcome(
  db: DuckDb,
  run: string,
  { columns = [], waived = [], changes = [], origins, displaces }: Notes = {},
): Promise<Outcome> {
  const fields = ["state", "waived", "edits", ...(origins ? ["origins"] : []), ...(displaces ? ["displaces"] : [])];
  const { before, was, now, rows, groups } = await db.one(
    `SELECT ${countStates("held")} AS before, ${countStates(OUTCOME)} AS now,
      ${countStates(`held WHERE _state <> 'open' AND ${ROW} IN (SELECT ${ROW} FROM ${OUTCOME})`)} AS was,
      (SELECT min(${ROW}, ${MOST_LISTED}) FROM ${OUTCOME}) AS rows,
      (SELECT CAST(to_json(list(one)) AS VARCHAR) FROM (
        SELECT {${fields.map((name) => `${name}: _${name}`).join(", ")}, rows: list_sort(list(${ROW}))} AS one
        FROM ${OUTCOME} GROUP BY ${fields.map((name) => `_${name}`).join(", ")})) AS groups`,
    z.object({
      before: statesSchema,
      was: statesSchema,
      now: statesSchema,
      rows: z.array(z.int()).nullable(),
      groups: z.string().nullable(),
    }),
  );
  const header = Buffer.from(`${JSON.stringify({ changes } satisfies Header)}\n`);
  return {
    run,
    count: now.open + now.released + now.fixed + now.rejected,
    stillOpen: now.open,
    rows: rows ?? [],
    moved: {
      released: now.released - was.released,
      fixed: now.fixed - was.fixed,
      rejected: now.rejected - was.rejected,
    },
    before,
    columns,
    waived,
    origins,
    displaces,
    sealed:
      groups === null ? null : seal(run, Buffer.concat([header, await promisify(deflateRaw)(groups, { level: 1 })])),
  };
}

/* Sealed bytes are a line of JSON for the log, then the deflated JSON of the rows, grouped by their standing. */

export const sealedHeader = (bytes: Buffer): Header =>
  headerSchema.parse(JSON.parse(bytes.toString("utf8", 0, bytes.indexOf("\n"))));

export const sealedGroups = (bytes: Buffer): string =>
  inflateRawSync(bytes.subarray(bytes.indexOf("\n") + 1)).toString();

export const STATE: Sql = "ENUM('open', 'released', 'fixed', 'rejected')";

/**
 * One row of one decision's outcome. `_origins`, set by a carry, are the entries of the original decisions, oldest
 * first. `_displaces` is true if the row was kept in place of other runs' rows with its key.
 */
export const IMAGE_COLUMNS: Sql = `_seq BIGINT, ${ROW} BIGINT, _state ${STATE}, _waived VARCHAR[], _edits MAP(VARCHAR, VARCHAR),
  _origins BIGINT[], _displaces BOOLEAN`;

/** For an image: the latest original decision if it is a carry's, else its own. */
export const ORIGIN_SEQ: Sql = "coalesce(_origins[-1], _seq)";

/** The type of `sealedGroups`, for `from_json`. */
const GROUPS_TYPE: unknown = [
  {
    state: "VARCHAR",
    waived: ["VARCHAR"],
    edits: "MAP(VARCHAR, VARCHAR)",
    origins: ["BIGINT"],
    displaces: "BOOLEAN",
    rows: ["BIGINT"],
  },
];

/** Appends the sealed outcomes of `decisions` to `table`, which has `IMAGE_COLUMNS`. */
export function insertImages(db: DuckDb, table: Sql, decisions: { seq: number; groups?: string }[]): Promise<void> {
  return db.run(
    `INSERT INTO ${table} SELECT seq, unnest(one.rows), one.state, one.waived, one.edits, one.origins, one.displaces FROM (
      SELECT step.seq, unnest(step.groups) AS one FROM (
        SELECT unnest(from_json($1, ${literal(JSON.stringify([{ seq: "BIGINT", groups: GROUPS_TYPE }]))})) AS step))`,
    [`[${decisions.map(({ seq, groups }) => `{"seq":${seq},"groups":${groups}}`).join(",")}]`],
  );
}

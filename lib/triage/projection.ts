import { kindOf, readsOf } from "@/lib/checks/registry";
import { lookupName } from "@/lib/checks/scope";
import type { DuckDb } from "@/lib/engine/duckdb";
import { lookupFile, type RunFacts } from "@/lib/run/run";
import { quarantinedRows, storedParquet } from "@/lib/run/stored-rows";
import { anyOf, ident, literal, type Sql } from "@/lib/sql/quote";
import { MALFORMED, ROW, valueAt } from "@/lib/sql/rows";
import { newId } from "@/lib/workspace/ledger";
import type { Step } from "./decision-steps";
import { MARKS, marksOf } from "./marks";
import { IMAGE_COLUMNS, insertImages, STATE } from "./outcome";
import { listEditedCells } from "./row-versions";

/** A lookup up to this size is held in memory. */
const SMALL_LOOKUP_BYTES = 2 ** 20;

/**
 * A run's quarantined rows as they stand now, in a schema of an in-memory DuckDB. It is derived from the run's files
 * and the ledger alone. Its tables:
 *
 *   held       the columns of `lib/sql/rows` with edits laid over them, `_state`, `MARKS`, and the `_seq` of the deciding entry
 *   images     `IMAGE_COLUMNS`: each decision's outcome, undone ones included
 *   undone     `_seq`
 *   originals  the rows of `held` that were ever edited, as they arrived
 *   stirred    the rows, before and after, whose decisions may have changed an open row's failures since those were judged
 */
export class Projection {
  /** The latest entry that it reflects. */
  head = 0;
  /** The latest entry that the table `failures` reflects; null until that is first needed. */
  failuresHead: number | null = null;
  readonly editedColumns = new Set<string>();
  /** The tables that only make questions quicker, as far as they have been made. */
  readonly aids = new Set<Sql>();
  /** For each cached table of other runs' key holders: the dataset's version when it was made. */
  readonly keyHolders = new Map<Sql, { version: number; exists: boolean }>();
  readonly schema: Sql = ident(newId("run"));

  private constructor(readonly run: RunFacts) {}

  static async load(db: DuckDb, run: RunFacts): Promise<Projection> {
    const projection = new Projection(run);
    const lookups = run.version.contract.checks
      .map((_, position) => lookupName(position))
      .filter((table) => lookupFile(table) in run.record.files)
      .map((table) => {
        const kind = (run.record.files[lookupFile(table)]?.bytes ?? 0) <= SMALL_LOOKUP_BYTES ? "TABLE" : "VIEW";
        return `CREATE ${kind} ${table} AS FROM ${storedParquet(run, lookupFile(table))};`;
      });
    const failed = run.record.checks.filter((check) => check.failed > 0).map(({ id }) => id);
    const own = await db.connect();
    await own
      .run(`BEGIN; CREATE SCHEMA ${projection.schema}; USE ${projection.schema};
        CREATE TABLE held AS SELECT * EXCLUDE (_failed), CAST('open' AS ${STATE}) AS _state, CAST(NULL AS BIGINT) AS _seq,
          ${marksOf(run, "_failed", failed)} AS ${MARKS} FROM ${quarantinedRows(run)};
        CREATE TABLE images (${IMAGE_COLUMNS});
        CREATE TABLE undone (_seq BIGINT);
        CREATE TABLE originals AS FROM held LIMIT 0;
        CREATE TABLE stirred AS SELECT ${projection.groupColumns} FROM held LIMIT 0;
        ${lookups.join("")} COMMIT`)
      .finally(() => own.close());
    return projection;
  }

  /** Gives `work` a connection of its own to `db`'s instance, on which the tables above need no schema. */
  async use<Result>(db: DuckDb, work: (db: DuckDb) => Promise<Result>): Promise<Result> {
    const own = await db.connect();
    try {
      await own.run(`USE ${this.schema}; SET SESSION TimeZone = ${literal(this.run.record.reading.timezone)}`);
      return await work(own);
    } finally {
      own.close();
    }
  }

  /** Readers see all of `steps` or none. */
  async apply(db: DuckDb, steps: Step[]): Promise<void> {
    const decided = steps.filter(({ groups }) => groups !== undefined);
    const undone = steps.flatMap(({ undoes }) => undoes ?? []);
    if (decided.length + undone.length === 0) return;
    const columns = new Set(steps.flatMap((step) => step.columns));
    for (const name of columns) this.editedColumns.add(name);
    const regroups = comparedColumns(this.run).some((name) => columns.has(name));
    // Only an open row, or one that joins or leaves the rejected, can change what an open row fails.
    const wereOpen = undone.length === 0 && !steps.some(({ action }) => action === "carry" || action === "supersede");
    const matters = anyOf(["touched._state IN ('open', 'rejected')", !wereOpen && "held._state = 'rejected'"]);
    const stir = (condition: Sql): Sql =>
      `INSERT INTO stirred SELECT ${this.groupColumns} FROM held JOIN touched USING (${ROW}) WHERE ${condition};`;

    await this.use(db, async (own) => {
      await own.run("BEGIN");
      if (decided.length > 0) await insertImages(own, "images", decided);
      await own.run(`${undone.length > 0 ? `INSERT INTO undone VALUES (${undone.join("), (")});` : ""}
        ${touchedBy(decided, undone)};
        ${stir(regroups ? "true" : matters)}
        ${columns.size > 0 ? this.layEdits() : ""}
        UPDATE held SET _state = touched._state, _seq = touched._seq FROM touched WHERE held.${ROW} = touched.${ROW};
        ${regroups ? stir("true") : ""} COMMIT`);
    });
  }

  /** `_row`, and the values by which a check could group one row with others. */
  private get groupColumns(): Sql {
    const read = new Set(comparedColumns(this.run));
    return [
      ROW,
      ...this.run.record.reading.columns.flatMap(({ name }, at) => (read.has(name) ? [valueAt(at)] : [])),
    ].join(", ");
  }

  private layEdits(): Sql {
    const cells = listEditedCells(this.run.record.reading, this.editedColumns, "was").map(
      ([name, value]) => `${name} = ${value}`,
    );
    return `CREATE TEMP TABLE laid AS SELECT ${ROW}, _edits FROM touched LEFT JOIN (FROM images WHERE cardinality(_edits) > 0) USING (${ROW}, _seq);
      INSERT INTO originals FROM held WHERE ${ROW} IN (SELECT ${ROW} FROM laid WHERE _edits IS NOT NULL AND ${ROW} NOT IN (SELECT ${ROW} FROM originals));
      UPDATE held SET ${cells.join(", ")}, ${MALFORMED} = CASE WHEN _edits IS NULL THEN was.${MALFORMED} END
      FROM laid JOIN originals AS was USING (${ROW}) WHERE held.${ROW} = laid.${ROW};`;
  }
}

/** The columns that are read by the checks that compare rows. */
export const comparedColumns = ({ version }: RunFacts): string[] =>
  version.contract.checks.filter((check) => kindOf(check).comparesRows).flatMap(readsOf);

/** Makes `touched`: the `_row`, and the `_seq` and `_state` that now stand, of each row of these decisions. */
function touchedBy([first, second]: Step[], undone: number[]): Sql {
  if (first && !second && undone.length === 0)
    return `CREATE TEMP VIEW touched AS SELECT ${ROW}, _seq, _state FROM images WHERE _seq = ${first.seq}`;
  const moved = anyOf([first && `_seq >= ${first.seq}`, undone.length > 0 && `_seq IN (${undone.join(", ")})`]);
  return `CREATE TEMP TABLE touched AS SELECT ${ROW}, max(standing) AS _seq, coalesce(max_by(_state, standing), 'open') AS _state FROM (
    SELECT ${ROW}, _state, CASE WHEN _seq NOT IN (FROM undone) THEN _seq END AS standing
    FROM images WHERE ${ROW} IN (SELECT ${ROW} FROM images WHERE ${moved})) GROUP BY ${ROW}`;
}

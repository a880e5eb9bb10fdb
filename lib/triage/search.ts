import { z } from "zod";
import type { Cell } from "@/lib/checks/kind";
import { cellOf } from "@/lib/checks/scope";
import { NUMERIC_TYPES } from "@/lib/contract/vocabulary";
import type { DuckDb } from "@/lib/engine/duckdb";
import type { RunFacts } from "@/lib/run/run";
import { cleanRowsAtHand } from "@/lib/run/stored-rows";
import { anyOf, literal, type Sql } from "@/lib/sql/quote";
import { keptTextAt, MALFORMED, valueAt } from "@/lib/sql/rows";
import { columnList } from "./accepted-rows";
import type { Projection } from "./projection";
import type { Bench } from "./projections";

const cellsOf = ({ record: { reading, at } }: RunFacts): Cell[] =>
  reading.columns.map(({ name }) => cellOf({ reading, now: new Date(at) }, name));

/** The text of each cell of a row, as it arrived or was fixed. */
export const cellTexts = (run: RunFacts): Sql[] => cellsOf(run).map(({ text }) => text);

/** Folding case is most of a search's cost. ILIKE does it fastest, unless it has to escape a wildcard. */
function holds(text: Sql, q: string): Sql {
  if (q.toLowerCase() === q.toUpperCase()) return `contains(${text}, ${literal(q)})`;
  return /[%_\\]/.test(q) ? `contains(lower(${text}), lower(${literal(q)}))` : `${text} ILIKE ${literal(`%${q}%`)}`;
}

/** Whether a row holds `q` in any case. The columns at the positions `ruledOut` are known not to. */
export function holdsText(run: RunFacts, q: string, ruledOut: number[] = []): Sql {
  // No number that could be read has a letter in it, but for the e of an exponent.
  const isWordy = /[a-df-z]/i.test(q);
  const cells = cellsOf(run)
    .filter((_, at) => !ruledOut.includes(at))
    .map(({ column, value, text }) =>
      isWordy && NUMERIC_TYPES.includes(column.type)
        ? `CASE WHEN ${value} IS NULL THEN ${holds(text, q)} END`
        : holds(text, q),
    );
  return anyOf([holds(MALFORMED, q), ...cells]);
}

/** A column is in the lexicon if its texts stand in so many rows each, and are few enough to go through at once. */
const LEXICON = { fewestRepeats: 4, mostTexts: 250_000 };

/** Makes the projection's `lexicon`: each text of the run once, for the columns that repeat theirs. */
export async function makeLexicon({ db, projection }: Bench): Promise<void> {
  const { run } = projection;
  if (projection.aids.has("lexicon")) return;
  const texts = cellTexts(run);
  await db.run(
    `CREATE TEMP VIEW every_row AS SELECT ${columnList(run)} FROM held UNION ALL FROM ${cleanRowsAtHand(run)}`,
  );
  const { sizes } = await db.one(
    `SELECT [${texts.map((_, at) => `approx_count_distinct(${valueAt(at)}) + approx_count_distinct(${keptTextAt(at)})`).join(", ")}] AS sizes FROM every_row`,
    z.object({ sizes: z.array(z.number()) }),
  );
  const most = Math.min(run.record.counts.total / LEXICON.fewestRepeats, LEXICON.mostTexts);
  await db.run("CREATE OR REPLACE TABLE lexicon (position INTEGER, text VARCHAR)");
  for (const [at, text] of texts.entries()) {
    if ((sizes[at] ?? 0) > most) continue;
    await db.run(
      `INSERT INTO lexicon SELECT DISTINCT ${at}, ${text} FROM (SELECT DISTINCT ${valueAt(at)}, ${keptTextAt(at)} FROM every_row)`,
    );
  }
  projection.aids.add("lexicon");
}

/** The positions of columns in which no row has `q`. The lexicon does not speak for a column that was ever edited. */
export async function columnsWithout(db: DuckDb, projection: Projection, q: string | undefined): Promise<number[]> {
  if (!q || !projection.aids.has("lexicon")) return [];
  const found = await db.all(
    `SELECT position FROM lexicon GROUP BY position HAVING bool_or(${holds("text", q)}) IS NOT true`,
    z.object({ position: z.int() }),
  );
  const { columns } = projection.run.record.reading;
  return found.map(({ position }) => position).filter((at) => !projection.editedColumns.has(columns[at]?.name ?? ""));
}

import { readText } from "@/lib/intake/cell-sql";
import type { ReadColumn } from "@/lib/intake/reading";
import { otherMark } from "@/lib/intake/spellings";
import { literal, type Sql } from "@/lib/sql/quote";
import { singleSpaced } from "../rewrites";
import { type Failing, once } from "./source";
import { faultyRows, soundRows, survey } from "./survey";
import { UNITS } from "./units";

/** So many cells in one unit show by their median whether it is pounds or kilograms. */
const ENOUGH_CELLS = 10;

const MARK = "[\\pL\\p{Sc}%°×][\\pL\\p{Sc}%°²/]*";
const PARTS = `^'?(\\()?([-+−–])? ?(?:(${MARK})\\.? ?)??([-−–])?([.,]?\\d(?:[\\d.,'’_ ]*\\d)?)(?:[.,]-)?(-)? ?(?:(${MARK})\\.?)?(\\))?$`;
const UNIT_TABLE: Sql = `(SELECT unnest(from_json(${literal(JSON.stringify(UNITS))},
  '[{"spelling": "VARCHAR", "name": "VARCHAR", "family": "VARCHAR", "size": "DOUBLE", "customary": "BOOLEAN"}]'), recursive := true))`;

/** `texts`, each taken apart into its `unit` and what its number is by the column's decimal mark and by the other. */
export function takenApart({ column, run }: Failing, texts: Sql): Sql {
  const mark = column.mark ?? ".";
  const read = (as: ReadColumn): Sql => readText({ ...run.record.reading, missing: [] }, as, "digits");
  const loosely = (by: typeof mark): Sql => read({ ...column, type: "number", allow_rounding: true, mark: by });
  const ungrouped = `CASE WHEN regexp_full_match(part.digits, '\\d\\d?(,\\d\\d)+,\\d{3}([.]\\d+)?|\\d{1,3}(_\\d{3})+([.]\\d+)?')
    THEN replace(regexp_replace(part.digits, '[,_]', '', 'g'), '.', '${mark}') ELSE part.digits END`;
  const signs = "length(replace(part.sign, '+', '') || part.inner || part.trailing || part.open)";
  const split = `SELECT text, regexp_extract(${singleSpaced("text")}, ${literal(PARTS)},
    ['open', 'sign', 'prefix', 'inner', 'digits', 'trailing', 'suffix', 'close']) AS part FROM ${texts}`;
  const parts = `SELECT text, part.prefix <> '' AS leads, coalesce(nullif(part.prefix, ''), part.suffix) AS written,
      part.open || part.trailing <> '' AS by_convention, CASE WHEN ${signs} = 1 THEN '-' ELSE '' END || ${ungrouped} AS digits
    FROM ${once(split)}
    WHERE part.digits <> '' AND (part.prefix = '' OR part.suffix = '') AND length(part.open) = length(part.close) AND ${signs} <= 1`;
  return once(`SELECT text, written, coalesce(name, lower(written)) AS unit, family, size, customary, by_convention,
      ${loosely(mark)} AS own, ${loosely(otherMark(mark))} AS other,
      ${read(column)} AS own_typed, ${read({ ...column, mark: otherMark(mark) })} AS other_typed
    FROM ${once(parts)} LEFT JOIN ${UNIT_TABLE} ON spelling = lower(written)
    WHERE (NOT leads OR family = 'money' OR lower(written) IN ('x', '×', '%')) AND written NOT IN ('M', 'MM')`);
}

/** The column's other values: their `typical` size, and the range from `low` to `high` in which another would not stand out. */
export function surveyRange(failing: Failing): Promise<Sql> {
  const size = `abs(CAST(${failing.cell.value} AS DOUBLE))`;
  return survey(
    failing,
    "range",
    `SELECT typical, edges[1] / slack AS low, edges[2] * slack AS high FROM (
      SELECT median(${size}) AS typical, quantile_disc(${size}, [0.001, 0.999]) AS edges, 1.5 + 20 / (count(*) + 1) AS slack
      FROM ${soundRows(failing)} WHERE ${size} > 0)`,
  );
}

/**
 * For each `unit` that the column's cells carry, the `factor` that brings their numbers nearest to its other values:
 * 1 if they are in that unit, 1000 for kilograms among grams. Of two that seem to be the column's, neither is.
 */
export function surveyUnits(failing: Failing, range: Sql): Promise<Sql> {
  const texts = `(SELECT ${failing.cell.text} AS text FROM ${faultyRows(failing)} WHERE ${failing.cell.unreadable})`;
  return survey(
    failing,
    "units",
    `WITH used AS (SELECT unit, family, size, customary, sum(times) AS times, median(nullif(abs(coalesce(own, other)), 0)) AS middle
        FROM ${takenApart(failing, `(SELECT DISTINCT text FROM ${texts})`)} JOIN (SELECT text, count(*) AS times FROM ${texts} GROUP BY text) USING (text)
        WHERE unit <> '' GROUP BY ALL),
      sizes AS (SELECT DISTINCT family, size, customary FROM ${UNIT_TABLE} UNION ALL SELECT 'share', 100, false),
      factors AS (SELECT unit, used.family, used.customary, times,
          coalesce(min_by(used.size / sizes.size, abs(ln(middle) + ln(used.size / sizes.size) - ln(typical))), 1) AS factor
        FROM used LEFT JOIN sizes ON sizes.family = used.family AND (times >= ${ENOUGH_CELLS} OR NOT sizes.customary OR sizes.size = used.size), ${range}
        GROUP BY ALL)
    SELECT unit, factor, factor = 1 AND (times >= ${ENOUGH_CELLS} OR NOT customary)
      AND times >= 0.9 * sum(times) FILTER (factor = 1 OR family = 'money') OVER (PARTITION BY family) AS is_the_columns
    FROM factors`,
  );
}

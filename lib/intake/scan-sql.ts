import { NUMERIC_TYPES } from "@/lib/contract/vocabulary";
import type { Sql } from "@/lib/sql/quote";
import { keptTextAt, MALFORMED, ROW, valueAt } from "@/lib/sql/rows";
import { isMissing, readNativeExponent, readText, sqlType } from "./cell-sql";
import type { PlacedColumn } from "./header";
import type { Reading } from "./reading";
import { shortcutFor } from "./shortcut-sql";
import { CELL_KINDS, type TextSource } from "./source";
import type { SteadySpan } from "./steady-spans";

/*
 * The one scan of a file fills a table that holds, by the column's position,
 *   for a string column:  _x0, its text, from which the view of rows tells value from missing
 *   for any other:        _v0 and _t0, and _n0 if the source knows cells that have no spelling
 */
export const textAt = (position: number): Sql => `_x${position}`;
export const unspelledAt = (position: number): Sql => `_n${position}`;

/** What each record adds to the source's balance, if not 1. */
export const WEIGHT: Sql = "_weight";

export type ScanRules = Pick<Reading, "missing" | "timezone">;

/** A cast that fails costs as much as ten that do not, so from this share on the empty cells are kept from it. */
const OFTEN_EMPTY = 0.05;

/** The query that types every cell of `source`. Its layers make sure that each shortcut is computed once. */
export function scanSql(
  source: TextSource,
  columns: readonly PlacedColumn[],
  rules: ScanRules,
  spans: readonly SteadySpan[],
): Sql {
  const texts = [`${source.malformed ?? "NULL::VARCHAR"} AS ${MALFORMED}`];
  const presents = ["*"];
  const attempts = ["*"];
  const verdicts = ["*"];
  const stored = source.malformed ? [MALFORMED] : [];
  if (source.balance?.perRecord) {
    texts.push(`${source.balance.perRecord} AS ${WEIGHT}`);
    stored.push(WEIGHT);
  }
  for (const [position, column] of columns.entries()) {
    if (column.index === null) continue;
    const [text, attempt, usual] = [textAt(position), `_a${position}`, `_u${position}`];
    texts.push(`${source.textAt(column.index)} AS ${text}`);
    if (column.type === "string") {
      stored.push(text);
      continue;
    }

    let value = readText(rules, column, text);
    let kept = `nullif(${text}, '')`;
    if (source.kindAt) {
      const kind = NUMERIC_TYPES.includes(column.type) ? CELL_KINDS.number : CELL_KINDS.date;
      texts.push(`${source.kindAt(column.index)} = '${kind}' AS ${unspelledAt(position)}`);
      stored.push(unspelledAt(position));
      const unspelled = readText(rules, { ...column, mark: ".", format: undefined }, text);
      if (unspelled !== value) value = `CASE WHEN ${unspelledAt(position)} THEN ${unspelled} ELSE ${value} END`;
      if (column.type === "decimal" || column.type === "integer") {
        const isNative = `${unspelledAt(position)} AND NOT ${isMissing(rules, text)}`;
        value = `coalesce(${value}, CASE WHEN ${isNative} THEN ${readNativeExponent(column, text)} END)`;
      }
    }
    const present = `_p${position}`;
    const shortcut = shortcutFor(column, { timezone: rules.timezone, spans }, present);
    if (shortcut) {
      presents.push(`${presentText(source, column.index, rules, text)} AS ${present}`);
      attempts.push(`${shortcut.attempt} AS ${attempt}`);
      verdicts.push(`${shortcut.holds(attempt)} AS ${usual}`);
      const nearly = shortcut.nearly ? `WHEN ${shortcut.nearly(attempt)} THEN ${attempt}` : "";
      value = `CASE WHEN ${usual} THEN ${shortcut.value?.(attempt) ?? attempt} ${nearly} WHEN ${present} <> '' THEN ${value} END`;
      if (!shortcut.keepsText) kept = `CASE WHEN ${usual} THEN NULL ELSE ${kept} END`;
    }
    stored.push(`${value} AS ${valueAt(position)}`, `${kept} AS ${keptTextAt(position)}`);
  }
  const layers = [texts, presents, attempts, verdicts];
  const from = layers.reduce((inner, layer) => `(SELECT ${layer.join(", ")} FROM ${inner})`, source.from);
  return `SELECT ${stored.join(", ") || MALFORMED} FROM ${from}`;
}

/** What a shortcut is given: no missing word, which it might read as a value, and few empty cells. */
function presentText({ sample }: TextSource, index: number, rules: ScanRules, text: Sql): Sql {
  if (rules.missing.length > 0) return `CASE WHEN NOT ${isMissing(rules, text)} THEN ${text} END`;
  return sample.filter((cells) => !cells[index]).length > OFTEN_EMPTY * sample.length ? `nullif(${text}, '')` : text;
}

/** The relation of lib/sql/rows.ts over the scanned table, for the columns at the positions `shown`. */
export function rowsSql(
  table: Sql,
  source: TextSource,
  shown: readonly [position: number, column: PlacedColumn][],
  rules: ScanRules,
): Sql {
  const pairOf = (column: PlacedColumn, position: number): [value: Sql, kept: Sql] => {
    if (column.index === null) return [`NULL::${sqlType(column)}`, "NULL::VARCHAR"];
    if (column.type !== "string") return [valueAt(position), keptTextAt(position)];
    const text = textAt(position);
    return [readText(rules, column, text), `CASE WHEN ${isMissing(rules, text)} THEN nullif(${text}, '') END`];
  };
  const cells = shown.map(([position, column], at) => {
    const [value, kept] = pairOf(column, position);
    return `${value} AS ${valueAt(at)}, ${kept} AS ${keptTextAt(at)}`;
  });
  const malformed = `${source.malformed ? MALFORMED : "NULL::VARCHAR"} AS ${MALFORMED}`;
  return `SELECT ${[`rowid + 1 AS ${ROW}`, malformed, ...cells].join(", ")} FROM ${table}`;
}

import { createHash } from "node:crypto";
import { foldedName, positionOfColumn } from "@/lib/column-names";
import { NUMERIC_TYPES } from "@/lib/contract/vocabulary";
import { isMissing, scaleOf } from "@/lib/intake/cell-sql";
import type { ReadColumn, Reading } from "@/lib/intake/reading";
import { allOf, anyOf, literal, type Sql } from "@/lib/sql/quote";
import { keptTextAt, MALFORMED, valueAt } from "@/lib/sql/rows";

/** The parts of a row's identity that each engine spells in its own SQL. */
export interface RowHasher {
  /** Text that is the same for equal values, whatever the scale of a number. */
  toCanonicalText(column: ReadColumn, value: Sql): Sql;
  /** A 128-bit hash of named texts. Their order does not count, and a NULL is the same as no such name. */
  hashTexts(texts: [name: string, text: Sql][]): Sql;
  isMissing: typeof isMissing;
}

/** Values of two columns can be equal only if this is the same for both. */
export const getComparisonType = ({ type }: ReadColumn): string => (NUMERIC_TYPES.includes(type) ? "numeric" : type);

/**
 * A cell as it is compared: its typed value, or its text if it fails `type`. NULL if it is missing.
 * `prefix` qualifies the columns, as in `old.`.
 */
export function buildCellText(hasher: RowHasher, reading: Reading, index: number, prefix = ""): Sql {
  const column = reading.columns[index];
  if (!column) return "CAST(NULL AS VARCHAR)";
  const [value, rawText] = [prefix + valueAt(index), prefix + keptTextAt(index)];
  if (column.type === "string") return value;
  return `CASE WHEN ${value} IS NOT NULL THEN ${hasher.toCanonicalText(column, value)} WHEN NOT ${hasher.isMissing(reading, rawText)} THEN ${rawText} END`;
}

/** The hash of all of a row's values, or of the raw text of a malformed record. */
export const buildValueHash = (hasher: RowHasher, reading: Reading, prefix = ""): Sql =>
  hasher.hashTexts([
    ["", prefix + MALFORMED],
    ...reading.columns.map(({ name }, index): [string, Sql] => [name, buildCellText(hasher, reading, index, prefix)]),
  ]);

/**
 * The select list `_hash, _is_identified` over a relation of rows. `_hash` is of `keyColumns`, or of all values if there
 * are none or the row lacks one. `_is_identified` is false for a row that could be any record: it is malformed, or its
 * key is missing or fails `type`.
 */
export function buildIdentityColumns(hasher: RowHasher, reading: Reading, keyColumns: string[]): Sql {
  const valueHash = buildValueHash(hasher, reading);
  if (keyColumns.length === 0) return `${valueHash} AS _hash, ${MALFORMED} IS NULL AS _is_identified`;
  const { hash, isIdentified, hasText } = buildKeyHash(hasher, reading, keyColumns);
  return `CASE WHEN ${anyOf([isIdentified, hasText])} THEN ${hash} ELSE ${valueHash} END AS _hash, ${isIdentified} AS _is_identified`;
}

/** The hash of `keyColumns` alone, and the conditions that each of them has a value, or at least text. */
export function buildKeyHash(
  hasher: RowHasher,
  reading: Reading,
  keyColumns: string[],
): Record<"hash" | "isIdentified" | "hasText", Sql> {
  const cells = keyColumns.map((name) => {
    const index = positionOfColumn(reading.columns, { name });
    return { name, text: buildCellText(hasher, reading, index), value: index < 0 ? "NULL" : valueAt(index) };
  });
  return {
    hash: hasher.hashTexts(cells.map(({ name, text }) => [name, text])),
    isIdentified: allOf(cells.map(({ value }) => `${value} IS NOT NULL`)),
    hasText: allOf(cells.map(({ text }) => `${text} IS NOT NULL`)),
  };
}

/** Stored hashes outlive their rows, so any change to what this hashes needs a migration. */
export const createDuckDbHasher = (salt: string): RowHasher => ({
  isMissing,
  toCanonicalText(column, value) {
    if (column.type === "timestamp") return `CAST(epoch_us(${value}) AS VARCHAR)`;
    // Adding zero turns a negative zero into the positive one.
    if (column.type === "number") return `regexp_replace(CAST(${value} + 0 AS VARCHAR), '[.]0$', '')`;
    const scale = scaleOf(column);
    if (scale === 0) return `CAST(${value} AS VARCHAR)`;
    // A decimal with no integer digits would be written as ".5".
    const text = `CAST(${column.precision === scale ? `CAST(${value} AS DECIMAL(38, ${scale}))` : value} AS VARCHAR)`;
    return `CASE WHEN ends_with(${text}, '0') THEN rtrim(rtrim(${text}, '0'), '.') ELSE ${text} END`;
  },
  hashTexts(texts) {
    // A short tag for each name keeps most rows within two MD5 blocks. Its control character ends the text before it.
    const parts = texts
      .map(([name, text]) => ({
        tag: createHash("sha256").update(foldedName(name)).digest("base64url").slice(0, 6),
        text,
      }))
      .sort((left, right) => (left.tag < right.tag ? -1 : 1))
      .map(({ tag, text }) => `${literal(`\x1f${tag}`)} || (${text})`);
    return `CAST(md5_number(concat(${literal(salt)}, ${parts.join(", ")})) AS UUID)`;
  },
});

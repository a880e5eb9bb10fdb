import { z } from "zod";
import { foldedName } from "@/lib/column-names";
import type { Contract } from "@/lib/contract/contract";
import { NUMERIC_TYPES, TIME_TYPES } from "@/lib/contract/vocabulary";
import type { Trino } from "@/lib/engine/trino";
import { invalid } from "@/lib/errors";
import { scaleOf } from "@/lib/intake/cell-sql";
import { type PlacedColumn, placeColumns } from "@/lib/intake/header";
import { checkColumnCount } from "@/lib/intake/limits";
import type { Reading } from "@/lib/intake/reading";
import { CELL_KINDS } from "@/lib/intake/source";
import { ISO_DATE, SUBMICROSECOND_TIME } from "@/lib/intake/spellings";
import { listFormats } from "@/lib/intake/time-sql";
import { ident, literal, type Sql } from "@/lib/sql/quote";
import { keptTextAt, valueAt } from "@/lib/sql/rows";
import { clockIn, exactly, instantOf, isMissing, preservesDigits, readText, trinoType } from "@/lib/sql/trino/cells";
import type { TableColumn } from "../snapshot-file";
import { qualified } from "../table-name";
import { buildValueText } from "./value-text";

export interface SourceColumn extends TableColumn {
  /** Trino's. */
  type: string;
  /** The value as text that loses nothing. */
  text: Sql;
}

export async function describe(trino: Trino, parts: string[]): Promise<SourceColumn[]> {
  const columns = await trino.all(`DESCRIBE ${qualified(parts)}`, z.object({ Column: z.string(), Type: z.string() }));
  checkColumnCount(parts.join("."), columns.length);
  return columns.map(({ Column: name, Type: type }) => {
    const isNumber = /^(tinyint|smallint|integer|bigint|real|double|decimal)/.test(type);
    const kind = isNumber ? CELL_KINDS.number : /^(date|timestamp)/.test(type) ? CELL_KINDS.date : CELL_KINDS.text;
    return { name, type, kind, text: buildValueText(type, ident(name)) };
  });
}

/** How a table's columns become the contract's. */
export interface Typing {
  reading: Reading;
  /** The select list of `_v0`, `_t0`.. and `_print`, a hash of the row's text that does not depend on the contract. */
  cells: Sql;
}

export function typingOf(contract: Contract, columns: SourceColumn[]): Typing {
  const rules = { timezone: contract.timezone, missing: contract.read.missing ?? [] };
  const sourceOf = ({ index }: PlacedColumn): SourceColumn | undefined => columns[index ?? -1];
  const placed = placeColumns(
    columns.map(({ name }) => name),
    contract.columns,
  ).map((column): PlacedColumn => {
    const isSpelled = sourceOf(column)?.kind === CELL_KINDS.text;
    const isParsedTime =
      TIME_TYPES.includes(column.type) && column.index !== null && sourceOf(column)?.kind !== CELL_KINDS.date;
    if (isSpelled && isParsedTime && contract.read.locale)
      throw invalid(
        `${column.name}.type cannot run on Trino: text is read there as ISO 8601, not by read.locale. Check a view that parses it.`,
      );
    if (isParsedTime && listFormats(column).some((format) => format !== ISO_DATE))
      throw invalid(
        `${column.name}.type cannot run on Trino: text is read there as ISO 8601, not by a format (${listFormats(column).join(", ")}). Check a view that parses it.`,
      );
    if (isSpelled && TIME_TYPES.includes(column.type)) return { ...column, format: ISO_DATE };
    return isSpelled && NUMERIC_TYPES.includes(column.type)
      ? { ...column, mark: contract.read.decimal, accounting: true }
      : column;
  });
  const cells = placed.map((column, at) => {
    const source = sourceOf(column);
    const [value, kept] = source ? cellOf(rules, column, source) : ["NULL", "NULL"];
    return `CAST(${value} AS ${trinoType(column)}) AS ${valueAt(at)}, CAST(${kept} AS varchar) AS ${keptTextAt(at)}`;
  });
  const print = printOf(columns.map(({ name, text }) => [name, `nullif(${text}, '')`]));
  return {
    reading: { ...rules, columns: placed.map(({ index: _, ...column }) => column), notices: [] },
    cells: `${cells.join(", ")}, ${print} AS _print`,
  };
}

/** The typed value, and the text unless that is just how the value is written. */
function cellOf(rules: Pick<Reading, "missing" | "timezone">, column: PlacedColumn, source: SourceColumn): [Sql, Sql] {
  const { text } = source;
  const stored = storedValue(rules, column, source);
  const value = stored?.value ?? readText(rules, column, text);
  const unlessMissing =
    stored && rules.missing.length === 0 ? value : `CASE WHEN NOT ${isMissing(rules, text)} THEN ${value} END`;
  const isUsual = column.type === "string" || stored?.isUsual;
  return [
    unlessMissing,
    isUsual ? `CASE WHEN ${unlessMissing} IS NULL THEN nullif(${text}, '') END` : `nullif(${text}, '')`,
  ];
}

/** For a value that the table stores as a number, a moment or a truth, and so need not be read from its text. */
function storedValue(
  { timezone }: Pick<Reading, "timezone">,
  column: PlacedColumn,
  { name, type, kind, text }: SourceColumn,
): { value: Sql; isUsual: boolean } | null {
  const value = ident(name);
  if (type === column.type && (type === "boolean" || type === "date")) return { value, isUsual: true };
  if (kind === CELL_KINDS.number && NUMERIC_TYPES.includes(column.type)) {
    const isWhole = type.includes("int");
    const isUsual =
      column.type === "integer" ? isWhole : column.type === "decimal" && type.endsWith(`,${scaleOf(column)})`);
    if (isUsual) return { value, isUsual };
    // By way of its text, a real 0.1 stays 0.1.
    if (type === "real") return { value: exactly(column, `CAST(${text} AS double)`, "double"), isUsual };
    const cast = exactly(column, value, type);
    const mayRound = column.type === "number" && !column.allow_rounding && /^(bigint|decimal)/.test(type);
    return { value: mayRound ? `CASE WHEN ${preservesDigits(text, cast)} THEN ${cast} END` : cast, isUsual };
  }
  if (!TIME_TYPES.includes(column.type) || !type.startsWith("timestamp")) return null;
  const isInstant = type.endsWith("zone");
  const clock = isInstant ? clockIn(value, "UTC") : `CAST(${value} AS timestamp(6))`;
  if (column.type === "timestamp") {
    const instant = instantOf(clock, isInstant ? "UTC" : timezone);
    if (column.allow_rounding || !/\((?:[7-9]|1\d)\)/.test(type)) return { value: instant, isUsual: isInstant };
    const isExact = `NOT regexp_like(CAST(${value} AS varchar), ${literal(SUBMICROSECOND_TIME)})`;
    return { value: `CASE WHEN ${isExact} THEN ${instant} END`, isUsual: isInstant };
  }
  if (column.allow_rounding) return { value: `CAST(${clock} AS date)`, isUsual: false };
  return { value: `CASE WHEN ${clock} = date_trunc('day', ${clock}) THEN CAST(${clock} AS date) END`, isUsual: false };
}

/** A hash of named texts. Their order does not count, and a NULL is the same as no such column. */
export function printOf(texts: [name: string, text: Sql][]): Sql {
  const parts = texts
    .map(([name, text]) => [Buffer.from(foldedName(name)).toString("hex"), text] as const)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, text]) => `coalesce(X'FE' || to_utf8('${name}') || X'FF' || to_utf8(${text}), X'')`);
  // Neither byte above is ever in UTF-8. A function takes at most 127 arguments.
  while (parts.length > 1) parts.unshift(`concat(${parts.splice(0, 100).join(", ")})`);
  return `md5(${parts.join("")})`;
}

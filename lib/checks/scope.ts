import type { Check, Column, Condition } from "@/lib/contract/contract";
import { NUMERIC_TYPES } from "@/lib/contract/vocabulary";
import { arrivedText, exportText } from "@/lib/intake/cell-sql";
import type { ReadColumn, Reading } from "@/lib/intake/reading";
import { type Dialect, duckdb } from "@/lib/sql/dialect";
import { allOf, literal, type Sql } from "@/lib/sql/quote";
import { keptTextAt, MALFORMED, valueAt } from "@/lib/sql/rows";
import { DAY } from "@/lib/time";
import { formatCell } from "./failure-message";
import type { Cell, PeerOptions, Scope } from "./kind";

/** What a contract's checks are compiled against. */
export interface Setting {
  dialect: Dialect;
  reading: Reading;
  /** The run's time. */
  now: Date;
  /** The relation with every row of the file. */
  rows: Sql;
  /** Unless given, a row's peers are all of `rows`. */
  peers?(check: Check, options: PeerOptions): Sql;
  /** The rows being judged, if they are not all of `rows`. */
  subject?: Sql;
  /** The `unique` checks that also compare with the dataset's other runs. */
  crossRunChecks?: Check[];
  /** For a dialect other than the contract's own: each of its conditions, by its text. */
  translated?: Map<string, Sql>;
}

/** A relation, beyond the file's own rows, that must exist under `table` before a check's lookup is built. */
export type Need =
  | { table: "history" }
  | { table: `other_runs_${number}`; uniqueCheck: Check }
  | { table: `reference_${number}`; reference: string; columns: Column[]; check: Check };

export function cellOf(
  { reading, now, dialect = duckdb }: Pick<Setting, "reading" | "now"> & Partial<Setting>,
  name: string,
): Cell {
  const position = reading.columns.findIndex((column) => column.name === name);
  const column = reading.columns[position];
  if (!column) throw new Error(`The run has no column ${name}.`);
  const [value, kept] = [valueAt(position), keptTextAt(position)];
  const text = arrivedText(column, value, kept);
  // Nearly every row has a value, and CASE spares it the test of the text.
  const unreadable =
    column.type === "string"
      ? "false"
      : `CASE WHEN ${value} IS NULL THEN NOT ${dialect.isMissing(reading, kept)} ELSE false END`;
  const mayBeLong = column.type === "string" ? text : kept;
  return {
    column,
    value,
    text,
    shown: formatCell(name, text, mayBeLong),
    missing: `${value} IS NULL`,
    unreadable,
    spell: (other) => exportText(column, other),
    constant: (written) =>
      constantOf(
        dialect,
        reading,
        column,
        written === "now" && column.type !== "string" ? nowAs(column, now, reading) : written,
      ),
  };
}

const nowAs = (column: Column, now: Date, { timezone }: Reading): string =>
  column.type === "date" ? now.toLocaleDateString("sv-SE", { timeZone: timezone }) : now.toISOString();

function constantOf(dialect: Dialect, reading: Reading, column: ReadColumn, written: string): Sql {
  if (column.type === "string") return literal(written);
  if (column.type === "number") return `CAST(${literal(written)} AS DOUBLE)`;
  // Not cast to the column's type: `min: 0.5` on an integer means just that.
  if (NUMERIC_TYPES.includes(column.type)) return `(${written})`;
  const read = (text: string): Sql => dialect.fromExportText(reading, column, literal(text));
  const [day, time] = [written.slice(0, 10), written.slice(10)];
  if (column.type !== "timestamp" || time === "" || reading.timezone === "UTC") return read(written);
  // A time that the clocks skip has no value, and as a bound would pass every row. It moves forward with them.
  const dayBefore = new Date(Date.parse(day) - DAY).toISOString().slice(0, 10);
  return `coalesce(${read(day + time)}, ${read(dayBefore + time)} + INTERVAL '24' HOUR)`;
}

const conditionSql = (setting: Setting, condition: Condition | null): Sql =>
  setting.translated?.get(condition?.text ?? "") ??
  `(${condition?.parts.map((part) => (typeof part === "string" ? part : ` ${cellOf(setting, part.column).value} `)).join("") ?? "true"}\n)`;

/** True for the rows that a check sees. A `where` that raises an error hides no row. */
export const seenBy = (setting: Setting, { where }: Check): Sql | null =>
  where && `coalesce(TRY(coalesce(${conditionSql(setting, where)}, false)), ${MALFORMED} IS NULL)`;

/** True for at least every row that has the same `columns` as a row of `others`. */
export const sharesValues = (setting: Setting, columns: string[], others: Sql): Sql =>
  allOf(
    columns.map((name) => cellOf(setting, name).value).map((value) => `${value} IN (SELECT ${value} FROM ${others})`),
  );

export function scopeOf(setting: Setting, check: Check, position: number, needs: Need[]): Scope {
  const seen = seenBy(setting, check);
  const within = (relation: Sql): Sql => (seen ? `(SELECT * FROM ${relation} WHERE ${seen})` : relation);
  const near = (relation: Sql, columns: string[]): Sql =>
    setting.subject ? `(SELECT * FROM ${relation} WHERE ${sharesValues(setting, columns, setting.subject)})` : relation;
  const need = (wanted: Need): Sql => {
    needs.push(wanted);
    return wanted.table;
  };
  return {
    dialect: setting.dialect,
    cell: (name) => cellOf(setting, name ?? check.column ?? ""),
    condition: (condition) => conditionSql(setting, condition),
    reading: setting.reading,
    startOfDay: (date) => setting.dialect.fromExportText(setting.reading, { name: "day", type: "timestamp" }, date),
    field: (name) => lookupField(position, name),
    file: () => within(setting.rows),
    peers: (columns, options = {}) => within(near(setting.peers?.(check, options) ?? setting.rows, columns)),
    history: () => within(need({ table: "history" })),
    otherRuns: (columns) =>
      setting.crossRunChecks?.includes(check)
        ? within(near(need({ table: `other_runs_${position}`, uniqueCheck: check }), columns))
        : null,
    reference: (reference, columns) => need({ table: `reference_${position}`, reference, columns, check }),
  };
}

export const lookupName = (position: number): Sql => `lookup_${position}`;
export const lookupField = (position: number, name: string): Sql => `${lookupName(position)}.${name}`;

import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import type * as Pg from "pg";
import type * as CopyStreams from "pg-copy-streams";
import { z } from "zod";
import { withDuckDb } from "@/lib/engine/duckdb";
import { invalid, isLazaretError, messageOf } from "@/lib/errors";
import { loadNative } from "@/lib/installation";
import { cellAt, readCsv } from "@/lib/intake/csv-sql";
import { checkColumnCount, checkSize, LIMITS } from "@/lib/intake/limits";
import { CELL_KINDS, type CellKind } from "@/lib/intake/source";
import { ident, literal, type Sql } from "@/lib/sql/quote";
import { type Address, passwordFor, passwordVariable, placeOf } from "./address";
import { tlsAdvice, tlsFor } from "./postgres-tls";
import { type TableColumn, writeSnapshot } from "./snapshot-file";
import { nameParts, qualified, TABLE_FORMS } from "./table-name";

/** Postgres's ids of types. A domain comes as its base type. */
const [MONEY, INET, TIMESTAMPTZ] = [790, 869, 1184];
const NUMBERS = [20, 21, 23, 700, 701, 1700, MONEY];
const MOMENTS = [1082, 1114, TIMESTAMPTZ];

/**
 * Whatever the role or the database has set, values are written one way, and the transaction may rest between two
 * tables. Where the server can, it also looks every second whether Lazaret is still there, and else stops its query.
 */
const SETTINGS: Sql = `SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL bytea_output = hex;
  SET LOCAL extra_float_digits = 3; SET LOCAL lock_timeout = '60s'; SET LOCAL idle_in_transaction_session_timeout = 0;
  SELECT set_config(name, '1s', true) FROM pg_settings
    WHERE name = 'client_connection_check_interval' AND version() ~* 'linux|darwin|bsd'`;

/** A role's limits are meant for its queries, and a COPY of a whole table outlasts them. Postgres 17 added the second. */
const DISABLE_TIMEOUTS: Sql = `SET LOCAL statement_timeout = 0;
  SELECT set_config(name, '0', true) FROM pg_settings WHERE name = 'transaction_timeout'`;

export interface Reader {
  /** Writes the rows of a table that meet `where` as a file for intake. */
  copy(table: string, where: string | undefined, path: string): Promise<void>;
}

export interface Session {
  /** In which `where` reads a time that has no offset. */
  timezone: string;
  signal?: AbortSignal;
  onBytes?(bytes: number): void;
}

/** Everything that `use` copies is of one moment, in a transaction that cannot write. */
export async function withPostgres<Result>(
  address: Address,
  session: Session,
  use: (reader: Reader) => Promise<Result>,
): Promise<Result> {
  const client = clientFor(address);
  // A lost connection also fails the statement that is running, which reports it.
  client.on("error", () => {});
  const hangUp = (): void => void client.connection.stream.destroy();
  session.signal?.addEventListener("abort", hangUp);
  try {
    await client.connect();
    // With row_security off, Postgres raises an error for a query that a policy would filter.
    await client.query(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${DISABLE_TIMEOUTS};
      SET LOCAL row_security = ${literal(address.options.row_security ?? "off")};
      SET LOCAL TimeZone = ${literal(session.timezone)}; ${SETTINGS}`);
    return await use({ copy: (table, where, path) => copy(client, session, table, where, path) });
  } catch (error) {
    session.signal?.throwIfAborted();
    throw explained(address, error);
  } finally {
    session.signal?.removeEventListener("abort", hangUp);
    await client.end();
  }
}

function clientFor(address: Address): Pg.Client {
  const { user, host, port, database } = address;
  return new (loadNative<typeof Pg>("pg").Client)({
    user,
    host: host.replace(/^\[|\]$/g, ""),
    port,
    database,
    password: () => passwordFor(address),
    ssl: tlsFor(address),
    application_name: "lazaret",
    connectionTimeoutMillis: 20_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
  });
}

/** Its SQLSTATE is that of any missing privilege, and its message is localized. */
const isRowSecurityError = (error: unknown): boolean => (error as Pg.DatabaseError).routine === "check_enable_rls";

function explained(address: Address, error: unknown): unknown {
  if (isLazaretError(error)) return error;
  const { code = "", syscall } = error as NodeJS.ErrnoException;
  const cause = messageOf(error) || code;
  if (syscall === "write" && code === "ENOSPC") return error;
  if (isRowSecurityError(error)) {
    return invalid(
      `Row-level security may hide rows from ${address.user}, and hidden rows would be retracted. Nothing was checked. Connect as a role with BYPASSRLS, or add row_security=on to the source's URL to check only the visible rows. Postgres answered: ${cause}.`,
    );
  }
  if (/^28P01|^SASL/.test(code || cause)) {
    const advice = `Its password comes from ${passwordVariable(address)}, or from the connection's own variable.`;
    return invalid(`${placeOf(address)} did not let ${address.user} in. ${advice}`, { unreachable: true });
  }
  // These say that the server is gone, full, locked, recovering or closed to this user, and quote no cell.
  if (/^(?!08|28|3D|40|53|55P03|57)[\d][\dA-Z]{4}$|^P0/.test(code)) return invalid(`Postgres answered: ${cause}.`);
  const why = `${cause}. Nothing was checked.${tlsAdvice(cause)}`;
  return invalid(`${placeOf(address)} could not be read: ${why}`, { unreachable: true });
}

const kindOf = (type: number): CellKind =>
  NUMBERS.includes(type) ? CELL_KINDS.number : MOMENTS.includes(type) ? CELL_KINDS.date : CELL_KINDS.text;

function textOf({ name, dataTypeID }: Pg.FieldDef): Sql {
  const value = ident(name);
  if (dataTypeID === TIMESTAMPTZ)
    return `(${value} AT TIME ZONE 'UTC')::text || CASE WHEN isfinite(${value}) THEN 'Z' ELSE '' END`;
  // A cast would add /32 to the address of a host.
  if (dataTypeID === INET) return `abbrev(${value})`;
  return `${value}${dataTypeID === MONEY ? "::numeric" : ""}::text`;
}

/** The extended protocol takes one statement only. */
const describe = (client: Pg.Client, text: Sql): Promise<Pg.QueryResult> =>
  client.query({ text, queryMode: "extended" } as Pg.QueryConfig);

/** Text that parses both bare and inside CAST can neither close a bracket that it did not open, nor add a clause. */
async function conditionOf(client: Pg.Client, table: Sql, where: string): Promise<Sql> {
  const condition = `CAST(${where}\n AS boolean)`;
  for (const form of [`${where}\n`, condition]) {
    await describe(client, `SELECT FROM ${table} WHERE ${form} LIMIT 0`).catch((error) => {
      if (!(error instanceof loadNative<typeof Pg>("pg").DatabaseError) || isRowSecurityError(error)) throw error;
      throw invalid(`The where must be one SQL condition on the table's columns: ${error.message}.`);
    });
  }
  return condition;
}

async function primaryKey(client: Pg.Client, table: Sql): Promise<Sql[]> {
  const { rows } = await client.query(
    `SELECT attname AS name FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
      WHERE conrelid = $1::regclass AND contype = 'p' ORDER BY array_position(conkey, attnum)`,
    [table],
  );
  return rows.map((row) => `${table}.${ident(z.object({ name: z.string() }).parse(row).name)}`);
}

async function copy(
  client: Pg.Client,
  { onBytes }: Session,
  name: string,
  where: string | undefined,
  path: string,
): Promise<void> {
  const table = qualified(nameParts(name, TABLE_FORMS.postgres));
  const { fields } = await describe(client, `SELECT * FROM ${table} LIMIT 0`);
  if (fields.length === 0) throw invalid(`${name} has no columns.`);
  checkColumnCount(name, fields.length);
  const condition = where === undefined ? "true" : await conditionOf(client, table, where);
  const texts = fields.map((field) => `(${textOf(field)}) COLLATE "C"`);
  const key = await primaryKey(client, table);
  // By position, as a query has room for 1,664 expressions and a table for 1,600 columns.
  const order = key.length > 0 ? key : texts.map((_, at) => at + 1);
  // The last column keeps a row of one empty text from being a blank line.
  const rows = client.query(
    loadNative<typeof CopyStreams>("pg-copy-streams").to(
      `COPY (SELECT ${texts.join(", ")}, 0 FROM ${table} WHERE ${condition} ORDER BY ${order.join(", ")}) TO STDOUT`,
    ),
  );
  async function* watched(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    let bytes = 0;
    for await (const chunk of chunks) {
      bytes += chunk.length;
      checkSize(name, bytes, "fileBytes");
      onBytes?.(bytes);
      yield chunk;
    }
  }
  const text = `${path}.copy`;
  await pipeline(rows, watched, createWriteStream(text, { highWaterMark: 1 << 20 }));
  const columns = fields.map((field): TableColumn => ({ name: field.name, kind: kindOf(field.dataTypeID) }));
  const written = await withDuckDb((db) => writeSnapshot(db, copiedRows(text, columns.length), columns, path), {
    spillTo: `${path}.spill`,
  }).catch((error) => {
    if (/maximum line size/i.test(messageOf(error))) checkSize(`A row of ${name}`, Number.MAX_VALUE, "rowBytes");
    throw error;
  });
  if (written !== rows.rowCount) throw new Error(`The rows read from ${name} do not add up to the table.`);
  await rm(text);
}

/** COPY's text format: tabs between cells, `\N` for NULL, and a backslash before each of these letters and itself. */
const ESCAPES = { b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

function copiedRows(path: string, width: number): Sql {
  const unescaped = Object.entries(ESCAPES).reduce(
    (text, [letter, code]) => `replace(${text}, '\\${letter}', chr(${code}))`,
    "part",
  );
  const cells = Array.from({ length: width }, (_, at) => cellAt(at)).map(
    (cell) => `CASE WHEN NOT contains(${cell}, '\\') THEN ${cell} WHEN ${cell} <> '\\N'
      THEN array_to_string(list_transform(string_split(${cell}, '\\\\'), lambda part: ${unescaped}), '\\') END AS ${cell}`,
  );
  const dialect = { delimiter: "\t", width: width + 1, neverQuoted: true, longest: LIMITS.rowBytes, serial: true };
  return `(SELECT ${cells.join(", ")} FROM ${readCsv(path, dialect)})`;
}

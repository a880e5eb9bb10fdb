import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type * as Api from "@duckdb/node-api";
import { z } from "zod";
import { messageOf } from "@/lib/errors";
import { oncePerProcess } from "@/lib/installation";
import { literal, type Sql } from "@/lib/sql/quote";
import type { Engine } from "./engine";
import { DISABLED_OPTIMIZERS, newInstance } from "./instance";

export interface DuckDbOptions {
  /** Past it, DuckDB spills to `spillTo`. Such as "1GB". */
  memoryLimit?: string;
  spillTo?: string;
}

export const DEFAULT_MEMORY_LIMIT: string = process.env.LAZARET_MEMORY_LIMIT || "1600MB";

const lost = oncePerProcess("lost-instances", () => new WeakSet<object>());

/** What a thread holds cannot spill, so on a machine of many cores the limit decides how many work. */
const BYTES_PER_THREAD = 200e6;

const WIDE_COLUMNS = 200;
const BYTES_PER_COLUMN = 3 * 2 ** 20;
/** With less of the limit for each column, DuckDB writes in order on one thread, yet holds the rows as for many. */
const ORDERED_BYTES_PER_COLUMN = 17 * 2 ** 20;

/** One connection to an in-memory DuckDB. It runs one statement at a time; `connect` gives another. */
export class DuckDb implements Engine {
  private constructor(
    readonly instance: Api.DuckDBInstance,
    readonly connection: Api.DuckDBConnection,
    private readonly ownsInstance: boolean,
    private readonly memory: { limit: number },
  ) {}

  static async open({ memoryLimit, spillTo }: DuckDbOptions = {}): Promise<DuckDb> {
    const instance = await newInstance();
    const db = new DuckDb(instance, await instance.connect(), true, { limit: 0 });
    // The setting itself comes back cut to a tenth of its unit.
    const bytes = `coalesce(TRY(parse_formatted_bytes(${literal(memoryLimit ?? null)})), parse_formatted_bytes(current_setting('memory_limit')))`;
    const { limit } = await db.one(
      `SET GLOBAL TimeZone = 'UTC';
      SET temp_directory = ${literal(spillTo ?? join(tmpdir(), `lazaret-${randomUUID()}`))};
      ${memoryLimit ? `SET memory_limit = ${literal(memoryLimit)}` : ""};
      SET threads = least(current_setting('threads'), 1 + ${bytes} // ${BYTES_PER_THREAD});
      SELECT ${bytes} AS limit`,
      z.object({ limit: z.number() }),
    );
    db.memory.limit = limit;
    return db;
  }

  async connect(): Promise<DuckDb> {
    return new DuckDb(this.instance, await this.instance.connect(), false, this.memory);
  }

  async run(sql: Sql, values?: Api.DuckDBValue[]): Promise<void> {
    await this.connection.run(sql, values).catch(this.fail);
  }

  async all<Row>(sql: Sql, row: z.ZodType<Row>, values?: Api.DuckDBValue[]): Promise<Row[]> {
    const result = await this.connection.runAndReadAll(sql, values).catch(this.fail);
    return result.getRowObjectsJS().map((object) => row.parse(withNumbers(object)));
  }

  async one<Row>(sql: Sql, row: z.ZodType<Row>, values?: Api.DuckDBValue[]): Promise<Row> {
    const [first] = await this.all(sql, row, values);
    if (first === undefined) throw new Error("A query that always has a row gave none.");
    return first;
  }

  /** Runs a statement that writes rows, and returns how many. */
  async write(sql: Sql): Promise<number> {
    return (await this.one(sql, z.object({ Count: z.number() }))).Count;
  }

  async count(query: Sql): Promise<number> {
    return (await this.one(`SELECT count(*) AS rows FROM (${query})`, z.object({ rows: z.number() }))).rows;
  }

  async exists(query: Sql): Promise<boolean> {
    return (await this.all(`SELECT true FROM (${query}) LIMIT 1`, z.unknown())).length > 0;
  }

  /** After an assertion of its own fails, DuckDB refuses every later statement on that instance. */
  get isLost(): boolean {
    return lost.has(this.instance);
  }

  private readonly fail = (error: unknown): never => {
    const [cause = ""] = messageOf(error).split("\n");
    if (!/^(INTERNAL|FATAL) Error/.test(cause)) throw error;
    lost.add(this.instance);
    throw new Error(`DuckDB failed, and nothing was recorded. ${cause}`);
  };

  /** From here on, nothing outside `folders` can be read or written, and that cannot be turned back. */
  async confineTo(folders: string[]): Promise<void> {
    // A reader's path is tested both as the glob that it is given and as the file that this finds.
    const spellings = folders.flatMap((folder) => [literal(`${folder}/`), filePath(`${folder}/`)]);
    await this.run(`SET allowed_directories = [${spellings.join(", ")}];
      SET enable_external_access = false`);
  }

  /** In bytes. */
  get memoryLimit(): number {
    return this.memory.limit;
  }

  isTooWideForThreads(columns: number): boolean {
    return columns * ORDERED_BYTES_PER_COLUMN > this.memoryLimit;
  }

  /** Rows then keep their order without being held in batches. An instance that others share is left as it is. */
  async onOneThread<Result>(work: () => Promise<Result>): Promise<Result> {
    if (!this.ownsInstance) return work();
    const { threads } = await this.one("SELECT current_setting('threads') AS threads", z.object({ threads: z.int() }));
    await this.run("SET threads = 1");
    return work().finally(() => this.run(`SET threads = ${threads}`));
  }

  /** DuckDB turns a test against a long list of constants into a join, which loses the order of the rows. */
  async withoutListJoins<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.run(`SET disabled_optimizers = '${DISABLED_OPTIMIZERS},in_clause'`);
    return work().finally(() => this.run(`SET disabled_optimizers = '${DISABLED_OPTIMIZERS}'`));
  }

  /** Each column has buffers that cannot spill, so a wide table needs more than the usual limit, whatever its rows. */
  async makeRoomFor(columns: number): Promise<void> {
    const room = columns * BYTES_PER_COLUMN;
    if (columns < WIDE_COLUMNS || room <= this.memoryLimit) return;
    await this.run(`SET memory_limit = '${room}B'`);
    this.memory.limit = room;
  }

  interrupt(): void {
    this.connection.interrupt();
  }

  close(): void {
    this.connection.closeSync();
    if (this.ownsInstance) this.instance.closeSync();
  }
}

export async function withDuckDb<Result>(
  use: (db: DuckDb) => Promise<Result>,
  options?: DuckDbOptions,
): Promise<Result> {
  const db = await DuckDb.open(options);
  try {
    return await use(db);
  } finally {
    db.close();
  }
}

/** A path as DuckDB's readers take it: they treat it as a glob, so `g[1].csv` would read `g1.csv`. */
export const filePath = (path: string): Sql => literal(path.replace(/[*?[]/g, "[$&]"));

function withNumbers(value: unknown): unknown {
  if (typeof value === "bigint") return Number(value);
  if (Array.isArray(value)) return value.map(withNumbers);
  if (value === null || typeof value !== "object" || value instanceof Date || value instanceof Uint8Array) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withNumbers(inner)]));
}

import { existsSync, linkSync, mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type Sqlite from "better-sqlite3";
import { type Compilable, DummyDriver, Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from "kysely";
import { invalid, isLazaretError, messageOf } from "@/lib/errors";
import { loadNative } from "@/lib/installation";
import { allocateDiskReserve } from "./disk-reserve";
import { migrate } from "./migrations";
import type { LedgerTables } from "./tables/ledger";

export const LEDGER_FILE = "ledger.sqlite";

/** Kysely only builds the queries. They run synchronously, so nothing can slip into an open transaction. */
export const query: Kysely<LedgerTables> = new Kysely({
  dialect: {
    createAdapter: () => new SqliteAdapter(),
    createDriver: () => new DummyDriver(),
    createIntrospector: (db) => new SqliteIntrospector(db),
    createQueryCompiler: () => new SqliteQueryCompiler(),
  },
});

/** One folder with everything an installation knows. Any number of processes may have it open. */
export class Workspace {
  private constructor(
    readonly dir: string,
    readonly sqlite: Sqlite.Database,
  ) {}

  static exists(folder: string): boolean {
    return existsSync(join(folder, LEDGER_FILE));
  }

  /** Makes the folder on first use. */
  static open(folder: string): Workspace {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      const dir = realpathSync(folder);
      const ledger = join(dir, LEDGER_FILE);
      if (!existsSync(ledger)) createLedger(ledger);
      const workspace = new Workspace(dir, connect(ledger));
      allocateDiskReserve(dir);
      return workspace;
    } catch (error) {
      throw isLazaretError(error) ? error : invalid(`The workspace ${folder} cannot be opened: ${messageOf(error)}`);
    }
  }

  path(...parts: string[]): string {
    return join(this.dir, ...parts);
  }

  all<Row>(built: Compilable<Row>): Row[] {
    const { sql, parameters } = built.compile();
    return this.sqlite.prepare<unknown[], Row>(sql).all(...parameters);
  }

  get<Row>(built: Compilable<Row>): Row | undefined {
    const { sql, parameters } = built.compile();
    return this.sqlite.prepare<unknown[], Row>(sql).get(...parameters);
  }

  /** Returns how many rows changed. */
  run(built: Compilable): number {
    const { sql, parameters } = built.compile();
    return this.sqlite.prepare(sql).run(...parameters).changes;
  }

  /** `BEGIN IMMEDIATE`: what `write` reads cannot change before it commits. */
  transaction<Result>(write: () => Result): Result {
    return this.sqlite.transaction(write).immediate();
  }

  /** After an erasure, as the write-ahead log still holds the pages as they were. False if a reader kept it from that. */
  dropOldPages(): boolean {
    return this.sqlite.pragma("wal_checkpoint(TRUNCATE)", { simple: true }) === 0;
  }

  close(): void {
    this.sqlite.close();
  }
}

function connect(path: string): Sqlite.Database {
  const Database = loadNative<typeof Sqlite>("better-sqlite3");
  const sqlite = new Database(path, { timeout: 60_000 });
  try {
    sqlite.pragma("synchronous = FULL");
    sqlite.pragma("secure_delete = ON");
    migrate(sqlite);
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

/** Made aside and linked in, because SQLite does not wait for a lock to turn WAL on, and first uses do race. */
function createLedger(path: string): void {
  const aside = `${path}.${process.pid}`;
  writeFileSync(aside, "", { mode: 0o600 });
  try {
    const sqlite = connect(aside);
    sqlite.pragma("journal_mode = WAL");
    sqlite.close();
    linkSync(aside, path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  } finally {
    rmSync(aside, { force: true });
  }
}

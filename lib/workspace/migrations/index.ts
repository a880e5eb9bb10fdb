import type { Database } from "better-sqlite3";
import { invalid } from "@/lib/errors";
import { FORMAT_1_SQL } from "./format-1";
import { migrateToFormat2 } from "./format-2";

export type Migration = (sqlite: Database) => void;

/** The nth takes a workspace from format n - 1 to format n. One that has been released never changes. */
const MIGRATIONS: readonly Migration[] = [(sqlite) => sqlite.exec(FORMAT_1_SQL), migrateToFormat2];

export const FORMAT: number = MIGRATIONS.length;

/** Brings the workspace to the newest format, all steps or none. A newer workspace is refused before any write. */
export function migrate(sqlite: Database, migrations: readonly Migration[] = MIGRATIONS): void {
  const pending = (): readonly Migration[] => {
    const format = Number(sqlite.pragma("user_version", { simple: true }));
    if (format > migrations.length) {
      throw invalid(
        `This workspace has format ${format}, and this Lazaret reads formats up to ${migrations.length}. Upgrade Lazaret to open it.`,
      );
    }
    return migrations.slice(format);
  };
  if (pending().length === 0) return;
  sqlite
    .transaction(() => {
      for (const step of pending()) step(sqlite);
      sqlite.pragma(`user_version = ${migrations.length}`);
    })
    .immediate();
}

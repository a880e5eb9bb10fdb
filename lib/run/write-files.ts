import { join } from "node:path";
import { textOf } from "@/lib/checks/compile";
import { quarantines } from "@/lib/checks/registry";
import { failedAny, failedIds } from "@/lib/checks/verdicts";
import type { Contract } from "@/lib/contract/contract";
import { copyToParquet } from "@/lib/engine/copy";
import type { DuckDb } from "@/lib/engine/duckdb";
import { distinctNames, ident, type Sql } from "@/lib/sql/quote";
import { MALFORMED, ROW, valueAt } from "@/lib/sql/rows";
import { type Checksum, storeInPlace } from "@/lib/workspace/stored-files";
import { encodeFailures } from "./encode-failures";
import { FLAGGED, type Judgement } from "./judge-rows";
import type { MessageTemplate } from "./message-template";
import type { OutFiles } from "./out-files";
import { statusOf } from "./results";
import { rowSet } from "./row-set";
import { CLEAN, FAILURES, lookupFile, MATCHES, QUARANTINED, TYPED } from "./run";

export interface Replacing {
  /** The relation to keep as `MATCHES`. */
  matches: Sql;
  /** Selects the `_row` of rows that must be set aside even if they pass, for a decision that carries over. */
  carried: Sql;
}

export interface Writing {
  replacing?: Replacing;
  afterClean?(): Promise<void>;
  outFiles?: OutFiles | null;
}

export interface Written {
  files: Record<string, Checksum>;
  clean: number;
  held: number;
}

/** Writes a judged file's Parquet into `dir`. From `afterClean` on, it reads only the flagged rows. */
export async function writeRunFiles(
  db: DuckDb,
  dir: string,
  contract: Contract,
  judgement: Judgement,
  { replacing, afterClean, outFiles }: Writing,
): Promise<Written & { messageTemplates: MessageTemplate[] }> {
  const { setting, total, results, quarantined } = judgement;
  const { columns } = setting.reading;
  const checks = judgement.checks.filter(({ check }) =>
    results.some(({ id, failed }) => id === check.id && failed > 0),
  );
  const holding = checks.filter(({ check }) => quarantines(check));

  const quarantining = (await db.count(`FROM ${FLAGGED}`)) === quarantined ? "true" : failedAny(holding);
  const carried = replacing ? ` UNION ALL ${replacing.carried}` : "";
  const isHeld = await rowSet(db, "held", `SELECT ${ROW} FROM ${FLAGGED} WHERE ${quarantining}${carried}`, total);

  const isBlocked = statusOf(results, quarantined) === "blocked";
  const storing: Promise<[string, Checksum]>[] = [];
  const write = async (name: string, query: Sql, width = columns.length): Promise<number> => {
    const path = join(dir, name);
    const count = await copyToParquet(db, query, path, {
      columns: width,
      isOwn: name === TYPED || name === FAILURES,
    });
    const stored = Promise.all([storeInPlace(path), outFiles?.copyAhead(path, isBlocked)]).then(
      ([checksum]): [string, Checksum] => [name, checksum],
    );
    // Awaited below, once the other files are written.
    stored.catch(() => {});
    storing.push(stored);
    return count;
  };
  const names = distinctNames([...columns.map(({ name }) => name), ROW, "_failures", "_raw"]);
  const named = (expressions: Sql[]): Sql =>
    expressions.map((sql, at) => `${sql} AS ${ident(names[at] ?? "")}`).join(", ");
  const typed = columns.flatMap(({ type }, at) => (type === "string" ? [] : [valueAt(at)]));
  const rowNumber = `CAST(${ROW} AS ${total < 2 ** 31 ? "INTEGER" : "BIGINT"})`;
  const texts = columns.map(({ name }) => textOf(setting, [name]));

  const clean = await write(
    CLEAN,
    `SELECT ${named([...columns.map((_, at) => `r.${valueAt(at)}`), rowNumber])} FROM (FROM ${setting.rows} WHERE NOT (${isHeld})) AS r`,
  );
  await afterClean?.();
  const heldRows = `(FROM ${FLAGGED} WHERE ${replacing ? isHeld : quarantining})`;
  const held = await write(
    QUARANTINED,
    `SELECT ${named([...texts, rowNumber, failedIds(holding), MALFORMED])} FROM ${heldRows}`,
  );
  const failures = encodeFailures(checks, rowNumber, textOf(setting, contract.key));
  await write(FAILURES, failures.query, failures.columnCount);
  // The small files come last, while the large ones are hashed and synced.
  await write(TYPED, `SELECT ${typed.join(", ") || "true AS held"} FROM ${heldRows}`, typed.length);
  for (const { lookup } of judgement.checks)
    if (lookup?.frozen) await write(lookupFile(lookup.table), `FROM ${lookup.table}`);
  if (replacing) await write(MATCHES, `FROM ${replacing.matches} ORDER BY from_run, ${ROW}`);
  return { files: Object.fromEntries(await Promise.all(storing)), clean, held, messageTemplates: failures.templates };
}

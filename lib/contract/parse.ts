import { kindOf, readsOf } from "@/lib/checks/registry";
import type { DuckDb } from "@/lib/engine/duckdb";
import { isLazaretError, messageOf, tooLarge } from "@/lib/errors";
import { readText } from "@/lib/intake/cell-sql";
import { duckdb } from "@/lib/sql/dialect";
import type { Sql } from "@/lib/sql/quote";
import { noteColumnMistakes } from "./column-mistakes";
import { readCondition } from "./condition";
import type { Column, Condition, Contract } from "./contract";
import { contractError, type Mistake, type Note, type Path } from "./mistakes";
import { findKeyCheck } from "./record-key";
import { checkMistakes, noSuchColumn, type Stated, stateChecks } from "./resolve-checks";
import type { ColumnEntry, ContractEntries } from "./schema";
import { readShape } from "./shape";
import { readYaml } from "./yaml-source";

export const MOST_CONTRACT_BYTES = 2 ** 20;

export interface ParsedContract {
  contract: Contract;
  /** For a mistake that shows only later, such as a reference file that is not there. */
  mistakeAt(path: Path, message: string): Error;
}

/** Throws every mistake at once, each with its line; `mistakesSchema` reads them from the error's details. */
export async function parseContract(db: DuckDb, text: string, file: string): Promise<ParsedContract> {
  if (Buffer.byteLength(text) > MOST_CONTRACT_BYTES)
    throw tooLarge(`${file} is larger than 1 MiB, the limit for a contract.`);
  const source = readYaml(text, file);
  const mistakes: Mistake[] = [];
  const note: Note = (path, message) => mistakes.push({ ...source.locate(path), message });
  const shape = readShape(source.value, note);
  if (!shape) throw contractError(file, mistakes);

  const { entries, broken } = shape;
  const names = [...new Set([...source.keysOf("columns"), ...Object.keys(entries.columns)])];
  const columns = names.flatMap((name) => {
    const entry = Object.hasOwn(entries.columns, name) ? entries.columns[name] : undefined;
    if (!entry) note(["columns", name], `A column cannot be called ${name}.`);
    return entry ? [columnOf(name, entry)] : [];
  });
  const stated = stateChecks(
    entries,
    columns.map(({ name }) => name),
    note,
  );
  for (const { check, path } of stated) check.line = check.implicit ? null : source.locate(path).line;
  const contract = assemble(entries, columns, stated);

  noteColumnMistakes(columns, note);
  for (const name of contract.key) if (!names.includes(name)) note(["key"], noSuchColumn(name, names));
  if (contract.loadMode === "upsert" && !findKeyCheck(contract))
    note(
      ["load_mode"],
      "upsert needs a unique key. Set key, and give exactly those columns a unique check that quarantines or blocks, with no where.",
    );
  for (const [name, { file, table }] of Object.entries(contract.references)) {
    if (file === "" || file !== (table ?? file))
      note(["references", name], "Give a reference either a file or a table.");
    if (name.includes(".")) note(["references", name], "A reference's name cannot hold a dot. Use an underscore.");
  }
  for (const column of columns.filter(({ format }) => format !== undefined)) {
    await probe(
      db,
      `SELECT ${readText({ missing: [], timezone: "UTC" }, column, "x")} FROM (SELECT '' AS x)`,
      ["columns", column.name, "format"],
      note,
    );
  }
  for (const entry of stated) {
    if (!readsOf(entry.check).some((name) => broken.has(name))) await examine(db, entry, contract, note);
  }
  if (mistakes.length > 0) throw contractError(file, mistakes);
  return { contract, mistakeAt: (path, message) => contractError(file, [{ ...source.locate(path), message }]) };
}

function columnOf(name: string, entry: ColumnEntry): Column {
  const { type, scale, true_values, false_values, description } = entry;
  const [format, ...fallbackFormats] = [entry.format ?? []].flat();
  return {
    name,
    type,
    scale: type === "decimal" ? (scale ?? 2) : scale,
    format,
    fallback_formats: fallbackFormats.length > 0 ? fallbackFormats : undefined,
    century_start: entry.century_start,
    unit: entry.unit,
    allow_rounding: entry.allow_rounding || undefined,
    true_values,
    false_values,
    description,
  };
}

const assemble = (entries: ContractEntries, columns: Column[], stated: Stated[]): Contract => ({
  dataset: entries.dataset,
  description: entries.description ?? null,
  owner: entries.owner ?? null,
  key: entries.key,
  loadMode: entries.load_mode ?? null,
  references: Object.fromEntries(
    Object.entries(entries.references).map(([name, one]) => [name, { ...one, file: one.file ?? one.table ?? "" }]),
  ),
  runbook: entries.runbook ?? null,
  extraColumns: entries.extra_columns,
  timezone: entries.timezone,
  read: entries.read,
  columns,
  checks: stated.map(({ check }) => check),
  expectedEvery: entries.expected_every ?? null,
  resolveWithin: entries.resolve_within ?? null,
  retain: entries.retain ?? null,
});

/** Notes a check's mistakes, and reads its SQL in place. */
async function examine(db: DuckDb, { check, path }: Stated, contract: Contract, note: Note): Promise<void> {
  const kind = kindOf(check);
  const read = async (condition: Condition | null, key: string, over: "row" | "file"): Promise<Condition | null> => {
    try {
      return condition && (await readCondition(db, condition.text, over, contract.columns));
    } catch (error) {
      if (!isLazaretError(error)) throw error;
      note([...path.slice(0, -1), key], `The ${key} of ${check.id} ${error.message}`);
      return condition;
    }
  };
  check.where = await read(check.where, "where", "row");
  check.condition = await read(check.condition, kind.name, kind.condition ?? "row");
  for (const message of checkMistakes(check, contract)) note(path, message);
  if (kind.probe) await probe(db, kind.probe(check, duckdb), path, note);
}

async function probe(db: DuckDb, sql: Sql, path: Path, note: Note): Promise<void> {
  await db.run(sql).catch((error) => {
    const cause = (messageOf(error).split("\n")[0] ?? "").replace(/^[\w ]+ Error: /, "");
    note(path, `This ${path.at(-1)} is not valid: ${cause}`);
  });
}

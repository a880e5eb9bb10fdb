import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { hashCanonicalJson } from "@/lib/canonical-json";
import { withDuckDb } from "@/lib/engine/duckdb";
import type { Trino } from "@/lib/engine/trino";
import { invalid, isOutOfMemory, refused, tooLarge } from "@/lib/errors";
import { cellAt } from "@/lib/intake/csv-sql";
import { checkFile } from "@/lib/run/check-file";
import type { Report } from "@/lib/run/report-schema";
import { ident, type Sql } from "@/lib/sql/quote";
import { formatCount } from "@/lib/words";
import { writeSnapshot } from "../snapshot-file";
import { qualified, shownName } from "../table-name";
import { namesOf, type TableCheck, withTableReferences } from "../table-request";
import { codeOf } from "../where";
import { tableParts } from "./cluster";
import { lakeRows } from "./lake-rows";
import { describe, typingOf } from "./source-table";
import { download } from "./transfer";
import { translateConditions } from "./translate";
import { type Work, withWork } from "./work";

/** Rows are numbered within buckets, so that no one worker has to see them all. */
const BUCKETS = 128;
const MOST_ROWS = 2e9;
const MOST_REFERENCE_ROWS = 5e6;
/** DuckDB spills past it. Very wide rows may need more, so it is tried only where judging twice would be cheap. */
const FRUGAL_MEMORY = "128MB";
const MOST_FRUGAL_ROWS = 50e6;

/** Checks a table on its cluster. It is read once, into a work table, so no later change to it can upset the run. */
export function checkLake(check: TableCheck): Promise<Report> {
  const { workspace, request, address, contract, scratch } = check;
  if (request.out !== undefined) throw invalid("--out cannot be used with Trino: the clean rows stay on the cluster.");
  let step = "Reading the table";
  const onStep = (text: string): void => {
    step = text;
  };
  const onShare = (share: number): void => request.onProgress?.(step, share || undefined);
  return withWork(
    workspace,
    address,
    { timezone: contract.timezone, signal: request.signal, onShare },
    async (work) => {
      const { trino } = work;
      request.onStage?.("reading");
      const parts = tableParts(address, request.table);
      const columns = await describe(trino, parts);
      const { reading, cells } = typingOf(contract, columns);
      const translated = await translateConditions(trino, contract, reading);
      const condition = await conditionOf(trino, qualified(parts), request.where);
      const given = await withTableReferences(check, (table, path) => copyReference(work, table, path));

      const copy = await copyRows(work, `(SELECT ${cells} FROM ${qualified(parts)} WHERE ${condition})`);
      const { name, source } = namesOf(check, shownName(parts[0] === address.database ? parts.slice(1) : parts));
      // It stands for the rows, which stay where they are: the same rows in any order give the same bytes.
      const original = {
        columns: columns.map(({ name, type }) => ({ name, type })),
        rows: copy.total,
        sums: copy.sums,
      };
      const path = join(scratch, "description.json");
      await writeFile(path, JSON.stringify(original));
      const checkWithin = (memoryLimit?: string): Promise<Report> =>
        checkFile(workspace, {
          ...request,
          memoryLimit,
          file: { path, name },
          contract: given,
          source,
          rows(db, prepared) {
            if (hashCanonicalJson(prepared.contract) !== hashCanonicalJson(contract))
              throw refused("The contract was changed while the table was being read. Check it again.");
            const lake = { address, copy: copy.name, starts: copy.starts };
            return lakeRows(workspace, db, { work, lake, reading, total: copy.total, translated, onStep });
          },
        });
      if (copy.total > MOST_FRUGAL_ROWS) return checkWithin(request.memoryLimit);
      return checkWithin(FRUGAL_MEMORY).catch((error) => {
        if (!isOutOfMemory(error)) throw error;
        return checkWithin(request.memoryLimit);
      });
    },
  );
}

/** Text that parses both bare and inside CAST can neither close a bracket that it did not open, nor add a clause. */
async function conditionOf(trino: Trino, table: Sql, where: string | undefined): Promise<Sql> {
  if (where === undefined) return "true";
  // A table function can pass a statement of any kind through to another database.
  if (/\btable\b/i.test(codeOf(where))) throw invalid("The where cannot call a table function.");
  const condition = `CAST(${where}\n AS boolean)`;
  for (const form of [`${where}\n`, condition]) {
    await trino.run(`EXPLAIN (TYPE VALIDATE) SELECT 1 FROM ${table} WHERE ${form}`).catch((error) => {
      if (!Object(error).details?.trino) throw error;
      throw invalid(`The where must be one SQL condition on the table's columns. ${error.message}`);
    });
  }
  return condition;
}

interface Copy {
  name: string;
  total: number;
  starts: number[];
  /** A checksum of each bucket's rows. */
  sums: string[];
}

async function copyRows(work: Work, typed: Sql): Promise<Copy> {
  const bucket = `CAST(bitwise_and(from_big_endian_32(substr(_print, 1, 4)), ${BUCKETS - 1}) AS integer)`;
  const {
    name,
    table,
    rows: total,
  } = await work.create(
    "rows",
    `SELECT *, row_number() OVER (PARTITION BY _bucket) AS _rank FROM (SELECT *, ${bucket} AS _bucket FROM ${typed})`,
  );
  if (total > MOST_ROWS)
    throw tooLarge(`A run has at most ${formatCount(MOST_ROWS)} rows. Check the table in parts, with --where.`);
  const buckets = await work.trino.all(
    `SELECT _bucket AS bucket, count(*) AS size, checksum(_print) AS sum FROM ${table} GROUP BY 1 ORDER BY 1`,
    z.object({ bucket: z.int(), size: z.int(), sum: z.string() }),
  );
  const rowsBefore = (end: number): number => buckets.reduce((sum, one) => sum + (one.bucket < end ? one.size : 0), 0);
  if (rowsBefore(BUCKETS) !== total)
    throw new Error(`The work table ${table} does not hold the rows that were written to it.`);
  return {
    name,
    total,
    starts: Array.from({ length: BUCKETS }, (_, at) => rowsBefore(at)),
    sums: buckets.map(({ sum }) => sum),
  };
}

/** A reference is kept with the contract's version, so that a fix is judged by what its run saw. */
async function copyReference({ trino, address }: Work, name: string, path: string): Promise<void> {
  const parts = tableParts(address, name);
  const columns = await describe(trino, parts);
  const { size } = await trino.one(`SELECT count(*) AS size FROM ${qualified(parts)}`, z.object({ size: z.number() }));
  if (size > MOST_REFERENCE_ROWS)
    throw tooLarge(`The reference ${name} has more rows than the limit of ${formatCount(MOST_REFERENCE_ROWS)}.`);
  const texts = columns.map(({ text }, at) => `${text} AS ${ident(cellAt(at))}`);
  await withDuckDb(
    async (db) => {
      await db.run(`CREATE TABLE fetched (${columns.map((_, at) => `${cellAt(at)} VARCHAR`).join(", ")})`);
      await download(trino, `(SELECT ${texts.join(", ")} FROM ${qualified(parts)})`, db, "fetched");
      await writeSnapshot(db, "(FROM fetched ORDER BY ALL)", columns, path);
    },
    { spillTo: `${path}.spill` },
  );
}

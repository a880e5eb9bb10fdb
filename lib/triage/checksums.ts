import { z } from "zod";
import type { Run } from "@/lib/run/run";
import type { Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import type { Bench } from "./projections";

const ROW_BITS = 36;

/** Unique among the rows of all runs. */
const buildRowId = (run: Run): Sql => `((CAST(${run.row.seq} AS BIGINT) << ${ROW_BITS}) + ${ROW})`;

/** A row's checksum. A set's is the XOR of its rows', and has 31 bits so that a browser can take rows out of it. */
export const buildRowChecksum = (run: Run): Sql => `CAST(hash(${buildRowId(run)}) >> 33 AS INTEGER)`;

export async function computeRowsChecksum({ db }: Bench, run: Run, rows: Sql): Promise<number> {
  const { checksum } = await db.one(
    `SELECT coalesce(bit_xor(${buildRowChecksum(run)}), 0) AS checksum FROM ${rows}`,
    z.object({ checksum: z.number() }),
  );
  return checksum;
}

/** Over each row of `rows` with its `changes`: the columns, and their values before and after. Runs combine by XOR. */
export async function computeChangesChecksum({ db }: Bench, run: Run, rows: Sql): Promise<bigint> {
  const { checksum } = await db.one(
    `SELECT CAST(coalesce(bit_xor(hash(concat(${buildRowId(run)}, to_json(changes)))), 0) AS VARCHAR) AS checksum FROM ${rows}`,
    z.object({ checksum: z.string() }),
  );
  return BigInt(checksum);
}

export const formatChecksum = (checksum: bigint): string => checksum.toString(16).padStart(16, "0");

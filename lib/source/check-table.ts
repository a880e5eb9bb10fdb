import { join } from "node:path";
import type { Contract } from "@/lib/contract/contract";
import { asLazaret } from "@/lib/contract/odcs/as-lazaret";
import { parseContract } from "@/lib/contract/parse";
import { getContract } from "@/lib/contract/version";
import { withDuckDb } from "@/lib/engine/duckdb";
import { invalid } from "@/lib/errors";
import { checkFile } from "@/lib/run/check-file";
import type { Report } from "@/lib/run/report-schema";
import { formatCount } from "@/lib/words";
import { withScratch } from "@/lib/workspace/stored-files";
import type { Workspace } from "@/lib/workspace/workspace";
import { addressOf } from "./address";
import { withPostgres } from "./postgres";
import { nameParts, shownName, TABLE_FORMS } from "./table-name";
import { namesOf, type TableCheck, type TableRequest, withTableReferences } from "./table-request";
import { reportUnread } from "./unread";
import { refuseMovingWhere } from "./where";

/** Checks a table, or the rows of it that meet `where`, and records a run that replaces the previous one of those. */
export async function checkTable(workspace: Workspace, given: TableRequest): Promise<Report> {
  const request = { ...given, where: given.where?.trim(), at: given.at ?? new Date() };
  // An empty shell variable must not turn a day's rows into the whole table.
  if (request.where === "") throw invalid("The where is empty. Leave it out to check the whole table.");
  if (!request.dryRun) refuseMovingWhere(request.where);
  const address = addressOf(request.source);
  const contract = await contractOf(workspace, request);
  return withScratch(workspace, async (scratch) => {
    const check = { workspace, request, address, contract, scratch };
    const checkThere = address.system === "postgres" ? checkPostgres : (await import("./trino/check-lake")).checkLake;
    return checkThere(check).catch((error) => {
      if (!request.dryRun && Object(error).details?.unreachable)
        reportUnread(workspace, contract.dataset, request, error);
      throw error;
    });
  });
}

async function contractOf(workspace: Workspace, { contract }: TableRequest): Promise<Contract> {
  if ("dataset" in contract) return getContract(workspace, contract.dataset).contract;
  return withDuckDb(async (db) => {
    const text = await asLazaret(contract.text, contract.name, { db });
    return (await parseContract(db, text, contract.name)).contract;
  });
}

async function checkPostgres(check: TableCheck): Promise<Report> {
  const { workspace, request, address, scratch } = check;
  const { table, where, signal, onStage, onProgress } = request;
  const { name, source } = namesOf(check, shownName(nameParts(table, TABLE_FORMS.postgres)));
  const path = join(scratch, "snapshot");
  let told = 0;
  const onBytes = (bytes: number): void => {
    if (bytes < told + 1e7) return;
    told = bytes;
    onProgress?.(`Read ${formatCount(Math.round(bytes / 1e6))} MB`);
  };
  onStage?.("reading");
  const contract = await withPostgres(
    address,
    { timezone: check.contract.timezone, signal, onBytes },
    async (reader) => {
      await reader.copy(table, where, path);
      return withTableReferences(check, (reference, to) => reader.copy(reference, undefined, to));
    },
  );
  return checkFile(workspace, {
    ...request,
    file: { path, name },
    contract,
    source,
    onStage(stage) {
      signal?.throwIfAborted();
      onStage?.(stage);
    },
  });
}

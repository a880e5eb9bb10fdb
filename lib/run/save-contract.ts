import type { Actor } from "@/lib/actor";
import { compileRowChecks } from "@/lib/checks/compile";
import { refuseToUndoBrowserEdits } from "@/lib/contract/browser-edits";
import { type ContractSource, type PreparedContract, prepareContract } from "@/lib/contract/prepare";
import { commitContract, placeReferences } from "@/lib/contract/store";
import { findContract } from "@/lib/contract/version";
import type { DuckDb } from "@/lib/engine/duckdb";
import { invalid, refused } from "@/lib/errors";
import type { Reading } from "@/lib/intake/reading";
import { duckdb } from "@/lib/sql/dialect";
import type { Workspace } from "@/lib/workspace/workspace";
import { withOwnDb } from "@/lib/workspace/workspace-db";
import { buildLookups } from "./build-lookups";
import { loadReferences } from "./load-references";

export interface Saving {
  actor: Actor;
  /** Refuse a contract for any other dataset. */
  dataset?: string;
  /** The version that the edit began from, 0 for a new dataset. Refuse if there is a newer one. */
  basedOn?: number;
  /** Store it even if it undoes an edit made in the browser. */
  force?: boolean;
  /** For example data: when the ledger says it happened. */
  at?: Date;
}

export interface Saved {
  dataset: string;
  version: number;
  changed: boolean;
}

/** Stores a contract as a new version if it differs, once it is sure that its references can serve a run. */
export function saveContract(
  workspace: Workspace,
  source: ContractSource,
  { actor, dataset: expected, basedOn, force, at }: Saving,
): Promise<Saved> {
  const save = async (db: DuckDb, scratch: string): Promise<Saved> => {
    const prepared = await prepareContract(workspace, db, source, scratch);
    const { dataset } = prepared.contract;
    if (expected !== undefined && expected !== dataset)
      throw invalid(`This is the contract of ${expected}, and it says dataset: ${dataset}.`);
    if (actor.via !== "browser" && !force) await refuseToUndoBrowserEdits(workspace, prepared);
    await tryReferences(db, prepared, scratch);
    await placeReferences(workspace, prepared);
    return workspace.transaction(() => {
      const current = findContract(workspace, dataset);
      if (current && basedOn !== undefined && basedOn !== current.version) {
        const what =
          basedOn === 0
            ? `${dataset} already has a contract`
            : `${current.actor} has saved version ${current.version} meanwhile`;
        throw refused(`${what}, so nothing was saved.`, { version: current.version });
      }
      const version = commitContract(workspace, prepared, actor, at);
      return { dataset, version, changed: version !== current?.version };
    });
  };
  return withOwnDb(workspace, save);
}

async function tryReferences(db: DuckDb, prepared: PreparedContract, scratch: string): Promise<void> {
  const { columns, timezone } = prepared.contract;
  const reading: Reading = {
    columns: columns.map((column) => ({ ...column, source: "declared" })),
    timezone,
    missing: [],
    notices: [],
  };
  const checks = compileRowChecks(prepared.contract, { dialect: duckdb, reading, now: new Date(), rows: "no_rows" });
  // A reference that is a table may not have been read yet.
  const referring = checks.filter(({ needs }) =>
    needs.some((need) => "reference" in need && need.reference in prepared.references),
  );
  await loadReferences(
    db,
    prepared,
    referring.flatMap(({ needs }) => needs.filter((need) => "reference" in need)),
    scratch,
  );
  await buildLookups(db, referring);
}

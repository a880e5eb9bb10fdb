import { z } from "zod";
import type { Actor } from "@/lib/actor";
import { getContract } from "@/lib/contract/version";
import { notFound, refused } from "@/lib/errors";
import { appendEntry, newId } from "@/lib/workspace/ledger";
import { readSetting, writeSetting } from "@/lib/workspace/settings";
import type { Workspace } from "@/lib/workspace/workspace";
import { connectionAddress } from "./address";
import { type SavedSource, type Schedule, type SourceSettings, savedSourceSchema } from "./source-schema";
import { nameParts, TABLE_FORMS } from "./table-name";
import { refuseMovingWhere } from "./where";

const SOURCES = "sources";

export const savedSources = (workspace: Workspace): SavedSource[] =>
  readSetting(workspace, SOURCES, z.array(savedSourceSchema)) ?? [];

export function getSource(workspace: Workspace, id: string): SavedSource {
  const found = savedSources(workspace).find(({ source }) => source === id);
  if (!found) throw notFound(`There is no source "${id}".`);
  return found;
}

/** Does nothing to one that has been removed. */
export function updateSource(workspace: Workspace, id: string, changes: Partial<SavedSource>): void {
  workspace.transaction(() => {
    const sources = savedSources(workspace).map((one) => (one.source === id ? { ...one, ...changes } : one));
    writeSetting(workspace, SOURCES, sources);
  });
}

/** The first time on the schedule that is after `now`, so that missed ones are not made up for one by one. */
export function nextTime(schedule: Schedule | undefined, now: Date): string | null {
  if (!schedule) return null;
  const [from, interval] = [Date.parse(schedule.from), schedule.minutes * 60_000];
  return new Date(from + Math.max(0, Math.floor((now.getTime() - from) / interval) + 1) * interval).toISOString();
}

/**
 * Adds a source, or changes the one that `id` names. It can only name a connection that the environment defines, so
 * nobody in the browser chooses a host, or which secret is sent to one.
 */
export function saveSource(workspace: Workspace, settings: SourceSettings, actor: Actor, id?: string): SavedSource {
  const { connection, table, where, dataset, schedule } = settings;
  nameParts(table, TABLE_FORMS[connectionAddress(connection).system]);
  refuseMovingWhere(where);
  getContract(workspace, dataset);
  return workspace.transaction(() => {
    const last = id === undefined ? null : getSource(workspace, id).last;
    const saved = { ...settings, source: id ?? newId("s"), next_at: nextTime(schedule, new Date()), last };
    const all = savedSources(workspace);
    const isTwin = (one: SavedSource): boolean =>
      one.source !== id &&
      one.connection === connection &&
      one.table === table &&
      one.where === where &&
      one.dataset === dataset;
    if (all.some(isTwin)) throw refused(`${table} is already a source of ${dataset}. Change that one.`);
    writeSetting(
      workspace,
      SOURCES,
      id === undefined ? [...all, saved] : all.map((one) => (one.source === id ? saved : one)),
    );
    log(workspace, "save_source", saved, actor, id === undefined ? "Added" : "Changed");
    return saved;
  });
}

export function removeSource(workspace: Workspace, id: string, actor: Actor): void {
  workspace.transaction(() => {
    log(workspace, "remove_source", getSource(workspace, id), actor, "Removed");
    writeSetting(
      workspace,
      SOURCES,
      savedSources(workspace).filter(({ source }) => source !== id),
    );
  });
}

function log(
  workspace: Workspace,
  action: string,
  { source, connection, table, dataset }: SavedSource,
  actor: Actor,
  verb: string,
): void {
  appendEntry(workspace, {
    action,
    dataset,
    actor,
    body: { source, summary: `${verb} the source ${table} of ${connection}.` },
  });
}

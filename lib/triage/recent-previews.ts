import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Actor } from "@/lib/actor";
import { oncePerProcess } from "@/lib/installation";
import { getRunRow } from "@/lib/run/run";
import { DAY } from "@/lib/time";
import type { Workspace } from "@/lib/workspace/workspace";
import { listConcurrentDecisions } from "./concurrent-changes";
import type { DecisionRequest, Fix, FixPreview } from "./decision-schema";

/* Protects an API client that previews a fix and then applies it without sending the preview's preconditions back. */

const previews = oncePerProcess(
  "recent-previews",
  () => new LRUCache<string, Pick<FixPreview, "as_of" | "changes_checksum">>({ max: 10_000, ttl: DAY }),
);

/** Hashed, so that the cache holds no cell value. The schema has put the properties in a fixed order. */
const buildCacheKey = ({ dir }: Workspace, { name }: Actor, { selection, edits }: Fix): string =>
  createHash("sha256")
    .update(JSON.stringify([dir, name, selection.runs, selection.check, selection.filter, edits]))
    .digest("hex");

export function recordPreview(workspace: Workspace, actor: Actor, fix: Fix, preview: FixPreview): void {
  const { as_of, changes_checksum } = preview;
  previews.set(buildCacheKey(workspace, actor, fix), { as_of, changes_checksum });
}

/** A fix that has no preconditions gets those of its actor's latest preview of the same selection and edits. */
export function addPreviewPreconditions(workspace: Workspace, actor: Actor, request: DecisionRequest): DecisionRequest {
  if (request.action !== "fix" || actor.via === "rule") return request;
  if ((request.selection.as_of ?? request.expect_changes ?? request.expect_suggestions) !== undefined) return request;
  const preview = previews.get(buildCacheKey(workspace, actor, request));
  if (!preview) return request;
  const { dataset } = getRunRow(workspace, request.selection.runs[0]?.run ?? "");
  const ownDecisions = listConcurrentDecisions(workspace, dataset, preview).filter(
    (entry) => entry.actor === actor.name,
  );
  const selection = { ...request.selection, as_of: preview.as_of, own_decisions: ownDecisions.map(({ id }) => id) };
  return { ...request, selection, expect_changes: preview.changes_checksum };
}

/** A preview describes one application of its fix. */
export function discardPreview(workspace: Workspace, actor: Actor, request: DecisionRequest): void {
  if (request.action === "fix") previews.delete(buildCacheKey(workspace, actor, request));
}

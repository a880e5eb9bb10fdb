import { mkdtemp, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { refused } from "@/lib/errors";
import { oncePerProcess } from "@/lib/installation";
import { assertRoomInQueue } from "@/lib/run/queue";
import { MINUTE } from "@/lib/time";
import { withScratch } from "@/lib/workspace/stored-files";
import type { Call } from "./endpoint";
import { withUpload } from "./upload";

const MOST_KEPT = 16;
export const KEPT_MINUTES = 30;
const FILE = "upload";

export const uploadIdSchema = z.string().optional().describe("A file that was sent to /uploads, in place of the body.");

/** Folders in scratch, by caller and id. Those of a server that has ended are swept with the rest of its scratch. */
const kept = oncePerProcess(
  "kept-uploads",
  () =>
    new LRUCache<string, string>({
      max: MOST_KEPT,
      ttl: KEPT_MINUTES * MINUTE,
      ttlAutopurge: true,
      updateAgeOnGet: true,
      dispose: (folder) => void rm(folder, { recursive: true, force: true }).catch(() => {}),
    }),
);

type FileCall<Query = unknown> = Pick<
  Call<unknown, Query, AsyncIterable<Uint8Array>>,
  "workspace" | "caller" | "query" | "body"
>;

const keyOf = ({ caller }: Pick<Call, "caller">, id: string): string => JSON.stringify([caller.id, id]);

/** Keeps the body for its sender's later requests, and gives its id. */
export const keepUpload = (call: FileCall): Promise<string> =>
  withUpload(call.workspace, call.body, async (path) => {
    const id = crypto.randomUUID();
    const folder = await mkdtemp(call.workspace.path("scratch", `${process.pid}-`));
    kept.set(keyOf(call, id), folder);
    await rename(path, join(folder, FILE));
    return id;
  });

export function dropUpload(call: Pick<Call, "caller">, id: string): void {
  kept.delete(keyOf(call, id));
}

/** The kept file that the query names, or else the body, on disk for the length of `use`. */
export function withFile<Result>(
  call: FileCall<{ upload?: string }>,
  use: (path: string) => Promise<Result>,
): Promise<Result> {
  const {
    workspace,
    query: { upload },
  } = call;
  if (upload === undefined) return withUpload(workspace, call.body, use);
  assertRoomInQueue();
  const gone = refused("That upload is no longer kept. Send the file again.", { upload });
  const folder = kept.get(keyOf(call, upload));
  if (!folder) throw gone;
  // Taken out while in use, so that its expiry cannot cut a check short. If its folder has gone, it is not put back.
  return withScratch(workspace, async (scratch) => {
    const [home, path] = [join(folder, FILE), join(scratch, FILE)];
    await rename(home, path).catch(() => Promise.reject(gone));
    return use(path).finally(() => rename(path, home).catch(() => {}));
  });
}

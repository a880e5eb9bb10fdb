import type { Caller } from "@/lib/access/caller";
import { callerSchema } from "@/lib/access/caller-schema";
import { oncePerProcess } from "@/lib/installation";
import type { Workspace } from "@/lib/workspace/workspace";

/** What `serve` hands to the pages and routes in Next's bundle. */
export interface Served {
  workspace: Workspace;
  /** Aborts when the server begins to shut down. */
  stopping: AbortSignal;
}

const slot = oncePerProcess("served", (): { served?: Served } => ({}));

export function setServed(served: Served): void {
  slot.served = served;
}

export function served(): Served {
  if (!slot.served) throw new Error("The dashboard must be started by `lazaret serve`.");
  return slot.served;
}

/** The server overwrites this header on every request with the gate's verdict, so no client can set it. */
export const CALLER_HEADER = "x-lazaret-caller";

export const encodeCaller = (caller: Caller | null): string => encodeURIComponent(JSON.stringify(caller));

export const callerOf = (headers: Pick<Headers, "get">): Caller | null =>
  callerSchema.nullable().parse(JSON.parse(decodeURIComponent(headers.get(CALLER_HEADER) ?? "null")));

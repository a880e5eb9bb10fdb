import { useSyncExternalStore } from "react";
import { ApiError, api } from "./client";

export type Trouble = "unreachable" | "signed-out";

/** The server ends every stream now and then, and the browser is back within this time. */
const GRACE_MILLISECONDS = 2000;

const watchers = new Set<() => void>();
let trouble: Trouble | null = null;
let timer: ReturnType<typeof setTimeout> | undefined;

function tell(next: Trouble | null): void {
  timer = undefined;
  trouble = next;
  for (const watcher of watchers) watcher();
}

export function connectionWorks(): void {
  clearTimeout(timer);
  tell(null);
}

/** A stream does not say why it failed, so a plain request finds out. */
export function checkConnection(): void {
  if (timer !== undefined) return;
  const mine = setTimeout(async () => {
    const found = await api("GET /me").then(
      () => null,
      (error): Trouble =>
        error instanceof ApiError && error.problem.fault === "unauthenticated" ? "signed-out" : "unreachable",
    );
    if (timer === mine) tell(found);
  }, GRACE_MILLISECONDS);
  timer = mine;
}

function watch(watcher: () => void): () => void {
  watchers.add(watcher);
  // A stream can outlive its network for minutes without an error.
  for (const change of ["offline", "online"]) window.addEventListener(change, checkConnection);
  return () => watchers.delete(watcher);
}

/** Why the page is not hearing of changes, if it is not. */
export const useTrouble = (): Trouble | null =>
  useSyncExternalStore(
    watch,
    () => trouble,
    () => null,
  );

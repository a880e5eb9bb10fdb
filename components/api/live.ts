import { useEffect, useEffectEvent } from "react";
import type { LedgerMove } from "@/lib/api/ledger-move";
import { apiUrl } from "@/lib/api/routes";
import { checkConnection, connectionWorks } from "./connection";

const RETRY_MILLISECONDS = 5000;

const listeners = new Set<(move: LedgerMove) => void>();
let source: EventSource | undefined;
let seen: number | undefined;

/** One stream for the page, and none while its tab is hidden: a browser allows a site only six connections. */
function keepConnected(): void {
  if (listeners.size === 0 || document.hidden) {
    source?.close();
    source = undefined;
    connectionWorks();
  } else {
    source ??= connect();
  }
}

function connect(): EventSource {
  const stream = new EventSource(apiUrl("GET /events", { query: { after: seen } }));
  stream.addEventListener("ready", ({ data }) => {
    seen = Number(data);
    connectionWorks();
  });
  stream.onmessage = ({ data }) => {
    const move: LedgerMove = JSON.parse(data);
    seen = move.head;
    for (const listener of listeners) listener(move);
  };
  // The browser reconnects by itself, except after an answer such as a proxy's 502.
  stream.onerror = () => {
    checkConnection();
    if (stream.readyState !== EventSource.CLOSED) return;
    source = undefined;
    setTimeout(keepConnected, RETRY_MILLISECONDS);
  };
  return stream;
}

/**
 * Calls `onMove` when anyone, in any process, adds to the ledger.
 * With `head`, the ledger's head when the page was rendered, a move between then and connecting is told too.
 */
export function useLedger(onMove: (move: LedgerMove) => void, head?: number): void {
  const notify = useEffectEvent(onMove);
  useEffect(() => {
    seen ??= head;
  }, [head]);
  useEffect(() => {
    const listener = (move: LedgerMove): void => notify(move);
    listeners.add(listener);
    document.addEventListener("visibilitychange", keepConnected);
    // Deferred, so that every hook of the page has given its head, and a change of page keeps the stream.
    setTimeout(keepConnected);
    return () => {
      listeners.delete(listener);
      setTimeout(keepConnected);
    };
  }, []);
}

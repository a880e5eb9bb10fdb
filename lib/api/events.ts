import { setTimeout as sleep } from "node:timers/promises";
import { ledgerHead } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { byteStream } from "./byte-stream";
import type { LedgerMove } from "./ledger-move";
import { served } from "./served";

const POLL_MILLISECONDS = 400;
/** A stream then ends and its reader comes back through the gate, so that a revoked session does not listen on. */
const LIFE_MILLISECONDS = 30_000;

function moveSince(workspace: Workspace, after: number): LedgerMove {
  const head = ledgerHead(workspace);
  const since = query.selectFrom("entries").where("entries.seq", ">", after).distinct();
  const runs = since.innerJoin("entry_runs", "entry_runs.seq", "entries.seq").select("run");
  return {
    head,
    datasets: workspace.all(since.select("dataset")).flatMap(({ dataset }) => dataset ?? []),
    runs: workspace.all(runs).map(({ run }) => run),
  };
}

/** Server-sent events. The ledger is polled, because the command line moves it from another process. */
export function ledgerEvents(workspace: Workspace, after: number | undefined, closed: AbortSignal): Response {
  const { stopping } = served();
  const until = performance.now() + LIFE_MILLISECONDS;
  let seen = after ?? ledgerHead(workspace);

  async function* events(): AsyncGenerator<string> {
    yield `retry: 500\nid: ${seen}\nevent: ready\ndata: ${seen}\n\n`;
    while (!closed.aborted && !stopping.aborted && performance.now() < until) {
      if (ledgerHead(workspace) !== seen) {
        const move = moveSince(workspace, seen);
        seen = move.head;
        yield `id: ${seen}\ndata: ${JSON.stringify(move)}\n\n`;
      }
      await sleep(POLL_MILLISECONDS);
    }
  }

  return new Response(byteStream(events()), {
    headers: {
      "content-type": "text/event-stream",
      "cache-control": "no-store, no-transform",
      "x-accel-buffering": "no",
    },
  });
}

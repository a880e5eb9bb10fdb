import { once } from "node:events";
import { constants, getPriority, setPriority } from "node:os";
import { explainError } from "@/lib/api/log";
import { startInstanceEarly } from "@/lib/engine/instance";
import { isOutOfMemory } from "@/lib/errors";
import type { JobContext, JobMessage, JobOrder } from "@/lib/run/queue-job";
import { Workspace } from "@/lib/workspace/workspace";

/** The rest is for Node itself and for what DuckDB does not count. */
const DUCKDB_SHARE = 0.6;

const tell = (message: JobMessage): Promise<unknown> => new Promise((sent) => process.send?.(message, sent));

export default async function main(): Promise<void> {
  // A stop signal reaches the whole process group, and it is the server that decides whether a job may finish.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
  // Not `process.exit`, which would wait for a running query.
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

  startInstanceEarly();
  const [order] = (await once(process, "message")) as [JobOrder];
  setInterval(() => {
    if (process.memoryUsage.rss() > order.mebibytes * 2 ** 20) void tell({ kind: "out_of_memory" });
  }, 50);

  try {
    const job: { default(input: unknown, context: JobContext): unknown } = await import(
      `../../lib/run/jobs/${order.name}.ts`
    );
    const result = await job.default(order.input, {
      workspace: Workspace.open(order.workspace),
      memoryLimit: process.env.LAZARET_MEMORY_LIMIT || `${Math.floor(order.mebibytes * DUCKDB_SHARE)}MiB`,
      progress: (text, share) => void tell({ kind: "progress", text, share: share ?? null }),
    });
    await tell({ kind: "done", result });
  } catch (error) {
    await tell(
      isOutOfMemory(error) ? { kind: "out_of_memory" } : { kind: "failed", problem: explainError(error, order.name) },
    );
  }
  process.exit();
}

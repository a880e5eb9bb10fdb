import type * as Prometheus from "prom-client";
import { loadNative, oncePerProcess } from "@/lib/installation";
import { jobCounts } from "@/lib/run/queue";
import { ROW_STATES } from "@/lib/run/report-schema";
import { ledgerHead } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";

const DATASET_SUMS = query
  .selectFrom("runs")
  .where("replaced_by", "is", null)
  .where("withdrawn", "=", 0)
  .groupBy("dataset")
  .select(({ fn, lit }) =>
    ROW_STATES.map((state) => fn.coalesce(fn.sum<number>(state).filterWhere("purged", "=", 0), lit(0)).as(state)),
  )
  .select(({ fn }) => [
    "dataset",
    fn
      .countAll<number>()
      .filterWhere("status", "=", "blocked")
      .filterWhere("unblocked", "=", 0)
      .filterWhere("purged", "=", 0)
      .as("blocked"),
    fn.max("at").as("last"),
    fn.min<string | null>("at").filterWhere("open", ">", 0).filterWhere("purged", "=", 0).as("oldest"),
  ]);

const prometheus = (): typeof Prometheus => loadNative("prom-client");

export const requestSeconds = (): Prometheus.Histogram<"method" | "status"> =>
  oncePerProcess("request-seconds", () => {
    prometheus().collectDefaultMetrics();
    return new (prometheus().Histogram)({
      name: "lazaret_http_request_duration_seconds",
      help: "Time to answer a request, streams of events apart.",
      labelNames: ["method", "status"],
      buckets: [0.01, 0.05, 0.25, 1, 5, 30, 300],
    });
  });

/** Prometheus's text format. The workspace's figures are read now, so they count the command line's work too. */
export async function metricsText(workspace: Workspace): Promise<string> {
  const { Gauge, Registry, register } = prometheus();
  const now = new Registry();
  const gauge = (name: string, help: string, ...labelNames: string[]): Prometheus.Gauge =>
    new Gauge({ name: `lazaret_${name}`, help, labelNames, registers: [now] });

  gauge("ledger_entries", "Entries in the ledger.").set(ledgerHead(workspace));
  const jobs = gauge("jobs", "Heavy jobs, such as checks, that wait or run.", "stage");
  for (const [stage, count] of Object.entries(jobCounts())) jobs.set({ stage }, count);

  const rows = gauge("rows", "Rows of the runs that are neither replaced nor purged.", "dataset", "state");
  const blocked = gauge("blocked_runs", "Runs that are blocked and not replaced.", "dataset");
  const last = gauge("last_run_timestamp_seconds", "The time of the latest run.", "dataset");
  const oldest = gauge("oldest_open_run_timestamp_seconds", "The time of the earliest run with open rows.", "dataset");
  for (const { dataset, ...sums } of workspace.all(DATASET_SUMS)) {
    for (const state of ROW_STATES) rows.set({ dataset, state }, sums[state]);
    blocked.set({ dataset }, sums.blocked);
    last.set({ dataset }, Date.parse(sums.last) / 1000);
    if (sums.oldest) oldest.set({ dataset }, Date.parse(sums.oldest) / 1000);
  }
  return Registry.merge([now, register]).metrics();
}

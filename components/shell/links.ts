import type { Dimension, Severity } from "@/lib/contract/vocabulary";
import type { LogFilter } from "@/lib/log/log-schema";
import type { RowState } from "@/lib/run/report-schema";

/** Review's state in the URL. With no `state` it shows open rows. */
export type ReviewFilter = {
  state?: RowState | "all";
  check?: string;
  cause?: string;
  /** Rows handed over from Explore, or those that a check did not judge. */
  pick?: string;
  /** The rows of one decision, by its seq in the ledger. */
  entry?: number;
  severity?: Severity;
  dimension?: Dimension;
  column?: string;
  q?: string;
  sort?: string;
  row?: number | string;
};

export function withQuery(path: string, query: Record<string, string | number | null | undefined> = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value == null ? [] : [[name, String(value)]]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

const run = (id: string): string => `/runs/${encodeURIComponent(id)}`;
const dataset = (name: string): string => `/datasets/${encodeURIComponent(name)}`;

export const links = {
  home: "/",
  coverage: "/coverage",
  settings: "/settings",
  log: (filter?: LogFilter & { before?: number }): string => withQuery("/log", filter),

  report: run,
  review: (id: string, filter?: ReviewFilter): string => withQuery(`${run(id)}/review`, filter),
  explore: (id: string): string => `${run(id)}/explore`,
  runbook: (id: string): string => `${run(id)}/runbook`,

  dataset,
  datasetReview: (name: string, filter?: ReviewFilter): string => withQuery(`${dataset(name)}/review`, filter),
  datasetRunbook: (name: string): string => `${dataset(name)}/runbook`,
  datasetCoverage: (name: string): string => `${dataset(name)}/coverage`,
  /** `add` is the YAML of one entry of `checks`, which the editor opens with, unsaved. */
  contract: (name: string, query?: { add?: string; tab?: string; version?: number }): string =>
    withQuery(`${dataset(name)}/contract`, query),
  deliveries: (name: string): string => `${dataset(name)}/deliveries`,
  rules: (name: string): string => `${dataset(name)}/rules`,
};

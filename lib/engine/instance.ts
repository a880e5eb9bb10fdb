import type { DuckDBInstance } from "@duckdb/node-api";
import { duckdbApi } from "@/lib/engine/duckdb-api";

export const DISABLED_OPTIMIZERS = "common_subexpressions";

let started: Promise<DuckDBInstance> | undefined;

const create = (): Promise<DuckDBInstance> =>
  duckdbApi().DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    // Even in memory a checkpoint rewrites every table, which stalls one statement for seconds and doubles the memory.
    checkpoint_threshold: "1TB",
    // Its files are local, and handing their blocks between threads costs more than waiting for them.
    async_threads: "0",
    // Its time grows with the square of a file's columns, and our SQL already names what it uses twice.
    disabled_optimizers: DISABLED_OPTIMIZERS,
    // In 2.0.0 that cache fails an assertion when a join's output passes through a UNION ALL.
    enable_caching_operators: "false",
  });

/** DuckDB starts on another thread, so a short-lived process can load the rest of its code meanwhile. */
export function startInstanceEarly(): void {
  started ??= create();
}

export function newInstance(): Promise<DuckDBInstance> {
  const instance = started ?? create();
  started = undefined;
  return instance;
}

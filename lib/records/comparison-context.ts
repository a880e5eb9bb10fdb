import type { LoadMode } from "@/lib/contract/vocabulary";
import type { DuckDb } from "@/lib/engine/duckdb";
import type { RunGraph } from "@/lib/run/run-graph";
import type { RunRelation } from "@/lib/run/run-relation";
import type { Workspace } from "@/lib/workspace/workspace";
import type { IncomingRecords } from "./incoming-records";

/** A file or table that is being checked, and its dataset's runs. */
export interface ComparisonContext {
  workspace: Workspace;
  db: DuckDb;
  graph: RunGraph;
  relation: RunRelation;
  incoming: IncomingRecords;
  keyColumns: string[];
  loadMode: LoadMode | null;
  source: string | null;
  cluster: string | null;
  effectiveAt: string;
}

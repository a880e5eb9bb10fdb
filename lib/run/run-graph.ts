import { isBlocked } from "./report-schema";
import type { RunRow } from "./run";

export type RunNode = Pick<
  RunRow,
  "id" | "seq" | "effective_at" | "lineage" | "source" | "cluster" | "load_mode" | "status" | "unblocked" | "withdrawn"
>;

/** The columns of `runs` that `RunGraph.resolveReplacements` derives. */
export type ReplacementState = Pick<RunRow, "replaced_by" | "superseded">;

/** Under these modes a record has versions, of which downstream holds one. */
export const isVersioned = (loadMode: RunRow["load_mode"]): boolean => loadMode === "upsert" || loadMode === "snapshot";

const isEligible = (run: RunNode): boolean => !run.withdrawn && !isBlocked(run);

/** Not blocked, withdrawn or replaced by a resend. A superseded snapshot is counted: it may hold a record's last accepted version. */
export const isCounted = (run: RunRow): boolean =>
  isEligible(run) && (run.replaced_by === null || run.superseded === 1);

/** Counted and not superseded. Purged runs are included, as downstream still holds their rows. */
export const isActive = (run: RunRow): boolean => isEligible(run) && run.replaced_by === null;

/** Active or blocked: it can still be decided on, and replaced. */
export const isLive = (run: RunRow): boolean => !run.withdrawn && run.replaced_by === null;

/** Names the series that a run would join under each mode: snapshots go by source, upserts by where their rows are. */
export const getSeriesKeys = ({
  source,
  cluster,
}: Pick<RunNode, "source" | "cluster">): Record<"snapshot" | "upsert", string> => ({
  snapshot: `snapshot ${source}`,
  upsert: `upsert ${cluster}`,
});

/** The runs of one dataset and which of them replace which. */
export class RunGraph<Node extends RunNode = RunRow> {
  private readonly runsById: Map<string, Node>;
  private readonly predecessorIds = new Map<string, string[]>();

  /** @param runs In the order in which they were recorded. */
  constructor(
    readonly runs: Node[],
    readonly edges: { run: string; predecessor: string }[],
  ) {
    this.runsById = new Map(runs.map((run) => [run.id, run]));
    for (const { id } of runs) this.predecessorIds.set(id, []);
    for (const { run, predecessor } of edges) this.predecessorIds.get(run)?.push(predecessor);
  }

  hasRun(id: string): boolean {
    return this.runsById.has(id);
  }

  getRun(id: string): Node {
    const run = this.runsById.get(id);
    if (!run) throw new Error(`Run ${id} is not in its dataset's run graph.`);
    return run;
  }

  /** The runs that `id` replaces. A withdrawn one is left out and hands down its own. */
  listPredecessors(id: string): Node[] {
    const predecessors = (this.predecessorIds.get(id) ?? []).map((predecessorId) => this.getRun(predecessorId));
    return [...new Set(predecessors.flatMap((run) => (run.withdrawn ? this.listPredecessors(run.id) : [run])))];
  }

  /** Oldest first. At equal times, a resend takes the position of the run that it corrects. */
  sortByTime(runs: Node[]): Node[] {
    const getLineageSeq = (run: Node): number => this.getRun(run.lineage).seq;
    return runs.toSorted(
      (left, right) =>
        Date.parse(left.effective_at) - Date.parse(right.effective_at) ||
        getLineageSeq(left) - getLineageSeq(right) ||
        left.seq - right.seq,
    );
  }

  /** Whether `run` sorts after a run that is not recorded yet, with the time `at` and perhaps an earlier `lineage`. */
  isAfter(run: Node, at: string, lineage: string | undefined): boolean {
    const difference = Date.parse(run.effective_at) - Date.parse(at);
    if (difference !== 0 || lineage === undefined) return difference > 0;
    return this.getRun(run.lineage).seq > this.getRun(lineage).seq;
  }

  /**
   * Groups those of `runs` whose rows are versions of the same records, each group sorted by time. A snapshot takes in
   * the runs of its source that were recorded before it, and an upsert all others that were. Other runs are left out.
   */
  groupIntoSeries(runs: Node[]): Node[][] {
    const seriesByKey = new Map<string, Node[]>();
    for (const run of runs.toSorted((left, right) => right.seq - left.seq)) {
      const keys = getSeriesKeys(run);
      const series = seriesByKey.get(keys.snapshot) ?? seriesByKey.get(keys.upsert);
      if (series) series.push(run);
      else if (isEligible(run) && (run.load_mode === "snapshot" || run.load_mode === "upsert"))
        seriesByKey.set(keys[run.load_mode], [run]);
    }
    return [...seriesByKey.values()].map((series) => this.sortByTime(series));
  }

  /** Which run has replaced or superseded each run. A run that is absent from the result has neither. */
  resolveReplacements(): Map<string, ReplacementState> {
    const states = new Map<string, ReplacementState>();
    for (const run of this.runs.filter(isEligible))
      for (const { id } of this.listPredecessors(run.id))
        if (!states.has(id)) states.set(id, { replaced_by: run.id, superseded: 0 });

    for (const series of this.groupIntoSeries(this.runs.filter(({ id, withdrawn }) => !withdrawn && !states.has(id)))) {
      const nextSnapshots = new Map<string | null, string>();
      for (const run of series.toReversed()) {
        const nextSnapshot = nextSnapshots.get(run.source);
        if (nextSnapshot) states.set(run.id, { replaced_by: nextSnapshot, superseded: 1 });
        if (run.load_mode === "snapshot" && isEligible(run)) nextSnapshots.set(run.source, run.id);
      }
    }
    return states;
  }
}

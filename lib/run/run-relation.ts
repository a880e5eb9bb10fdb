import type { LoadMode } from "@/lib/contract/vocabulary";
import { invalid, refused } from "@/lib/errors";
import type { Workspace } from "@/lib/workspace/workspace";
import { describeWithdrawal, hasStalePredecessor, listAwaitedRuns } from "./dataset-runs";
import { isBlocked } from "./report-schema";
import { getRun, getRunRow, type RunFacts, type RunRow } from "./run";
import { isCounted, isLive, isVersioned, type RunGraph } from "./run-graph";

export interface IncomingFile {
  dataset: string;
  /** Null where it is known that no run of the dataset has these bytes. */
  sha256: string | null;
  /** The runs that have the same typed rows in the same order. */
  sameRowsRunIds: string[];
  contractDigest: string;
  loadMode: LoadMode | null;
  source: string | null;
  /** The time that the caller gave, if any. */
  at?: Date;
  /** The run that the caller says it replaces. */
  replaces?: string;
  /** Make a new run even if the file is a repeat. */
  isRecheck?: boolean;
}

export interface RunRelation {
  /** The same rows under the same contract. */
  repeats?: RunRow;
  replaces?: RunRow;
  /** The runs that it replaces once it is not blocked. */
  predecessors: RunRow[];
  /** The predecessor that has the same bytes. */
  sameBytes?: RunRow;
  /** It equals this run, which is not the newest, and nothing says whether it is a retry or the values changed back. */
  ambiguousWith?: RunRow;
}

const isReplacedByResend = (run: RunRow): boolean => run.replaced_by !== null && !run.superseded;

/** How a file or table that has arrived relates to its dataset's runs. Throws if checking it would double its rows. */
export function resolveRunRelation(workspace: Workspace, graph: RunGraph, file: IncomingFile): RunRelation {
  if (file.replaces !== undefined && !graph.hasRun(file.replaces)) {
    const { id, dataset } = getRunRow(workspace, file.replaces);
    throw invalid(`Run ${id} belongs to ${dataset}, so a file of ${file.dataset} cannot replace it.`);
  }
  const named = file.replaces === undefined ? undefined : graph.getRun(file.replaces);
  if (named?.withdrawn)
    throw refused(
      `Run ${named.id} was withdrawn ${describeWithdrawal(workspace, named.id)}, so it cannot be replaced.`,
    );

  const hasSameContract = (run: RunRow): boolean => getRun(workspace, run.id).version.digest === file.contractDigest;
  const equalRuns = graph.runs
    .filter((run) => run.source === file.source)
    .filter(
      (run) =>
        run.sha256 === file.sha256 ||
        (file.sameRowsRunIds.includes(run.id) && (run.withdrawn || isVersioned(file.loadMode) || hasSameContract(run))),
    )
    .reverse();
  const { same, ambiguousWith, mayRepeat } = findSameRun(workspace, graph, file, equalRuns, named);

  const isLinked =
    !named ||
    (same && (same.lineage === named.lineage || graph.listPredecessors(same.id).some(({ id }) => id === named.id)));
  if (same && isLinked && mayRepeat && !file.isRecheck && hasSameContract(same) && !hasStalePredecessor(graph, same))
    return { repeats: same, predecessors: [] };

  const targets = [...(named && !(same && isLinked) ? [named] : []), ...(same ? [same] : [])];
  for (const target of targets)
    if (isReplacedByResend(target))
      throw refused(
        `Run ${target.id} has already been replaced, by ${findSuccessor(graph, target).id}. Replace that one instead.`,
      );
  const predecessors = listReplacedRuns(graph, targets);
  // A table has no other way on. With no row matched, the next delivery retracts the old rows and brings the new.
  const purged = predecessors.find((run) => run.purged && !isBlocked(run) && !(named && run.has_records));
  if (purged && file.source === null)
    throw refused(`Run ${purged.id} was purged, so its rows cannot be matched and it cannot be replaced.`);
  const sameBytes = same?.sha256 === file.sha256 && hasFileRowNumbers(getRun(workspace, same.id)) ? same : undefined;
  return { replaces: targets[0], predecessors, sameBytes, ambiguousWith };
}

/** Trino numbers the same rows differently in each check, and so could format 1 under a long list of missing words. */
export const hasFileRowNumbers = ({ record }: RunFacts): boolean =>
  !record.lake && (record.predecessors !== undefined || record.reading.missing.length < 5);

interface SameRun {
  /** The run that this file is another check of. */
  same?: RunRow;
  /** False if the check gives `same` what it lacked, and so is a new run that replaces it. */
  mayRepeat: boolean;
  ambiguousWith?: RunRow;
}

/** @param equalRuns Newest first. */
function findSameRun(
  workspace: Workspace,
  graph: RunGraph,
  { source, loadMode, at }: IncomingFile,
  equalRuns: RunRow[],
  named: RunRow | undefined,
): SameRun {
  const counted = graph.runs.filter((run) => isCounted(run) && run.source === source);
  const newest = graph.sortByTime(counted).at(-1);
  const isWaiting = (run: RunRow): boolean => isLive(run) && isBlocked(run);
  const isOlder = (run: RunRow): boolean => isVersioned(loadMode) && run !== newest && !isWaiting(run);
  const kept = equalRuns.filter(({ withdrawn }) => !withdrawn);
  const current = kept.filter((run) => !isReplacedByResend(run));
  if (source !== null) {
    const same = current.find((run) => !isOlder(run) && !run.purged);
    // `unblock` cannot evaluate a run on a cluster again, so a new check must.
    const isOutdated = same?.cluster && isBlocked(same) && graph.runs.some(({ head }) => head > same.head);
    return { same, mayRepeat: !isOutdated };
  }

  const older = kept.find((run) => run.at === at?.toISOString() && isOlder(run)) ?? kept.find(isOlder);
  // Under `upsert` an empty file changes nothing, whenever it came.
  if (older?.total === 0 && loadMode === "upsert" && !named) return { same: older, mayRepeat: true };
  if (older && newest && !named && !current.includes(newest)) {
    const waiting = current.find(isWaiting);
    if (at === undefined) return { same: waiting, mayRepeat: true, ambiguousWith: older };
    if (at.getTime() > Date.parse(newest.effective_at))
      return { same: waiting, mayRepeat: !waiting || getRun(workspace, waiting.id).record.overlaps.length === 0 };
    if (!isReplacedByResend(older)) return { same: older, mayRepeat: true };
  }
  // In a versioned mode, a correction may equal an older run without being that run.
  const same =
    current.find((run) => run === (named ?? newest)) ??
    current.find((run) => !(named && isOlder(run)) || run.lineage === named.lineage);
  if (same) return { same, mayRepeat: true };

  const withdrawn = equalRuns.find((run) => run.withdrawn);
  if (withdrawn)
    throw refused(
      `This file was run ${withdrawn.id}, which was withdrawn ${describeWithdrawal(workspace, withdrawn.id)}. To take it in after all, undo that decision.`,
    );
  if (kept[0] && !named)
    throw refused(
      `This file was run ${kept[0].id}, and the resend ${findSuccessor(graph, kept[0]).id} has superseded it.`,
    );
  return { mayRepeat: false };
}

const findSuccessor = (graph: RunGraph, run: RunRow): RunRow =>
  run.replaced_by && !run.superseded ? findSuccessor(graph, graph.getRun(run.replaced_by)) : run;

/** `targets`, the runs that they wait to replace, and the blocked runs that wait to replace any of those. */
function listReplacedRuns(graph: RunGraph, targets: RunRow[]): RunRow[] {
  const runs = new Set(targets.flatMap((target) => [target, ...listAwaitedRuns(graph, target.id)]));
  const waiting = graph.runs.filter(
    (run) =>
      isLive(run) && isBlocked(run) && graph.listPredecessors(run.id).some((predecessor) => runs.has(predecessor)),
  );
  return [...new Set([...runs, ...waiting])];
}

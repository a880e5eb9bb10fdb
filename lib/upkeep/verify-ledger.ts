import { z } from "zod";
import { countsOf } from "@/lib/run/counts";
import { NOT_REPLACED } from "@/lib/run/dataset-runs";
import type { Counts } from "@/lib/run/report-schema";
import { formatCluster, type RunRow, recordOf } from "@/lib/run/run";
import { RunGraph, type RunNode } from "@/lib/run/run-graph";
import { countsAfter, decisionBody, isDecision } from "@/lib/triage/decision";
import { type Entry, entryHash, seal } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";

export interface LedgerFindings {
  entries: number;
  head: string | null;
  problems: string[];
}

/** What the ledger says of a run, to set beside the table that is derived from it. */
interface Replayed extends RunNode {
  counts: Counts;
  at: string;
  purged: number;
}

const PAGE = 5000;
const partsSchema = z
  .object({ parts: z.array(z.object({ run: z.string(), seal: z.string().nullish() })).catch([]) })
  .catch({ parts: [] });

/** Follows the chain from its first entry, in one snapshot. `knownHash` must be on it. */
export function verifyLedger(workspace: Workspace, knownHash?: string): LedgerFindings {
  return workspace.sqlite.transaction(() => {
    const integrity = z.array(z.object({ quick_check: z.string() })).parse(workspace.sqlite.pragma("quick_check"));
    const problems = integrity.flatMap(({ quick_check }) =>
      quick_check === "ok" ? [] : `The ledger's database is damaged: ${quick_check}`,
    );
    const rows = new Map(workspace.all(query.selectFrom("runs").selectAll()).map((row) => [row.id, row]));
    const replay = new Replay(rows);
    let [last, entries, isKnown] = [{ seq: 0, hash: "" }, 0, knownHash === undefined];

    for (const { entry, runs, seals } of entriesInOrder(workspace)) {
      const name = `Entry ${entry.seq} (${entry.id})`;
      if (entry.seq !== last.seq + 1)
        problems.push(`The entries between ${last.seq} and ${entry.seq} are gone from the ledger.`);
      else if (entry.hash !== entryHash(last.hash, entry, runs))
        problems.push(`${name} does not match its hash: the chain is broken there.`);
      else {
        replay.take(entry, runs);
        if (seals.some(({ hash }) => !entry.body.includes(hash)))
          problems.push(`${name} has sealed values that do not match its hash.`);
        const { parts } = entry.body.includes('"seal"') ? partsSchema.parse(JSON.parse(entry.body)) : { parts: [] };
        const isLost = ({ run, seal }: (typeof parts)[number]): boolean =>
          Boolean(seal) && !rows.get(run)?.purged && !seals.some((one) => one.run === run);
        if (parts.some(isLost)) problems.push(`${name} has lost its sealed values.`);
      }
      isKnown ||= entry.hash === knownHash;
      last = entry;
      entries++;
    }
    if (!isKnown) problems.push(`No entry has the hash ${knownHash}: the ledger was cut short or rewritten since.`);
    // After a break in the chain, the runs would differ only as a consequence.
    if (problems.length === 0) problems.push(...replay.differences());
    return { entries, head: last.hash || null, problems };
  })();
}

function* entriesInOrder(
  workspace: Workspace,
): Generator<{ entry: Entry; runs: string[]; seals: { run: string; hash: string }[] }> {
  const runsOf = workspace.sqlite.prepare<[number], string>("SELECT run FROM entry_runs WHERE seq = ?").pluck();
  const sealedOf = workspace.sqlite.prepare<[number], { run: string; salt: Buffer; bytes: Buffer }>(
    "SELECT run, salt, bytes FROM sealed WHERE seq = ?",
  );
  for (let after = 0, more = true; more; ) {
    const page = workspace.all(
      query.selectFrom("entries").selectAll().where("seq", ">", after).orderBy("seq").limit(PAGE),
    );
    for (const entry of page)
      yield {
        entry,
        runs: runsOf.all(entry.seq),
        seals: sealedOf.all(entry.seq).map(({ run, bytes, salt }) => seal(run, bytes, salt)),
      };
    after = page.at(-1)?.seq ?? after;
    more = page.length === PAGE;
  }
}

class Replay {
  private readonly runs = new Map<string, Replayed>();
  private readonly datasets = new Map<string | null, { runs: Replayed[]; edges: RunGraph["edges"] }>();
  private readonly runLevelActions = new Map<number, "unblocked" | "withdrawn">();

  constructor(private readonly rows: Map<string, RunRow>) {}

  take(entry: Entry, ids: string[]): void {
    if (entry.action === "run") this.addRun(entry);
    if (entry.action === "purge") for (const id of ids) this.change(id, { purged: 1 });
    if (!isDecision(entry)) return;
    const { parts, undoes } = decisionBody(entry);
    const flag = entry.action === "unblock" ? "unblocked" : entry.action === "withdraw" ? "withdrawn" : undefined;
    if (flag) this.runLevelActions.set(entry.seq, flag);
    const undoneFlag = undoes && this.runLevelActions.get(undoes.seq);
    for (const { run: id, moved } of parts) {
      const run = this.runs.get(id);
      if (run) run.counts = countsAfter(run.counts, moved);
      if (flag) this.change(id, { [flag]: 1 });
      if (undoneFlag) this.change(id, { [undoneFlag]: 0 });
    }
  }

  differences(): string[] {
    const { rows } = this;
    const replacements = new Map(
      [...this.datasets.values()].flatMap(({ runs, edges }) => [...new RunGraph(runs, edges).resolveReplacements()]),
    );
    return [...new Set([...rows.keys(), ...this.runs.keys()])].flatMap((id) => {
      const [row, replayed] = [rows.get(id), this.runs.get(id)];
      if (!row || !replayed)
        return `Run ${id} is ${row ? "not in the ledger" : "in the ledger, and not in the list of runs"}.`;
      const { counts, ...state } = replayed;
      const wrong = Object.entries({ ...countsOf(counts), ...state, ...(replacements.get(id) ?? NOT_REPLACED) }).filter(
        ([name, value]) => row[name as keyof RunRow] !== value,
      );
      return wrong.map(
        ([name, value]) => `Run ${id} shows ${name} = ${row[name as keyof RunRow]}, and its ledger says ${value}.`,
      );
    });
  }

  private addRun(entry: Entry): void {
    const { counts, status, lineage, at, source, lake, loadMode, predecessors } = recordOf(entry);
    const dataset = this.datasets.get(entry.dataset) ?? { runs: [], edges: [] };
    // A run of format 1 replaces all earlier runs of its lineage.
    const predecessorIds = predecessors ?? dataset.runs.filter((run) => run.lineage === lineage).map(({ id }) => id);
    const { id, seq } = entry;
    const cluster = lake ? formatCluster(lake.address) : null;
    const run = {
      id,
      seq,
      at,
      // A repeat can move it, and makes no entry.
      effective_at: this.rows.get(id)?.effective_at ?? at,
      lineage,
      source,
      cluster,
      counts,
      status,
      load_mode: loadMode,
      unblocked: 0,
      withdrawn: 0,
      purged: 0,
    };
    dataset.runs.push(run);
    dataset.edges.push(...predecessorIds.map((predecessor) => ({ run: id, predecessor })));
    this.datasets.set(entry.dataset, dataset);
    this.runs.set(id, run);
  }

  private change(id: string, change: Partial<Replayed>): void {
    Object.assign(this.runs.get(id) ?? {}, change);
  }
}

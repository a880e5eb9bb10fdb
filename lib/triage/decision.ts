import { z } from "zod";
import type { Actor } from "@/lib/actor";
import { findStep } from "@/lib/contract/steps";
import { invalid, refused } from "@/lib/errors";
import { assertBalance, countsOf } from "@/lib/run/counts";
import { type Counts, countsSchema, ROW_STATES } from "@/lib/run/report-schema";
import { getRunRow, type Run, type RunFacts, requireValues } from "@/lib/run/run";
import { listed } from "@/lib/words";
import { appendEntry, type Entry, newId } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { DECISION_ACTIONS, type DecisionAction, type DecisionResult } from "./decision-schema";
import { type Moved, movedSchema, type Outcome } from "./outcome";

/** The body of a decision's entry. */
const decisionBodySchema = z.object({
  parts: z.array(
    z.object({
      run: z.string(),
      step: z.string(),
      runbookVersion: z.int(),
      count: z.int(),
      stillOpen: z.int(),
      rows: z.array(z.int()),
      moved: movedSchema,
      /** The run's counts afterwards. */
      counts: countsSchema,
      columns: z.array(z.string()),
      waived: z.array(z.tuple([z.string(), z.int()])),
      origins: z.array(z.tuple([z.int(), z.int()])).optional(),
      displaces: z.boolean().optional(),
      seal: z.string().nullable(),
    }),
  ),
  check: z.string().optional(),
  contractVersion: z.int().optional(),
  rule: z.string().optional(),
  undoes: z.object({ decision: z.string(), seq: z.int() }).optional(),
  revokedRules: z.array(z.string()).optional(),
});
export type DecisionBody = z.infer<typeof decisionBodySchema>;

export const decisionBody = (entry: Pick<Entry, "body">): DecisionBody =>
  decisionBodySchema.parse(JSON.parse(entry.body));

export const isDecision = (entry: Pick<Entry, "action">): boolean =>
  DECISION_ACTIONS.some((action) => action === entry.action);

/** Who decides. */
export interface Decider {
  actor: Actor;
  /** An idempotency key: a retried request decides once. */
  request?: string;
  /** The standing rule that decides. */
  rule?: string;
  /** For example data: when the ledger says it happened. */
  at?: Date;
}

export interface Part {
  run: Run;
  step: string;
  outcome: Omit<Outcome, "before"> & Partial<Outcome>;
}

export interface Decision extends Omit<DecisionBody, "parts" | "rule"> {
  action: DecisionAction;
  reason: string;
  parts: Part[];
}

export const countsAfter = (counts: Counts, { released, fixed, rejected }: Moved): Counts => ({
  ...countsOf(counts),
  open: counts.open - released - fixed - rejected,
  released: counts.released + released,
  fixed: counts.fixed + fixed,
  rejected: counts.rejected + rejected,
});

/** For a decision on the run as a whole. */
export const noRows = (run: string): Part["outcome"] => ({
  run,
  count: 0,
  stillOpen: 0,
  rows: [],
  moved: { released: 0, fixed: 0, rejected: 0 },
  columns: [],
  waived: [],
  sealed: null,
});

export function requireDecidable({ row }: Run): void {
  requireValues(row);
  if (row.withdrawn) throw refused(`Run ${row.id} was withdrawn and is frozen. Undo the withdrawal to decide on it.`);
  if (row.replaced_by) throw refused(`Run ${row.id} was replaced by ${row.replaced_by} and is frozen. Decide there.`);
}

/** The step that was asked for, else the check's, else Resolve, else the runbook's first. */
export function stepOf({ version: { steps } }: RunFacts, asked?: string, ofCheck?: string | null): string {
  const step = asked === undefined ? (findStep(steps, ofCheck ?? "Resolve") ?? steps[0]) : findStep(steps, asked);
  if (step === undefined)
    throw invalid(`The runbook has no step "${asked}". Its steps are ${listed(steps, "and", 20)}.`);
  return step;
}

export const hasMoved = (workspace: Workspace, { id, row }: Run): boolean => getRunRow(workspace, id).head !== row.head;

/** Within a transaction in which no run of it has moved. */
export function commitDecision(
  workspace: Workspace,
  { action, reason, parts, ...rest }: Decision,
  { actor, request, rule, at }: Decider,
): Entry {
  const body: DecisionBody = {
    ...rest,
    rule,
    parts: parts.map(({ run, step, outcome: { before, sealed, ...outcome } }) => {
      const row = getRunRow(workspace, run.id);
      if (before) assertBalance({ ...countsOf(row), ...before });
      if (before && ROW_STATES.some((state) => state !== "clean" && before[state] !== row[state])) {
        throw new Error(
          `The rows of ${run.id} do not match its ledger, so nothing was recorded. Run "lazaret verify".`,
        );
      }
      const counts = countsAfter(row, outcome.moved);
      assertBalance(counts);
      return { ...outcome, step, runbookVersion: run.record.contractVersion, counts, seal: sealed?.hash ?? null };
    }),
  };
  const entry = appendEntry(workspace, {
    id: newId("d"),
    at,
    action,
    dataset: parts[0]?.run.row.dataset ?? null,
    runs: parts.map(({ run }) => run.id),
    actor,
    step: parts[0]?.step,
    reason,
    request,
    body,
    sealed: parts.flatMap(({ outcome }) => outcome.sealed ?? []),
  });
  for (const { run, counts, displaces } of body.parts)
    workspace.run(
      query
        .updateTable("runs")
        .set({ ...counts, head: entry.seq, displaces: displaces ? 1 : undefined })
        .where("id", "=", run),
    );
  return entry;
}

export function resultOf(entry: Entry): DecisionResult {
  const { parts, revokedRules } = decisionBody(entry);
  const sum = (of: (part: DecisionBody["parts"][number]) => number): number =>
    parts.reduce((total, part) => total + of(part), 0);
  const counts = Object.fromEntries(
    countsSchema.keyof().options.map((name) => [name, sum((part) => part.counts[name])]),
  );
  return {
    decision: entry.id,
    counts: countsSchema.parse(counts),
    count: sum(({ count }) => count),
    still_open: sum(({ stillOpen }) => stillOpen),
    ...(revokedRules && { revoked_rules: revokedRules }),
  };
}

import { z } from "zod";
import { invalid, refused } from "@/lib/errors";
import type { Run } from "@/lib/run/run";
import { withinTimeLimit } from "@/lib/run/time-limit";
import type { Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { counted } from "@/lib/words";
import { type Entry, ledgerHead } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import { computeChangesChecksum, computeRowsChecksum, formatChecksum } from "./checksums";
import { buildSelectionCondition, CHOSEN, choose } from "./choose";
import { findChanges, listConcurrentDecisions, summarizeDecision } from "./concurrent-changes";
import type { ConcurrentChange, DecisionRequest, Fix, StaleDetails } from "./decision-schema";
import { OUTCOME } from "./outcome";
import { type Bench, withProjection } from "./projections";
import { SUGGESTED } from "./suggestions/suggest";
import { APPLICABLE, tryEdits } from "./try-edits";

const MAX_DESCRIBED_CHANGES = 3;
const MAX_LISTED_CHANGES = 100;
const ROWS_DIFFER = "The selected rows have changed since they were shown.";
const SUGGESTIONS_DIFFER = "The suggestions have changed since they were shown.";

/**
 * Compares one attempt at a decision with what the request says was shown. It collects the differences of all runs
 * before it refuses, so that one refusal reports all of them.
 */
export class Preconditions {
  private readonly head: number;
  private readonly concurrentDecisions: Entry[];
  private readonly changes: ConcurrentChange[] = [];
  private selectedCount = 0;
  private rowsChecksum: number | undefined;
  private changesChecksum = BigInt(0);
  private haveSuggestionsChanged = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly runs: Run[],
    private readonly request: DecisionRequest,
  ) {
    const { selection } = request;
    const dataset = runs[0]?.row.dataset ?? "";
    if (selection.as_of !== undefined && selection.as_of > ledgerHead(workspace))
      throw invalid(`as_of is ${selection.as_of}, but the ledger's latest entry is ${ledgerHead(workspace)}.`);
    this.head = ledgerHead(workspace, dataset);
    this.concurrentDecisions = listConcurrentDecisions(workspace, dataset, selection);
  }

  /** Call it after `choose`. Returns false once the decision is certain to be refused. */
  async checkSelection(bench: Bench, run: Run, chosenCount: number): Promise<boolean> {
    const { expect, checksum } = this.request.selection;
    this.selectedCount += chosenCount;
    if (checksum !== undefined && this.concurrentDecisions.length > 0)
      this.rowsChecksum = (this.rowsChecksum ?? 0) ^ (await computeRowsChecksum(bench, run, CHOSEN));
    // Without `expect`, a row that has left the selection is detected only by the decision that closed it.
    const rows = expect === undefined ? this.buildMatchingRows(run) : CHOSEN;
    this.changes.push(...(await findChanges(bench, this.concurrentDecisions, rows)));
    return this.changes.length === 0;
  }

  /** Call it once the action has made `OUTCOME`. */
  async checkOutcome(bench: Bench, run: Run): Promise<void> {
    const { request } = this;
    // A keep also decides the copies that are not selected.
    if (request.action === "keep") this.changes.push(...(await findChanges(bench, this.concurrentDecisions, OUTCOME)));
    if (request.action !== "fix") return;
    if (request.expect_changes !== undefined)
      this.changesChecksum ^= await computeChangesChecksum(bench, run, APPLICABLE);
    if (usesSuggestions(request)) this.haveSuggestionsChanged ||= await this.compareSuggestions(bench, run, request);
  }

  /** Throws the refusal, if any run differs. */
  async enforce(): Promise<void> {
    const { request, selectedCount } = this;
    const { expect, checksum } = request.selection;
    if (expect !== undefined && expect !== selectedCount)
      throw await this.createRefusal(`The selection now has ${counted(selectedCount, "row")}, not ${expect}.`);
    const hasOtherRows = this.rowsChecksum !== undefined && this.rowsChecksum !== checksum;
    if (this.changes.length > 0 || hasOtherRows) throw await this.createRefusal(ROWS_DIFFER);
    if (this.haveSuggestionsChanged) throw await this.createRefusal(SUGGESTIONS_DIFFER);
    if (request.action !== "fix" || request.expect_changes === undefined) return;
    if (request.expect_changes !== formatChecksum(this.changesChecksum))
      throw await this.createRefusal(
        usesSuggestions(request) ? SUGGESTIONS_DIFFER : "The fix no longer gives the values of its preview.",
      );
  }

  /** The rows that the selection matches, in any state. A closed row keeps the failures that it had while open. */
  private buildMatchingRows(run: Run): Sql {
    return `(FROM held WHERE ${buildSelectionCondition(run, this.request.selection, this.request.action)})`;
  }

  /** Returns true if the suggestions differ from `expect_suggestions` or, failing that, from those at `as_of`. */
  private async compareSuggestions(bench: Bench, run: Run, fix: Fix): Promise<boolean> {
    if (fix.expect_suggestions) {
      const expected = fix.expect_suggestions.filter((suggestion) => suggestion.run === run.id);
      return !(await matchesSuggestions(bench, expected));
    }
    const mayDiffer = this.concurrentDecisions.some(({ action }) => action === "fix" || action === "undo");
    if (fix.expect_changes !== undefined || !mayDiffer) return false;
    const checksumAsOf = await withProjection(this.workspace, run, async (current) => {
      const earlier = { ...current, fixesAsOf: fix.selection.as_of };
      const chosenCount = await choose(earlier, fix.selection);
      await withinTimeLimit(earlier.db, run.version.contract, chosenCount, () => tryEdits(earlier, fix));
      return computeChangesChecksum(earlier, run, APPLICABLE);
    });
    return checksumAsOf !== (await computeChangesChecksum(bench, run, APPLICABLE));
  }

  /** The decisions on matching rows or, if there are none, those on other rows, which must then be the cause. */
  private async findCauses(): Promise<ConcurrentChange[]> {
    const { workspace, concurrentDecisions } = this;
    const causes = [...this.changes];
    for (const run of this.runs) {
      const changes = await withProjection(workspace, run, (bench) =>
        findChanges(bench, concurrentDecisions, this.buildMatchingRows(run)),
      );
      causes.push(
        ...changes.filter(
          ({ decision }) => !causes.some((cause) => cause.decision === decision && cause.run === run.id),
        ),
      );
    }
    if (causes.length > 0) return causes;
    return concurrentDecisions.slice(0, MAX_LISTED_CHANGES).flatMap((entry) => summarizeDecision(workspace, entry));
  }

  private async createRefusal(headline: string): Promise<Error> {
    const changes = await this.findCauses();
    const omittedCount = changes.length - MAX_DESCRIBED_CHANGES;
    const sentences = [
      headline,
      ...changes.slice(0, MAX_DESCRIBED_CHANGES).map(({ summary }) => summary),
      ...(omittedCount > 0 ? [`The log has ${counted(omittedCount, "more decision")}.`] : []),
      this.request.action === "fix" && this.request.expect_changes !== undefined
        ? "Nothing was changed: check a new preview first."
        : "Nothing was changed.",
    ];
    const details: StaleDetails = {
      as_of: this.head,
      count: this.selectedCount,
      checksum: this.rowsChecksum,
      changes: changes.slice(0, MAX_LISTED_CHANGES),
    };
    return refused(sentences.join(" "), details);
  }
}

const usesSuggestions = ({ edits }: Fix): boolean => edits.some(({ op }) => op === "suggestions");

/** Whether the cells that the fix edits are exactly `expected`, each with its expected value as its suggestion. */
async function matchesSuggestions(
  { db, projection }: Bench,
  expected: NonNullable<Fix["expect_suggestions"]>,
): Promise<boolean> {
  const columnNames = projection.run.record.reading.columns.map(({ name }) => name);
  const suggested = await db.all(
    `SELECT ${ROW} AS "row", position, value, list_transform(changes, lambda change: change."column") AS edited
      FROM ${SUGGESTED} JOIN ${APPLICABLE} USING (${ROW})`,
    z.object({ row: z.number(), position: z.number(), value: z.string().nullable(), edited: z.array(z.string()) }),
  );
  const actualKeys = suggested.flatMap(({ row, position, value, edited }) =>
    edited.includes(columnNames[position] ?? "") ? JSON.stringify([row, columnNames[position], value]) : [],
  );
  const expectedKeys = new Set(expected.map(({ row, column, value }) => JSON.stringify([row, column, value])));
  return actualKeys.length === expectedKeys.size && actualKeys.every((key) => expectedKeys.has(key));
}

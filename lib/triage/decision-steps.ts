import type { Run } from "@/lib/run/run";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { decisionBody } from "./decision";
import { DECISION_ACTIONS } from "./decision-schema";
import { sealedGroups } from "./outcome";

/** What one ledger entry does to a run's rows. */
export interface Step {
  seq: number;
  action: string;
  /** See `sealedGroups`. */
  groups?: string;
  undoes?: number;
  /** The columns that it edits, or whose edits it undoes. */
  columns: string[];
}

/** Bounds the JSON that is in memory at once while a long ledger is replayed. */
const STEP_BYTES = 8 * 2 ** 20;

/** The run's decisions after entry `head` and up to `run.row.head`, in batches. */
export function* listSteps(workspace: Workspace, run: Run, head: number): Generator<Step[]> {
  const entries = workspace.all(
    query
      .selectFrom("entry_runs as link")
      .crossJoin("entries")
      .leftJoin("sealed", (on) => on.onRef("sealed.run", "=", "link.run").onRef("sealed.seq", "=", "link.seq"))
      .whereRef("entries.seq", "=", "link.seq")
      .select(["entries.seq", "entries.id", "action", "body", "sealed.bytes"])
      .where("link.run", "=", run.id)
      .where("link.seq", ">", head)
      .where("link.seq", "<=", run.row.head)
      .where("action", "in", DECISION_ACTIONS)
      .orderBy("link.seq"),
  );
  let steps: Step[] = [];
  let size = 0;
  for (const { seq, id, action, body, bytes } of entries) {
    const { parts, undoes } = decisionBody({ body });
    const part = parts.find((one) => one.run === run.id);
    if (part?.seal && !bytes)
      throw new Error(`The values of decision ${id} are gone from the workspace. Run "lazaret verify".`);
    const groups = bytes ? sealedGroups(bytes) : undefined;
    steps.push({ seq, action, groups, undoes: undoes?.seq, columns: part?.columns ?? [] });
    size += groups?.length ?? 0;
    if (size < STEP_BYTES) continue;
    yield steps;
    [steps, size] = [[], 0];
  }
  yield steps;
}

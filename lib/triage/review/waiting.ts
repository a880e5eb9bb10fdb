import { z } from "zod";
import { refused } from "@/lib/errors";
import type { Run } from "@/lib/run/run";
import { appendEntry, earlierTry, seal } from "@/lib/workspace/ledger";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { type Decider, requireDecidable, stepOf } from "../decision";
import { runsIn } from "./outline";
import type { CausePart, Wait } from "./review-schema";

const [WAIT, STOP_WAITING] = ["wait", "stop_waiting"];

/** Marks a cause as waiting on the sender in each run that has its check, or takes the mark away. No row changes state. */
export function markWaiting(workspace: Workspace, request: Wait, decider: Decider): string {
  const { check, cause = "", waiting, reason } = request;
  const action = waiting ? WAIT : STOP_WAITING;
  return workspace.transaction(() => {
    const earlier = earlierTry(workspace, decider.request, action);
    if (earlier) return earlier.id;
    const runs = runsIn(workspace, request).filter(({ record }) => record.checks.some(({ id }) => id === check));
    const [first] = runs;
    if (!first) throw refused(`No run in review has the check "${check}".`);
    runs.forEach(requireDecidable);
    // A cause holds a cell's value, so it stays outside the chain.
    const sealed = runs.map(({ id }) => seal(id, Buffer.from(JSON.stringify(cause))));
    return appendEntry(workspace, {
      action,
      dataset: first.row.dataset,
      runs: runs.map(({ id }) => id),
      actor: decider.actor,
      request: decider.request,
      step: stepOf(first, request.step),
      reason,
      body: {
        summary: `${waiting ? "Waiting" : "No longer waiting"} on the sender about ${check}.`,
        check,
        parts: sealed.map(({ run, hash }) => ({ run, seal: hash })),
      },
      sealed,
    }).id;
  });
}

type Named = Pick<CausePart, "check" | "cause">;
const nameOf = ({ check, cause = "" }: Named): string => JSON.stringify([check, cause]);

/** Tells whether a cause is waiting on the sender in any of `runs`. */
export function waitingMarks(workspace: Workspace, runs: Run[]): (cause: Named) => CausePart["waiting"] {
  const entries = workspace.all(
    query
      .selectFrom("entries")
      .innerJoin("sealed", "sealed.seq", "entries.seq")
      .select(["run", "action", "actor", "at", "reason", "body", "bytes"])
      .where("action", "in", [WAIT, STOP_WAITING])
      .where(
        "run",
        "in",
        runs.map(({ id }) => id),
      )
      .orderBy("entries.seq"),
  );
  const latest = new Map<string, CausePart["waiting"]>();
  for (const { run, action, actor, at, reason, body, bytes } of entries) {
    const { check } = z.object({ check: z.string() }).parse(JSON.parse(body));
    const cause = z.string().parse(JSON.parse(bytes.toString())) || undefined;
    latest.set(run + nameOf({ check, cause }), action === WAIT ? { cause, actor, at, reason: reason ?? "" } : null);
  }
  return (cause) => runs.map(({ id }) => latest.get(id + nameOf(cause))).find(Boolean) ?? null;
}

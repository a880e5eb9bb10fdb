import { useEffect, useRef, useState } from "react";
import { toast } from "sonner";
import { ApiError, api, newIdempotencyKey } from "@/components/api/client";
import { RULE_TOAST_ID } from "@/components/rules/save-as-rule";
import { messageOf } from "@/lib/errors";
import { type DecisionRequest, type DecisionResult, MAX_OWN_DECISIONS } from "@/lib/triage/decision-schema";
import { counted, formatCount } from "@/lib/words";
import { toastPosition } from "../toast-position";
import type { Foreseen } from "./row-list";
import type { Target } from "./target";
import type { Cursor } from "./use-cursor";

const TOAST = "decision";
const MOST_FORESEEN = 200;
const DONE = { release: "Released", reject: "Rejected", fix: "Fixed" };

interface Made {
  target: Pick<Target, "name" | "rows">;
  /** Resolves to null if the decision was refused. */
  id: Promise<string | null>;
  /** The value of `id`, once it has resolved. */
  savedId?: string;
  /** The idempotency key of every attempt to undo it. */
  undoKey: string;
}

export interface Decisions {
  foreseen: Foreseen[];
  canUndo: boolean;
  /** With `foreseen`, the row shows its new state at once, and goes back if this rejects. */
  send(request: DecisionRequest, target: Target, foreseen?: Foreseen): Promise<DecisionResult>;
  /** Announces a decision that another endpoint saved, and makes it the next one to undo. */
  registerDecision(result: DecisionResult, name: string, message: [title: string, description?: string]): Promise<void>;
  /** Retries a failed undo or, with none, undoes the latest decision of this visit that still stands. */
  undoLast(): Promise<void>;
  undo(decision: string, name: string): Promise<boolean>;
}

function outcomeOf(
  { action }: DecisionRequest,
  target: Target,
  { count, still_open }: DecisionResult,
): [string, string?] {
  const name = count === target.count ? target.name : counted(count, "row");
  const notes = [
    still_open > 0 &&
      `${count === 1 ? "It is" : `${formatCount(still_open)} of them ${still_open === 1 ? "is" : "are"}`} still open for another failure.`,
    action === "fix" && count < target.count && `The edit left ${counted(target.count - count, "row")} unchanged.`,
  ];
  const done =
    action === "keep"
      ? `Kept one copy of each, and rejected the others (${counted(count, "row")} in all)`
      : `${DONE[action]} ${name}`;
  return [done, notes.filter(Boolean).join(" ") || undefined];
}

/** Anything but the server's final verdict on the request, which may therefore have been saved or may yet succeed. */
const isRetryable = (error: unknown): boolean =>
  !(error instanceof ApiError && ["refused", "invalid", "not_found"].includes(error.problem.fault));

/** A server on this machine would take the processor from the frame that shows the decision. A hidden tab has no frames. */
const afterPaint = (): Promise<void> =>
  new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });

/** Sends decisions one at a time, in the order of the keys that made them. */
export function useDecisions(refresh: () => Promise<void>, cursor: () => Cursor): Decisions {
  const [foreseen, setForeseen] = useState<Foreseen[]>([]);
  const [canUndo, setCanUndo] = useState(false);
  const { current: line } = useRef({
    last: Promise.resolve() as Promise<unknown>,
    made: [] as Made[],
    /** Undos to retry, in the order in which they were requested. */
    failedUndos: [] as Made[],
    ownDecisions: [] as string[],
    unanswered: new Map<string, { body: DecisionRequest; idempotencyKey: string }>(),
  });

  const isSaving = foreseen.some(({ savedAt }) => savedAt === undefined);
  useEffect(() => {
    const warn = (event: Event): void => event.preventDefault();
    if (isSaving) window.addEventListener("beforeunload", warn);
    return () => window.removeEventListener("beforeunload", warn);
  }, [isSaving]);

  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = line.last.then(work);
    line.last = result.catch(() => {});
    return result;
  }

  function recordOwnDecision(result: DecisionResult): DecisionResult {
    line.ownDecisions = [...line.ownDecisions, result.decision].slice(-MAX_OWN_DECISIONS);
    return result;
  }

  /** A request that got no answer may have been saved, so its retry carries the same key and body. */
  async function post(request: DecisionRequest): Promise<DecisionResult> {
    const json = JSON.stringify(request);
    const input = line.unanswered.get(json) ?? {
      body: { ...request, selection: { ...request.selection, own_decisions: line.ownDecisions } },
      idempotencyKey: newIdempotencyKey(),
    };
    line.unanswered.delete(json);
    return api("POST /decisions", input).then(recordOwnDecision, (error: unknown) => {
      if (isRetryable(error)) line.unanswered.set(json, input);
      throw error;
    });
  }

  function forget(made: Made): void {
    line.made = line.made.filter((one) => one !== made);
    line.failedUndos = line.failedUndos.filter((one) => one !== made);
    setCanUndo(line.made.length + line.failedUndos.length > 0);
  }

  async function postUndo({ id, undoKey }: Made): Promise<DecisionResult | null> {
    const decision = await id;
    if (decision === null) return null;
    const input = { params: { decision }, body: { reason: "Undone in Review" }, idempotencyKey: undoKey };
    return recordOwnDecision(await api("POST /decisions/{decision}/undo", input));
  }

  async function undo(made: Made): Promise<boolean> {
    const { name } = made.target;
    const errorToastId = made.undoKey;
    forget(made);
    try {
      const result = await inTurn(() => postUndo(made));
      if (!result) return false;
      toast.dismiss(errorToastId);
      if (result.revoked_rules) toast.dismiss(RULE_TOAST_ID);
      toast(`Undid the decision on ${name}`, {
        id: TOAST,
        position: toastPosition(),
        description: result.revoked_rules && "The standing rule that was saved from it is revoked.",
        action: undefined,
      });
      await refresh();
      return true;
    } catch (error) {
      const canRetry = isRetryable(error);
      if (canRetry) {
        line.failedUndos.push(made);
        setCanUndo(true);
      }
      toast.error(`The decision on ${name} was not undone`, {
        id: errorToastId,
        description: `${messageOf(error)}${canRetry ? " Z retries this undo." : ""}`,
        duration: 15_000,
      });
      return false;
    }
  }

  function undoById(decision: string, name: string): Promise<boolean> {
    const made = [...line.failedUndos, ...line.made].find(({ savedId }) => savedId === decision);
    return undo(
      made ?? {
        target: { name, rows: [] },
        id: Promise.resolve(decision),
        savedId: decision,
        undoKey: newIdempotencyKey(),
      },
    );
  }

  async function undoMade(made: Made | undefined): Promise<void> {
    if (!made) return;
    const [row] = made.target.rows;
    // At once, so that a key pressed straight after is about the row that comes back.
    if (row) cursor().find(row);
    if (!(await undo(made))) return;
    if (row) cursor().findAgain(row);
    else cursor().yieldTo();
  }

  function pushUndo(made: Made): void {
    line.made.push(...line.failedUndos.splice(0).reverse(), made);
    setCanUndo(true);
  }

  function showSavedToast(made: Made, [title, description]: [string, string?]): void {
    toast.success(title, {
      id: TOAST,
      description,
      duration: 8000,
      position: toastPosition(),
      action: { label: "Undo", onClick: () => undoMade(made) },
    });
  }

  function registerDecision(result: DecisionResult, name: string, message: [string, string?]): Promise<void> {
    const savedId = recordOwnDecision(result).decision;
    const made: Made = {
      target: { name, rows: [] },
      id: Promise.resolve(savedId),
      savedId,
      undoKey: newIdempotencyKey(),
    };
    pushUndo(made);
    showSavedToast(made, message);
    return refresh();
  }

  async function send(request: DecisionRequest, target: Target, ahead?: Foreseen): Promise<DecisionResult> {
    if (ahead) setForeseen((all) => [...all.slice(-MOST_FORESEEN), ahead]);
    const painted = ahead && afterPaint();
    const answer = inTurn(async () => {
      await painted;
      return post(request);
    });
    const made: Made = {
      target,
      undoKey: newIdempotencyKey(),
      id: answer.then(
        ({ decision }) => decision,
        () => null,
      ),
    };
    pushUndo(made);
    try {
      const result = await answer;
      made.savedId = result.decision;
      const savedAt = performance.now();
      if (ahead) setForeseen((all) => all.map((one) => (one === ahead ? { ...one, savedAt } : one)));
      showSavedToast(made, outcomeOf(request, target, result));
      return result;
    } catch (error) {
      forget(made);
      setForeseen((all) => all.filter((one) => one !== ahead));
      throw error;
    } finally {
      await refresh();
    }
  }

  return {
    foreseen,
    canUndo,
    send,
    registerDecision,
    undo: undoById,
    undoLast: () => undoMade(line.failedUndos[0] ?? line.made.at(-1)),
  };
}

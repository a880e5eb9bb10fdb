import { useEffect, useRef, useState } from "react";
import { toast } from "sonner";
import { z } from "zod";
import { ApiError } from "@/components/api/client";
import { saveRuleFrom } from "@/components/rules/save-as-rule";
import { messageOf } from "@/lib/errors";
import { type DecisionRequest, staleDetailsSchema } from "@/lib/triage/decision-schema";
import { type RowRef, rowRefSchema } from "@/lib/triage/review/review-schema";
import { idOf } from "../rows";
import type { Draft, Prompt, Refusal } from "../state/prompt";
import { refreshPrompt } from "../state/refresh-prompt";
import { type Foreseen, indexOf, rowAt } from "../state/row-list";
import type { Target } from "../state/target";
import { useReview } from "../state/use-review";
import { toastPosition } from "../toast-position";

interface Submission {
  request: DecisionRequest;
  draft: Draft;
  /** The state that one row is sure to end in. The prompt then closes without waiting. */
  foreseen?: Foreseen["state"];
  /** The form, if it offers to save the decision as a standing rule. */
  form?: FormData;
}

export interface Submit {
  busy: boolean;
  error: string | null;
  submit(submission: Submission): void;
}

const conflictsSchema = z.object({ conflicts: z.array(rowRefSchema) });

/** The rows that someone else had already decided. */
const conflictsOf = (error: unknown): RowRef[] =>
  (error instanceof ApiError && conflictsSchema.safeParse(error.problem.details).data?.conflicts) || [];

/** Undefined for any other error. A request that got no response must stay as it is, to keep its idempotency key. */
function parseRefusal(error: unknown, { selection }: Target): Refusal | undefined {
  if (!(error instanceof ApiError)) return undefined;
  const { message } = error;
  // A refusal for closed rows reports no other changes, so it does not advance `as_of`.
  if (conflictsOf(error).length > 0) return { message, asOf: selection.as_of ?? 0 };
  const details = staleDetailsSchema.safeParse(error.problem.details).data;
  return details && { message, asOf: details.as_of, count: details.count, checksum: details.checksum };
}

/** Sends a prompt's decision, and sees to what follows: the cursor moves on, or the prompt says why not. */
export function useSubmit(prompt: Prompt, target: Target): Submit {
  const review = useReview();
  const { decisions, cursor, rows, selection, setPrompt, setUnsaved } = review;
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string | null>(prompt.refusal?.message ?? null);
  const isOpen = useRef(true);
  useEffect(() => {
    isOpen.current = true;
    return () => {
      isOpen.current = false;
    };
  }, []);

  // After a refusal the prompt takes its rows as they now stand, as soon as they have loaded, and keeps what was typed.
  const [refusal, setRefusal] = useState(prompt.refusal);
  useEffect(() => {
    if (!refusal || !rows.ready || rows.asOf < refusal.asOf) return;
    setRefusal(undefined);
    selection.acknowledgeChanges(refusal.asOf);
    setPrompt(refreshPrompt(prompt, review, refusal));
  });

  function tell(failure: unknown, draft: Draft): void {
    toast.error(`Not saved: ${target.name}`, {
      description: messageOf(failure),
      duration: 30_000,
      position: toastPosition(),
      action: {
        label: "Reopen",
        onClick({ currentTarget }) {
          // A toast that loses the focus hands it back to where it was, so it must lose it before the prompt opens.
          currentTarget.blur();
          setPrompt({ ...prompt, draft, refusal: parseRefusal(failure, target) });
        },
      },
    });
  }

  function sendAhead({ request, draft }: Submission, ahead: Foreseen): void {
    const id = idOf(ahead.row);
    setUnsaved((ids) => new Set([...ids].filter((other) => other !== id)));
    setPrompt(null);
    selection.clear();
    if (review.view.filtered.state === "open") cursor.yieldTo();
    else if (cursor.at && idOf(cursor.at) === id) cursor.moveBy(1);
    // The cursor stays where it is: moving it back would put the next keypress on another row.
    decisions.send(request, target, ahead).catch((failure: unknown) => {
      setUnsaved((ids) => new Set(ids).add(id));
      tell(failure, draft);
    });
  }

  async function sendAndWait({ request, draft, form }: Submission): Promise<void> {
    setBusy(true);
    const first =
      target.rows.length > 0 ? Math.min(cursor.index, ...target.rows.flatMap((row) => indexOf(rows, row) ?? [])) : 0;
    try {
      const { decision } = await decisions.send(request, target);
      if (form) void saveRuleFrom(form, review.outline.dataset, request, decision);
      setUnsaved(() => new Set());
      if (!isOpen.current) return;
      setPrompt(null);
      selection.clear();
      cursor.yieldTo(first);
    } catch (failure) {
      if (!isOpen.current) return tell(failure, draft);
      selection.forget(conflictsOf(failure));
      setError(messageOf(failure));
      setBusy(false);
      setRefusal(parseRefusal(failure, target));
    }
  }

  return {
    busy,
    error,
    submit(submission) {
      if (busy) return;
      const [row] = target.rows;
      const isListedOpen = row && target.count === 1 && rowAt(rows, indexOf(rows, row) ?? -1)?.state === "open";
      if (isListedOpen && submission.foreseen) sendAhead(submission, { row, state: submission.foreseen });
      else void sendAndWait(submission);
    },
  };
}

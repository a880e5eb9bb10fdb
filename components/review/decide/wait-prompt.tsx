import { useMutation } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { api } from "@/components/api/client";
import { counted } from "@/lib/words";
import { causeWords } from "../causes/cause-title";
import { ExportMenu } from "../export-menu";
import type { PromptOf } from "../state/prompt";
import { useReview } from "../state/use-review";
import { DecisionForm } from "./decision-form";
import { Modal } from "./frames";
import { GroundsFields, useGrounds } from "./grounds";

export function WaitPrompt({ prompt: { cause } }: { prompt: PromptOf<"wait"> }): ReactElement {
  const { view, outline, causes, setPrompt } = useReview();
  const waiting = cause.waiting === null;
  const grounds = useGrounds(waiting ? "wait" : "stop_waiting");
  const { mutate, isPending, error } = useMutation({
    async mutationFn() {
      await api("POST /review/waiting", {
        body: {
          ...view.scope,
          ...grounds.take(),
          check: cause.check ?? "",
          cause: (cause.waiting ?? cause).cause,
          waiting,
        },
      });
      await causes.refetch();
    },
  });
  return (
    <Modal
      title={waiting ? "Wait on the sender" : "Stop waiting on the sender"}
      description={`${causeWords(cause)}, ${counted(cause.rows, "row")}. The rows stay open, and the mark is logged.`}
    >
      <DecisionForm
        action={waiting ? "Mark as waiting" : "Stop waiting"}
        busy={isPending}
        error={error?.message ?? null}
        onSubmit={() => mutate(undefined, { onSuccess: () => setPrompt(null) })}
      >
        <GroundsFields grounds={grounds} autoFocus />
        <p className="flex items-center justify-between gap-3 rounded-md bg-sunken py-1 pr-1 pl-2.5 text-muted text-xs">
          The export says what is wrong with each row.
          <ExportMenu view={view} dataset={outline.dataset} />
        </p>
      </DecisionForm>
    </Modal>
  );
}

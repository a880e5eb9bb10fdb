import type { KeyboardEvent, ReactElement, ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { KeyHint } from "../commands/chord";
import { idOf } from "../rows";
import type { Target } from "../state/target";
import { useReview } from "../state/use-review";

interface DecisionFormProps {
  /** The button's words, with the count. */
  action: string;
  target?: Target;
  danger?: boolean;
  disabled?: boolean;
  busy: boolean;
  error: string | null;
  onSubmit(form: FormData): void;
  children: ReactNode;
}

/** Says so as soon as someone else decides the row that this prompt is about. */
function Overtaken({ target }: { target: Target }): ReactNode {
  const { detail } = useReview();
  const [row] = target.rows;
  const last = detail?.history.findLast(({ undone_by }) => undone_by === null);
  if (!row || target.count > 1 || !detail || !last || idOf(detail) !== idOf(row) || detail.state === "open")
    return null;
  const { actor, reason } = last.origins.at(-1) ?? last;
  return (
    <Callout tone="critical">
      {actor} has just {detail.state} this row (“{reason}”). What you typed is still here.
    </Callout>
  );
}

/** Enter confirms from any field, but never while it is held down. */
function confirmOnEnter(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  if (event.target instanceof HTMLButtonElement) return;
  event.preventDefault();
  if (!event.repeat) event.currentTarget.requestSubmit();
}

export function DecisionForm({
  action,
  target,
  danger,
  disabled,
  busy,
  error,
  onSubmit,
  children,
}: DecisionFormProps): ReactElement {
  const { setPrompt } = useReview();
  return (
    <form
      className="flex flex-col gap-3"
      onKeyDown={confirmOnEnter}
      onSubmit={(event) => {
        event.preventDefault();
        if (!disabled && !busy) onSubmit(new FormData(event.currentTarget));
      }}
    >
      {children}
      {error ? <Callout tone="critical">{error}</Callout> : target && !busy && <Overtaken target={target} />}
      <div className="flex flex-wrap justify-end gap-2">
        <Button size="sm" variant="ghost" onClick={() => setPrompt(null)}>
          Cancel <KeyHint chord="Escape" />
        </Button>
        <Button size="sm" type="submit" variant={danger ? "danger" : "primary"} busy={busy} disabled={disabled}>
          {action} <KeyHint chord="Enter" />
        </Button>
      </div>
    </form>
  );
}

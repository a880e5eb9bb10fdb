import clsx from "clsx";
import { type KeyboardEvent, type ReactElement, useId, useState } from "react";
import { Field, Input, Select } from "@/components/ui/field";
import { Kbd } from "@/components/ui/kbd";
import type { Grounds } from "@/lib/triage/decision-schema";
import { useReview } from "../state/use-review";

const USUAL = {
  release: ["Checked, and right as it is", "Confirmed by the sender", "The check or its reference is out of date"],
  reject: ["Wrong, and cannot be fixed here", "Sent back to the sender", "Not a real record"],
  fix: ["Corrected an evident slip", "Corrected from the source", "Confirmed by the sender"],
  import: ["Corrected by the sender", "Corrected from the source"],
  keep: ["The same record was sent more than once", "A later copy corrects an earlier one", "Confirmed by the sender"],
  wait: ["Asked the sender", "A resend is on its way"],
  stop_waiting: ["The sender has answered", "Decided without the sender"],
};

export interface GroundsControl {
  usual: string[];
  typed: string;
  /** The usual reason that Enter takes, or -1 for the typed one. */
  picked: number;
  step: string;
  setTyped(text: string): void;
  setStep(step: string): void;
  /** The grounds as they stand. A typed reason joins the usual ones for the rest of the visit. */
  take(): Grounds;
}

/** Nothing typed takes the first usual reason, and a lone digit picks one. Anything longer is the reason itself. */
export function useGrounds(action: keyof typeof USUAL, draft = ""): GroundsControl {
  const { habits, outline } = useReview();
  const [typed, setTyped] = useState(draft);
  const [step, setStep] = useState(outline.steps.find((one) => one === habits.step) ?? "");
  const [usual] = useState(() => [...new Set([...USUAL[action], habits.reasons[action] ?? []].flat())]);
  const text = typed.trim();
  const picked = text === "" ? 0 : usual.findIndex((_, at) => text === String(at + 1));
  return {
    usual,
    typed,
    picked,
    step,
    setTyped,
    setStep,
    take() {
      habits.step = step;
      if (picked < 0) habits.reasons[action] = text;
      return { reason: usual[picked] ?? text, step: step || undefined };
    },
  };
}

interface GroundsFieldsProps {
  grounds: GroundsControl;
  autoFocus?: boolean;
  /** The usual reasons show only while the reason has the focus. */
  compact?: boolean;
}

export function GroundsFields({ grounds, autoFocus, compact }: GroundsFieldsProps): ReactElement {
  const { outline } = useReview();
  const { usual, typed, picked, setTyped } = grounds;
  const [isWanted, setWanted] = useState(!compact);
  const list = useId();

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || picked < 0) return;
    event.preventDefault();
    setTyped(String(((picked + step + usual.length) % usual.length) + 1));
  }

  return (
    <div className="grid grid-cols-[1fr_7rem] pointer-coarse:grid-cols-[1fr_7.5rem] gap-x-2 gap-y-1">
      <Field label="Reason">
        <Input
          role="combobox"
          aria-expanded={isWanted}
          aria-controls={list}
          aria-activedescendant={isWanted && picked >= 0 ? `${list}-${picked}` : undefined}
          autoFocus={autoFocus}
          autoComplete="off"
          maxLength={2000}
          placeholder={compact ? usual[0] : "Type your own, or pick one"}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          onFocus={() => setWanted(true)}
          onKeyDown={onKeyDown}
        />
      </Field>
      <Field label="Runbook step">
        <Select value={grounds.step} onChange={(event) => grounds.setStep(event.target.value)}>
          <option value="">The usual</option>
          {outline.steps.map((step) => (
            <option key={step}>{step}</option>
          ))}
        </Select>
      </Field>
      <div id={list} role="listbox" aria-label="Usual reasons" hidden={!isWanted} className="col-span-2">
        {usual.map((reason, at) => (
          <button
            key={reason}
            id={`${list}-${at}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={at === picked}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => setTyped(String(at + 1))}
            className={clsx(
              "flex min-h-7 w-full items-center gap-2 rounded-md px-2 text-left",
              at === picked ? "bg-accent-soft" : "text-muted hover:bg-hover",
            )}
          >
            <Kbd>{at + 1}</Kbd>
            <span className="wrap-anywhere line-clamp-2">{reason}</span>
          </button>
        ))}
      </div>
    </div>
  );
}

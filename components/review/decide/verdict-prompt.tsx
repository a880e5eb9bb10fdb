import type { ReactElement } from "react";
import { canBeRule, SaveAsRule } from "@/components/rules/save-as-rule";
import { Callout } from "@/components/ui/callout";
import type { DecisionRequest } from "@/lib/triage/decision-schema";
import type { PromptOf, Verdict } from "../state/prompt";
import type { Foreseen } from "../state/row-list";
import type { Target } from "../state/target";
import { useReview } from "../state/use-review";
import { DecisionForm } from "./decision-form";
import { describeEarlierRowEffect, getTakenKeyCheck } from "./earlier-row-effect";
import { Modal, Sheet } from "./frames";
import { GroundsFields, useGrounds } from "./grounds";
import { scopeWords } from "./scope-words";
import { useSubmit } from "./use-submit";

interface Wording {
  title: string;
  button: string;
  effect?: string;
}

function wordingOf(verdict: Verdict, { name, count, selection: { filter } }: Target): Wording {
  if (verdict.action === "keep") {
    const effect = "The other open copies are rejected. A kept row with another failure stays open.";
    return verdict.keep === "selected"
      ? { title: `Keep ${name}`, button: "Keep, and reject the copies", effect }
      : {
          title: `Keep the ${verdict.keep} of each group, among ${name}`,
          button: `Keep the ${verdict.keep} of each`,
          effect,
        };
  }
  const verb = verdict.action === "release" ? "Release" : "Reject";
  const byCheck = filter?.check ?? filter?.severity ?? filter?.dimension ?? filter?.column;
  const waives = byCheck
    ? "Only the failures that match are waived: a row with another stays open."
    : "Every failure is waived, and the rows go downstream as they are.";
  const effect = verdict.action === "release" ? waives : "They never go downstream, and stay on record.";
  return {
    title: `${verb} ${name}`,
    button: count === 1 ? verb : `${verb} ${name}`,
    effect: count === 1 ? undefined : effect,
  };
}

const KEEP_EARLIER: Wording = { title: "Keep the earlier row", button: "Keep the earlier, and reject this one" };

function foreseenState({ action }: Verdict, { rows: [row] }: Target): Foreseen["state"] | undefined {
  if (action === "release") return row?.was.length ? "fixed" : "released";
  return action === "reject" ? "rejected" : undefined;
}

/** Release, reject or keep: it asks only for the reason. */
export function VerdictPrompt({ prompt }: { prompt: PromptOf<"verdict"> }): ReactElement {
  const { target, verdict } = prompt;
  const review = useReview();
  const grounds = useGrounds(verdict.action, prompt.draft?.reason);
  const { submit, ...status } = useSubmit(prompt, target);
  const keep = verdict.action === "keep" && verdict.check === getTakenKeyCheck(review, target) && verdict.keep;
  const { title, button, effect } =
    keep === "first"
      ? KEEP_EARLIER
      : { ...wordingOf(verdict, target), ...(keep === "selected" && { button: "Keep, and retract the earlier" }) };
  const earlierRowEffect = describeEarlierRowEffect(review, target, verdict);
  const Frame = target.rows.length === 1 ? Sheet : Modal;

  function onSubmit(form: FormData): void {
    const request: DecisionRequest = { ...verdict, ...grounds.take(), selection: target.selection };
    submit({ request, form, draft: { reason: grounds.typed }, foreseen: foreseenState(verdict, target) });
  }

  return (
    <Frame title={title} description={[scopeWords(target, review), effect].filter(Boolean).join(" ")}>
      <DecisionForm
        action={button}
        target={target}
        danger={verdict.action === "reject" && target.count > 1}
        onSubmit={onSubmit}
        {...status}
      >
        {earlierRowEffect && <Callout tone="open">{earlierRowEffect}</Callout>}
        <GroundsFields grounds={grounds} autoFocus />
        {canBeRule({ ...verdict, selection: target.selection }) && <SaveAsRule />}
      </DecisionForm>
    </Frame>
  );
}

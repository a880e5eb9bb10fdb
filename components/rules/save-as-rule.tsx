"use client";

import { type ReactElement, useState } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { Checkbox } from "@/components/ui/checkbox";
import { Select } from "@/components/ui/field";
import { messageOf } from "@/lib/errors";
import type { DecisionRequest } from "@/lib/triage/decision-schema";
import { ruleDecisionOf, USUAL_DAYS } from "@/lib/triage/rules/rule-schema";

export const RULE_TOAST_ID = "standing-rule";
const FIELD = "rule-days";
const SPANS = [7, 30, USUAL_DAYS, 365];

/** Whether a decision is about a cause rather than particular rows. */
export const canBeRule = (request: Parameters<typeof ruleDecisionOf>[0]): boolean => ruleDecisionOf(request) !== null;

/** Goes inside a decision's form, which is then given to `saveRuleFrom`. */
export function SaveAsRule(): ReactElement {
  const [saving, setSaving] = useState(false);
  return (
    <div className="flex min-h-8 flex-wrap items-center justify-between gap-x-3 gap-y-1.5">
      <Checkbox label="Save as a standing rule for future runs" checked={saving} onCheckedChange={setSaving} />
      {saving && (
        <Select name={FIELD} aria-label="The rule lasts" defaultValue={USUAL_DAYS}>
          {SPANS.map((days) => (
            <option key={days} value={days}>
              for {days} days
            </option>
          ))}
        </Select>
      )}
    </div>
  );
}

/** Call it once the decision is made. It says by itself how it went, and does nothing if the box was not ticked. */
export async function saveRuleFrom(
  form: FormData,
  dataset: string,
  request: DecisionRequest,
  decisionId: string,
): Promise<void> {
  const decision = ruleDecisionOf(request);
  if (!form.has(FIELD) || !decision) return;
  const { reason, step, selection } = request;
  const body = {
    decision,
    reason,
    step,
    days: Number(form.get(FIELD)),
    from_run: selection.runs[0]?.run,
    from_decision: decisionId,
  };
  await api("POST /datasets/{dataset}/rules", { params: { dataset }, body }).then(
    ({ summary }) => toast.success("Standing rule saved", { id: RULE_TOAST_ID, description: summary }),
    (error) => toast.error("The rows were decided, but the rule was not saved", { description: messageOf(error) }),
  );
}

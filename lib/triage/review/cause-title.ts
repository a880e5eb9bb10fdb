import { compileRowChecks } from "@/lib/checks/compile";
import { isCell } from "@/lib/checks/failure-message";
import { columnsOf, ruleOf } from "@/lib/checks/registry";
import type { Check } from "@/lib/contract/contract";
import type { RunFacts } from "@/lib/run/run";
import { listed } from "@/lib/words";
import { settingOf } from "../held-checks";

/** Kinds whose failing values say nothing of the cause, so that all of a check's failures are one cause. */
const WHOLE: Record<string, (columns: string, check: Check) => string> = {
  structure: () => "Malformed record",
  required: (columns) => `${columns} is missing`,
  unique: (columns) => `Duplicate ${columns}`,
  baseline: (columns) => `${columns} is off its baseline`,
  outlier: (columns) => `${columns} is an outlier`,
  same_for: (columns) => `${columns} differs within its group`,
  expression: (_, check) => `Breaks the rule ${check.id}`,
  min_length: (columns) => `${columns} is too short`,
  max_length: (columns) => `${columns} is too long`,
};

export const hasTellingValues = (check: Check): boolean => !(check.kind in WHOLE);

/** The constant text that follows the check's own cell in its message: "is not in dim_product". */
export function findComplaint(run: RunFacts, check: Check): string | undefined {
  if (!hasTellingValues(check)) return undefined;
  const [compiled] = compileRowChecks(run.version.contract, settingOf(run), ({ id }) => id === check.id);
  const [subject, ...rest] = compiled?.messages.at(-1)?.parts ?? [];
  const isOwnCell = subject !== undefined && isCell(subject) && subject.column.name === check.column;
  return isOwnCell && rest.every((part) => typeof part === "string") ? rest.join("").trimStart() : undefined;
}

export function titleOf(check: Check, complaint: string | undefined): string {
  const columns = listed(columnsOf(check));
  return WHOLE[check.kind]?.(columns, check) ?? (complaint ? `${columns} ${complaint}` : `Not so: ${ruleOf(check)}`);
}

import type { Kind } from "@/lib/checks/kind";
import { columnsOf, onFailChoices } from "@/lib/checks/registry";
import type { Check } from "./contract";
import type { Modifiers } from "./schema";
import { DEFAULT_SEVERITY, type LoadMode } from "./vocabulary";

/** A check with the defaults of its kind filled in. Its SQL is still only text. */
export function buildCheck(
  kind: Kind,
  column: string | null,
  argument: unknown,
  modifiers: Modifiers,
  isImplicit: boolean,
): Check {
  const dimension = modifiers.dimension ?? kind.dimension;
  const check: Check = {
    id: "",
    kind: kind.name,
    column,
    argument,
    dimension,
    severity: modifiers.severity ?? DEFAULT_SEVERITY[dimension],
    onFail: modifiers.on_fail ?? onFailChoices(kind)[0] ?? "block",
    blockAbove: modifiers.block_above ?? null,
    where: modifiers.where === undefined ? null : { text: modifiers.where, parts: [] },
    condition: kind.condition ? { text: String(argument), parts: [] } : null,
    acrossRuns: modifiers.across === "runs",
    implicit: isImplicit,
    description: modifiers.description ?? null,
    guidance: modifiers.guidance ?? null,
    step: modifiers.step ?? null,
    line: null,
  };
  check.id = modifiers.id ?? [columnsOf(check).join("+"), kind.name].filter(Boolean).join(".");
  return check;
}

/** Whether one of `checks` takes the place of the always-on check. A second, softer limit under its own id does not. */
export const overridesAlwaysOn = (checks: Check[], kindName: string): boolean =>
  checks.some(({ kind, id, onFail, where }) => kind === kindName && (id === kindName || (onFail !== "warn" && !where)));

/** The always-on checks that compare a file with the dataset's other runs. */
export const listFeedGuards = (loadMode: LoadMode | null | undefined): Pick<Check, "kind" | "argument">[] => [
  ...(loadMode === "append" ? [] : [{ kind: "overlap", argument: true }]),
  { kind: "max_retracted", argument: { value: 50, percent: true } },
];

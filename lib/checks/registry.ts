import { type Check, conditionColumns } from "@/lib/contract/contract";
import type { OnFail } from "@/lib/contract/vocabulary";
import type { InputType, Kind } from "./kind";
import { aggregate } from "./kinds/aggregate";
import { baseline } from "./kinds/baseline";
import { bounds } from "./kinds/bounds";
import { columns } from "./kinds/columns";
import { expression } from "./kinds/expression";
import { extraColumns } from "./kinds/extra-columns";
import { freshWithin } from "./kinds/fresh-within";
import { lengths } from "./kinds/lengths";
import { lists } from "./kinds/lists";
import { looksLike } from "./kinds/looks-like";
import { maxQuarantined } from "./kinds/max-quarantined";
import { maxRetracted } from "./kinds/max-retracted";
import { outlier } from "./kinds/outlier";
import { overlap } from "./kinds/overlap";
import { pattern } from "./kinds/pattern";
import { references } from "./kinds/references";
import { required } from "./kinds/required";
import { rowCount } from "./kinds/row-count";
import { rowCountChange } from "./kinds/row-count-change";
import { sameFor } from "./kinds/same-for";
import { structure } from "./kinds/structure";
import { type } from "./kinds/type";
import { unique } from "./kinds/unique";

export const KINDS: readonly Kind[] = [
  structure,
  type,
  required,
  unique,
  ...bounds,
  ...lists,
  pattern,
  ...lengths,
  looksLike,
  references,
  sameFor,
  expression,
  baseline,
  outlier,
  columns,
  extraColumns,
  rowCount,
  maxQuarantined,
  overlap,
  maxRetracted,
  rowCountChange,
  freshWithin,
  aggregate,
];

const BY_NAME = new Map(KINDS.map((kind) => [kind.name, kind]));

export function kindOf({ kind: name }: Pick<Check, "kind">): Kind {
  const kind = BY_NAME.get(name);
  if (!kind) throw new Error(`There is no kind of check called ${name}.`);
  return kind;
}

/** The default first. */
export const onFailChoices = (kind: Kind): readonly OnFail[] =>
  kind.onFail ?? (kind.level === "row" ? ["quarantine", "warn", "block"] : ["block", "warn"]);

/** The columns that a check judges: the cells that its failure marks. */
export const columnsOf = (check: Check): string[] =>
  kindOf(check).columns?.(check) ?? (check.column === null ? [] : [check.column]);

/** Every column that a check's verdict depends on. */
export const readsOf = (check: Check): string[] => [
  ...new Set([
    ...columnsOf(check),
    ...(kindOf(check).alsoReads?.(check) ?? []),
    ...conditionColumns(check.condition),
    ...conditionColumns(check.where),
  ]),
];

export const ruleOf = (check: Check, inputType: InputType = "file"): string =>
  check.where
    ? `Where ${check.where.text.trim()}: ${kindOf(check).rule(check, inputType)}`
    : kindOf(check).rule(check, inputType);

/** The rule as a run records it and its report shows it. */
export const statedRule = (check: Check, inputType?: InputType): string =>
  check.description ?? ruleOf(check, inputType);

/** A row check whose failure takes the row out of the clean ones. */
export const quarantines = (check: Check): boolean => kindOf(check).level === "row" && check.onFail !== "warn";

export function canBeWaived(check: Check): boolean {
  const kind = kindOf(check);
  return kind.level === "row" && !kind.judgesUnreadable;
}

import type { Kind } from "@/lib/checks/kind";
import { KINDS, kindOf, onFailChoices, readsOf } from "@/lib/checks/registry";
import { listed } from "@/lib/words";
import { buildCheck, listFeedGuards, overridesAlwaysOn } from "./check-defaults";
import type { Check, Contract } from "./contract";
import { didYouMean } from "./did-you-mean";
import type { Note, Path } from "./mistakes";
import { COLUMN_KINDS, type ContractEntries, type Modifiers } from "./schema";

/** A check with the place that states it. Its SQL is still only text. */
export interface Stated {
  check: Check;
  path: Path;
}

const argumentOf = (entry: object, kind: Kind): unknown => Reflect.get(entry, kind.name);

/** Both forms of check, and those that are always on, as one list with defaults filled in. */
export function stateChecks(entries: ContractEntries, columnNames: string[], note: Note): Stated[] {
  const state = (
    kind: Kind,
    column: string | null,
    argument: unknown,
    path: Path,
    modifiers: Modifiers = {},
  ): Stated => {
    const severity = modifiers.severity ?? entries.severity[modifiers.dimension ?? kind.dimension];
    return { check: buildCheck(kind, column, argument, { ...modifiers, severity }, path.length === 0), path };
  };

  const listedChecks = entries.checks.flatMap((entry, at) => {
    if (entry === null) return [];
    const [kind, second] = KINDS.filter((candidate) => argumentOf(entry, candidate) !== undefined);
    if (!kind) note(["checks", at], "This entry has no kind of check. Add one, such as required: true.");
    else if (second)
      note(
        ["checks", at, second.name],
        `An entry has one kind, and this has ${kind.name} and ${second.name}. Split it in two.`,
      );
    else if (kind.needsId && entry.id === undefined)
      note(["checks", at], `This ${kind.name} needs an id. Add one, such as id: totals_agree.`);
    else if (argumentOf(entry, kind) !== false)
      return [state(kind, entry.column ?? null, argumentOf(entry, kind), ["checks", at, kind.name], entry)];
    return [];
  });

  const hasTypeEntry = (name: string): boolean =>
    listedChecks.some(({ check }) => check.kind === "type" && check.column === name);
  const columnChecks = columnNames.flatMap((name) => {
    const entry = entries.columns[name] ?? { type: "string" };
    return COLUMN_KINDS.filter((kind) => argumentOf(entry, kind) !== undefined && argumentOf(entry, kind) !== false)
      .filter((kind) => kind.name !== "type" || (entry.type !== "string" && !hasTypeEntry(name)))
      .map((kind) => state(kind, name, argumentOf(entry, kind), ["columns", name, kind.name]));
  });

  const explicitChecks = listedChecks.map(({ check }) => check);
  const alwaysOn = (name: string, argument: unknown, modifiers?: Modifiers): Stated[] =>
    overridesAlwaysOn(explicitChecks, name) ? [] : [state(kindOf({ kind: name }), null, argument, [], modifiers)];
  return [
    ...alwaysOn("structure", true),
    ...columnChecks,
    ...listedChecks,
    ...alwaysOn("columns", true),
    ...(entries.extra_columns === "keep" ? [] : alwaysOn("extra_columns", true, { on_fail: entries.extra_columns })),
    ...alwaysOn("row_count", { min: 1 }),
    ...alwaysOn("max_quarantined", null),
    ...listFeedGuards(entries.load_mode).flatMap(({ kind, argument }) => alwaysOn(kind, argument)),
  ];
}

export const noSuchColumn = (name: string, known: string[], fallbackHint = "Declare it under columns."): string =>
  `There is no column "${name}". ${didYouMean(name, known) ?? fallbackHint}`;

/** What is wrong with a check, given the rest of its contract. */
export function checkMistakes(check: Check, contract: Contract): string[] {
  const kind = kindOf(check);
  const known = contract.columns.map(({ name }) => name);
  if (kind.column === "needed" && check.column === null) return [`${kind.name} needs a column. Add column: NAME.`];
  if (kind.column === "none" && check.column !== null) return [`${kind.name} takes no column. Remove it.`];
  const unknown = [...new Set([...(check.column === null ? [] : [check.column]), ...readsOf(check)])].filter(
    (name) => !known.includes(name),
  );
  if (unknown.length > 0) return unknown.map((name) => noSuchColumn(name, known));
  const type = contract.columns.find(({ name }) => name === check.column)?.type;
  if (type && kind.types && !kind.types.includes(type)) {
    return [
      `${kind.name} is for a column of type ${listed(kind.types, "or")}, and ${check.column} is ${type}. Change the type or the check.`,
    ];
  }
  const choices = onFailChoices(kind);
  return [
    !choices.includes(check.onFail) &&
      `${kind.name} cannot have on_fail: ${check.onFail}. Write ${listed(choices, "or")}.`,
    check.where && kind.seesAllRows && `${kind.name} always sees every row. Remove where.`,
    check.blockAbove &&
      kind.level === "file" &&
      `${kind.name} judges the file, so it has no rows to count. Use on_fail: block.`,
    check.blockAbove &&
      kind.level === "row" &&
      check.onFail === "block" &&
      "on_fail: block blocks at the first failure, so block_above would do nothing. Keep one.",
    check.acrossRuns && kind.name !== "unique" && "across is only for unique. Remove it.",
    contract.checks.find(({ id }) => id === check.id) !== check &&
      `Two checks have the id "${check.id}". Give one an id of its own, or remove it.`,
    ...(kind.mistakes?.(check, contract) ?? []),
  ].filter((mistake) => typeof mistake === "string");
}

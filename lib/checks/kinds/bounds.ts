import { z } from "zod";
import type { Check, Contract } from "@/lib/contract/contract";
import { literalMistakes } from "@/lib/contract/typed-literal";
import { NUMERIC_TYPES, TIME_TYPES } from "@/lib/contract/vocabulary";
import { defineMessage } from "../failure-message";
import { ownColumn } from "../fragments";
import { type RowKind, rowKind } from "../kind";

const LOWER = ["min", "gt"];
const UPPER = ["max", "lt"];

/** Only to compare two bounds of one column, so a time without an offset may be taken as UTC. */
function position(bound: unknown): number {
  const text = String(bound).replace(" ", "T");
  return /^\d{4}-/.test(text) ? Date.parse(/T[\d:.]+$/.test(text) ? `${text}Z` : text) : Number(text);
}

function contradictions(lower: Check<string>, contract: Contract): string[] {
  const contradicts = (upper: Check): boolean => {
    const room = position(upper.argument) - position(lower.argument);
    return room < 0 || (room === 0 && (lower.kind === "gt" || upper.kind === "lt"));
  };
  return contract.checks
    .filter(
      ({ kind, column, where }) => UPPER.includes(kind) && column === lower.column && where?.text === lower.where?.text,
    )
    .filter(contradicts)
    .map(
      (upper) =>
        `No value of ${lower.column} can meet both ${lower.kind} ${lower.argument} and ${upper.kind} ${upper.argument}. Swap or widen them.`,
    );
}

const bound = (name: string, holds: string, words: string): RowKind<string> =>
  rowKind({
    name,
    dimension: "validity",
    argument: z
      .union([z.number(), z.string()], { error: "Expected a number, a date, a timestamp or now." })
      .transform(String)
      .describe(`The value is ${words} this number, date or timestamp. "now" is the run's time.`),
    column: "needed",
    types: [...NUMERIC_TYPES, ...TIME_TYPES],
    mistakes(check, contract) {
      const column = ownColumn(check, contract);
      if (check.argument === "now" && TIME_TYPES.includes(column.type)) return [];
      return [
        ...literalMistakes(column, check.argument),
        ...(LOWER.includes(name) ? contradictions(check, contract) : []),
      ];
    },
    rule: ({ column, argument }) => `${column} is ${words} ${spoken(argument)}.`,
    sql({ argument }, scope) {
      const cell = scope.cell();
      return {
        fails: `NOT (${cell.value} ${holds} ${cell.constant(argument)})`,
        messages: [defineMessage(name)`${cell} must be ${words} ${spoken(argument)}`],
      };
    },
    guidance: {
      meaning: "The value is readable but outside the range that the contract allows.",
      why: "One impossible value moves sums and averages, and often stands for something else: a return, a test, a placeholder.",
      release: "When the value is unusual but real. If that keeps happening, the bound is wrong.",
      fix: "When it is a slip of sign, unit or decimal point and the source confirms the value.",
      reject: "When it is a test, a placeholder, or a kind of record that does not belong in this feed.",
    },
  });

const spoken = (argument: string): string => (argument === "now" ? "the run's time" : argument);

export const bounds: RowKind<string>[] = [
  bound("min", ">=", "at least"),
  bound("max", "<=", "at most"),
  bound("gt", ">", "greater than"),
  bound("lt", "<", "less than"),
];

import { z } from "zod";
import { text } from "@/lib/contract/quantities";
import { literalMistakes } from "@/lib/contract/typed-literal";
import { listed } from "@/lib/words";
import { defineMessage } from "../failure-message";
import { ownColumn } from "../fragments";
import { type Guidance, type RowKind, rowKind } from "../kind";

const list = (name: string, allowed: boolean, guidance: Guidance): RowKind<string[]> =>
  rowKind({
    name,
    dimension: "validity",
    argument: z
      .array(text, { error: "Expected a list, such as [a, b]." })
      .min(1, "The list is empty.")
      .describe(allowed ? "The only values allowed." : "Values that are not allowed."),
    column: "needed",
    mistakes: (check, contract) =>
      check.argument.flatMap((value) => literalMistakes(ownColumn(check, contract), value)),
    rule: ({ column, argument }) => `${column} is ${allowed ? "" : "never "}${listed(argument, "or")}.`,
    sql({ argument }, scope) {
      const cell = scope.cell();
      const complaint = allowed ? `is not one of ${listed(argument, "or")}` : "is not allowed";
      return {
        fails: `${cell.value} ${allowed ? "NOT IN" : "IN"} (${argument.map(cell.constant).join(", ")})`,
        messages: [defineMessage(name)`${cell} ${complaint}`],
      };
    },
    guidance,
  });

export const lists: RowKind<string[]>[] = [
  list("in", true, {
    meaning: "The value is not on the contract's list. Case and spaces count.",
    why: "Reports that group by this column would show a stray category, or leave the row out.",
    release: "When it is a real new value that downstream can take. Then add it to the contract.",
    fix: "When it is a misspelling of a listed value. A standing rule fixes it in future files too.",
    reject: "When nobody can say what it stands for.",
  }),
  list("not_in", false, {
    meaning: "The value is one that the contract forbids, usually a placeholder such as -999.",
    why: "Downstream would take the placeholder for a real value.",
    release: "When, for once, it is the real value.",
    fix: "Set the real value, or no value if the column may be empty.",
    reject: "When the row is a test or is of no use without the value.",
  }),
];

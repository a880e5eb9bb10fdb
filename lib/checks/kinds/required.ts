import { z } from "zod";
import { defineMessage } from "../failure-message";
import { rowKind } from "../kind";

export const required = rowKind({
  name: "required",
  dimension: "completeness",
  argument: z.boolean().describe("A row fails when the value is missing."),
  column: "needed",
  rule: ({ column }) => `${column} has a value.`,
  sql(_, scope) {
    const { missing, column } = scope.cell();
    return { fails: missing, messages: [defineMessage("required")`${column.name} is missing`] };
  },
  guidance: {
    meaning: "The cell is empty, only spaces, or a word that the contract counts as missing.",
    why: "Totals come out low and joins drop the row, with no error anywhere.",
    release: "When the value truly does not exist for this row and downstream can do without it.",
    fix: "When the source system or the sender gives you the value. Do not guess it.",
    reject: "When the row is of no use without it. Export the rejected rows for the sender.",
  },
});

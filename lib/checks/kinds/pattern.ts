import { text } from "@/lib/contract/quantities";
import { defineMessage } from "../failure-message";
import { rowKind } from "../kind";

export const pattern = rowKind({
  name: "pattern",
  dimension: "validity",
  argument: text.describe("A regular expression (RE2) that the whole value must match."),
  column: "needed",
  types: ["string"],
  probe: ({ argument }, dialect) => `SELECT ${dialect.matches("''", argument)}`,
  rule: ({ column, argument }) => `${column} matches ${argument}.`,
  sql({ argument }, scope) {
    const cell = scope.cell();
    return {
      fails: `NOT ${scope.dialect.matches(cell.value, argument)}`,
      messages: [defineMessage("pattern")`${cell} does not match ${argument}`],
    };
  },
  guidance: {
    meaning: "The value does not have the shape that the contract expects.",
    why: "A code in the wrong shape matches nothing downstream.",
    release: "When it is a real value in a new shape. Then widen the pattern.",
    fix: "When only spaces, case or a lost leading zero are wrong. Fix the whole cause at once.",
    reject: "When it is not a code of this kind at all.",
  },
});

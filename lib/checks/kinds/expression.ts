import { z } from "zod";
import type { Check } from "@/lib/contract/contract";
import { conditionColumns } from "@/lib/contract/contract";
import { defineMessage } from "../failure-message";
import { rowKind } from "../kind";

const columns = ({ column, condition }: Check): string[] => (column === null ? conditionColumns(condition) : [column]);

export const expression = rowKind<string>({
  name: "expression",
  dimension: "consistency",
  argument: z.string().describe("A SQL condition over the row's typed values. The row fails when it is false."),
  column: "optional",
  needsId: true,
  condition: "row",
  columns,
  rule: ({ argument }) => `${argument.trim()} holds for every row.`,
  sql({ argument, condition }, scope) {
    const cells = conditionColumns(condition).map((name) => scope.cell(name));
    const subject = cells.length > 0 ? cells : "The row";
    // A NULL condition passes, so NULL here can only be an error.
    const holds = `TRY(coalesce(${scope.condition(condition)}, true))`;
    return {
      fails: `NOT coalesce(${holds}, false)`,
      messages: [
        defineMessage("expression.error", `${holds} IS NULL`)`${subject} raises an error in ${argument.trim()}`,
        defineMessage("expression")`${subject} breaks the rule ${argument.trim()}`,
      ],
    };
  },
  guidance: {
    meaning: "The row breaks a rule that the contract states in SQL, usually between two of its columns.",
    why: "Each value may look fine alone, so nothing downstream would notice.",
    release: "When the row is a real exception to the rule.",
    fix: "When the source shows which of the values is the wrong one.",
    reject: "When you cannot tell which is wrong.",
  },
});

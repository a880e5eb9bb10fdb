import { z } from "zod";
import type { Column } from "@/lib/contract/contract";
import { COLUMN_TYPES, type ColumnType, NUMERIC_TYPES } from "@/lib/contract/vocabulary";
import { getUnit } from "@/lib/intake/number-affixes";
import { counted, listed } from "@/lib/words";
import { defineMessage } from "../failure-message";
import { ownColumn } from "../fragments";
import { rowKind } from "../kind";
import { buildNumberMessages } from "../number-messages";

const NOUNS: Record<ColumnType, string> = {
  string: "text",
  integer: "a whole number",
  number: "a number",
  decimal: "a decimal",
  boolean: "true or false",
  date: "a date",
  timestamp: "a date and time",
};

function expected({ type, scale, format, fallback_formats = [], true_values, false_values }: Column): string {
  if (type === "decimal") return `a decimal with at most ${counted(scale ?? 2, "place")}`;
  if (true_values || false_values) return listed([...(true_values ?? ["true"]), ...(false_values ?? ["false"])], "or");
  return format ? `${NOUNS[type]} written as ${listed([format, ...fallback_formats], "or")}` : NOUNS[type];
}

export const type = rowKind({
  name: "type",
  dimension: "validity",
  argument: z.enum(COLUMN_TYPES).describe("The column's type. In checks, it only carries modifiers."),
  column: "needed",
  seesAllRows: true,
  onFail: ["quarantine", "block"],
  judgesUnreadable: true,
  mistakes(check, contract) {
    const column = ownColumn(check, contract);
    return column.type === check.argument
      ? []
      : [`${column.name} is declared as ${column.type}. Write type: ${column.type} here, or change the column.`];
  },
  rule: ({ column, argument }) => `${column} is ${NOUNS[argument]}.`,
  sql(_, scope) {
    const cell = scope.cell();
    const { timezone } = scope.reading;
    const skipped =
      cell.column.type === "timestamp" && timezone !== "UTC" ? `, or is one that clocks in ${timezone} skip` : "";
    const unit = getUnit(cell.column);
    const expectedText = expected(cell.column) + (unit ? ` in ${unit}` : "");
    const isNumeric = NUMERIC_TYPES.includes(cell.column.type);
    return {
      fails: cell.unreadable,
      messages: [
        ...(isNumeric ? buildNumberMessages(cell, expectedText, scope.dialect) : []),
        defineMessage("type")`${cell} is not ${expectedText}${skipped}`,
      ],
    };
  },
  guidance: {
    meaning: "The value cannot be read as the column's type: a unit after a number, a date that does not exist.",
    why: "Downstream it would become an error or, worse, an empty value.",
    release: "Never: the value has no typed form.",
    fix: "When it is clear what was meant. Look for a suggestion, and fix the whole cause at once.",
    reject: "When it is not clear. If most of the column fails, the sender has changed the format: ask them.",
  },
});

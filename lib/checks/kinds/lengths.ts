import { wholeNumber } from "@/lib/contract/quantities";
import { asText } from "@/lib/sql/phrase";
import { counted } from "@/lib/words";
import { defineMessage } from "../failure-message";
import { type RowKind, rowKind } from "../kind";

const length = (name: string, fails: string, words: string): RowKind<number> =>
  rowKind({
    name,
    dimension: "validity",
    argument: wholeNumber.describe(`The value has ${words} this many characters.`),
    column: "needed",
    types: ["string"],
    mistakes: ({ column, argument, where }, contract) =>
      contract.checks
        .filter((other) => name === "min_length" && other.kind === "max_length" && other.column === column)
        .filter((other) => other.where?.text === where?.text && Number(other.argument) < argument)
        .map((other) => `min_length ${argument} is above max_length ${other.argument}. Swap them.`),
    rule: ({ column, argument }) => `${column} has ${words} ${counted(argument, "character")}.`,
    sql({ argument }, scope) {
      const cell = scope.cell();
      const characters = `length(${cell.value})`;
      return {
        fails: `${characters} ${fails} ${argument}`,
        messages: [
          defineMessage(
            name,
          )`${cell} has length ${{ sql: asText(characters), column: cell.column.name }} and must have ${words} ${counted(argument, "character")}`,
        ],
      };
    },
    guidance: {
      meaning: "The text is shorter or longer than the contract allows.",
      why: "Too long, and a database may cut it or refuse the load. Too short, and something has been lost.",
      release: "When the value is right and downstream has room for it.",
      fix: "When it is padding, or a leading zero that a spreadsheet dropped.",
      reject: "When the text was cut off or belongs in another column.",
    },
  });

export const lengths: RowKind<number>[] = [length("min_length", "<", "at least"), length("max_length", ">", "at most")];

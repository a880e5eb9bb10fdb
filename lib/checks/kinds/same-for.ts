import { names } from "@/lib/contract/quantities";
import { asText, cutShort } from "@/lib/sql/phrase";
import { listed } from "@/lib/words";
import { defineMessage } from "../failure-message";
import { allPresent, asKeys, keyNames, MOST_SHOWN, valuesOf } from "../fragments";
import { rowKind } from "../kind";

export const sameFor = rowKind({
  name: "same_for",
  dimension: "consistency",
  argument: names.describe("Rows that agree on these columns must agree on this one."),
  column: "needed",
  comparesRows: true,
  alsoReads: ({ argument }) => argument,
  mistakes: ({ column, argument }) =>
    argument.some((name) => name === column)
      ? [`${column} is always the same for itself. Take it out of the list.`]
      : [],
  rule: ({ column, argument }) => `Rows with the same ${listed(argument)} have the same ${column}.`,
  sql({ argument: on }, scope) {
    const cell = scope.cell();
    const group = on.map((name) => scope.cell(name));
    const values = valuesOf(group);
    const keys = keyNames(on).join(", ");
    const present = allPresent([cell.value, ...values]);
    const [usual, most, members] = [scope.field("usual"), scope.field("most"), scope.field("members")];
    const split = `${most} * 2 <= ${members}`;
    const groupSize = { sql: asText(members), column: null };
    const majorityValue = { sql: cutShort(cell.spell(usual), MOST_SHOWN), column: cell.column.name };
    return {
      lookup: {
        on,
        frozen: false,
        query: `SELECT ${keys}, max_by(held, times) AS usual, max(times) AS most, sum(times) AS members
          FROM (SELECT ${asKeys(values).join(", ")}, ${cell.value} AS held, count(*) AS times FROM ${scope.peers(on)}
            WHERE ${present} GROUP BY ${[...values, cell.value].join(", ")})
          GROUP BY ${keys} HAVING sum(times) > 1`,
      },
      unjudged: `${present} AND ${members} IS NULL`,
      fails: `${present} AND (${split} OR ${cell.value} <> ${usual})`,
      messages: [
        defineMessage("same_for.no_majority", split)`${cell}, and the ${groupSize} rows with ${group} do not agree`,
        defineMessage(
          "same_for",
        )`${cell}, but ${{ sql: asText(most), column: null }} of the ${groupSize} rows with ${group} have ${majorityValue}`,
      ],
    };
  },
  guidance: {
    meaning:
      "Rows that describe the same thing disagree about it. The minority is held, or the whole group if it is split.",
    why: "The same thing would be reported under two names, depending on which row is read.",
    release: "When the value really changed between the rows.",
    fix: "When the rest of the group has the right value. The suggestion takes it from them.",
    reject: "When the row belongs to another group and nobody can say which.",
  },
});

import { z } from "zod";
import type { Check } from "@/lib/contract/contract";
import { text } from "@/lib/contract/quantities";
import { asText } from "@/lib/sql/phrase";
import type { Sql } from "@/lib/sql/quote";
import { listed } from "@/lib/words";
import { defineMessage } from "../failure-message";
import { allPresent, asKeys, keyNames, valuesOf } from "../fragments";
import { rowKind } from "../kind";

type Argument = boolean | string[];

const columns = ({ argument, column }: Check<Argument>): string[] =>
  Array.isArray(argument) ? argument : column === null ? [] : [column];

export const unique = rowKind<Argument>({
  name: "unique",
  dimension: "uniqueness",
  argument: z
    .union([z.boolean(), z.array(text).min(1)], { error: "Expected true, or a list of columns." })
    .describe("Every row that shares its value, or its values in the listed columns, with another fails."),
  column: "optional",
  comparesRows: true,
  columns,
  mistakes({ argument, column }) {
    if (Array.isArray(argument) === (column === null)) return [];
    return ["Write either unique: true with a column, or unique: [a, b] in checks without one."];
  },
  rule: (check) =>
    `No two rows have the same ${listed(columns(check))}${check.acrossRuns ? ", in this run or another" : ""}.`,
  sql(check, scope) {
    const on = columns(check);
    const cells = on.map((name) => scope.cell(name));
    const values = valuesOf(cells);
    const keys = keyNames(on).join(", ");
    const otherRuns = scope.otherRuns(on);
    const withOtherRuns = (select: (from: Sql, isHere: number) => Sql, here: Sql): Sql =>
      `(${select(here, 1)}${otherRuns ? ` UNION ALL ${select(otherRuns, 0)}` : ""})`;
    const present = (columns: Sql[], from: Sql): Sql =>
      `SELECT ${columns.join(", ")} FROM ${from} WHERE ${allPresent(values)}`;
    const copies = scope.field("copies");
    return {
      screen: `${allPresent(values)} AND ${scope.dialect.mayRepeat(
        values,
        withOtherRuns((from) => present(values, from), scope.file()),
      )}`,
      lookup: {
        on,
        frozen: false,
        query: `SELECT ${keys}, sum(here) AS copies
          FROM ${withOtherRuns((from, isHere) => present([...asKeys(values), `${isHere} AS here`], from), scope.peers(on, { cleanRowsAreAlone: true }))}
          GROUP BY ${keys} HAVING count(*) > 1 AND sum(here) > 0`,
      },
      fails: `${copies} IS NOT NULL`,
      messages: [
        defineMessage("unique", `${copies} > 1`)`${cells} appears in ${{ sql: asText(copies), column: null }} rows`,
        defineMessage("unique.other_run")`${cells} was already accepted in another run`,
      ],
    };
  },
  guidance: {
    meaning: "Several rows have the same key. Every copy is held, because nothing says which is the real one.",
    why: "A repeated row is counted twice: in revenue, in stock, in every join.",
    release:
      "Compare the copies side by side, keep the right one and reject the rest. Release all only if they are separate events.",
    fix: "When two different records were given one key and the source tells you the right key.",
    reject: "The extra copies of a row that was sent again.",
  },
});

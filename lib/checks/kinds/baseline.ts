import { z } from "zod";
import type { Amount, Check } from "@/lib/contract/contract";
import { amount, formatAmount, names } from "@/lib/contract/quantities";
import { NUMERIC_TYPES } from "@/lib/contract/vocabulary";
import { asText, joinedBy, numberText, phrase } from "@/lib/sql/phrase";
import { literal, type Sql } from "@/lib/sql/quote";
import { valueAt } from "@/lib/sql/rows";
import { listed } from "@/lib/words";
import { defineMessage } from "../failure-message";
import { allPresent, asKeys, keyNames, referenceMistakes, splitReference, valuesOf } from "../fragments";
import { rowKind, type Scope } from "../kind";

interface Baseline {
  by: string[];
  from: string;
  within: Amount;
}

const MEDIANS = new Map([
  ["file", "this file's median"],
  ["history", "the median of earlier runs"],
]);

function sourceName(from: string): string {
  const column = splitReference(from)[1].replaceAll("_", " ");
  return MEDIANS.get(from) ?? `the ${/^reference\b/i.test(column) ? "" : "reference "}${column}`;
}

/** Each key's `expected` value, and the `rival` that differs from it if a reference gives two. */
function expectedValues({ argument: { by, from } }: Check<Baseline>, scope: Scope): Sql {
  const cells = by.map((name) => scope.cell(name));
  if (MEDIANS.has(from)) {
    const [keys, { value }] = [valuesOf(cells), scope.cell()];
    const rows = `(SELECT * FROM ${from === "file" ? scope.file() : scope.history()} WHERE ${allPresent([...keys, value])})`;
    return `SELECT *, median AS expected, median AS rival FROM ${scope.dialect.medians(keys, `CAST(${value} AS DOUBLE)`, rows)}`;
  }
  const [name, column] = splitReference(from);
  const reference = scope.reference(name, [...cells.map((cell) => cell.column), { name: column, type: "number" }]);
  const [keys, value] = [by.map((_, at) => valueAt(at)), valueAt(by.length)];
  return `SELECT ${[...asKeys(keys), `min(${value}) AS expected, max(${value}) AS rival`].join(", ")}
    FROM ${reference} WHERE ${allPresent([...keys, value])} ${keys.length > 0 ? `GROUP BY ${keys.join(", ")}` : "HAVING count(*) > 0"}`;
}

export const baseline = rowKind<Baseline>({
  name: "baseline",
  dimension: "accuracy",
  argument: z
    .strictObject({
      by: names.default([]).describe("The key columns. A reference has them under the same names."),
      from: z.string().regex(/^(file|history|[^.]+\..+)$/, "Expected name.column, history or file."),
      within: amount.describe("A share such as 50%, or an amount."),
    })
    .describe("The value is near the reference value, or the median, of its key."),
  column: "needed",
  types: NUMERIC_TYPES,
  alsoReads: ({ argument }) => argument.by,
  mistakes: ({ argument: { from } }, contract) =>
    MEDIANS.has(from) ? [] : referenceMistakes(splitReference(from)[0], contract),
  rule: ({ column, argument: { by, from, within } }) =>
    `${column} is within ${formatAmount(within)} of ${sourceName(from)}${by.length > 0 ? ` for its ${listed(by)}` : ""}.`,
  sql(check, scope) {
    const { by, from, within } = check.argument;
    const cell = scope.cell();
    const keys = keyNames(by);
    const slack = `CAST('${within.value}' AS DOUBLE)${within.percent ? " * abs(expected) / 100" : ""}`;
    // Doubles would fail 1.8 against 1.2 at exactly 50%. Rounded to 15 digits, a bound is the double of its decimal.
    const places = `CAST(14 - floor(log10(greatest(abs(expected) + ${slack}, 1e-8))) AS INTEGER)`;
    const decimal = (value: Sql): Sql => `round(${value}, ${places})`;
    const value = `CAST(${cell.value} AS DOUBLE)`;
    const expected = scope.field("expected");
    const gap = `abs(${value} - ${expected})`;
    const share = `${gap} / abs(${expected})`;
    const distance = `CASE WHEN ${expected} = 0 OR ${!within.percent} THEN ${numberText(`round(${gap}, 9)`)}
      WHEN ${share} >= 1 THEN ${phrase`${scope.dialect.fixed(share, 1)}x`} ELSE ${phrase`${scope.dialect.fixed(`100 * ${share}`, 1)}%`} END`;
    const key = by.length > 0 ? joinedBy(", ", keys.map(asText)) : "'the whole file'";
    return {
      lookup: {
        on: by,
        frozen: true,
        query: `SELECT ${[...keys, `${decimal("expected")} AS expected`].join(", ")}, rival <> expected AS contested,
          ${decimal(`expected - ${slack}`)} AS lowest, ${decimal(`expected + ${slack}`)} AS highest
          FROM (${expectedValues(check, scope)})`,
        ifEmpty:
          from === "history"
            ? "There are no earlier accepted rows to compare with yet."
            : "There is no value to compare with.",
        stops: {
          when: "contested",
          message: phrase`The reference ${literal(splitReference(from)[0])} has two different values of ${literal(splitReference(from)[1])} for ${key}. Keep one.`,
        },
      },
      unjudged: `${cell.value} IS NOT NULL AND ${expected} IS NULL`,
      fails: `${value} NOT BETWEEN ${scope.field("lowest")} AND ${scope.field("highest")}`,
      messages: [
        defineMessage(
          "baseline",
        )`${cell} is ${{ sql: distance, column: check.column }} away from ${sourceName(from)} ${{ sql: numberText(expected), column: check.column }}`,
      ],
    };
  },
  guidance: {
    meaning: "The value is far from what is usual for its key.",
    why: "It passes every other check, and one such value can outweigh a day of right ones.",
    release: "When the change is real, such as a new price. Then have the reference updated.",
    fix: "When it is off by ten, a hundred or a unit, and the source confirms it.",
    reject: "When nobody can confirm the value.",
  },
});

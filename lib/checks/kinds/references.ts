import { z } from "zod";
import type { Check } from "@/lib/contract/contract";
import { text } from "@/lib/contract/quantities";
import { valueAt } from "@/lib/sql/rows";
import { listed } from "@/lib/words";
import { defineMessage } from "../failure-message";
import { allPresent, asKeys, referenceMistakes, splitReference, valuesOf } from "../fragments";
import { rowKind } from "../kind";

interface Link {
  columns: string[];
  to: string;
  keys: string[];
}

const FORMS = "Write references: name.column with a column, or references: {columns, to, keys} in checks without one.";

function linkOf({ argument, column }: Check<string | Link>): Link {
  if (typeof argument !== "string") return argument;
  const [to, key] = splitReference(argument);
  return { columns: column === null ? [] : [column], to, keys: [key] };
}

export const references = rowKind<string | Link>({
  name: "references",
  dimension: "consistency",
  argument: z
    .union(
      [
        z.string().regex(/^[^.]+\..+$/, FORMS),
        z.strictObject({ columns: z.array(text).min(1), to: text, keys: z.array(text).min(1) }),
      ],
      { error: FORMS },
    )
    .describe("The value is a key in a reference file: name.column, or {columns, to, keys}."),
  column: "optional",
  columns: (check) => linkOf(check).columns,
  mistakes(check, contract) {
    const { columns, to, keys } = linkOf(check);
    if ((typeof check.argument === "string") === (check.column === null)) return [FORMS];
    if (columns.length !== keys.length) return ["columns and keys must be lists of the same length."];
    return referenceMistakes(to, contract);
  },
  rule(check) {
    const { columns, to, keys } = linkOf(check);
    return `${listed(columns)} ${columns.length === 1 ? "is" : "are"} in ${to} (${keys.join(", ")}).`;
  },
  sql(check, scope) {
    const { columns, to, keys } = linkOf(check);
    const cells = columns.map((name) => scope.cell(name));
    const reference = scope.reference(
      to,
      cells.map(({ column }, at) => ({ ...column, name: keys[at] ?? "" })),
    );
    const values = keys.map((_, at) => valueAt(at));
    return {
      lookup: {
        on: columns,
        frozen: true,
        query: `SELECT DISTINCT ${asKeys(values).join(", ")} FROM ${reference} WHERE ${allPresent(values)}`,
      },
      fails: `${allPresent(valuesOf(cells))} AND ${scope.field("key0")} IS NULL`,
      messages: [defineMessage("references")`${cells} is not in ${to}`],
    };
  },
  guidance: {
    meaning: "The key is not in the reference file that this run used.",
    why: "A join downstream would drop the row, or show it with no name.",
    release: "When the key is real and the reference is late. Better: update the reference, then recheck the run.",
    fix: "When it is a mistyped key and only one real key can be meant.",
    reject: "When the owner of the reference does not know the key.",
  },
});

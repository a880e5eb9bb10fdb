import { z } from "zod";
import type { Reading } from "@/lib/intake/reading";
import { isInFile } from "@/lib/intake/reading";
import { literal } from "@/lib/sql/quote";
import { MALFORMED } from "@/lib/sql/rows";
import { counted } from "@/lib/words";
import { defineMessage, type FailureMessage } from "../failure-message";
import { rowKind } from "../kind";

const UNSPLIT = defineMessage(
  "structure",
)`The record cannot be split into the file's columns: look for a stray or missing separator, quote, bracket or line break`;

/** The cells of a delimited record can be counted where it has no quote. */
function listMessages({ settled, columns }: Reading): FailureMessage[] {
  if (!settled?.delimiter || !columns.every(isInFile)) return [UNSPLIT];
  const cellCount = `len(string_split(${MALFORMED}, ${literal(settled.delimiter)}))`;
  const found = { sql: `CASE ${cellCount} WHEN 1 THEN '1 cell' ELSE ${cellCount} || ' cells' END`, column: null };
  const hasWrongCount = `NOT contains(${MALFORMED}, '"') AND ${cellCount} <> ${columns.length}`;
  return [
    defineMessage(
      "structure.cell_count",
      hasWrongCount,
    )`The record has ${found}, and the file has ${counted(columns.length, "column")}`,
    defineMessage(
      "structure.not_data",
      `NOT contains(${MALFORMED}, '"')`,
    )`The record does not fit the table: it is a repeated header, a line of dashes, a total, a footer, or a row below a header in another order`,
    UNSPLIT,
  ];
}

export const structure = rowKind({
  name: "structure",
  dimension: "validity",
  argument: z.literal(true).describe("Always on. List it only to give it modifiers."),
  column: "none",
  seesAllRows: true,
  onFail: ["quarantine", "block"],
  judgesUnreadable: true,
  rule: () => "Every record splits into the header's columns.",
  sql: (_, { reading }) => ({ fails: `${MALFORMED} IS NOT NULL`, value: MALFORMED, messages: listMessages(reading) }),
  guidance: {
    meaning:
      "The record has more or fewer cells than the header, or a quote that is never closed, or it is a repeated header, a line of dashes or a total.",
    why: "Its values may sit under the wrong columns, so none of them can be trusted.",
    release: "Never: the row has no values until someone sets them.",
    fix: "When the raw text shows what was meant. Set every column.",
    reject: "When it is a footer, a total or a fragment. If it swallowed other rows, ask for a resend.",
  },
});

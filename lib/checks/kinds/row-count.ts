import { z } from "zod";
import { wholeNumber } from "@/lib/contract/quantities";
import { counted, formatCount } from "@/lib/words";
import { fileKind, finding } from "../kind";

export const rowCount = fileKind({
  name: "row_count",
  dimension: "completeness",
  argument: z
    .strictObject({ min: wholeNumber.default(1), max: wholeNumber.optional() })
    .describe("How many rows the file has. Always on: min is 1 unless set."),
  column: "none",
  mistakes: ({ argument: { min, max } }) =>
    max !== undefined && min > max ? [`min ${min} is above max ${max}. Swap them.`] : [],
  rule: ({ argument: { min, max } }, inputType) =>
    max === undefined
      ? `The ${inputType} has at least ${counted(min, "row")}.`
      : `The ${inputType} has ${formatCount(min)} to ${counted(max, "row")}.`,
  async judge({ argument: { min, max = Number.POSITIVE_INFINITY }, where }, file, scope) {
    const rows = where
      ? (await file.one(`SELECT count(*) AS n FROM ${scope.file()}`, z.object({ n: z.number() }))).n
      : file.total;
    const miss = rows < min ? `, fewer than ${formatCount(min)}` : rows > max ? `, more than ${formatCount(max)}` : "";
    return finding(
      miss !== "",
      `The ${file.inputType} has ${counted(rows, "row")}${where ? ` where ${where.text}` : ""}${miss}.`,
    );
  },
  guidance: {
    meaning: "The file has fewer or more rows than the contract expects.",
    why: "A cut-off download or a doubled export is a valid file, and every row in it may pass.",
    release: "Unblock the run when the sender confirms the count, as on a holiday.",
    fix: "If the range is out of date, change the contract and check the file again.",
    reject: "Otherwise ask for a resend, and check it as replacing this run.",
  },
});

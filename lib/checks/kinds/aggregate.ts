import { z } from "zod";
import { conditionColumns } from "@/lib/contract/contract";
import { isLazaretError } from "@/lib/errors";
import { fileKind, finding } from "../kind";

export const aggregate = fileKind({
  name: "aggregate",
  dimension: "accuracy",
  argument: z.string().describe("A SQL condition over the whole file, such as a control total."),
  column: "optional",
  needsId: true,
  condition: "file",
  columns: ({ condition }) => conditionColumns(condition),
  rule: ({ argument }, inputType) => `${argument.trim()} holds for the ${inputType}.`,
  async judge({ argument, condition }, file, scope) {
    const query = `SELECT coalesce(${scope.condition(condition)}, true) AS holds, count(*) FROM ${scope.file()}`;
    try {
      const { holds } = await file.one(query, z.object({ holds: z.boolean() }));
      return finding(!holds, holds ? null : `${argument.trim()} does not hold.`);
    } catch (error) {
      if (isLazaretError(error)) throw error;
      // The engine's message may quote a cell, which a report must not.
      return finding(true, `${argument.trim()} raises an error on this ${file.inputType}'s values.`);
    }
  },
  guidance: {
    meaning: "A condition over the whole file, such as a control total, is false.",
    why: "Rows are missing, doubled or wrong, although each may pass on its own.",
    release: "Unblock the run when the difference is explained, for example by an unreadable value that is now fixed.",
    fix: "Look first at the quarantined rows: an unreadable value is left out of a sum.",
    reject: "Otherwise ask for a resend, and check it as replacing this run.",
  },
});

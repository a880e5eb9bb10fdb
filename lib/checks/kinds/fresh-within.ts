import { z } from "zod";
import { duration, formatDuration } from "@/lib/contract/quantities";
import { TIME_TYPES } from "@/lib/contract/vocabulary";
import { asText } from "@/lib/sql/phrase";
import { formatSpan } from "@/lib/words";
import { fileKind, finding } from "../kind";

export const freshWithin = fileKind({
  name: "fresh_within",
  dimension: "freshness",
  argument: duration.describe("The newest value that is not after the run's time is at most this old."),
  column: "needed",
  types: TIME_TYPES,
  onFail: ["warn", "block"],
  rule: ({ column, argument }) => `The newest ${column} is at most ${formatDuration(argument)} old.`,
  async judge({ argument, column }, file, scope) {
    const cell = scope.cell();
    const latest = `max(${cell.value})`;
    const instant = cell.column.type === "date" ? scope.startOfDay(asText(latest)) : latest;
    const { newest } = await file.one(
      `SELECT ${scope.dialect.epochMilliseconds(instant)} AS newest FROM ${scope.file()} WHERE ${cell.value} <= ${cell.constant("now")}`,
      z.object({ newest: z.number().nullable() }),
    );
    if (newest === null) return finding(true, `The ${file.inputType} has no ${column} that is not in the future.`);
    const age = file.now.getTime() - newest;
    return finding(age > argument, `The ${file.inputType} is ${formatSpan(age)} old.`);
  },
  guidance: {
    meaning: "Even the newest row is older than the contract allows. No single row is at fault.",
    why: "Dashboards would show old figures as today's.",
    release: "Nothing to do when it is a known backfill or the source was closed.",
    fix: "Check that the export job ran and that its clock and time zone are right.",
    reject: "If an old file was sent again, ask for the current one.",
  },
});

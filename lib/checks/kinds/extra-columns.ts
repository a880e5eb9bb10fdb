import { z } from "zod";
import { listed } from "@/lib/words";
import { fileKind, finding } from "../kind";

export const extraColumns = fileKind({
  name: "extra_columns",
  dimension: "validity",
  argument: z.literal(true).describe("What extra_columns: warn or block turns on. List it only to give it modifiers."),
  column: "none",
  seesAllRows: true,
  rule: (_, inputType) => `The ${inputType} has no column that the contract does not declare.`,
  judge(_, { reading }) {
    const extra = reading.columns.filter(({ source }) => source === "extra").map(({ name }) => name);
    return finding(extra.length > 0, extra.length > 0 ? `The contract does not declare ${listed(extra)}.` : null);
  },
  guidance: {
    meaning: "The file has a column that the contract does not declare.",
    why: "Nothing checks it, and it may hold data that should not go downstream.",
    release: "Unblock the run once you know what the column holds and that it may go on.",
    fix: "If the column is there to stay, declare it in the contract.",
    reject: "If it should not have been sent, ask for a resend without it and purge this run.",
  },
});

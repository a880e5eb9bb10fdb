import { z } from "zod";
import { listed } from "@/lib/words";
import { fileKind, finding } from "../kind";

export const columns = fileKind({
  name: "columns",
  dimension: "completeness",
  argument: z.literal(true).describe("Always on. List it only to give it modifiers."),
  column: "none",
  seesAllRows: true,
  onFail: ["block"],
  rule: (_, inputType) => `The ${inputType} has every declared column, once.`,
  judge(_, { reading, inputType }) {
    const named = (source: string): string[] =>
      reading.columns.filter((column) => column.source === source).map(({ name }) => name);
    const [absent, ambiguous] = [named("absent"), named("ambiguous")];
    const problems = [
      absent.length > 0 && `The ${inputType} has no column ${listed(absent, "or")}.`,
      ambiguous.length > 0 && `More than one header could be ${listed(ambiguous)}.`,
    ].filter(Boolean);
    return finding(problems.length > 0, problems.join(" ") || null);
  },
  guidance: {
    meaning: "A declared column is absent, or two headers could be it.",
    why: "Its checks cannot run, and every row would go on with the column empty.",
    release: "Never: such a run cannot be unblocked.",
    fix: "If the sender renamed the column for good, change the contract and check the file again.",
    reject: "Otherwise ask for a resend, and check it as replacing this run.",
  },
});

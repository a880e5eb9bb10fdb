import { z } from "zod";
import { NUMERIC_TYPES } from "@/lib/contract/vocabulary";
import { numberText } from "@/lib/sql/phrase";
import { defineMessage } from "../failure-message";
import { rowKind } from "../kind";

/** Makes the median absolute deviation of normal data equal its standard deviation. */
const SCALE = "1.4826e0";

export const outlier = rowKind({
  name: "outlier",
  dimension: "accuracy",
  argument: z.coerce
    .number<number>("Expected a number, such as 6.")
    .positive()
    .describe("How many scaled median absolute deviations a value may be from the median."),
  column: "needed",
  types: NUMERIC_TYPES,
  rule: ({ column, argument }) => `${column} is within ${argument} robust deviations of its median.`,
  sql({ argument, column }, scope) {
    const cell = scope.cell();
    const { medians, fixed } = scope.dialect;
    const value = `CAST(${cell.value} AS DOUBLE)`;
    const deviations = `abs(${value} - ${scope.field("middle")}) / ${scope.field("spread")}`;
    const values = `(SELECT ${value} AS judged FROM ${scope.file()} WHERE ${cell.value} IS NOT NULL)`;
    const median = numberText(`round(${scope.field("middle")}, 9)`);
    return {
      lookup: {
        on: [],
        frozen: true,
        query: `WITH centre AS (SELECT median AS middle FROM ${medians([], "judged", values)})
          SELECT middle, ${SCALE} * median AS spread
          FROM centre CROSS JOIN ${medians([], "abs(judged - middle)", `${values} CROSS JOIN centre`)} WHERE median > 0`,
        ifEmpty: "Half or more of the values are the same, or there are none, so there is no spread to measure by.",
      },
      fails: `${deviations} > ${argument}`,
      messages: [
        defineMessage(
          "outlier",
        )`${cell} is ${{ sql: fixed(deviations, 1), column }} deviations from the median ${{ sql: median, column }}`,
      ],
    };
  },
  guidance: {
    meaning: "The value is far outside the spread of the rest of its column in this file.",
    why: "Extreme values are often a wrong unit, and they dominate sums and averages.",
    release: "When it is rare but real, such as a bulk order.",
    fix: "When it is in another unit or has a slipped decimal point.",
    reject: "When it is a sensor fault or a test.",
  },
});

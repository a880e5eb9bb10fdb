import { cellOf } from "@/lib/checks/scope";
import { NUMERIC_TYPES } from "@/lib/contract/vocabulary";
import { readText } from "@/lib/intake/cell-sql";
import { getUnit } from "@/lib/intake/number-affixes";
import { numberText, phrase } from "@/lib/sql/phrase";
import { literal, literals, type Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { settingOf } from "../../held-checks";
import { surveyRange, surveyUnits, takenApart } from "../amounts";
import { byText, type Failing, fails, quoted, type Source } from "../source";
import { UNITS, unitInName, wordsOf } from "../units";

const fits = (number: Sql): Sql => `coalesce(${number} = 0 OR abs(${number}) BETWEEN low AND high, false)`;

/** `3 pcs` is 3, `€1,50` is 1.50, and `12%` is 12 or 0.12, as the column's other values say. */
export const numberSpelling: Source = async (failing) => {
  const { column, cell, run } = failing;
  if (!NUMERIC_TYPES.includes(column.type) || !fails(failing, "type")) return [];
  const range = await surveyRange(failing);
  const units = await surveyUnits(failing, range);
  const named = unitInName(column.name);
  const ownUnit = getUnit(column);
  const ownSpelling = ownUnit?.toLowerCase() ?? "";
  const ownUnitName = UNITS.find(({ spelling }) => spelling === ownSpelling)?.name ?? ownSpelling;
  const currency = currencyOfRow(failing);

  // `1,200` has two readings. The column's own mark wins, unless the other values side with the other.
  const byOwnMark = `own IS NOT NULL AND (other IS NULL OR other = own OR (own_typed IS NOT NULL AND (other_typed IS NULL OR ${fits("own")} OR NOT ${fits("other")})))`;
  const numbers = (
    texts: Sql,
  ): Sql => `(SELECT *, CASE WHEN ${byOwnMark} THEN own_typed WHEN own IS NULL OR (${fits("other")} AND NOT ${fits("own")}) THEN other_typed END AS typed,
      CASE WHEN ${byOwnMark} OR NOT ${fits("other")} THEN coalesce(own, other) ELSE other END AS amount
    FROM ${takenApart(failing, texts)} LEFT JOIN ${units} USING (unit), ${range})`;
  const among = phrase`the column's other values, which are around ${numberText("round(typical, 4)")}`;
  const hundredth = readText(
    { ...run.record.reading, missing: [] },
    { ...column, mark: "." },
    "printf('%.15g', amount / 100)",
  );
  // A baseline will judge the amount far better than the column's range can.
  const hasBaseline = failing.own.some(({ check }) => check.kind === "baseline");
  // A run that left its clean rows on a cluster may have other values that cannot be seen from here.
  const hasNoOthers = run.record.lake ? "false" : "typical IS NULL";
  const isOnlyUnit = `is_the_columns AND (${hasBaseline} OR ${hasNoOthers} OR ${fits("amount")})`;
  const unit = quoted("written");

  /** The first that applies decides. */
  const cases: [when: Sql | false, value: Sql, certain: Sql, evidence: Sql][] = [
    ["unit = '' AND by_convention", "typed", "false", literal("Accounts write a negative number this way.")],
    [
      "unit = ''",
      "typed",
      "own IS NULL OR other IS NULL OR own = other",
      phrase`${quoted("trim(text)")} is this number, written with other marks than the column's.`,
    ],
    // Not certain, because case can change a unit's size, as in mW and MW.
    [
      ownUnit !== undefined && `unit = ${literal(ownUnitName)}`,
      "typed",
      "false",
      phrase`${unit} is another spelling of the column's unit.`,
    ],
    [ownUnit !== undefined && "true", "NULL", "false", "NULL"],
    [
      `family = 'share' AND factor = 1 AND ${fits("amount")}`,
      "typed",
      "false",
      phrase`Without the %, it is like ${among}.`,
    ],
    [
      `family = 'share' AND factor < 1 AND ${fits("amount / 100")}`,
      hundredth,
      "false",
      phrase`As a fraction, it is like ${among}.`,
    ],
    ["family IN ('share', 'multiple')", "NULL", "false", "NULL"],
    [
      named !== undefined && `unit = ${literal(named.name)}`,
      "typed",
      "true",
      phrase`${unit} is the unit in the column's name.`,
    ],
    [named !== undefined && "family IS NOT NULL", "NULL", "false", "NULL"],
    ["family = 'count'", "typed", "true", phrase`${unit} only counts, so the number stands alone.`],
    [currency !== null && "family = 'money'", "NULL", "false", "NULL"],
    [
      `family IS NOT NULL AND ${isOnlyUnit} AND typical IS NULL`,
      "typed",
      "false",
      phrase`${unit} is the only such unit in the column.`,
    ],
    [`family IS NOT NULL AND ${isOnlyUnit}`, "typed", "false", phrase`Without ${unit}, it is like ${among}.`],
    [
      `family IS NULL AND rtrim(unit, 's') IN (${literals([
        "",
        ...wordsOf(column.name)
          .filter((word) => word.length > 2)
          .map((word) => word.replace(/s+$/, "")),
      ])}) AND ${fits("amount")}`,
      "typed",
      "false",
      phrase`${unit} is what the column's name says that it counts.`,
    ],
  ];
  const decided = (part: 1 | 2 | 3): Sql =>
    `CASE ${cases.map((one) => (one[0] ? `WHEN ${one[0]} THEN ${one[part]}` : "")).join(" ")} END`;
  const byUnit = byText(
    failing,
    (texts) => `SELECT text, ${cell.spell("number")} AS value, certain, evidence FROM (
      SELECT text, ${decided(1)} AS number, ${decided(2)} AS certain, ${decided(3)} AS evidence FROM ${numbers(texts)}) WHERE number IS NOT NULL`,
  );
  if (currency === null || named || column.unit) return [byUnit];
  return [
    byUnit,
    `SELECT ${ROW}, ${cell.spell("typed")} AS value, true AS certain, ${phrase`${unit} is the row's own currency.`} AS evidence
    FROM ${failing.rows} JOIN ${numbers(`(SELECT DISTINCT ${cell.text} AS text FROM ${failing.rows})`)} ON text = ${cell.text}
    WHERE typed IS NOT NULL AND family = 'money' AND unit = lower(trim(${currency}))`,
  ];
};

/** The value of the one column that says which currency a row is in. */
function currencyOfRow({ run }: Failing): Sql | null {
  const columns = run.record.reading.columns.filter(
    ({ name, type }) => type === "string" && wordsOf(name).some((word) => word === "currency" || word === "ccy"),
  );
  return columns.length === 1 && columns[0] ? cellOf(settingOf(run), columns[0].name).value : null;
}

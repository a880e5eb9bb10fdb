import { exportText, fromExportText } from "@/lib/intake/cell-sql";
import { OFFSET, trimmed } from "@/lib/intake/spellings";
import { anyOf, literal, type Sql } from "@/lib/sql/quote";
import type { Bench } from "../projections";
import { addAggregates, addColumns, type ImportedColumn, switchOnTypedColumn } from "./parse-cells";
import {
  countIntegerDigits,
  countSignificantDigits,
  DATE_ORDERS,
  isEncodingDamage,
  isRoundedNumber,
  isSameInstant,
  isSameNumber,
  isScientific,
  matchPattern,
  parseBoolean,
  SPREADSHEET_PRECISION,
  YEAR_LAST_DATE,
} from "./text-sql";

type Rule = [condition: Sql, result: string];

const buildCase = (rules: Rule[]): Sql =>
  `CASE ${rules.map(([condition, result]) => `WHEN ${condition} THEN ${literal(result)}`).join(" ")} END`;

const IS_TEMPORAL = "type IN ('date', 'timestamp')";
const MONTH_NAME = "(?:jan|feb|m[aä]r|mrz|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])";
const ERROR_VALUE = "^(?:#(?:NAME\\?|VALUE!|WERT!|REF!|DIV/0!|N/A|NUM!|NULL!|ERROR!|#{3,})|Err:\\d+)$";
const MOJIBAKE = "[ÂÃÄÅÐÑ][\\x{80}-\\x{bf}]|Ã[Ÿœ–„‰]|â€|\\x{fffd}";

const normalizeText = (text: Sql): Sql => `regexp_replace(nfc_normalize(${text}), '\\r\\n?', chr(10), 'g')`;
const countDigits = (text: Sql): Sql => `length(regexp_replace(${text}, '\\D', '', 'g'))`;
const listIntegers = (text: Sql): Sql => `regexp_extract_all(${text}, '[1-9]\\d*')`;
const hasOffset = (text: Sql): Sql => matchPattern(text, `:\\d\\d(?:[.,]\\d+)?${OFFSET}$`);
const compareAnyNumbers = (compare: (original: Sql, saved: Sql) => Sql): Sql =>
  anyOf([
    compare("old_point", "coalesce(new_point, new_comma)"),
    compare("old_point", "new_comma"),
    compare("old_comma", "coalesce(new_point, new_comma)"),
  ]);

/** Conditions under which the imported text has the exported value, whether or not the cell failed a check. */
const SAME_VALUE_CONDITIONS: Sql[] = [
  `${normalizeText("new_text")} IS NOT DISTINCT FROM ${normalizeText("old_text")}`,
  `type = 'number' AND ${isSameNumber("old_number", "new_number")}`,
  // One whole number that gained a separator may be an edit; several are a number format.
  `type = 'number' AND new_number IS NULL AND old_number IN (new_point, new_comma)
    AND (contains(old_number, '.') AND NOT has_failed OR greatest(comma_grouped_count, point_grouped_count) > 1)`,
  // Text that failed the `type` check and still has the same defect.
  `type = 'number' AND old_value IS NULL AND coalesce(old_point, old_comma) = coalesce(new_number, new_point)
    AND (new_value IS NULL OR (run_format_value IS NULL AND (old_point IS NULL) = (new_point IS NULL)))`,
  `${IS_TEMPORAL} AND old_value IS NULL AND run_format_value IS NULL AND ${matchPattern("old_text", YEAR_LAST_DATE)}
    AND ${listIntegers("old_text")} = ${listIntegers("new_text")}`,
  "type <> 'string' AND type <> 'number' AND new_value = old_value AND NOT has_unknown_century",
  "type = 'boolean' AND new_value IS NULL AND new_text = CASE old_value WHEN 'true' THEN '1' WHEN 'false' THEN '0' END",
  `${IS_TEMPORAL} AND ${isSameInstant("old_instant", "new_instant", "new_text")} AND NOT has_unknown_century`,
  ...DATE_ORDERS.map(
    (order) => `type <> 'boolean' AND new_instant IS NULL AND matches_${order} AND NOT has_failed
      AND column_${order} * 2 > column_day_first + column_month_first`,
  ),
  // A date without its number format is a count of days.
  `type = 'date' AND new_value IS NULL AND new_text = CAST(TRY_CAST(old_value AS DATE) - DATE '1899-12-30' AS VARCHAR)`,
  `type = 'timestamp' AND new_value IS NULL AND abs(TRY_CAST(replace(new_text, ',', '.') AS DOUBLE) * 86400
    - (epoch(TRY_CAST(old_value AS TIMESTAMPTZ)::TIMESTAMP) - epoch(DATE '1899-12-30'))) < 1`,
  `type = 'string' AND NOT has_failed AND ${trimmed("new_text")} = old_text`,
];

/** Differences that saving in a spreadsheet causes, but that could also be the correction of a cell that failed. */
const ARTIFACT_RULES: Rule[] = [
  [`type = 'number' AND ${isRoundedNumber("old_number", "new_number")}`, "rounding"],
  [`type = 'number' AND ${isScientific("old_point")} AND ${isSameNumber("old_point", "new_number")}`, "rounding"],
  [
    `${IS_TEMPORAL} AND new_instant <> old_instant AND new_instant IN (old_day_first, old_month_first) AND NOT ${matchPattern("new_text", YEAR_LAST_DATE)}`,
    "swapped_date",
  ],
  ["type <> 'string'", ""],
  [isEncodingDamage("old_text", "new_text"), "encoding"],
  [
    `${parseBoolean("old_text")} = ${parseBoolean("new_text")} AND (new_text = upper(new_text) OR NOT has_failed)`,
    "boolean",
  ],
  [
    `coalesce(new_point, new_comma) IS NOT NULL AND NOT ${matchPattern("new_text", "^[+]|\\s")} AND ${compareAnyNumbers(isSameNumber)}
      AND (${countDigits("new_text")} <= ${countDigits("old_text")} OR ${matchPattern("old_text || new_text", "[eE]")})`,
    "number",
  ],
  [`coalesce(new_point, new_comma) IS NOT NULL AND ${compareAnyNumbers(isRoundedNumber)}`, "rounding"],
  [
    `old_day_first = old_month_first AND ${isSameInstant("old_instant", "new_instant", "new_text")} OR old_day_first IS DISTINCT FROM old_month_first
      AND ${anyOf(DATE_ORDERS.map((order) => isSameInstant(`old_${order}`, `new_${order}`, "new_text")))}`,
    "date",
  ],
  [
    `${matchPattern("old_text", "^\\d\\d?:\\d\\d(?::\\d\\d)?$")} AND TRY_CAST(old_text AS TIME) = CAST(try_strptime(new_text, ['%H:%M:%S', '%H:%M', '%I:%M:%S %p', '%I:%M %p']) AS TIME)`,
    "date",
  ],
];

/** Why a changed cell cannot be applied. Each result completes the sentence `column "old" came back as "new", …`. */
const AMBIGUITY_RULES: Rule[] = [
  ["artifact = 'rounding'", "which may be a correction or a spreadsheet's rounding"],
  [
    "artifact = 'swapped_date' AND (NOT has_failed OR artifact_count > 0)",
    "which may be a correction or a spreadsheet swapping day and month",
  ],
  ["artifact = 'encoding'", "which is the same text in a wrong character encoding"],
  [
    "artifact <> '' AND artifact_count > 0",
    "which may be a correction or the reformatting that other cells of the column show",
  ],
  [
    "is_column_empty AND NOT has_failed AND emptied_count > 1",
    "and the whole column is empty. Delete the column to leave it unchanged",
  ],
  [matchPattern("new_text", ERROR_VALUE), "which is a spreadsheet's error value"],
  [
    `${matchPattern("new_text", MOJIBAKE)} AND NOT ${matchPattern("old_text", MOJIBAKE)}`,
    "which looks like text in a wrong character encoding",
  ],
  [
    "type = 'number' AND has_two_numbers AND new_number IS NULL",
    "and the file does not show whether that separator marks decimals or thousands",
  ],
  [
    `${IS_TEMPORAL} AND has_two_dates AND new_value IS NULL AND new_date IS NULL`,
    "and the file does not show whether the day or the month comes first",
  ],
  [`${IS_TEMPORAL} AND has_unknown_century`, "whose century is unknown"],
  [
    `${IS_TEMPORAL} AND has_swapped_dates AND TRY_CAST(substr(new_date, 9, 2) AS INTEGER) <= 12`,
    "but a spreadsheet swapped day and month in this column",
  ],
  [
    `type = 'timestamp' AND NOT contains(new_text, ':') AND old_instant - new_instant BETWEEN 0 AND 86400000000`,
    "which has lost its time of day",
  ],
  [
    `type = 'timestamp' AND ${hasOffset("old_text")} AND NOT ${hasOffset("new_text")}
      AND date_trunc('minute', TRY_CAST(left(old_day_first_date, 16) || ':00' AS TIMESTAMP)) = date_trunc('minute', TRY_CAST(new_date AS TIMESTAMP))`,
    "which has lost its UTC offset",
  ],
  [
    `NOT is_float AND (${matchPattern("new_number", "E[+]?0*(?:1[1-9]|[2-9]\\d)$")} AND ${matchPattern("new_text", "[eE][+]")}
      OR ${countIntegerDigits("new_number")} > ${SPREADSHEET_PRECISION} AND ${countSignificantDigits("new_number")} <= ${SPREADSHEET_PRECISION}
        AND (has_rounding OR NOT has_long_numbers))`,
    "whose last digits a spreadsheet may have dropped",
  ],
  ["type <> 'string'", ""],
  [
    `${matchPattern("new_text", "^[1-9]\\d*$")} AND length(new_text) < zero_padded_length`,
    "but a spreadsheet dropped leading zeros in this column",
  ],
  [
    "has_reformatted_dates AND coalesce(new_day_first, new_month_first) IS NOT NULL",
    "but a spreadsheet reformatted the dates in this text column",
  ],
  [
    "has_replaced_separators AND new_point IS DISTINCT FROM new_comma",
    "but a spreadsheet replaced the decimal separator in this text column",
  ],
  [
    `${matchPattern("old_text", `(?i)^(?:\\d\\d?[-/.]\\d{1,4}|${MONTH_NAME}[a-z]*[- ]?\\d\\d?)$`)}
      AND (new_day_first IS NOT NULL OR ${matchPattern("new_text", `(?i)^(?:\\d\\d?[-. ]+${MONTH_NAME}|${MONTH_NAME}[- ]\\d\\d)$`)})`,
    "which looks like a spreadsheet's conversion to a date",
  ],
  [
    `${matchPattern("old_text", "^[=+-].*\\d[-+*/(]")} AND new_number IS NOT NULL AND NOT has_failed`,
    "which looks like the result of a formula",
  ],
];

/**
 * Reduces `cells` to the changed ones. Each gets `new_value`, its text in export format, and `ambiguity`, a message if
 * the change cannot be told from what a spreadsheet does or has two interpretations.
 */
export async function classifyCells(bench: Bench, columns: ImportedColumn[]): Promise<void> {
  const { reading } = bench.projection.run.record;
  const normalizedText = `CASE type WHEN 'number' THEN new_number WHEN 'boolean' THEN coalesce(run_format_value, ${parseBoolean("new_text")})
    WHEN 'string' THEN NULL ELSE coalesce(CASE WHEN run_date_order IS NULL THEN run_format_value END, new_date,
      CASE WHEN NOT has_two_dates THEN run_format_value END) END`;
  const isArtifact = (artifact: string): Sql => `artifact = '${artifact}' AND NOT has_failed`;
  const floatIndexes = columns.filter(({ column }) => column.type === "number").map(({ index }) => index);

  await bench.db.run("DELETE FROM cells WHERE new_text IS NOT DISTINCT FROM old_text");
  await addColumns(
    bench,
    [
      `${normalizedText} AS normalized_text`,
      // Spreadsheets and strptime assign the years 30 to 68 to different centuries.
      `coalesce(CASE WHEN short_year = TRY_CAST(substr(old_date, 3, 2) AS INTEGER)
        THEN has_failed AND left(old_date, 2) <> CASE WHEN short_year < 69 THEN '20' ELSE '19' END
        ELSE short_year BETWEEN 30 AND 68 AND run_format_value IS NULL END, false) AS has_unknown_century`,
      `column_index IN (${[-1, ...floatIndexes].join(", ")}) AS is_float`,
    ],
    [
      `${switchOnTypedColumn(columns, (column) => exportText(column, fromExportText(reading, column, "normalized_text")))} AS new_value`,
    ],
  );
  await bench.db.run(
    `DELETE FROM cells WHERE ${SAME_VALUE_CONDITIONS.map((condition) => `(${condition})`).join(" OR ")}`,
  );
  await addColumns(bench, [`coalesce(${buildCase(ARTIFACT_RULES)}, '') AS artifact`]);
  await addAggregates(bench, {
    perColumn: [
      "count(*) FILTER (artifact <> '' AND NOT has_failed) AS artifact_count",
      "count(*) FILTER (new_text IS NULL AND NOT has_failed) AS emptied_count",
      `bool_or(${isArtifact("swapped_date")}) AS has_swapped_dates`,
      `bool_or(${isArtifact("date")}) AS has_reformatted_dates`,
      `bool_or(${isArtifact("number")} AND contains(old_text, '.') AND contains(new_text, ',')) AS has_replaced_separators`,
      `max(length(old_text)) FILTER (${isArtifact("number")} AND ${matchPattern("old_text", "^0\\d")}) AS zero_padded_length`,
    ],
    perFile: [
      "bool_or(artifact = 'rounding') AS has_rounding",
      `coalesce(max(${countSignificantDigits("new_number")}) > ${SPREADSHEET_PRECISION}, false) AS has_long_numbers`,
    ],
  });
  const quoteText = (text: Sql): Sql => `'"' || left(coalesce(${text}, ''), 80) || '"'`;
  // A single swapped date may be a real edit; several are the spreadsheet's locale.
  await bench.db.run(`CREATE OR REPLACE TEMP TABLE cells AS
    SELECT _row, column_index, column_name, coalesce(new_value, new_text) AS new_value,
      column_name || ' ' || ${quoteText("old_text")} || ' came back as ' || ${quoteText("new_text")} || ', ' || nullif(${buildCase(AMBIGUITY_RULES)}, '') AS ambiguity
    FROM cells WHERE has_failed OR artifact = '' OR (artifact = 'swapped_date' AND artifact_count = 1)`);
}

import { NUMERIC_TYPES } from "@/lib/contract/vocabulary";
import type { ReadColumn } from "@/lib/intake/reading";
import type { Sql } from "@/lib/sql/quote";
import type { Bench } from "../projections";
import { addAggregates, addColumns, type ImportedColumn, switchOnTypedColumn } from "./parse-cells";
import type { StagedFile } from "./stage-file";
import { DATE_ORDERS, type DateOrder, isSameInstant } from "./text-sql";

const countCells = (condition: Sql): Sql => `count(*) FILTER (${condition})`;
const getOppositeOrder = (order: DateOrder): DateOrder => (order === "day_first" ? "month_first" : "day_first");

function getDateOrder({ format = "" }: ReadColumn): Sql {
  if (/^%-?d\W+%-?m/.test(format)) return "'day_first'";
  return /^%-?m\W+%-?d/.test(format) ? "'month_first'" : "CAST(NULL AS VARCHAR)";
}

/**
 * Adds to `cells` the number (`new_number`) and the date (`new_date`, `new_instant`) in each imported text. They are
 * NULL where the text has two interpretations and the other cells of the file do not show which one applies.
 */
export async function inferFormats(bench: Bench, columns: ImportedColumn[], { delimiter }: StagedFile): Promise<void> {
  const isCommaRun = columns.some(({ column }) => NUMERIC_TYPES.includes(column.type) && column.mark === ",");
  const isNumberSample = "type = 'number' AND (old_value IS NOT NULL OR new_text IS DISTINCT FROM old_text)";
  const isDateSample = (order: DateOrder): Sql => {
    const opposite = getOppositeOrder(order);
    return `(matches_${order} AND NOT matches_${opposite} AND NOT has_failed
      OR new_${order} IS NOT NULL AND new_${opposite} IS NULL AND type <> 'string' AND old_value IS NOT NULL)`;
  };
  // A cell whose digits kept their order shows the order of the sender's feed, not that of the spreadsheet.
  const isReformatted = "new_day_first IS DISTINCT FROM old_day_first";
  const pickOrder = (prefix: string): Sql => `WHEN ${prefix}_day_first + ${prefix}_month_first > 0
    THEN CASE WHEN ${prefix}_month_first = 0 THEN 'day_first' WHEN ${prefix}_day_first = 0 THEN 'month_first' END`;
  const pickByOrder = (dayFirst: Sql, monthFirst: Sql): Sql =>
    `CASE WHEN NOT has_two_dates THEN coalesce(${dayFirst}, ${monthFirst})
      WHEN date_order = 'day_first' THEN ${dayFirst} WHEN date_order = 'month_first' THEN ${monthFirst} END`;

  // `1.234` and `1,234` each have a decimal and a grouped interpretation.
  const isPointFile = delimiter === ";" ? "false" : `comma_count = 0 AND (point_count > 0 OR ${!isCommaRun})`;
  const isCommaFile =
    delimiter === null || delimiter === "," ? "false" : `point_count = 0 AND (comma_count > 0 OR ${isCommaRun})`;
  const isGrouped = (separator: string, number: Sql): Sql =>
    `has_two_numbers AND contains(new_text, '${separator}') AND ${number} = old_number`;

  await addColumns(bench, [
    ...DATE_ORDERS.map((order) => `${isSameInstant("old_instant", `new_${order}`, "new_text")} AS matches_${order}`),
    "coalesce(new_day_first <> new_month_first, false) AS has_two_dates",
    "coalesce(new_point <> new_comma, false) AS has_two_numbers",
    `${switchOnTypedColumn(columns, getDateOrder)} AS run_date_order`,
  ]);
  await addAggregates(bench, {
    perColumn: [
      ...DATE_ORDERS.map((order) => `${countCells(isDateSample(order))} AS column_${order}`),
      `${countCells(isGrouped(",", "new_point"))} AS comma_grouped_count`,
      `${countCells(isGrouped(".", "new_comma"))} AS point_grouped_count`,
    ],
    perFile: [
      ...DATE_ORDERS.map((order) => `${countCells(`${isDateSample(order)} AND ${isReformatted}`)} AS file_${order}`),
      `${countCells(`${isNumberSample} AND new_point IS NOT NULL AND new_comma IS NULL`)} AS point_count`,
      `${countCells(`${isNumberSample} AND new_comma IS NOT NULL AND new_point IS NULL`)} AS comma_count`,
      "count(*) FILTER (type = 'number' AND contains(new_text, ',') AND old_number = new_point AND new_comma IS NULL) > 0 AS has_comma_groups",
      "count(*) FILTER (type = 'number' AND contains(new_text, '.') AND old_number = new_comma AND new_point IS NULL) > 0 AS has_point_groups",
    ],
  });
  await addColumns(
    bench,
    [
      `CASE ${pickOrder("column")} ${pickOrder("file")} WHEN run_format_value IS NOT NULL THEN run_date_order END AS date_order`,
      `CASE WHEN NOT has_two_numbers THEN coalesce(new_point, new_comma)
        WHEN ${isPointFile} AND (contains(new_text, '.') OR comma_grouped_count > 0 OR has_comma_groups) THEN new_point
        WHEN ${isCommaFile} AND (contains(new_text, ',') OR point_grouped_count > 0 OR has_point_groups) THEN new_comma END AS new_number`,
    ],
    [
      `${pickByOrder("day_first_date", "month_first_date")} AS new_date`,
      `${pickByOrder("new_day_first", "new_month_first")} AS new_instant`,
    ],
  );
}

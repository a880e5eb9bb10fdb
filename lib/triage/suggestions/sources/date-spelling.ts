import { TIME_TYPES } from "@/lib/contract/vocabulary";
import { exportText, fromExportText } from "@/lib/intake/cell-sql";
import { shiftCentury } from "@/lib/intake/century";
import { translateMonthNames } from "@/lib/intake/month-names";
import type { SpelledColumn } from "@/lib/intake/reading";
import { BEFORE_TIME, DATE_FORMATS, datePattern } from "@/lib/intake/spellings";
import { asText, phrase } from "@/lib/sql/phrase";
import { literal, type Sql } from "@/lib/sql/quote";
import { singleSpaced } from "../../rewrites";
import { byText, fails, quoted, type Source } from "../source";
import { soundRows, survey } from "../survey";

/** The column's own dates choose between two readings only if there are this many, and the loser is this far out. */
const FEWEST_DATES = 20;
const CLEAR_DAYS = 14;

const FORMATS = [...DATE_FORMATS, "%y/%m/%d", "%y.%m.%d", "%d %m %Y", "%m %d %Y", "%Y %m %d", "%Y-%b-%d", "%d %B, %Y"];

const readings = (column: SpelledColumn, day: Sql): Sql =>
  `list_distinct([${FORMATS.map(
    (format) =>
      `CASE WHEN regexp_full_match(${day}, ${literal(datePattern(format))}) THEN CAST(${shiftCentury(column, format, `try_strptime(${day}, ${literal(format)})`)} AS DATE) END`,
  ).join(
    ", ",
  )}, CASE WHEN regexp_full_match(${day}, '[2-6]\\d{4}') THEN DATE '1899-12-30' + CAST(${day} AS INTEGER) END])`;

/** `14/08/2026` among ISO dates is `2026-08-14`. */
export const dateSpelling: Source = async (failing) => {
  const { column, cell, run } = failing;
  if (!TIME_TYPES.includes(column.type) || !fails(failing, "type")) return [];
  const span = await survey(
    failing,
    "span",
    `SELECT count(*) AS dates, CAST(min(${cell.value}) AS DATE) AS earliest, CAST(max(${cell.value}) AS DATE) AS latest FROM ${soundRows(failing)}`,
  );
  const clock = literal(`${BEFORE_TIME}\\d+:.*`);
  const english = column.locale ? translateMonthNames("text", column.locale) : "text";
  const plain = `regexp_replace(regexp_replace(${singleSpaced(english)}, '^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ', '', 'i'), '(\\d)(st|nd|rd|th)\\b', '\\1')`;
  const near = (days: number): Sql =>
    `list_filter(days, lambda day: day BETWEEN earliest - ${days} AND latest + ${days})`;
  // A year of two digits, or a bare number, is a date only near the column's own. Its far readings are no rivals.
  const viable = `CASE WHEN regexp_matches(written, '\\d{4}') AND regexp_matches(written, '\\D') THEN list_filter(days, lambda day: year(day) BETWEEN 1800 AND 2200)
    ELSE ${near(366)} END`;
  const evidence = `CASE WHEN len(viable) = 1 THEN ${phrase`${quoted("trim(text)")} reads as only one date${`CASE WHEN len(days) > 1 THEN ' near the column''s others' END`}.`}
    ELSE ${phrase`Of the readings of ${quoted("trim(text)")}, only this one is among the column's other dates, ${asText("earliest")} to ${asText("latest")}.`} END`;
  return [
    byText(
      failing,
      (texts) => `SELECT text, ${exportText(column, "moment")} AS value, certain, evidence FROM (
        SELECT *, ${fromExportText(run.record.reading, column, "iso")} AS moment FROM (
          SELECT text, ${evidence} AS evidence, len(days) = 1 AND regexp_matches(written, '\\d{4}\\D|\\D\\d{4}') AS certain,
            CAST(CASE WHEN len(viable) = 1 THEN viable[1]
              WHEN dates >= ${FEWEST_DATES} AND len(${near(CLEAR_DAYS)}) = 1 THEN ${near(0)}[1] END AS VARCHAR) || clock AS iso
          FROM (SELECT *, ${viable} AS viable FROM (SELECT *, ${readings(column, "written")} AS days FROM (
            SELECT text, regexp_replace(plain, ${clock}, '') AS written, regexp_extract(plain, ${clock}) AS clock
            FROM (SELECT text, ${plain} AS plain FROM ${texts}))), ${span})))
        WHERE moment IS NOT NULL`,
    ),
  ];
};

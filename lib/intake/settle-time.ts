import { z } from "zod";
import { allOf, literal } from "@/lib/sql/quote";
import { keptTextAt, valueAt } from "@/lib/sql/rows";
import { arrivedText, readText } from "./cell-sql";
import { inferCenturyStart, listCenturyStarts, resolveYear, STRPTIME_CENTURY_START } from "./century";
import type { ScannedColumn } from "./contest";
import type { SpelledColumn } from "./reading";
import { type ScanRules, unspelledAt } from "./scan-sql";
import type { Intake } from "./source";
import { DATE_FORMATS, datePattern, EXCEL_SERIAL, ISO_DATE, momentPattern, wholly } from "./spellings";
import { listFormats } from "./time-sql";
import { pinLine, twoReadings } from "./two-readings";

export interface CenturySettlement {
  start: number;
  /** Whether a scanned value is in another century. */
  needsRescan: boolean;
  notice: string;
}

/** Infers `century_start` for a scanned column with two-digit years. Throws if the century is ambiguous. */
export async function settleCentury(
  intake: Intake,
  { table, position, column, hasKinds }: ScannedColumn,
  rules: ScanRules,
): Promise<CenturySettlement | undefined> {
  if (column.century_start !== undefined || !listFormats(column).some((format) => format.includes("%y"))) return;
  const value = valueAt(position);
  const text = arrivedText(column, value, keptTextAt(position));
  const conditions = allOf([
    `${value} IS NOT NULL`,
    hasKinds && `${unspelledAt(position)} IS NOT TRUE`,
    // In a list of formats, only the cells that depend on the century count.
    column.fallback_formats && `${readText(rules, { ...column, century_start: 2400 }, text)} <> ${value}`,
  ]);
  const clock = column.type === "date" ? value : `timezone(${literal(rules.timezone)}, ${value})`;
  const rows = await intake.db.all(
    `SELECT DISTINCT year(${clock}) AS year FROM ${table} WHERE ${conditions} ORDER BY year DESC`,
    z.object({ year: z.number() }),
  );
  const years = rows.map(({ year }) => year);
  if (years.length === 0) return;

  const currentYear = (intake.runTime ?? new Date()).getUTCFullYear();
  const buildPin = (start: number) => ({ path: ["columns", column.name, "century_start"], value: start });
  const describeRange = (start: number): string => `years from ${start} to ${start + 99}`;
  const candidates = listCenturyStarts(currentYear);
  const start =
    inferCenturyStart(column.name, years, currentYear) ?? (intake.allowsAmbiguousCentury ? candidates[0] : undefined);
  if (start === undefined) {
    const ambiguousYears = years.filter(
      (year) => resolveYear(year, candidates[0]) !== resolveYear(year, candidates[1]),
    );
    throw twoReadings(
      `The two-digit years in the column ${column.name} of ${intake.name} can be in two centuries.`,
      candidates.map((candidate) => ({
        label: describeRange(candidate),
        preview: ambiguousYears.slice(0, 5).map((year) => `${String(year).slice(2)} → ${resolveYear(year, candidate)}`),
        pin: buildPin(candidate),
      })),
    );
  }
  return {
    start,
    needsRescan: years.some((year) => resolveYear(year, start) !== resolveYear(year, STRPTIME_CENTURY_START)),
    notice: `Two-digit years in ${column.name} were read as ${describeRange(start)}. To pin it, add ${pinLine(buildPin(start))}.`,
  };
}

const MAX_INSPECTED_CELLS = 1000;

/** Matches text that `column` reads only with `allow_rounding`. */
function buildRoundingPattern(column: SpelledColumn): RegExp {
  if (column.type === "timestamp") return /[.,]\d{6}0*[1-9]/;
  const patterns = [ISO_DATE, ...listFormats(column)].flatMap((format) => {
    if (format === EXCEL_SERIAL) return ["[1-9]\\d{4}[.,]\\d+"];
    if (format.startsWith("unix_")) return ["\\d{9,13}"];
    return DATE_FORMATS.includes(format)
      ? [`(?!${momentPattern(format, "date")}$)${momentPattern(format, "timestamp")}`]
      : [];
  });
  return wholly(patterns.join("|"));
}

/** Notices that offer the contract setting under which a scanned column's unreadable cells could be read. */
export async function suggestTimeSettings(
  { db }: Intake,
  { table, position, column, census }: ScannedColumn,
): Promise<string[]> {
  if (census.unread + census.unreadStored === 0) return [];
  const keptText = keptTextAt(position);
  const cells = await db.all(
    `SELECT left(${keptText}, 100) AS text FROM ${table}
      WHERE ${valueAt(position)} IS NULL AND ${keptText} IS NOT NULL LIMIT ${MAX_INSPECTED_CELLS}`,
    z.object({ text: z.string() }),
  );
  const describeSetting = (setting: string): string => `\`${setting}\` under the column ${column.name}`;
  const droppedPart = column.type === "date" ? "a time of day" : "digits below a microsecond";
  // A few stray cells are the sender's mistakes, which no format setting should hide.
  const mayBeUnixTime = census.unread >= census.read + census.unspelled && !column.format?.startsWith("unix_");
  const hints: [isApplicable: boolean, pattern: RegExp, advice: string][] = [
    [
      !column.allow_rounding,
      buildRoundingPattern(column),
      `has cells with ${droppedPart}. To drop that part, add ${describeSetting("allow_rounding: true")}`,
    ],
    [
      mayBeUnixTime,
      /^\d{9,10}(?:[.]\d+)?$/,
      `may hold Unix time. To read it, add ${describeSetting("format: unix_seconds")}`,
    ],
    [
      mayBeUnixTime,
      /^\d{12,13}$/,
      `may hold Unix time. To read it, add ${describeSetting("format: unix_milliseconds")}`,
    ],
    [
      !column.locale && census.unread * 20 >= census.read,
      /^\d\d?[-./ ]+(?:de )?\p{L}{3,}[-./ ]+(?:de )?\d\d/u,
      "may have month names in another language. To read them, add that language, such as `read: { locale: de }`",
    ],
    [
      !column.fallback_formats && census.read > 0 && census.unread * 4 >= census.read,
      new RegExp(
        `^(?!${DATE_FORMATS.includes(column.format ?? "") ? datePattern(column.format ?? "") : "$"})\\d+[-./]\\d+[-./]\\d+`,
      ),
      `may mix date formats. To read several, list them, such as ${describeSetting("format: ['%Y-%m-%d', '%d/%m/%Y']")}`,
    ],
  ];
  return hints
    .filter(([isApplicable, pattern]) => isApplicable && cells.some(({ text }) => pattern.test(text.trim())))
    .map(([, , advice]) => `The column ${column.name} ${advice}.`);
}

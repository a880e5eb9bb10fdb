import type { Sql } from "@/lib/sql/quote";
import type { SpelledColumn } from "./reading";

/** strptime reads `%y` as a year from this one to 99 years later. */
export const STRPTIME_CENTURY_START = 1969;

/** Moves a TIMESTAMP that strptime parsed by `format` into the column's century. NULL for a 29 February that it lacks. */
export function shiftCentury({ century_start: start }: SpelledColumn, format: string, clock: Sql): Sql {
  if (start === undefined || !format.includes("%y")) return clock;
  const shifted = `(parsed + to_years(CAST(${resolveYearSql("year(parsed)", String(start))} - year(parsed) AS INTEGER)))`;
  return `list_transform([${clock}], lambda parsed: CASE WHEN day(${shifted}) = day(parsed) THEN ${shifted} END)[1]`;
}

/** The year from `start` to 99 years later that ends in the same two digits as `year`. */
export const resolveYear = (year: number, start: number): number => start + ((((year - start) % 100) + 100) % 100);

export const resolveYearSql = (year: Sql, start: Sql): Sql => `(${start} + ((${year} - ${start}) % 100 + 100) % 100)`;

const FUTURE_NAME = /expir|matur|ablauf|fällig|faellig|échéance|vencim|\b(exp|due|until|valid to)\b/;
const BIRTH_NAME = /birth|geburt|geboorte|naissance|nacimiento|nascita|nascimento|\b(dob|born)\b/;

/** The two candidate values of `century_start`: no future year, or up to 40 years ahead. */
export const listCenturyStarts = (currentYear: number): [past: number, future: number] => [
  currentYear - 99,
  currentYear - 59,
];

/** The `century_start` for a column with these `years`, of which only the last two digits count. Undefined if ambiguous. */
export function inferCenturyStart(name: string, years: readonly number[], currentYear: number): number | undefined {
  const [pastStart, futureStart] = listCenturyStarts(currentYear);
  const words = name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .replace(/[_-]/g, " ")
    .toLowerCase();
  if (FUTURE_NAME.test(words)) return currentYear - 49;
  if (BIRTH_NAME.test(words)) return pastStart;

  const distances = years.map((year) => resolveYear(year, futureStart) - currentYear);
  const [earliest, latest] = [Math.min(...distances), Math.max(...distances)];
  const nearFutureStart = currentYear - 89;
  if (latest <= 0) return nearFutureStart;
  const hasOldYears = earliest < -25;
  const pastYears = years.map((year) => resolveYear(year, pastStart));
  if (hasOldYears && Math.max(...pastYears) - Math.min(...pastYears) <= latest - earliest) return pastStart;
  const hasRecentYears = distances.some((distance) => distance <= 0 && distance >= -2);
  return latest <= 10 && (!hasOldYears || hasRecentYears) ? nearFutureStart : undefined;
}

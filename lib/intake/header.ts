import { foldedName, tidyName } from "@/lib/column-names";
import type { Column, ReadingRules } from "@/lib/contract/contract";
import { invalid } from "@/lib/errors";
import { distinctNames } from "@/lib/sql/quote";
import { counted } from "@/lib/words";
import { inferHeader } from "./infer-header";
import type { ReadColumn } from "./reading";
import { pinLine } from "./two-readings";

/** How many records, not counting blank ones, may be the header. */
export const HEADER_SEARCH = 100;

/** A record that is not blank, with the line or sheet row that it starts on. */
export interface Candidate {
  line: number;
  cells: string[];
}

export interface PlacedColumn extends ReadColumn {
  /** Its place in the header, if it has one. */
  index: number | null;
}

export interface HeaderRules extends ReadingRules {
  /** The header's names are not stored in the ledger, so they need no redaction. */
  isHeaderTransient?: true;
}

export const isBlankText = (text: string): boolean => text.trim() === "";
const filled = (cells: readonly string[]): number => cells.filter((cell) => !isBlankText(cell)).length;

export function countMatches(cells: readonly string[], columns: readonly Column[]): number {
  const names = new Set(cells.map(foldedName));
  return columns.filter((column) => names.has(foldedName(column.name))).length;
}

/**
 * A record that matches at most half of the declared columns may be a row of data. Column names are stored in the
 * ledger, which no purge erases, so its other cells are blanked and their columns are named by index.
 */
export function redactUnmatchedHeader(
  cells: string[],
  { columns, isHeaderTransient }: HeaderRules,
): { cells: string[]; notices: string[] } {
  const matchCount = countMatches(cells, columns);
  if (isHeaderTransient || columns.length === 0 || matchCount * 2 > columns.length) return { cells, notices: [] };
  const declaredNames = new Set(columns.map(({ name }) => foldedName(name)));
  const redactedCells = cells.map((cell) => (declaredNames.has(foldedName(cell)) ? cell : ""));
  if (filled(redactedCells) === filled(cells)) return { cells, notices: [] };
  const pin = pinLine({ path: ["read", "header_row"], value: "none" });
  const notice = `The header matches ${matchCount} of ${counted(columns.length, "declared column")} and may be a row of data, so its other cells are not recorded as column names. If the file has no header, add ${pin}.`;
  return { cells: redactedCells, notices: [notice] };
}

/** How many records must be read to find the header. */
export const searchDepth = ({ read: { header_row } }: ReadingRules): number =>
  HEADER_SEARCH + (typeof header_row === "number" ? header_row : 0);

/** What stands in for the header of a file that has none: the declared columns, or one name for each usual cell. */
export function absentHeader(records: readonly Candidate[], { read, columns }: ReadingRules): Candidate | undefined {
  if (read.header_row !== "none" || records.length === 0) return undefined;
  const widths = records.map(({ cells }) => cells.length).sort((a, b) => a - b);
  const numbered = Array.from({ length: widths[widths.length >> 1] ?? 0 }, (_, index) => `column_${index + 1}`);
  return { line: 0, cells: columns.length > 0 ? columns.map(({ name }) => name) : numbered };
}

/** The earliest record that matches the most declared columns. With none declared, the one that `inferHeader` finds. */
export function findHeader<Found extends Candidate>(records: readonly Found[], rules: ReadingRules): Found | undefined {
  const pinned = rules.read.header_row;
  if (pinned !== undefined) return records.find((record) => record.line === pinned);
  const searched = records.slice(0, HEADER_SEARCH);
  if (rules.columns.length === 0) return inferHeader(searched)?.header;
  const matches = searched.map((record) => countMatches(record.cells, rules.columns));
  return searched[matches.indexOf(Math.max(...matches))];
}

/** A notice for a header that has more of the declared columns than the pinned row has. */
export function movedHeader(found: Candidate | undefined, { read }: ReadingRules): string[] {
  if (!found || read.header_row === undefined) return [];
  return [
    `The declared columns are on row ${found.line}, and the contract's read.header_row is ${read.header_row}. Without that line, the header is found wherever it stands.`,
  ];
}

export const noHeader = (fileName: string, { read }: ReadingRules): Error =>
  invalid(
    typeof read.header_row !== "number"
      ? `${fileName} is empty: it has no header and no rows.`
      : `${fileName} has no header on row ${read.header_row}, where the contract's read.header_row puts it.`,
  );

/** What to say and to pin when `above` records that are not blank precede the header. */
export function settleHeader(
  line: number,
  above: number,
  rules: ReadingRules,
): { notices: string[]; settled: ReadingRules["read"] } {
  if (above === 0 || rules.read.header_row !== undefined) return { notices: [], settled: {} };
  const pin = pinLine({ path: ["read", "header_row"], value: line });
  return {
    notices: [`The header is on row ${line}, below ${counted(above, "title row")}. To pin it, add ${pin}.`],
    settled: { header_row: line },
  };
}

/** The declared columns, each with its place in the header, then the header's other columns. */
export function placeColumns(header: readonly string[], declared: readonly Column[]): PlacedColumn[] {
  const placesOf = new Map<string, number[]>();
  header.forEach((name, index) => {
    placesOf.set(foldedName(name), [...(placesOf.get(foldedName(name)) ?? []), index]);
  });
  const declaredNames = new Set(declared.map((column) => tidyName(column.name)));
  const placed = declared.map((column): PlacedColumn => {
    // Of `Id` and `ID`, each is its own column's if the contract declares both.
    const [index, ...others] = (placesOf.get(foldedName(column.name)) ?? []).filter((place) => {
      const name = tidyName(header[place] ?? "");
      return name === tidyName(column.name) || !declaredNames.has(name);
    });
    if (index === undefined) return { ...column, source: "absent", index: null };
    return others.length > 0
      ? { ...column, source: "ambiguous", index: null }
      : { ...column, source: "declared", index };
  });
  const taken = new Set(placed.map((column) => column.index));
  const rest = header.map((_, index) => index).filter((index) => !taken.has(index));
  const names = distinctNames(
    rest.map((index) => tidyName(header[index] ?? "").replaceAll("\0", "") || `column_${index + 1}`),
    declared.map((column) => column.name),
  );
  const extra = names.map(
    (name, at): PlacedColumn => ({ name, type: "string", source: "extra", index: rest[at] ?? null }),
  );
  return [...placed, ...extra];
}

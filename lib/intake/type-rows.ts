import { NUMERIC_TYPES, TIME_TYPES } from "@/lib/contract/vocabulary";
import { invalidContractSetting, messageOf } from "@/lib/errors";
import { ident } from "@/lib/sql/quote";
import { WIDE_DECIMAL } from "./cell-sql";
import { placeCellsTable } from "./cells-table";
import { type Census, NO_CELLS, takeCensus } from "./census";
import { holdContest } from "./contest";
import { guessSpelling, usualYear, withFormat } from "./guess-spelling";
import { isBlankText, type PlacedColumn, placeColumns } from "./header";
import { inferAffixes } from "./infer-affixes";
import { checkColumnCount } from "./limits";
import { rowsSql, scanSql } from "./scan-sql";
import { type OpenColumn, type Settlement, settleSpellings } from "./settle-spelling";
import { settleCentury, suggestTimeSettings } from "./settle-time";
import type { Intake, LoadedRows, TextSource } from "./source";
import { steadySpans } from "./steady-spans";

export class RecordsLost extends Error {}

/**
 * Makes the relation of rows from any source of text. It scans under a guess of each column's spelling, settles the
 * spellings over the whole file from what that scan kept, and scans again only if a guess lost.
 */
export async function typeRows(intake: Intake, source: TextSource): Promise<LoadedRows> {
  const { db, name, rules, into } = intake;
  checkColumnCount(name, source.header.length);
  await db.makeRoomFor(source.header.length);
  const scanRules = { timezone: rules.timezone, missing: rules.read.missing ?? [] };
  const sampleOf = ({ index }: PlacedColumn): string[] => source.sample.map((cells) => cells[index ?? -1] ?? "");
  let guessed = placeColumns(source.header, rules.columns).map((column) =>
    guessSpelling(column, sampleOf(column), rules),
  );
  const { name: table, fill, drop } = placeCellsTable(intake, source, guessed);
  const year = usualYear(guessed.filter(({ type }) => type === "timestamp").flatMap(sampleOf));
  const spans = year && rules.timezone !== "UTC" ? await steadySpans(db, rules.timezone, year) : [];
  const scan = (columns: PlacedColumn[]): Promise<void> =>
    fill(scanSql(source, columns, scanRules, spans)).catch(explainFormat);

  const scanning = scan(guessed);
  intake.onScan?.();
  await scanning;
  const { total, weight, censuses: firstCensuses } = await takeCensus(db, table, source, guessed, scanRules);
  const { balance } = source;
  const isBalanced = !balance || balance.sum === weight || (await balance.recount?.()) === total;
  if (!isBalanced) {
    await drop();
    throw new RecordsLost(`The rows read from ${name} do not add up to the file.`);
  }
  const affixed = await inferAffixes(intake, table, guessed, firstCensuses, scanRules);
  let censuses = firstCensuses;
  guessed = affixed.columns.map((column, position) =>
    column === guessed[position] || !affixed.needsRescan ? column : guessSpelling(column, sampleOf(column), rules),
  );
  if (affixed.needsRescan) {
    await drop();
    await scan(guessed);
    ({ censuses } = await takeCensus(db, table, source, guessed, scanRules));
  }
  const censusAt = (position: number): Census => censuses[position] ?? NO_CELLS;

  const open: OpenColumn[] = [];
  for (const [position, column] of guessed.entries()) {
    const isOpen = NUMERIC_TYPES.includes(column.type)
      ? !rules.read.decimal
      : TIME_TYPES.includes(column.type) && !rules.columns[position]?.format;
    if (!isOpen) continue;
    const scanned = { table, position, column, census: censusAt(position), hasKinds: Boolean(source.kindAt) };
    open.push({ column, contest: await holdContest(db, scanned, scanRules) });
  }
  const settlement = settleSpellings(open, rules, {
    name,
    favoursPoint: source.favoursPoint,
    delimiter: source.settled.delimiter,
  });
  const columns = guessed.map((column, position) => respell(column, settlement, censusAt(position), sampleOf(column)));
  if (columns.some((column, position) => readsOtherwise(column, guessed[position], censusAt(position)))) {
    await drop();
    await scan(columns);
  }

  const timeNotices: string[] = [];
  let needsCenturyRescan = false;
  for (const [position, column] of columns.entries()) {
    if (!TIME_TYPES.includes(column.type) || column.index === null) continue;
    const scanned = { table, position, column, census: censusAt(position), hasKinds: Boolean(source.kindAt) };
    timeNotices.push(...(await suggestTimeSettings(intake, scanned)));
    const century = await settleCentury(intake, scanned, scanRules);
    if (!century) continue;
    columns[position] = { ...column, century_start: century.start };
    timeNotices.push(century.notice);
    needsCenturyRescan ||= century.needsRescan;
  }
  if (needsCenturyRescan) {
    await drop();
    await scan(columns);
  }

  // A separator at the end of every line makes no column.
  const shown = [...columns.entries()].filter(
    ([position, { index }]) =>
      index === null || !isBlankText(source.header[index] ?? "") || censusAt(position).filled > 0,
  );

  await db.run(`CREATE VIEW ${ident(into)} AS ${rowsSql(table, source, shown, scanRules)}`);
  const reading = {
    ...scanRules,
    columns: shown.map(([, { index: _, ...column }]) => column),
    notices: [...source.notices, ...settlement.notices, ...affixed.notices, ...timeNotices],
    settled: { ...source.settled, ...(settlement.decimal && { decimal: settlement.decimal }) },
  };
  return { reading, total, drop };
}

function respell(column: PlacedColumn, settlement: Settlement, census: Census, sample: string[]): PlacedColumn {
  const spelling = settlement.spellings.get(column.name);
  if (!NUMERIC_TYPES.includes(column.type)) {
    return spelling && spelling !== column.format ? withFormat(column, spelling, sample) : column;
  }
  // A column with no mark of its own takes the file's, which is how a fix to it would be typed.
  const mark = spelling ?? settlement.decimal ?? column.mark;
  return { ...column, mark: mark === "," ? "," : ".", ...(census.long > 0 && { precision: WIDE_DECIMAL }) };
}

function readsOtherwise(column: PlacedColumn, guess: PlacedColumn | undefined, census: Census): boolean {
  if (column.format !== guess?.format || column.precision !== guess?.precision) return true;
  return column.mark !== guess?.mark && (census.marked > 0 || (column.type === "decimal" && column.index !== null));
}

function explainFormat(error: unknown): never {
  const cause = /Failed to parse format specifier (.*)/.exec(messageOf(error))?.[1];
  throw cause ? invalidContractSetting(`The contract has a format that strptime does not know: ${cause}`) : error;
}

import { TIME_TYPES } from "@/lib/contract/vocabulary";
import { invalid } from "@/lib/errors";
import { counted, listed } from "@/lib/words";
import { textsOf } from "./grid";
import {
  absentHeader,
  type Candidate,
  countMatches,
  findHeader,
  movedHeader,
  noHeader,
  placeColumns,
  redactUnmatchedHeader,
  searchDepth,
  settleHeader,
} from "./header";
import { checkSize } from "./limits";
import { SheetGrid } from "./sheet-grid";
import { CELL_KINDS, type Intake, type LoadedRows } from "./source";
import { EXCEL_SERIAL } from "./spellings";
import { SumsRequired } from "./total-rows";
import { pinLine, twoReadings } from "./two-readings";
import { readWorkbook } from "./workbook";
import { WorkbookArchive } from "./workbook-archive";
import { numberCell } from "./workbook-cells";
import { isOpenDocumentSpreadsheet, readLibrarySheets } from "./workbook-library";
import { readSheet } from "./workbook-rows";
import type { SheetSource } from "./workbook-sheet";

interface SheetHead {
  sheet: SheetSource;
  records: Candidate[];
  header: Candidate;
}

export async function loadWorkbook(intake: Intake): Promise<LoadedRows> {
  const archive = await WorkbookArchive.open(intake.path, intake.name);
  try {
    if (await isOpenDocumentSpreadsheet(archive)) {
      checkSize(`Unzipped, ${intake.name}`, archive.unzippedBytes, "inMemoryWorkbookBytes");
      await archive.verifySizes();
      return await loadSheets(intake, await readLibrarySheets(intake));
    }
    const workbook = await readWorkbook(archive);
    const sheets = workbook.sheets.map(
      (sheet): SheetSource => ({
        ...sheet,
        from1904: workbook.from1904,
        readRows: (take, done) => readSheet(workbook, sheet, take, done),
      }),
    );
    return await loadSheets(intake, sheets);
  } finally {
    archive.close();
  }
}

/** An OLE compound file: an .xls workbook, or an encrypted .xlsx. */
export async function loadCompoundFile(intake: Intake): Promise<LoadedRows> {
  return loadSheets(intake, await readLibrarySheets(intake));
}

async function loadSheets(intake: Intake, sheets: SheetSource[]): Promise<LoadedRows> {
  const head = await chooseSheet(intake, sheets);
  return loadSheet(intake, sheets.length, head, false).catch((error) => {
    if (error instanceof SumsRequired) return loadSheet(intake, sheets.length, head, true);
    throw error;
  });
}

/** The pinned sheet, or the only one that has the most declared columns. A hidden sheet yields to a visible one. */
async function chooseSheet({ name, rules }: Intake, allSheets: SheetSource[]): Promise<SheetHead> {
  const pinned = rules.read.sheet?.trim().toLowerCase();
  const sheets = allSheets.filter((sheet) => pinned === undefined || sheet.name.trim().toLowerCase() === pinned);
  if (pinned !== undefined && sheets.length === 0) {
    const names = listed(allSheets.map((sheet) => sheet.name));
    throw invalid(
      `${name} has no sheet named ${rules.read.sheet}, which the contract's read.sheet asks for. It has ${names}.`,
    );
  }
  const heads: (SheetHead & { matches: number })[] = [];
  for (const sheet of sheets) {
    const records: Candidate[] = [];
    const enough = (): boolean => records.length >= searchDepth(rules);
    await sheet.readRows((row, line) => records.push({ line, cells: textsOf(row) }), enough);
    const header = absentHeader(records, rules) ?? findHeader(records, rules);
    if (header) heads.push({ sheet, records, header, matches: countMatches(header.cells, rules.columns) });
  }
  const most = Math.max(...heads.map((head) => head.matches));
  const best = heads.filter((head) => head.matches === most);
  const visible = best.filter((head) => !head.sheet.hidden);
  const rivals = visible.length > 0 ? visible : best;
  const preferred = rivals.find(({ sheet }) => sheet.name === rules.read.prefer?.sheet);
  if (preferred) return preferred;
  const [first] = rivals;
  if (!first) throw noHeader(name, rules);
  if (rivals.length === 1 || (most === 0 && rules.columns.length > 0)) return first;
  throw twoReadings(
    `${name} has ${rivals.length} sheets that could hold the data.`,
    rivals.map(({ sheet, records, header }) => ({
      label: `the sheet ${sheet.name}`,
      preview: records
        .filter((record) => record.line >= header.line)
        .slice(0, 4)
        .map((record) => record.cells.join(" | ").slice(0, 200)),
      pin: { path: ["read", "sheet"], value: sheet.name },
    })),
  );
}

async function loadSheet(
  intake: Intake,
  sheetCount: number,
  { sheet, records, header }: SheetHead,
  tracksSums: boolean,
): Promise<LoadedRows> {
  const { rules } = intake;
  intake.onHeaderSearch?.(records);
  const dates = placeColumns(header.cells, rules.columns).flatMap(({ name, type, index, allow_rounding }) =>
    type === "date" && allow_rounding && index !== null ? [{ name, index, timed: 0 }] : [],
  );
  // Unformatted serial numbers are otherwise read in the 1900 date system.
  const serialIndexes = placeColumns(header.cells, rules.columns).flatMap(({ type, format = EXCEL_SERIAL, index }) =>
    sheet.from1904 && TIME_TYPES.includes(type) && format === EXCEL_SERIAL && index !== null ? [index] : [],
  );
  const grid = new SheetGrid(intake, header, records, tracksSums);
  await sheet.readRows((row, line) => {
    if (line <= header.line) return;
    for (const index of serialIndexes) {
      const cell = row[index];
      if (cell && /^[1-9]\d{4}(\.\d+)?$/.test(cell.text)) Object.assign(cell, numberCell(cell.text, "date", true));
    }
    for (const column of dates) {
      const cell = row[column.index];
      if (cell?.kind !== CELL_KINDS.date) continue;
      if (/[1-9]/.test(cell.text.slice(10))) column.timed++;
      cell.text = cell.text.slice(0, 10);
    }
    grid.add(row);
  });

  const { notices, settled } = settleHeader(header.line, records.indexOf(header), rules);
  const unpinned = findHeader(records, { ...rules, read: {} });
  if (countMatches(unpinned?.cells ?? [], rules.columns) > countMatches(header.cells, rules.columns))
    notices.push(...movedHeader(unpinned, rules));
  if (sheetCount > 1 && rules.read.sheet === undefined) {
    notices.unshift(
      `The sheet ${sheet.name} was read. To pin it, add ${pinLine({ path: ["read", "sheet"], value: sheet.name })}.`,
    );
    settled.sheet = sheet.name;
  }
  for (const { name, timed } of dates.filter((column) => column.timed > 0)) {
    notices.push(
      `The time of day was dropped from ${counted(timed, "date cell")} in ${name}. To keep it, give the column \`type: timestamp\`.`,
    );
  }
  const redacted = redactUnmatchedHeader(header.cells, rules);
  return grid.load(redacted.cells, { favoursPoint: false, notices: [...notices, ...redacted.notices], settled });
}

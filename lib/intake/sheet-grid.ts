import { Grid, type GridRow, textsOf } from "./grid";
import type { Candidate } from "./header";
import { NonDataFilter } from "./non-data-rows";
import type { Intake, LoadedRows } from "./source";
import { SumsRequired } from "./total-rows";

/** A `Grid` in which repeated headers, lines of dashes and totals fail `structure`, as they do in CSV. */
export class SheetGrid extends Grid {
  private readonly filter: NonDataFilter;
  /** Deferred until `load`, because the workbook reader reports any error of its callback as damage. */
  private sumsError: SumsRequired | undefined;

  constructor(intake: Intake, header: Candidate, records: readonly Candidate[], tracksSums: boolean) {
    super(intake);
    const sample = records.filter(({ line }) => line > header.line).map(({ cells }) => cells);
    this.filter = new NonDataFilter(header.cells, sample, intake.rules.read.missing ?? [], tracksSums);
  }

  override add(row: GridRow): void {
    if (this.sumsError) return;
    try {
      this.addClassified(row);
    } catch (error) {
      if (!(error instanceof SumsRequired)) throw error;
      this.sumsError = error;
    }
  }

  private addClassified(row: GridRow): void {
    const firstCell = Buffer.from(row.find((cell) => cell?.text.trim())?.text.slice(0, 256) ?? "");
    const isRejected = this.filter.needsCells(firstCell, 0, firstCell.length) && this.filter.rejectRecord(textsOf(row));
    if (isRejected) this.addMalformed(textsOf(row).join(","));
    else super.add(row);
  }

  override load(...[names, found]: Parameters<Grid["load"]>): Promise<LoadedRows> {
    if (this.sumsError) throw this.sumsError;
    return super.load(names, { ...found, notices: [...found.notices, ...this.filter.listNotices()] });
  }
}

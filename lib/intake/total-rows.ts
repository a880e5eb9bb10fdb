import { isBlankText } from "./header";

/** Labels that are no name of a company, a person or a product. */
const CERTAIN_LABELS =
  "grand total,grand totals,subtotal,sub-total,sub total,gesamtsumme,zwischensumme,gesamtergebnis,sous-total,total général,total general,total geral,subtotaal,eindtotaal".split(
    ",",
  );
/** The lowercase labels that start a total line. */
export const TOTAL_WORDS = [
  ...CERTAIN_LABELS,
  ..."total,totals,sum,summe,gesamt,insgesamt,totaal,totale,totales,totalt,totaux,somme,suma,summa,razem,celkem,toplam,итого,всего,合计,总计,合計".split(
    ",",
  ),
];
const LABEL = new RegExp(`^[^\\p{L}\\d]*(${TOTAL_WORDS.join("|")})(?![\\p{L}\\d])(.*)$`, "isu");
const CODE = /^\W*[A-Z]{0,3}\W?\d\S*(\s[\d:]+)?\s*$/;
const RECORD_COUNT = /^\W*(\d+\W*(rows|records|lines|items|entries)|(rows|records)\W*\d+)\W*$/i;
const SUM_TOLERANCE = 0.0051;

/** Thrown where only the column sums can tell a total from a row. The caller reads again with `tracksSums`. */
export class SumsRequired extends Error {}

const hasLetter = (text: string): boolean => /\p{L}/u.test(text.replace(/\b[A-Z]{3}\b/, ""));

/** The value of `text` with a decimal point and with a decimal comma. Both are 0 for text that is no number. */
function parseAmounts(text: string): number[] {
  if (!/\d/.test(text) || hasLetter(text)) return [0, 0];
  const sign = /[-−(]/.test(text) ? -1 : 1;
  const spellings = [text.replace(/[^\d.]/g, ""), text.replace(/[^\d,]/g, "").replace(",", ".")];
  return spellings.map((spelling) => sign * Number(spelling) || 0);
}

class ColumnSums {
  private readonly sums: number[] = [];
  private rowCount = 0;

  addRow(amounts: readonly number[]): void {
    this.rowCount++;
    for (const [index, amount] of amounts.entries()) this.sums[index] = (this.sums[index] ?? 0) + amount;
  }

  matchesRow(amounts: readonly number[], minimumRowCount: number): boolean {
    const isSum = (amount: number, index: number): boolean =>
      amount !== 0 && Math.abs(amount - (this.sums[index] ?? 0)) < SUM_TOLERANCE + Math.abs(amount) * 1e-11;
    return this.rowCount >= minimumRowCount && amounts.some(isSum);
  }
}

/** Tells a total line from a row whose first value is a word such as "Total". */
export class TotalDetector {
  private readonly sample: readonly string[][];
  private readonly fileSums = new ColumnSums();
  private groupSums = new ColumnSums();
  private hasSubtotals = false;

  constructor(
    sample: readonly string[][],
    private readonly tracksSums: boolean,
  ) {
    this.sample = sample.filter((cells) => cells.length > 1 && !LABEL.test(cells.join(" ")));
  }

  /** With `tracksSums`, it must be called for every row, in file order. */
  detectTotal(cells: readonly string[]): boolean {
    const amounts = this.tracksSums ? cells.flatMap(parseAmounts) : [];
    if (this.isTotal(cells, amounts)) {
      this.groupSums = new ColumnSums();
      this.hasSubtotals = true;
      return true;
    }
    this.fileSums.addRow(amounts);
    this.groupSums.addRow(amounts);
    return false;
  }

  private isTotal(cells: readonly string[], amounts: readonly number[]): boolean {
    const labelIndex = cells.findIndex((cell) => !isBlankText(cell));
    const label = cells[labelIndex]?.trim().toLowerCase() ?? "";
    const suffix = LABEL.exec(label)?.[2];
    const values = cells.slice(labelIndex + 1);
    if (suffix === undefined) return false;
    if (RECORD_COUNT.test([suffix, ...values].join(" "))) return true;
    if (values.some(hasLetter)) return false;
    const hasAmount = values.some((cell) => /\d/.test(cell));
    if (!hasAmount && !/^:\s*\d/.test(suffix)) return false;
    if (CERTAIN_LABELS.includes(label) || /:[^\p{L}]*$/u.test(suffix)) return true;

    const isInEveryRow = (index: number, predicate: (cell: string) => boolean): boolean =>
      this.sample.length > 0 && this.sample.every((row) => predicate(row[index] ?? ""));
    // The label stands in a column of numbers, dates or codes.
    if (isInEveryRow(labelIndex, (cell) => CODE.test(cell)) && !/\d/.test(label)) return true;
    const omittedCount = cells.filter(
      (cell, index) => isBlankText(cell) && isInEveryRow(index, (other) => !isBlankText(other)),
    ).length;
    // One omitted value may be a gap in a real row, unless it precedes the label.
    if (suffix === "" && omittedCount > (labelIndex > 0 ? 0 : 1)) return true;
    if (!this.tracksSums) throw new SumsRequired();
    const minimumRowCount = this.hasSubtotals || omittedCount > 0 ? 1 : 2;
    return [this.fileSums, this.groupSums].some((sums) => sums.matchesRow(amounts, minimumRowCount));
  }
}

import { type GridRow, isBlankRow } from "./grid";
import { CELL_KINDS } from "./source";
import type { Sheet, Workbook } from "./workbook";
import { numberCell, unescapeText } from "./workbook-cells";
import type { TakeRow } from "./workbook-sheet";
import { PLAIN, PLAIN_TEXT } from "./workbook-xml";

/** `AB12` is in column 27, counted from 0. */
function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) column = column * 26 + (reference.charCodeAt(at) & 31);
  return column - 1;
}

/** An array formula is stored in the first cell of its range only. */
interface ArrayFormula {
  text: string;
  firstColumn: number;
  lastColumn: number;
  lastLine: number;
}

function parseArrayFormula(range: string, text: string): ArrayFormula {
  const [first = "", last = first] = range.split(":");
  return { text, firstColumn: columnOf(first), lastColumn: columnOf(last), lastLine: Number(last.replace(/\D/g, "")) };
}

/** What a writer that computes no formulas stores as their result. */
const PLACEHOLDER = "(?:0(?:\\.0+)?)?";
const PLACEHOLDER_VALUE = new RegExp(`^${PLACEHOLDER}$`);

/** Gives `take` each row of a sheet that is not blank, with its number, until `done` says so. */
export function readSheet(workbook: Workbook, sheet: Sheet, take: TakeRow, done?: () => boolean): Promise<void> {
  let row: GridRow = [];
  let [line, column] = [0, -1];
  let cell: Record<string, string> = {};
  let [stored, formula, inside] = ["", "", ""];
  let inPronunciation = false;
  let inlineText: string | undefined;
  let arrayRange: string | undefined;
  let arrayFormulas: ArrayFormula[] = [];
  const readCell = (): GridRow[number] => {
    if (inlineText !== undefined && (cell.t === "inlineStr" || stored === ""))
      return cellOf(workbook, "inlineStr", cell.s, inlineText, formula);
    if (workbook.needsCalculation) {
      if (arrayRange) arrayFormulas.push(parseArrayFormula(arrayRange, formula));
      const text =
        formula || arrayFormulas.find((each) => column >= each.firstColumn && column <= each.lastColumn)?.text;
      if (text && cell.t !== "s" && PLACEHOLDER_VALUE.test(stored)) return { text, kind: CELL_KINDS.text };
    }
    return cellOf(workbook, cell.t, cell.s, stored, formula);
  };
  const endRow: TakeRow = (cells, number) => {
    line = number;
    if (!isBlankRow(cells)) take(cells, number);
  };
  return workbook.archive.read(sheet.part, {
    done,
    shortcut: {
      element: "row",
      take: (xml, at) => (arrayFormulas.length > 0 ? at : takePlainRows(workbook, xml, at, endRow)),
    },
    open(name, attributes) {
      inside = name;
      if (name === "c") {
        cell = attributes;
        column = cell.r ? columnOf(cell.r) : column + 1;
        stored = formula = "";
        inlineText = arrayRange = undefined;
      } else if (name === "row") {
        line = attributes.r ? Number(attributes.r) : line + 1;
        [row, column] = [[], -1];
        arrayFormulas = arrayFormulas.filter(({ lastLine }) => lastLine >= line);
      } else if (name === "rPh") inPronunciation = true;
      else if (name === "f") {
        formula = "=";
        if (attributes.t === "array") arrayRange = attributes.ref;
      }
    },
    text(more) {
      if (inside === "v") stored += more;
      else if (inside === "t" && !inPronunciation) inlineText = (inlineText ?? "") + more;
      else if (inside === "f") formula += more;
    },
    close(name) {
      inside = "";
      if (name === "c") {
        const found = readCell();
        if (found?.text) row[column] = found;
      } else if (name === "rPh") inPronunciation = false;
      else if (name === "row") endRow(row, line);
    },
  });
}

const ROW_START = /\s*<row r="(\d+)"(?: [\w:]+="[\w:. ]*")*>/y;
const ROW_END = "</row>";
const VALUE = `(?:<f\\b[^<>]*(?:/>|>[^<]*</f>))?<v>(${PLAIN}+)</v>|<is>${PLAIN_TEXT}</is>`;
const CELL = new RegExp(`<c r="([A-Z]+)\\d+"(?: s="(\\d+)")?(?: t="(\\w+)")?(?:/>|>(?:${VALUE})?</c>)`, "y");

const UNCOMPUTED_FORMULA = new RegExp(`<f [^<>]*t="array"|(?:</f>|/>)<v>${PLACEHOLDER}</v>`);

/** Reads rows for as long as they are whole, and written as the common programs write them. Says where it stopped. */
function takePlainRows(workbook: Workbook, xml: string, from: number, take: TakeRow): number {
  for (let start = from; ; ) {
    ROW_START.lastIndex = start;
    const opening = ROW_START.exec(xml);
    if (!opening) return start;
    const row: GridRow = [];
    let at = ROW_START.lastIndex;
    for (CELL.lastIndex = at; ; at = CELL.lastIndex) {
      const cell = CELL.exec(xml);
      if (!cell) break;
      const found = cellOf(workbook, cell[3], cell[2], cell[4] ?? cell[5] ?? "", "");
      if (found?.text) row[columnOf(cell[1] ?? "")] = found;
    }
    if (!xml.startsWith(ROW_END, at)) return start;
    if (workbook.needsCalculation && UNCOMPUTED_FORMULA.test(xml.slice(start, at))) return start;
    take(row, Number(opening[1]));
    start = at + ROW_END.length;
  }
}

function cellOf(
  workbook: Workbook,
  type: string | undefined,
  style: string | undefined,
  stored: string,
  formula: string,
): GridRow[number] {
  const kind = CELL_KINDS.text;
  // A formula that was never computed has no value, which is not the same as a missing one.
  if (stored === "") return type === "str" ? undefined : { text: formula, kind };
  switch (type ?? "n") {
    case "n":
      return numberCell(stored.trim(), workbook.styles[Number(style ?? 0)] ?? "plain", workbook.from1904);
    case "s": {
      const text = workbook.sharedTexts[Number(stored)];
      if (text === undefined) throw new Error("a cell refers to text that it does not hold");
      return { text, kind };
    }
    case "b":
      return { text: stored === "0" || stored === "false" ? "FALSE" : "TRUE", kind };
    case "d":
      return { text: stored, kind: /^[\d:.TZ+-]+$/.test(stored) ? CELL_KINDS.date : kind };
    default:
      return { text: unescapeText(stored), kind };
  }
}

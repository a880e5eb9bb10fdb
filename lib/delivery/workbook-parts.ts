// The fixed parts of a workbook with one sheet (ECMA-376, part 1).

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const SPREADSHEET = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const CONTENT = "application/vnd.openxmlformats";
/** Lower numbers are those of built-in formats. */
const FIRST_OWN_FORMAT = 164;
const BUILT_IN_FORMATS: Record<string, number> = { General: 0, "0": 1, "0.00": 2, "@": 49 };

export const SHEET_PART = "xl/worksheets/sheet1.xml";

function relationships(targets: Record<string, string>): string {
  const each = Object.entries(targets).map(
    ([type, target], at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONSHIPS}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${each.join("")}</Relationships>`;
}

/** The default style, the heading's, then one for each number format. */
function styles(formats: readonly string[]): string {
  const own = formats.filter((code) => !(code in BUILT_IN_FORMATS));
  const idOf = (code: string): number => BUILT_IN_FORMATS[code] ?? FIRST_OWN_FORMAT + own.indexOf(code);
  const style = (code: string, font: number): string =>
    `<xf numFmtId="${idOf(code)}" fontId="${font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`;
  const list = (name: string, items: string[]): string =>
    items.length === 0 ? "" : `<${name} count="${items.length}">${items.join("")}</${name}>`;
  const lists = {
    numFmts: own.map((code) => `<numFmt numFmtId="${idOf(code)}" formatCode="${code}"/>`),
    fonts: ["", "<b/>"].map((weight) => `<font>${weight}<sz val="11"/><name val="Calibri"/></font>`),
    fills: ["none", "gray125"].map((pattern) => `<fill><patternFill patternType="${pattern}"/></fill>`),
    borders: ["<border><left/><right/><top/><bottom/><diagonal/></border>"],
    cellStyleXfs: ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>'],
    cellXfs: [style("General", 0), style("@", 1), ...formats.map((code) => style(code, 0))],
    cellStyles: ['<cellStyle name="Normal" xfId="0" builtinId="0"/>'],
  };
  return `<styleSheet ${SPREADSHEET}>${Object.entries(lists)
    .map(([name, items]) => list(name, items))
    .join("")}</styleSheet>`;
}

/** Every part but the sheet, by its name. */
export function fixedParts(formats: readonly string[]): [name: string, xml: string][] {
  const overrides = Object.entries({
    "xl/workbook.xml": "sheet.main",
    [SHEET_PART]: "worksheet",
    "xl/styles.xml": "styles",
  }).map(
    ([part, type]) =>
      `<Override PartName="/${part}" ContentType="${CONTENT}-officedocument.spreadsheetml.${type}+xml"/>`,
  );
  return Object.entries({
    "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="${CONTENT}-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${overrides.join("")}</Types>`,
    "_rels/.rels": relationships({ officeDocument: "xl/workbook.xml" }),
    "xl/workbook.xml": `<workbook ${SPREADSHEET} xmlns:r="${RELATIONSHIPS}"><bookViews><workbookView/></bookViews><sheets><sheet name="Rows" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relationships({ worksheet: "worksheets/sheet1.xml", styles: "styles.xml" }),
    "xl/styles.xml": styles(formats),
  }).map(([name, xml]) => [name, DECLARATION + xml]);
}

/** What stands before the rows, of which the first is frozen. */
export function sheetStart(widths: readonly number[]): string {
  const columns = widths.map((width, at) => `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`);
  const frozen = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';
  return `${DECLARATION}<worksheet ${SPREADSHEET}><sheetViews><sheetView workbookViewId="0">${frozen}</sheetView></sheetViews><cols>${columns.join("")}</cols><sheetData>`;
}

export const SHEET_END = "</sheetData></worksheet>";

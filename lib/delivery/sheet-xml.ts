import { literal, type Sql } from "@/lib/sql/quote";
import { type Field, type Sheet, selectSheet } from "./sheet";

const EXACT_DIGITS = 15;
/** Spreadsheets disagree about the days before it. */
const FIRST_DAY = "1900-03-01";
/** What XML cannot hold, or would not give back. A workbook writes these as `_x000D_`. */
const UNWRITABLE = "\\x00-\\x08\\x0b-\\x1f\\x7f-\\x{9f}\\x{fffe}\\x{ffff}";

/** The place in the workbook's styles of the heading, which the fields' own styles follow. */
const HEADING_STYLE = 1;

/** `A` for 0, `AB` for 27. */
const lettersOf = (column: number): string =>
  (column < 26 ? "" : lettersOf(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));

/** The query of the heading's XML. */
export const headingXml = (names: readonly string[]): Sql =>
  `SELECT ${rowXml(names.map((name) => [HEADING_STYLE, textCell(literal(name))]))} AS xml FROM (SELECT '1' AS line)`;

/** The query of each row's XML, on one line. `styleOf` counts from the first style after the heading's. */
export function rowsXml(sheet: Sheet, styleOf: (field: Field) => number): Sql {
  const fields = sheet.fields.map((field, at) => ({ ...field, name: `c${at}` }));
  const cells = fields.map((field): Cell => [HEADING_STYLE + 1 + styleOf(field), cellOf(field, field.name)]);
  return `SELECT ${rowXml(cells)}
    FROM (SELECT *, CAST(row_number() OVER () + 1 AS VARCHAR) AS line FROM (${selectSheet({ ...sheet, fields })}))`;
}

/** `rest` is what follows the style: NULL for a missing value, which leaves the cell out. */
type Cell = [style: number, rest: Sql];

function rowXml(cells: Cell[]): Sql {
  const each = cells.map(([style, rest], at) => `'<c r="${lettersOf(at)}' || line || '" s="${style}"' || ${rest}`);
  return `concat('<row r="', line, '">', ${each.join(", ")}, '</row>')`;
}

/** What a spreadsheet cannot hold exactly stays text: a long number, an early date, a time with its zone. */
function cellOf({ type }: Field, text: Sql): Sql {
  const either = (fits: Sql, number: Sql): Sql =>
    `CASE WHEN ${fits} THEN ${valueCell(number)} ELSE ${inlineCell(text)} END`;
  switch (type) {
    case "boolean":
      return `' t="b"' || ${valueCell(`CAST(${text} = 'true' AS TINYINT)`)}`;
    case "number":
      return valueCell(text);
    case "integer":
    case "decimal":
      return either(
        `CASE WHEN strlen(${text}) <= ${EXACT_DIGITS} THEN true ELSE ${digitsOf(text)} <= ${EXACT_DIGITS} END`,
        text,
      );
    case "date":
      return either(
        `strlen(${text}) = ${FIRST_DAY.length} AND ${text} >= '${FIRST_DAY}'`,
        `(TRY_CAST(${text} AS DATE) - DATE '1899-12-30')`,
      );
    case "timestamp":
      return inlineCell(text);
    case "string":
      return textCell(text);
  }
}

const digitsOf = (text: Sql): Sql =>
  `strlen(ltrim(replace(regexp_replace(${text}, '(\\.\\d*?)0+$', '\\1'), '.', ''), '-0'))`;

const valueCell = (value: Sql): Sql => `'><v>' || ${value} || '</v></c>'`;

const inlineCell = (xml: Sql, attributes = ""): Sql =>
  `' t="inlineStr"><is><t${attributes}>' || ${xml} || '</t></is></c>'`;

function textCell(text: Sql): Sql {
  const pieces = `regexp_extract_all(regexp_replace(${text}, '_(x[[:xdigit:]]{4})', '_x005F_\\1', 'g'), '[${UNWRITABLE}]|[^${UNWRITABLE}]+')`;
  const writable = `array_to_string(list_transform(${pieces}, lambda piece:
    CASE WHEN regexp_matches(piece, '^[${UNWRITABLE}]') THEN printf('_x%04X_', unicode(piece)) ELSE piece END), '')`;
  const escaped = ["&", "<", ">", "\n"].reduce(
    (xml, character) => `replace(${xml}, ${literal(character)}, '&#${character.charCodeAt(0)};')`,
    writable,
  );
  return `CASE WHEN regexp_matches(${text}, '[&<>\\t\\n${UNWRITABLE}]|_x|^ | $')
    THEN ${inlineCell(escaped, ' xml:space="preserve"')} ELSE ${inlineCell(text)} END`;
}

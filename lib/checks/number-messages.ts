import { scaleOf } from "@/lib/intake/cell-sql";
import { buildAffixPatterns, escapePattern, getUnit } from "@/lib/intake/number-affixes";
import { DOUBLE_DIGITS } from "@/lib/intake/number-sql";
import type { SpelledColumn } from "@/lib/intake/reading";
import { GROUP_MARKS, numberPattern, SPACES } from "@/lib/intake/spellings";
import type { Dialect } from "@/lib/sql/dialect";
import { allOf, literal } from "@/lib/sql/quote";
import { defineMessage, type FailureMessage } from "./failure-message";
import type { Cell } from "./kind";

/** By exclusion, because a Unicode class such as `\p{L}` takes RE2 a tenth of a second to compile for each use. */
const ANY_UNIT = `[^-+−()'’"0-9.,:;!#&?*<>=@_~${SPACES}]+`;
const MAX_UNIT_LENGTH = 12;
const SIGNS = `[-+−()'${SPACES}]*`;

/** The `type` messages of a numeric cell that a column setting would make readable. `expected` describes the type. */
export function buildNumberMessages(cell: Cell, expected: string, { matches }: Dialect): FailureMessage[] {
  const column: SpelledColumn = cell.column;
  const { text } = cell;
  const ownUnit = getUnit(column);
  const messages: FailureMessage[] = [];
  if (column.type === "number" && !column.allow_rounding) {
    const isLong = allOf([
      matches(text, Object.values(buildAffixPatterns(ownUnit && escapePattern(ownUnit))).join("|")),
      matches(text, `[^0-9.,]*${numberPattern(column.mark ?? ".")}[^0-9]*`),
      matches(text, `[^0-9]*(?:[0-9][^0-9eE]?){${DOUBLE_DIGITS + 1}}.*`),
    ]);
    messages.push(
      defineMessage(
        "type_rounding",
        isLong,
      )`${cell} has more digits than a number holds (use type decimal, or set allow_rounding: true on the column)`,
    );
  }
  if (column.unit) return messages;
  const unit = { sql: `regexp_extract(${text}, ${literal(ANY_UNIT)})`, column: column.name };
  const fraction = `(?:[.,][0-9]{0,${column.type === "number" ? DOUBLE_DIGITS : scaleOf(column)}}0*)?`;
  const digits = `[0-9]+(?:[.,${GROUP_MARKS}][0-9]{3})*${fraction}`;
  const hasOtherUnit = allOf([
    matches(text, `${SIGNS}(?:${ANY_UNIT}${SIGNS}${digits}|${digits}${SIGNS}${ANY_UNIT})${SIGNS}`),
    `length(${unit.sql}) <= ${MAX_UNIT_LENGTH}`,
    `${unit.sql} NOT IN ('', ${literal(ownUnit ?? "")})`,
  ]);
  return [
    ...messages,
    defineMessage(
      "type_unit",
      hasOtherUnit,
    )`${cell} is not ${expected} (to read it, set unit: '${unit}' on the column)`,
  ];
}

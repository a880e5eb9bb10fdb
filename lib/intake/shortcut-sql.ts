import { literal, type Sql } from "@/lib/sql/quote";
import { readBoolean, sqlType, usualText } from "./cell-sql";
import { shiftCentury } from "./century";
import { hasMonthName } from "./month-names";
import { DOUBLE_DIGITS } from "./number-sql";
import type { SpelledColumn } from "./reading";
import { DATE_FORMATS } from "./spellings";
import { type SteadySpan, steadyInstant } from "./steady-spans";
import { instantBy } from "./time-sql";
import { hasUtcLiteral } from "./time-zone-names";

/** A cheap reading that is right for cells written the usual way, so that only the others meet the full guards. */
interface Shortcut {
  attempt: Sql;
  holds: (attempt: Sql) => Sql;
  /** For the other cells: whether the attempt is right all the same, though their text must be kept. */
  nearly?: (attempt: Sql) => Sql;
  value?: (attempt: Sql) => Sql;
  /** Whether `usualText` could not give the text back. */
  keepsText?: boolean;
}

interface Zone {
  timezone: string;
  spans: readonly SteadySpan[];
}

const UTC: Zone = { timezone: "UTC", spans: [] };

export function shortcutFor(column: SpelledColumn, zone: Zone, text: Sql): Shortcut | null {
  const roundTrip = (attempt: Sql): Sql => `${usualText(column, attempt)} = ${text}`;
  const pointed = column.mark === "," ? `replace(${text}, ',', '.')` : text;
  const cast = `TRY_CAST(${pointed} AS ${sqlType(column)})`;
  if (column.type === "integer") {
    const nearly = (attempt: Sql): Sql => `${usualText(column, attempt)} || '${column.mark ?? "."}0' = ${text}`;
    return { attempt: cast, holds: roundTrip, nearly };
  }
  if (column.type === "decimal") {
    return {
      attempt: cast,
      holds: roundTrip,
      nearly: (attempt) => `starts_with(${usualText(column, attempt)}, ${text})`,
    };
  }
  if (column.type === "number") {
    const plain = `regexp_full_match(${text}, '-?\\d{1,99}(?:[${column.mark ?? "."}]\\d+)?(?:[eE][-+]?\\d\\d?)?')`;
    const holds = (attempt: Sql): Sql =>
      column.allow_rounding
        ? plain
        : `CASE WHEN strlen(${text}) <= ${DOUBLE_DIGITS} THEN ${plain} ELSE ${roundTrip(attempt)} END`;
    return { attempt: cast, holds, keepsText: true };
  }
  if (column.type !== "boolean") return momentShortcut(column, zone, text);
  if (column.true_values || column.false_values) {
    return { attempt: readBoolean(column, text), holds: (attempt) => `${attempt} IS NOT NULL`, keepsText: true };
  }
  return { attempt: cast, holds: roundTrip, nearly: () => `${text} IN ('True', 'False', 'TRUE', 'FALSE')` };
}

function momentShortcut(column: SpelledColumn, own: Zone, text: Sql): Shortcut | null {
  const { type, layout, format = "" } = column;
  if (column.locale && hasMonthName(format)) return null;
  const reading = (written: string, { timezone, spans }: Zone): Pick<Shortcut, "attempt" | "value"> => ({
    attempt: shiftCentury(column, written, `try_strptime(${text}, ${literal(written)})`),
    value: (attempt) =>
      type === "date"
        ? `CAST(${attempt} AS DATE)`
        : steadyInstant(spans, attempt, instantBy(written, attempt, timezone)),
  });
  if (!layout) {
    if (DATE_FORMATS.includes(format) || !/%[yY]/.test(format) || /%[zZn]/.test(format)) return null;
    const holds = (attempt: Sql): Sql => `${isWrittenAs(format, text, attempt)} AND year(${attempt}) >= 100`;
    return { ...reading(format, hasUtcLiteral(format) ? UTC : own), holds, keepsText: true };
  }
  const zone = type === "date" || /(Z|00)$/.test(layout) ? UTC : own;
  const holds = (attempt: Sql): Sql => isWrittenAs(layout, text, attempt);
  return { ...reading(layout, zone), holds, keepsText: zone.timezone !== "UTC" };
}

/** Whether `text`, which strptime has read as `moment`, is just what the layout would write. */
function isWrittenAs(layout: string, text: Sql, moment: Sql): Sql {
  const filled = layout.replace(/^%Y/, "0000").replace(/%[mdHMS]/g, "00");
  if (!/^0000[^%\s]*$/.test(filled)) return `isfinite(${moment}) AND strftime(${moment}, ${literal(layout)}) = ${text}`;
  // Cheaper, for ISO 8601: its fields have fixed widths, so a short one shows in the length or as space at an end.
  const { length } = filled;
  return `${moment} IS NOT NULL AND strlen(${text}) = ${length} AND ${text} >= '1' AND ${text} < ':' AND ${text}[-1] >= '0'`;
}

import { DAY } from "@/lib/time";
import { CELL_KINDS, type CellKind } from "./source";
import { type DigitSection, padDigits, parseDigitFormat } from "./workbook-digit-format";

/** What a cell's number format makes of its number. Sections are those of a format such as `00000`, which keeps leading zeros. */
export type NumberStyle = "plain" | "date" | "time" | DigitSection[];

const between = (id: number, ...ranges: [number, number][]): boolean =>
  ranges.some(([from, to]) => id >= from && id <= to);

/** `code` is that of a format which the workbook defines; the others are built in (ECMA-376, 18.8.30). */
export function numberStyle(id: number, code: string | undefined): NumberStyle {
  if (code === undefined) {
    if (between(id, [18, 21], [32, 33], [45, 47])) return "time";
    return between(id, [14, 22], [27, 36], [50, 58]) ? "date" : "plain";
  }
  const fields = code.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|General|AM\/PM/gi, "");
  if (/[dy]|mmm/i.test(fields)) return "date";
  if (/[hs]/i.test(fields)) return "time";
  return parseDigitFormat(code) ?? "plain";
}

const EPOCH_SERIAL = 25_569;
const SERIAL_OF_1904 = 1462;
const SERIAL_OF_10000 = 2_958_466;
/** Excel counts a 29 February 1900, which never was. */
const PHANTOM_DAY = 60;

export function numberCell(stored: string, style: NumberStyle, from1904: boolean): { text: string; kind: CellKind } {
  const value = Number(stored);
  if (!Number.isFinite(value)) return { text: stored, kind: CELL_KINDS.text };
  if ((style === "date" || style === "time") && value >= 0 && value < SERIAL_OF_10000) {
    const isClock = style === "time" ? value < 366 : value < 1 && !from1904;
    if (isClock) return { text: clockText(Math.round(value * DAY)), kind: CELL_KINDS.text };
    return { text: dateText(from1904 ? value + SERIAL_OF_1904 : value), kind: CELL_KINDS.date };
  }
  const text = /^-?\d+$/.test(stored) ? stored : withoutNoise(value);
  const padded = typeof style === "object" && /^\d+$/.test(text) ? padDigits(text, style) : text;
  return { text: padded, kind: CELL_KINDS.number };
}

/** Excel keeps 15 digits; those after them, as in 13.857779000000001, come from binary fractions. */
function withoutNoise(value: number): string {
  const shortest = String(value);
  const text = shortest.length <= 15 ? shortest : String(Number(value.toPrecision(15)));
  return text.includes("e")
    ? value.toLocaleString("en-US", { useGrouping: false, maximumSignificantDigits: 15 })
    : text;
}

export function dateText(serial: number): string {
  if (Math.floor(serial) === PHANTOM_DAY) return "1900-02-29";
  const days = serial < PHANTOM_DAY ? serial + 1 : serial;
  const iso = new Date(Math.round((days - EPOCH_SERIAL) * DAY)).toISOString();
  return iso.replace(/(T00:00:00)?\.000Z$|Z$/, "").replace("T", " ");
}

function clockText(milliseconds: number): string {
  const hours = String(Math.floor(milliseconds / 3_600_000)).padStart(2, "0");
  return hours + new Date(milliseconds).toISOString().slice(13, 23).replace(".000", "");
}

/** A workbook writes a character that XML cannot hold as `_x000D_`. */
export const unescapeText = (text: string): string =>
  text.includes("_x")
    ? text.replace(/_x([\da-fA-F]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    : text;

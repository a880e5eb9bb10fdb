import { quoteCell } from "./csv-sql";
import type { Grid } from "./grid";
import { CELL_KINDS, type CellKind } from "./source";

const [QUOTE, COMMA, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [34, 44, 92, 91, 93, 123, 125];
const [MINUS, NINE] = [45, 57];

/** The index of the quote that closes the string opened at `start`, or the text's length. */
function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let escapes = 0;
    while (text.charCodeAt(at - 1 - escapes) === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return at;
  }
  return text.length;
}

/** The index of the comma or bracket that ends the value at `start`, or -1 if the text ends first. */
export function endOfValue(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at);
    else if (code === OPEN_LIST || code === OPEN_OBJECT) depth++;
    else if (code === CLOSE_LIST || code === CLOSE_OBJECT ? depth-- === 0 : code === COMMA && depth === 0) return at;
  }
  return -1;
}

export interface Member {
  key: string;
  text: string;
  kind: CellKind;
  isNested: boolean;
}

const unquoted = (json: string): string => (json.includes("\\") ? String(JSON.parse(json)) : json.slice(1, -1));

/**
 * The members of a JSON object, or null if the text is anything else. Values are cut from the text, because parsing
 * would round `9007199254740993` and drop the zero of `1.50`. A nested value stays JSON.
 */
export function membersOf(json: string): Member[] | null {
  if (!json.trimStart().startsWith("{") || !isValidJson(json)) return null;
  const members: Member[] = [];
  for (let at = json.indexOf('"'); at >= 0; at = json.indexOf('"', at)) {
    const keyEnd = endOfString(json, at) + 1;
    const key = unquoted(json.slice(at, keyEnd));
    const start = json.indexOf(":", keyEnd) + 1;
    at = endOfValue(json, start);
    members.push(memberOf(key, json.slice(start, at).trim()));
  }
  return members;
}

function isValidJson(json: string): boolean {
  try {
    JSON.parse(json);
    return true;
  } catch {
    return false;
  }
}

/** The texts of at most `limit` elements of an array. `start` is the index after its opening bracket. */
export function listElements(text: string, start: number, limit = Number.POSITIVE_INFINITY): string[] {
  const elements: string[] = [];
  for (let index = start; elements.length < limit; ) {
    const end = endOfValue(text, index);
    const element = end < 0 ? "" : text.slice(index, end).trim();
    if (element !== "") elements.push(element);
    if (text[end] !== ",") break;
    index = end + 1;
  }
  return elements;
}

/** The elements of a JSON array as cells, or null if the text is anything else. */
export function parseArrayCells(json: string): Member[] | null {
  return json.startsWith("[") && isValidJson(json) ? listElements(json, 1).map((value) => memberOf("", value)) : null;
}

function kindOf(value: string): CellKind {
  const first = value.charCodeAt(0);
  return first >= MINUS && first <= NINE ? CELL_KINDS.number : CELL_KINDS.text;
}

function isNested(value: string): boolean {
  const first = value.charCodeAt(0);
  return first === OPEN_LIST || first === OPEN_OBJECT;
}

function memberOf(key: string, value: string): Member {
  const first = value.charAt(0);
  const text = first === '"' ? unquoted(value) : first === "n" ? "" : value;
  return { key, kind: kindOf(value), isNested: isNested(value), text };
}

const STRING = '"[^"\\\\\\0-\\x1f]*(?:\\\\(?:["\\\\/bfnrt]|u[\\da-fA-F]{4})[^"\\\\\\0-\\x1f]*){0,1000}"';
const SCALAR = `${STRING}|-?(?:0|[1-9]\\d*)(?:\\.\\d+)?(?:[eE][-+]?\\d+)?|true|false`;
/** Each level doubles a pattern. */
const USUAL_DEPTH = 3;

/** Any value but null, with lists and objects to `depth`. */
function valuePattern(depth: number, gap: string): string {
  if (depth === 0) return SCALAR;
  const inner = `(?:${valuePattern(depth - 1, gap)}|null)`;
  const within = (open: string, item: string, close: string): string =>
    `${open}${gap}(?:${item}${gap}(?:,(?!${gap}${close})${gap}|(?=${close}))){0,1000}${close}`;
  return [SCALAR, within("\\[", inner, "\\]"), within("\\{", [STRING, ":", inner].join(gap), "\\}")].join("|");
}

/** Null too for a value of so many parts that the matcher runs out of stack. */
function matchOf(pattern: RegExp, text: string): RegExpExecArray | null {
  try {
    return pattern.exec(text);
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}

/** How records follow each other, as patterns: the space that may lie within one, and what ends it. */
export interface Framing {
  gap: string;
  ending: string;
}

/**
 * Most objects have some of `keys`, in that order, and a list or an object only under those in `nested`. The function
 * returned adds such objects to the grid from `at` on, one match each, and says where it stopped.
 */
export function usualObjects(
  keys: readonly string[],
  nested: ReadonlySet<string>,
  { gap, ending }: Framing,
  grid: Grid,
): (text: string, at: number) => number {
  const pairs = keys.map((key) => {
    const name = JSON.stringify(key).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    const value = `(?:(${valuePattern(nested.has(key) ? USUAL_DEPTH : 0, gap)})|null)`;
    // A key that is there cannot be passed over, so a failed match does not try every later key at every place.
    return `(?:${[name, ":", value, `(?:,${gap}(?=")|(?=\\}))`].join(gap)}|(?!${name}))`;
  });
  const pattern = new RegExp(["", "\\{", `${pairs.join("")}\\}`, ending].join(gap), "y");
  return (text, from) => {
    pattern.lastIndex = from;
    for (let at = from; ; at = pattern.lastIndex) {
      const match = matchOf(pattern, text);
      if (!match) return at;
      const escaped = match[0].includes("\\");
      let [kinds, cells] = ["", ""];
      for (let group = 1; group < match.length; group++) {
        const value = match[group] ?? "";
        kinds += kindOf(value);
        // A scalar with no escape is a CSV cell as it stands.
        if (isNested(value)) cells += `,${quoteCell(value)}`;
        else cells += `,${escaped && value.includes("\\") ? quoteCell(unquoted(value)) : value}`;
      }
      grid.addWritten(kinds, cells);
    }
  };
}

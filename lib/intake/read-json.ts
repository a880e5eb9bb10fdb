import { invalid, isLazaretError } from "@/lib/errors";
import { readBytes } from "./file-bytes";
import { Grid, type GridRow } from "./grid";
import { isBlankText } from "./header";
import { loadArrayRows } from "./json-array-rows";
import { findRowArray } from "./json-document";
import { NestedKeys } from "./json-nested-keys";
import { endOfValue, type Framing, membersOf, usualObjects } from "./json-records";
import { consumeRecords } from "./record-stream";
import type { Intake, LoadedRows } from "./source";

/** Every key costs a record that lacks it a little time. */
const MOST_USUAL_KEYS = 250;
const MOST_NESTED_KEYS = 16;
/** A pattern is dear to compile, so new keys get a new one only after this many records have gone without. */
const RECORDS_PER_PATTERN = 1000;

interface Splitter extends Framing {
  /** Gives the record at `at`, unless it is blank, to `take`. Says where the next begins, or -1 if it is not whole. */
  next(text: string, at: number, complete: boolean, take: (json: string) => void): number;
  isClosed(): boolean;
}

/** Where the records of a file begin, and how they are separated. */
interface RecordLayout {
  start: number;
  createSplitter(): Splitter;
  notices: string[];
}

/** JSON Lines, or one array of objects or of arrays, which may be under a key of a root object. */
export async function loadJson(intake: Intake): Promise<LoadedRows> {
  const { name } = intake;
  const head = (await readBytes(intake.path, 2 ** 16)).toString();
  const isLines = /\.(jsonl|ndjson)(\.gz)?$/i.test(name);
  const isArray = /^\s*\[\s*[{\]]/.test(head) || (/^\s*\[/.test(head) && !isLines);
  const rowArray = !isLines && /^\s*\{/.test(head) ? await findRowArray(intake) : undefined;
  if (!isArray && !rowArray) {
    if (/^\s*\{\s*\n/.test(head) && !/^\{.*\}\s*$/m.test(head)) throw createNoRowsError(name);
    if (!isLines && /^[^{]*\[\s*\{/.test(head)) throw notJson(name, "text comes before its array. Remove that text");
  }
  const prefix = isArray ? head.slice(0, head.indexOf("[") + 1) : (/^\ufeff/.exec(head)?.[0] ?? "");
  const layout: RecordLayout = {
    start: rowArray?.start ?? Buffer.byteLength(prefix),
    createSplitter: () => (isArray || rowArray ? arraySplitter(name, rowArray !== undefined) : LINES),
    notices: rowArray ? [`The rows were read from the key "${rowArray.path.join(".")}".`] : [],
  };
  if ((isArray || rowArray) && /^\s*\[/.test((await readBytes(intake.path, 1024, layout.start)).toString())) {
    const readElements = (take: (json: string) => void): Promise<void> =>
      splitRecords(intake, layout.start, layout.createSplitter(), take);
    return loadArrayRows(intake, readElements, { columnNames: rowArray?.header, notices: layout.notices });
  }
  if (!intake.expandsNestedKeys) return loadObjects(intake, layout, false);
  return loadObjects(intake, layout, true).catch((error: unknown) => {
    // An object that is keyed by ids expands past the column limit, so nested values stay JSON.
    if (isLazaretError(error) && error.fault === "too_large") return loadObjects(intake, layout, false);
    throw error;
  });
}

/** `skipAhead` may consume records from an index by itself, and returns the index where it stopped. */
function splitRecords(
  intake: Intake,
  start: number,
  splitter: Splitter,
  take: (json: string) => void,
  skipAhead?: (text: string, index: number) => number,
): Promise<void> {
  return consumeRecords(intake, start, (bytes, complete) => {
    const text = bytes.toString();
    for (let at = 0; ; ) {
      if (skipAhead && !splitter.isClosed()) at = skipAhead(text, at);
      const next = splitter.next(text, at, complete, take);
      if (next < 0) return Buffer.byteLength(text.slice(0, at));
      at = next;
    }
  });
}

/** The columns are the keys of all records, in the order of first occurrence. */
async function loadObjects(intake: Intake, layout: RecordLayout, expandsAll: boolean): Promise<LoadedRows> {
  const { rules } = intake;
  const splitter = layout.createSplitter();
  const nestedKeys = new NestedKeys(rules.columns, expandsAll);
  const grid = new Grid(intake);
  const places = new Map<string, number>();
  const nested = new Set<string>();
  const keysWithValues = new Set<string>();
  const rowOf = (json: string): GridRow | null => {
    const members = membersOf(json);
    const row: GridRow = [];
    for (const member of nestedKeys.expandMembers(members ?? [])) {
      const place = places.get(member.key) ?? places.size;
      // Nobody knows which value of a repeated key is meant.
      if (row[place]) return null;
      if (place === places.size) places.set(member.key, place);
      if (member.isNested && nested.size < MOST_NESTED_KEYS) nested.add(member.key);
      if (member.text !== "") keysWithValues.add(member.key);
      row[place] = member;
    }
    return members && row;
  };
  let takeUsual: ReturnType<typeof usualObjects> | undefined;
  let [usualKnown, untilNextPattern] = [0, 0];
  const take = (json: string): void => {
    const row = rowOf(json);
    if (row) grid.add(row);
    else grid.addMalformed(json);
    const known = places.size + nested.size;
    if (!grid.isSampled || --untilNextPattern > 0 || known === usualKnown || places.size > MOST_USUAL_KEYS) return;
    if (nestedKeys.expandedPaths.size > 0) return;
    // The pattern does not report which keys had a value.
    for (const key of places.keys()) keysWithValues.add(key);
    [usualKnown, untilNextPattern] = [known, RECORDS_PER_PATTERN];
    takeUsual = usualObjects([...places.keys()], nested, splitter, grid);
  };
  await splitRecords(intake, layout.start, splitter, take, (text, index) =>
    takeUsual && nestedKeys.expandedPaths.size === 0 ? takeUsual(text, index) : index,
  );

  const keys = [...places.keys()];
  // A column with a blank name and no value is left out.
  const names = keys.map((key) => (nestedKeys.isUndeclaredParent(key) && !keysWithValues.has(key) ? "" : key));
  // A file with no object has no keys to lack.
  const header =
    keys.length > 0 ? [...names, ...nestedKeys.listEmptyColumns(keys)] : rules.columns.map((column) => column.name);
  return grid.load(header, { favoursPoint: true, notices: layout.notices, settled: {} });
}

const notJson = (fileName: string, cause: string): Error => invalid(`${fileName} is not valid JSON: ${cause}.`);

const createNoRowsError = (fileName: string): Error =>
  invalid(
    `${fileName} holds an object that spans lines, and is incomplete or has no array of rows. JSON is read as an array of rows, which may be under a key, or as one object on each line.`,
  );

const LINE_END = /[\r\n]/g;

const LINES: Splitter = {
  gap: "[ \\t]*",
  ending: "[\\r\\n]+",
  isClosed: () => false,
  next(text, at, complete, take) {
    LINE_END.lastIndex = at;
    const end = LINE_END.exec(text)?.index ?? (complete && at < text.length ? text.length : -1);
    if (end < 0) return -1;
    const line = text.slice(at, end);
    if (!isBlankText(line)) take(line);
    return Math.min(end + 1, text.length);
  },
};

function arraySplitter(fileName: string, isInObject: boolean): Splitter {
  let closed = false;
  return {
    gap: "[ \\t\\r\\n]*",
    ending: ",",
    isClosed: () => closed,
    next(text, at, complete, take) {
      if (closed) {
        if (!isInObject && !isBlankText(text.slice(at))) throw notJson(fileName, "text follows the end of its array");
        // The last character of a chunk may be incomplete.
        const end = !complete && text.endsWith("\ufffd") ? text.length - 1 : text.length;
        return at < end ? end : -1;
      }
      const end = endOfValue(text, at);
      if (end < 0 && complete) throw notJson(fileName, "its array is never closed, as if the file were cut short");
      if (end < 0) return -1;
      const json = text.slice(at, end).trim();
      if (json !== "") take(json);
      closed = text[end] !== ",";
      return end + 1;
    },
  };
}

import { stat } from "node:fs/promises";
import { z } from "zod";
import { invalid } from "@/lib/errors";
import { listed } from "@/lib/words";
import { readBytes } from "./file-bytes";
import { countMatches } from "./header";
import { NestedKeys } from "./json-nested-keys";
import { endOfValue, listElements, membersOf } from "./json-records";
import { checkSize, LIMITS } from "./limits";
import type { Intake } from "./source";

/** An array of rows inside a root object. */
export interface RowArray {
  /** The keys that lead to it from the root. */
  path: string[];
  /** The byte offset after its opening bracket. */
  start: number;
  /** The names in a sibling `columns` key, for rows that are arrays. */
  header?: string[];
}

/** A member of an object. Offsets are bytes, because the document is decoded as Latin-1. */
interface MemberSpan {
  key: string;
  start: number;
  end: number;
}

const MAX_DEPTH = 3;
const SAMPLE_SIZE = 100;
const MEMBER_KEY = /\s*("[^"\\]*(?:\\.[^"\\]*)*")\s*:\s*/y;
const ROWS_KEY = /^(data|results?|rows|records|items|values?)$/i;
const headerSchema = z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]));

const decodeUtf8 = (latin1: string): string => Buffer.from(latin1, "latin1").toString();

function parseJson(latin1: string): unknown {
  try {
    return JSON.parse(decodeUtf8(latin1));
  } catch {
    return undefined;
  }
}

/** The members of the object that opens at `start`, or undefined if it is malformed or truncated. */
function scanMembers(text: string, start: number): MemberSpan[] | undefined {
  const members: MemberSpan[] = [];
  for (let end = start; text[end] !== "}"; ) {
    MEMBER_KEY.lastIndex = end + 1;
    const key = parseJson(MEMBER_KEY.exec(text)?.[1] ?? "");
    if (typeof key !== "string") return undefined;
    end = endOfValue(text, MEMBER_KEY.lastIndex);
    if (end < 0 || text[end] === "]") return undefined;
    members.push({ key, start: MEMBER_KEY.lastIndex, end });
  }
  return members;
}

/** The root object's members, unless the file is JSON Lines. */
async function readDocument({ path, name }: Intake): Promise<{ text: string; members: MemberSpan[] } | undefined> {
  const { size } = await stat(path);
  const head = (await readBytes(path, 2 ** 16)).toString("latin1");
  if (/^[^{]*\{.*\}\s*[\r\n]\s*\{/.test(head)) return undefined;
  for (const limit of [LIMITS.rowBytes, LIMITS.jsonDocumentBytes]) {
    const text = (await readBytes(path, Math.min(size, limit))).toString("latin1");
    const members = scanMembers(text, text.indexOf("{"));
    const end = members?.at(-1)?.end;
    if (members && end) return text.slice(end + 1).trim() === "" ? { text, members } : undefined;
    // In JSON Lines a later line is an object, even if the first is malformed.
    if (/\n\{.*\}\s*$/m.test(head) && !/^[^\n]*[[{]\s*\n/.test(head)) break;
    if (size <= limit) {
      if (/"\s*:\s*\[\s*[[{]/.test(head))
        throw invalid(`${name} is not valid JSON: its root object is malformed or truncated.`);
      break;
    }
    if (limit === LIMITS.jsonDocumentBytes) checkSize(`The root object of ${name}`, size, "jsonDocumentBytes");
  }
  return undefined;
}

function findArrays(text: string, members: MemberSpan[], parentPath: string[]): RowArray[] {
  const columns = members.find(({ key }) => key === "columns");
  const header = columns && headerSchema.safeParse(parseJson(text.slice(columns.start, columns.end))).data;
  return members.flatMap(({ key, start, end }): RowArray[] => {
    const path = [...parentPath, key];
    const value = text.slice(start, end);
    if (value.startsWith("{"))
      return path.length < MAX_DEPTH ? findArrays(text, scanMembers(text, start) ?? [], path) : [];
    if (header && key === "columns") return [];
    if (/^\[\s*\[/.test(value)) return [{ path, start: start + 1, header }];
    const hasRows = /^\[\s*\{/.test(value) || (/^\[\s*\]/.test(value) && (ROWS_KEY.test(key) || members.length === 1));
    return hasRows ? [{ path, start: start + 1 }] : [];
  });
}

/** The column names in the first rows of `array`. */
function sampleNames(text: string, array: RowArray, { rules }: Intake): string[] {
  const nestedKeys = new NestedKeys(rules.columns, false);
  const rows = listElements(text, array.start, SAMPLE_SIZE).map(decodeUtf8);
  return (
    array.header ??
    rows.flatMap((row) =>
      row.startsWith("[")
        ? listElements(row, 1).map((cell) => cell.slice(1, -1))
        : nestedKeys.expandMembers(membersOf(row) ?? []).map(({ key }) => key),
    )
  );
}

/** Whether every member is a list of scalars, or an object with the same keys as the others or with row labels. */
function isColumnOriented(text: string, members: MemberSpan[]): boolean {
  if (members.every(({ start, end }) => /^\[\s*[^\s[\]{]/.test(text.slice(start, end)))) return true;
  const keyLists = members.map(({ start }) => (text[start] === "{" ? (scanMembers(text, start) ?? []) : []));
  const signatures = new Set(keyLists.map((list) => list.map(({ key }) => key).join()));
  const [signature = ""] = signatures;
  return signatures.size === 1 && signature !== "" && (members.length > 1 || /^[\d,]+$/.test(signature));
}

/** The array that holds the rows of a file that is one object. Undefined if the file's objects are its rows. */
export async function findRowArray(intake: Intake): Promise<RowArray | undefined> {
  const { name, rules } = intake;
  const document = await readDocument(intake);
  if (!document) return undefined;
  const { text, members } = document;
  const rootKeys = members.map(({ key }) => key);
  const nestedMatchCount = rules.columns.filter((column) =>
    rootKeys.some((key) => column.name.startsWith(`${key}.`)),
  ).length;
  const rootMatchCount = countMatches(rootKeys, rules.columns) + nestedMatchCount;
  const arrays = findArrays(text, members, []).map((array) => {
    const names = sampleNames(text, array, intake);
    return { ...array, isEmpty: names.length === 0, matchCount: countMatches(names, rules.columns) };
  });
  if (arrays.length === 0 && nestedMatchCount === 0 && isColumnOriented(text, members)) {
    throw invalid(
      `${name} is column-oriented or index-keyed JSON, which is not read. Write one object for each row: in pandas, to_json(orient="records").`,
    );
  }
  const maxMatchCount = arrays.reduce((max, { matchCount }) => Math.max(max, matchCount), 0);
  if (rootMatchCount > 0 && rootMatchCount >= maxMatchCount) return undefined;
  const matching = arrays.filter(({ matchCount }) => matchCount === maxMatchCount);
  const nonEmpty = matching.filter(({ isEmpty }) => !isEmpty);
  const tied = nonEmpty.length > 0 ? nonEmpty : matching;
  // With nothing to match, an array in a nested object is metadata, such as pandas' `schema.fields`.
  const topLevel = tied.filter(({ path }) => path.length === 1);
  const candidates = maxMatchCount === 0 && topLevel.length > 0 ? topLevel : tied;
  if (candidates.length <= 1) return candidates[0];
  const paths = listed(candidates.slice(0, 5).map(({ path }) => `"${path.join(".")}"`));
  throw invalid(
    `${name} has ${candidates.length} keys that could hold the rows: ${paths}. Declare a column that only one of them has, or extract one, for example with jq.`,
  );
}

import { Document, isScalar, isSeq, type Node, YAMLMap } from "yaml";
import type { ReadingRules } from "@/lib/contract/contract";
import { counted, formatCount, listed } from "@/lib/words";
import type { Rule } from "./infer-rules";
import type { RowsFailing, RuleName } from "./try-rules";

export interface Outline extends ReadingRules {
  dataset: string;
  rules: Rule[];
  keyIsRowNumber?: boolean;
}

/** What the comments say. */
export interface Findings {
  fileName: string;
  total: number;
  rowsFailing: RowsFailing;
  /** Columns that no contract can name, because their header is empty or repeated. */
  leftOut: string[];
  /** Every column of numbers or dates has one for its name. */
  headerIsData: boolean;
  /** The line taken as the header, if another may be it. */
  uncertainHeaderLine?: number;
}

const STRUCTURE: RuleName = { column: null, kind: "structure" };

const ON_READING: Record<string, string> = {
  short_rows: "many lines end early, and the cells that they lack are taken as missing",
  prefer: "as this file was written; used only where a later file has two readings",
};

export const countQuarantined = ({ columns, rules }: Outline, rowsFailing: RowsFailing): number =>
  rowsFailing([STRUCTURE, ...columns.map(({ name }) => ({ column: name, kind: "type" })), ...rules]);

export function draftYaml(outline: Outline, findings?: Findings): string {
  const { dataset, read, timezone, columns, rules } = outline;
  const document = new Document(null, { compat: "yaml-1.1" });
  const contract = new YAMLMap();
  const node = (value: unknown, comment?: string): Node => {
    const made = document.createNode(value);
    if (isSeq(made)) made.flow = true;
    if (isScalar(made) && value === ".") made.type = "QUOTE_SINGLE";
    if (isScalar(made) && value === "\t") made.type = "QUOTE_DOUBLE";
    if (comment) made.comment = ` ${comment}`;
    return made;
  };
  const mapOf = (entries: [string, unknown][], commentOn?: (key: string) => string | undefined): YAMLMap => {
    const map = new YAMLMap();
    for (const [key, value] of entries) if (value !== undefined) map.set(key, node(value, commentOn?.(key)));
    return map;
  };
  const section = (key: string, value: unknown): void => {
    const heading = node(key);
    if (isScalar(heading)) heading.spaceBefore = true;
    contract.set(heading, value);
  };

  contract.set("dataset", dataset);
  const key = rules.find(({ kind }) => kind === "unique")?.column;
  if (key !== undefined) contract.set("key", key);
  if (outline.keyIsRowNumber)
    contract.set(
      "load_mode",
      node("append", "the key looks like a row number; remove this line if it goes on counting in the next file"),
    );
  if (columns.some(({ type }) => type === "timestamp")) {
    contract.set("timezone", node(timezone, "of timestamps written without an offset; a file cannot tell"));
  }
  const { prefer, ...settings } = read;
  const readMap = mapOf(Object.entries(settings), (key) => ON_READING[key]);
  if (prefer) {
    const preferMap = mapOf(Object.entries(prefer));
    preferMap.commentBefore = ` ${ON_READING.prefer}`;
    readMap.set("prefer", preferMap);
  }
  if (readMap.items.length > 0) section("read", readMap);

  const entries = new YAMLMap();
  for (const { name, type, scale, format, allow_rounding, true_values, false_values } of columns) {
    const own = rules
      .filter(({ column }) => column === name)
      .map(({ kind, argument }): [string, unknown] => [kind, argument]);
    const commentOn = (kind: string): string | undefined => {
      const isRule = kind === "type" ? type !== "string" : own.some(([each]) => each === kind);
      if (!findings || !isRule) return undefined;
      const rows = findings.rowsFailing([{ column: name, kind }]);
      return `would quarantine ${counted(rows, "row")}`;
    };
    const typing = Object.entries({ type, scale, format, allow_rounding, true_values, false_values });
    entries.set(name, own.length === 0 && type === "string" ? type : mapOf([...typing, ...own], commentOn));
  }
  section("columns", entries);

  if (findings) {
    const quarantined = countQuarantined(outline, findings.rowsFailing);
    if (quarantined > findings.total / 2 && findings.total > 100) {
      const share = `${Math.min(100, Math.ceil((quarantined / findings.total) * 10) * 10)}%`;
      section("checks", [mapOf([["max_quarantined", share]], () => "the default, half, would block this file")]);
    }
    document.commentBefore = summary(findings, quarantined);
  }
  document.contents = contract;
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, singleQuote: true });
}

function summary(
  { fileName, total, rowsFailing, leftOut, headerIsData, uncertainHeaderLine }: Findings,
  quarantined: number,
): string {
  const malformed = rowsFailing([STRUCTURE]);
  const sentences = [
    `Drafted from ${fileName}. It would quarantine ${formatCount(quarantined)} of that file's ${counted(total, "row")}.`,
    malformed > 0 && `Of those, ${formatCount(malformed)} cannot be split into the header's columns.`,
    malformed > 0 &&
      malformed < total &&
      `The types and rules below come from the other ${formatCount(total - malformed)} alone.`,
    headerIsData && "The header looks like a row of data. If the file has none, draft it with --header-row none.",
    uncertainHeaderLine !== undefined &&
      `The header is in doubt: row ${uncertainHeaderLine} was taken. If another row names the columns, draft it with --header-row NUMBER.`,
    leftOut.length > 0 && `Left out, because a header is empty or repeated: ${listed(leftOut)}.`,
    "Every rule is a guess from one file: keep those that must hold for the next one too.",
  ];
  return sentences
    .flatMap((sentence) => (sentence ? ` ${sentence.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, " ")}` : []))
    .join("\n");
}

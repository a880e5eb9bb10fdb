import { brokenLine, type CsvRecord, readRecord, swallowsRows } from "./csv-records";

/** How a file protects its cells: doubled quotes (RFC 4180), backslash escapes, or not at all. */
export type Quoting = "standard" | "backslash" | "none";

const [LF, CR, QUOTE, BACKSLASH] = [10, 13, 34, 92];

function createReader(quoting: Quoting): typeof readRecord {
  const hasEscapes = quoting === "backslash";
  return (bytes, start, delimiter, complete, cells) => {
    const isDelimiterAt = (index: number): boolean =>
      bytes[index] === delimiter[0] && delimiter.equals(bytes.subarray(index, index + delimiter.length));
    const isLineEndAt = (index: number): boolean => bytes[index] === LF || bytes[index] === CR;
    const isCellEndAt = (index: number): boolean => index >= bytes.length || isLineEndAt(index) || isDelimiterAt(index);
    let spansLines = false;
    for (let index = start, width = 1; ; index += delimiter.length, width++) {
      const isQuoted = hasEscapes && bytes[index] === QUOTE;
      if (isQuoted) index++;
      let [text, segmentStart] = ["", index];
      for (; index < bytes.length; index++) {
        const isEscape =
          hasEscapes && bytes[index] === BACKSLASH
            ? bytes[index + 1] === QUOTE || bytes[index + 1] === BACKSLASH || isDelimiterAt(index + 1)
            : isQuoted && bytes[index] === QUOTE && bytes[index + 1] === QUOTE;
        if (isEscape) {
          if (cells) text += bytes.toString("utf8", segmentStart, index);
          segmentStart = ++index;
        } else if (isQuoted ? bytes[index] === QUOTE : isCellEndAt(index)) break;
        else if (isLineEndAt(index)) spansLines = true;
      }
      if (!complete && index + delimiter.length + 1 >= bytes.length) return null;
      cells?.push(text + bytes.toString("utf8", segmentStart, index));
      if (isQuoted && (index >= bytes.length || !isCellEndAt(++index))) return brokenLine(bytes, start, complete);
      if (isDelimiterAt(index)) continue;
      const lineEnd = brokenLine(bytes, index, complete);
      return lineEnd && { ...lineEnd, start, width, spansLines };
    }
  };
}

export const RECORD_READERS: Record<Quoting, typeof readRecord> = {
  standard: readRecord,
  backslash: createReader("backslash"),
  none: createReader("none"),
};

/** The quoting under which the records of `bytes` have `width` cells. It is "standard" unless that misreads some. */
export function detectQuoting(bytes: Buffer, delimiter: string, width: number, complete: boolean): Quoting {
  const separator = Buffer.from(delimiter);
  const mayEscape = bytes.includes('\\"') || bytes.includes(`\\${delimiter}`);
  const mayBeUnquoted = delimiter === "\t" && bytes.includes('"');
  if (!mayEscape && !mayBeUnquoted) return "standard";

  const votes = { backslash: 0, none: 0 };
  for (let start = 0; start < bytes.length; ) {
    const cells: string[] = [];
    const record = readRecord(bytes, start, separator, complete, cells);
    if (!record) break;
    const text = bytes.toString("utf8", start, record.end);
    const isSound = record.width === width && !swallowsRows(cells, delimiter);
    const readAs = (quoting: Quoting): CsvRecord | null => RECORD_READERS[quoting](bytes, start, separator, complete);
    const escaped = text.includes("\\") ? readAs("backslash") : null;
    if (escaped && isSound && escaped.width !== width) votes.backslash = Number.NEGATIVE_INFINITY;
    const isEscaped = !isSound && escaped?.width === width && /\\[^\w\\]/.test(text);
    if (isEscaped) votes.backslash++;
    if (mayBeUnquoted && text.includes('"')) {
      const fitsUnquoted = readAs("none")?.width === width;
      // Text after a closing quote, as in `"Weird Al" Yankovic`, outweighs a cell that is quoted whole.
      if (!isSound && fitsUnquoted) votes.none += /(^|\t)"[^"\t\n]+"[^"\t]/.test(text) ? 2 : 1;
      else if (isSound && /(^|\t)"/.test(text))
        votes.none -= fitsUnquoted && !text.includes('""') ? 1 : Number.POSITIVE_INFINITY;
    }
    start = isEscaped ? escaped.next : record.next;
  }
  if (votes.backslash > 0) return "backslash";
  return votes.none > 0 ? "none" : "standard";
}

import { invalid } from "@/lib/errors";
import type { CsvLayout } from "./csv-layout";
import { LINE_END } from "./csv-records";
import { readBytes } from "./file-bytes";
import { countMatches } from "./header";
import type { Intake } from "./source";

const SAMPLE_BYTES = 2 ** 14;
const TEXT_SIGNATURES: [description: string, signature: RegExp][] = [
  ["a PDF document", /^%PDF-\d/],
  ["a PostScript document", /^%!PS/],
  ["an RTF document", /^\{\\rtf/],
  ["an MHTML web archive", /^MIME-Version: \d/i],
  ["an SVG image", /^(<[?!][^>]*>\s*)*<svg[\s>]/i],
  ["HTML", /^(<[?!][^>]*>\s*)*<(!doctype html|(html|head|body|table|meta|style|div)(\s[^>]*)?>(?![,;\t|]))/i],
  ["XML", /^<(\?xml\s|!--|!doctype\s|[a-z_][\w:.-]*(\s+[\w:.-]+=["']|>\s*<[a-z_!]))/i],
  ["an SQL dump", /^(--\s+)+(MySQL|MariaDB|PostgreSQL database) dump/],
];

const createRefusal = (fileName: string, description: string): Error =>
  invalid(
    `${fileName} is ${description}, which Lazaret does not read. Export the table as CSV, .xlsx, JSON or Parquet.`,
  );

/** Throws if `text`, the start of a file, has the signature of a document or of markup. */
export function refuseTextFormat(fileName: string, text: string): void {
  const match = TEXT_SIGNATURES.find(([, signature]) => signature.test(text));
  if (match) throw createRefusal(fileName, match[0]);
}

/** Throws if the file has a known magic number. The library is loaded only if `head` has a control byte. */
export async function refuseBinaryFormat({ path, name, rules }: Intake, head: Buffer): Promise<void> {
  refuseTextFormat(name, head.toString("latin1"));
  const isWideText =
    /^(fffe|feff)/.test(head.toString("hex", 0, 2)) || /^(utf-?(16|32)|ucs)/i.test(rules.read.encoding ?? "");
  if (isWideText || !head.some((byte) => byte < 9 && byte !== rules.read.delimiter?.charCodeAt(0))) return;
  const { fileTypeFromBuffer } = await import("file-type");
  const type = await fileTypeFromBuffer(await readBytes(path, SAMPLE_BYTES));
  if (!type) return;
  const kind = type.mime.startsWith("image/") ? "an image" : "a file";
  throw createRefusal(name, `${kind} in ${type.ext.toUpperCase()} format (${type.mime})`);
}

/** Throws if no delimiter splits the header, the contract does not declare it as a column, and spaces align the lines. */
export async function refuseFixedWidth({ path, name, rules }: Intake, { header }: CsvLayout): Promise<void> {
  if (header.length > 1 || countMatches(header, rules.columns) > 0) return;
  const lines = (await readBytes(path, SAMPLE_BYTES))
    .toString()
    .split(LINE_END)
    .map((line) => line.trimEnd())
    .filter((line) => /[\p{L}\d]/u.test(line))
    .slice(0, 50);
  const paddedCount = lines.filter((line) => /\S {2,}\S/.test(line)).length;
  if (lines.length < 2 || paddedCount * 2 < lines.length) return;
  const gapCounts = new Map<number, number>();
  for (const line of lines) {
    for (let index = line.search(/\S/); index < line.length; index++)
      if (line[index] === " ") gapCounts.set(index, (gapCounts.get(index) ?? 0) + 1);
  }
  if ([...gapCounts.values()].some((count) => count >= lines.length * 0.75))
    throw createRefusal(name, "fixed-width text");
}

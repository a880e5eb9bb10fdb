import { isAscii, isUtf8 } from "node:buffer";
import { createReadStream, createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { invalid, invalidContractSetting } from "@/lib/errors";
import { CHUNK_BYTES, scratchPath } from "./file-bytes";
import type { Intake } from "./source";
import { twoReadings } from "./two-readings";

const BYTE_ORDER_MARKS = { efbbbf: "utf-8", fffe: "utf-16le", feff: "utf-16be" };
const COMMON_ENCODINGS = {
  "windows-1252": "Western European (Windows)",
  "windows-1250": "Central European (Windows)",
  macintosh: "Western European (Mac)",
};

/** The path of the file as UTF-8. A byte-order mark says what the file is, whatever the contract expects. */
export async function asUtf8({ path, name, rules, scratch }: Intake, head: Buffer): Promise<string> {
  const marked = Object.entries(BYTE_ORDER_MARKS).find(([mark]) => head.toString("hex", 0, 3).startsWith(mark));
  const encoding = marked?.[1] ?? rules.read.encoding ?? "utf-8";
  if (/^utf-?8$/i.test(encoding)) return path;
  const { default: iconv } = await import("iconv-lite");
  if (!iconv.encodingExists(encoding)) {
    throw invalidContractSetting(
      `The contract's read.encoding, ${encoding}, is not a known encoding. A common one is windows-1252.`,
    );
  }
  const decoder = iconv.getDecoder(encoding);
  const highBytes = Buffer.from(Array.from({ length: 128 }, (_, index) => 128 + index));
  const isSingleByte = iconv.decode(highBytes, encoding).length === highBytes.length;
  const detector = isSingleByte ? new Utf8Detector() : null;
  async function* decode(chunks: AsyncIterable<Buffer>): AsyncIterable<string> {
    for await (const chunk of chunks) {
      detector?.addChunk(chunk);
      yield decoder.write(chunk);
    }
    yield decoder.end() ?? "";
  }
  const decoded = scratchPath(scratch);
  await pipeline(createReadStream(path, { highWaterMark: CHUNK_BYTES }), decode, createWriteStream(decoded));
  if (detector?.isUtf8) {
    throw twoReadings(`${name} is UTF-8, and the contract's read.encoding, ${encoding}, would garble it.`, [
      { label: "UTF-8", preview: detector.preview, pin: { path: ["read", "encoding"], value: "utf-8" } },
    ]);
  }
  if (detector?.hasUtf8Line && iconv.decode(Buffer.from([0xc3]), encoding) === "Ã") {
    throw invalid(
      `${name} has lines in UTF-8 among others, and the contract's read.encoding, ${encoding}, would garble them. Save the whole file in one encoding.`,
    );
  }
  return decoded;
}

/** Finds multi-byte UTF-8 in a stream of bytes. */
class Utf8Detector {
  preview: string[] = [];
  /** Whether some line is valid UTF-8 and has an accented Latin letter or typographic punctuation. */
  hasUtf8Line = false;
  private isValid = true;
  private hasHighBytes = false;
  private readonly decoder = new TextDecoder("utf-8", { fatal: true });

  get isUtf8(): boolean {
    return this.isValid && this.hasHighBytes;
  }

  addChunk(chunk: Buffer): void {
    if (isAscii(chunk)) return;
    if (!this.hasHighBytes)
      this.preview =
        chunk
          .toString()
          .match(/.{0,40}[^\p{ASCII}].{0,40}/u)
          ?.slice(0, 1) ?? [];
    this.hasHighBytes = true;
    try {
      if (this.isValid) this.decoder.decode(chunk, { stream: true });
    } catch {
      this.isValid = false;
    }
    const text = this.hasUtf8Line ? "" : chunk.toString("latin1");
    const sequence = /\xc3[\x80-\xbf]|\xe2[\x80\x82][\x80-\xbf]/g;
    for (let match = sequence.exec(text); match && !this.hasUtf8Line; match = sequence.exec(text)) {
      sequence.lastIndex = text.indexOf("\n", match.index) + 1 || text.length;
      this.hasUtf8Line = isUtf8(chunk.subarray(text.lastIndexOf("\n", match.index) + 1, sequence.lastIndex));
    }
  }
}

/** Stops the run unless `bytes`, which end at the end of a line or record, are UTF-8. */
export async function requireUtf8(bytes: Buffer, fileName: string): Promise<void> {
  if (isUtf8(bytes)) return;
  const { default: iconv } = await import("iconv-lite");
  const examples = (bytes.toString("latin1").match(/[^\r\n]{0,40}[\x80-\xff]+[^\r\n\x80-\xff]{0,40}/g) ?? [])
    .map((text) => Buffer.from(text, "latin1"))
    .filter((example) => !isUtf8(example))
    .slice(0, 3);
  throw twoReadings(
    `${fileName} is not UTF-8, and its bytes do not say which encoding it has.`,
    Object.entries(COMMON_ENCODINGS).map(([encoding, label]) => ({
      label,
      preview: examples.map((example) => iconv.decode(example, encoding).slice(0, 200)),
      pin: { path: ["read", "encoding"], value: encoding },
    })),
  );
}

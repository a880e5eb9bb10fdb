import { PassThrough, pipeline, Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { StringDecoder } from "node:string_decoder";
import { createInflateRaw } from "node:zlib";
import { type Entry, openPromise, type ZipFile } from "yauzl";
import { invalid, isLazaretError, messageOf } from "@/lib/errors";
import { CHUNK_BYTES } from "./file-bytes";
import { checkSize } from "./limits";
import { type XmlHandlers, xmlParser } from "./workbook-xml";

/** Short enough to be a string that dies young. */
const TEXT_BYTES = 2 ** 16;

/** The XML parts of an .xlsx file, each read as a stream. */
export class WorkbookArchive {
  private constructor(
    private readonly zip: ZipFile,
    private readonly entries: Map<string, Entry>,
    readonly fileName: string,
    readonly unzippedBytes: number,
  ) {}

  static async open(path: string, fileName: string): Promise<WorkbookArchive> {
    let zip: ZipFile | undefined;
    try {
      zip = await openPromise(path, { autoClose: false });
      const entries = new Map<string, Entry>();
      let unzipped = 0;
      // Reading fails an entry that unpacks to more than it declares, so the declared sizes can be trusted.
      for await (const entry of zip.eachEntry()) {
        entries.set(entry.fileName.toLowerCase(), entry);
        unzipped += entry.uncompressedSize;
        checkSize(`Unzipped, ${fileName}`, unzipped, "unzippedWorkbookBytes");
      }
      return new WorkbookArchive(zip, entries, fileName, unzipped);
    } catch (error) {
      zip?.close();
      throw damaged(fileName, error);
    }
  }

  sizeOf(part: string): number | undefined {
    return this.entries.get(part.toLowerCase())?.uncompressedSize;
  }

  async read(part: string, handlers: XmlHandlers): Promise<void> {
    const parser = xmlParser(handlers, this.fileName);
    try {
      for await (const xml of this.textOf(part)) {
        parser.write(xml);
        if (handlers.done?.()) return;
      }
      parser.close();
    } catch (error) {
      throw damaged(this.fileName, error);
    }
  }

  /** Throws if a part does not inflate to its declared size. */
  async verifySizes(): Promise<void> {
    try {
      for (const part of this.entries.keys()) await finished(Readable.from(this.textOf(part)).resume());
    } catch (error) {
      throw damaged(this.fileName, error);
    }
  }

  /** Inflated here, because in yauzl's own small chunks most of the time goes to waiting for the next one. */
  private async *textOf(part: string): AsyncIterable<string> {
    const entry = this.entries.get(part.toLowerCase());
    if (!entry) throw new Error(`it has no ${part}`);
    if (!entry.canDecodeFileData()) throw new Error(`its ${part} is encrypted, or not deflated`);
    const stored = await this.zip.openReadStreamPromise(entry, { decodeFileData: false });
    const unpacker =
      entry.compressionMethod === 0 ? new PassThrough() : createInflateRaw({ chunkSize: CHUNK_BYTES / 4 });
    const decoder = new StringDecoder();
    let left = entry.uncompressedSize;
    for await (const chunk of pipeline(stored, unpacker, new PassThrough({ highWaterMark: CHUNK_BYTES }), () => {})) {
      left -= chunk.length;
      if (left < 0) break;
      for (let at = 0; at < chunk.length; at += TEXT_BYTES) yield decoder.write(chunk.subarray(at, at + TEXT_BYTES));
    }
    if (left !== 0) throw new Error(`its ${part} is not of the size that it declares`);
  }

  close(): void {
    this.zip.close();
  }
}

function damaged(fileName: string, error: unknown): unknown {
  const ofTheSystem = error instanceof Error && "syscall" in error;
  if (isLazaretError(error) || ofTheSystem) return error;
  return invalid(`${fileName} is a damaged or incomplete workbook: ${messageOf(error)}`);
}

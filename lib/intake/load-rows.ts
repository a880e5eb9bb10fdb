import { createReadStream, createWriteStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import type { ReadingRules } from "@/lib/contract/contract";
import type { DuckDb } from "@/lib/engine/duckdb";
import { invalid, messageOf } from "@/lib/errors";
import { asUtf8 } from "./encoding";
import { CHUNK_BYTES, readBytes, scratchPath } from "./file-bytes";
import { checkSize } from "./limits";
import { loadCsv } from "./read-csv";
import type { Intake, LoadedRows } from "./source";
import { refuseBinaryFormat, refuseTextFormat } from "./unsupported-formats";

const HEAD_BYTES = 1024;

/**
 * Reads a file into the relation `into`, which has the columns of lib/sql/rows.ts in the order of `reading.columns`.
 * The format is told from the bytes. `scratch` is a folder that the caller removes.
 */
export async function loadRows(
  db: DuckDb,
  file: { path: string; name: string },
  rules: ReadingRules,
  options: Pick<
    Intake,
    | "into"
    | "scratch"
    | "onScan"
    | "onHeaderSearch"
    | "previousCurrencies"
    | "expandsNestedKeys"
    | "runTime"
    | "allowsAmbiguousCentury"
  >,
): Promise<LoadedRows> {
  const { name } = file;
  checkSize(name, (await stat(file.path)).size, "fileBytes");
  const intake = { db, rules, ...file, ...options };
  let head = await readBytes(intake.path, HEAD_BYTES);
  const startsWith = (magic: string): boolean => head.toString("latin1", 0, magic.length) === magic;
  if (startsWith("\x1f\x8b")) {
    intake.path = await gunzip(intake);
    head = await readBytes(intake.path, HEAD_BYTES);
  }
  if (head.length === 0) throw invalid(`${name} is empty: it has zero bytes.`);
  if (startsWith("PK\x03\x04")) return (await import("./read-workbook")).loadWorkbook(intake);
  if (startsWith("PAR1\x15") || (startsWith("PAR1") && head.includes(0))) {
    return (await import("./read-parquet")).loadParquet(intake);
  }
  if (startsWith("PARE") && head.some((byte) => byte < 9)) {
    throw invalid(`${name} is an encrypted Parquet file. Export it without encryption.`);
  }
  if (startsWith("\xd0\xcf\x11\xe0")) return (await import("./read-workbook")).loadCompoundFile(intake);
  if (/^(BZh\d1AY|\xfd7zXZ|\(\xb5\/\xfd|7z\xbc\xaf)/.test(head.toString("latin1"))) {
    throw invalid(`${name} is compressed, and not with gzip. Unpack it first.`);
  }
  await refuseBinaryFormat(intake, head);
  return loadText({ ...intake, path: await asUtf8(intake, head) });
}

async function loadText(intake: Intake): Promise<LoadedRows> {
  const text = (await readBytes(intake.path, HEAD_BYTES)).toString().trimStart();
  refuseTextFormat(intake.name, text);
  if (/^[^\n]*\0/.test(text)) {
    throw invalid(
      `${intake.name} is not CSV, JSON, Parquet or an .xlsx workbook. If it is UTF-16 text, add \`read: { encoding: utf-16le }\` to the contract.`,
    );
  }
  const isJson =
    /^(\{\s*["}]|\[\s*[{\]]|\[\s*\[\s*["\d-])/.test(text) || /\.(jsonl?|ndjson)(\.gz)?$/i.test(intake.name);
  return isJson ? (await import("./read-json")).loadJson(intake) : loadCsv(intake);
}

async function gunzip({ path, name, scratch }: Intake): Promise<string> {
  const { createGunzip } = await import("node:zlib");
  const unpacked = scratchPath(scratch);
  async function* limited(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    let bytes = 0;
    for await (const chunk of chunks) {
      bytes += chunk.length;
      checkSize(`Unpacked, ${name}`, bytes, "fileBytes");
      yield chunk;
    }
  }
  try {
    await pipeline(
      createReadStream(path),
      createGunzip({ chunkSize: CHUNK_BYTES }),
      limited,
      createWriteStream(unpacked),
    );
  } catch (error) {
    if (!(error instanceof Error && "code" in error && String(error.code).startsWith("Z_"))) throw error;
    throw invalid(`${name} is a damaged or incomplete gzip file: ${messageOf(error)}.`);
  }
  return unpacked;
}

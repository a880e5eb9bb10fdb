import { join } from "node:path";
import { z } from "zod";
import type { ReadingRules } from "@/lib/contract/contract";
import type { NamedFile } from "@/lib/contract/prepare";
import { contractSchema, datasetName } from "@/lib/contract/schema";
import { type DuckDb, withDuckDb } from "@/lib/engine/duckdb";
import { invalid } from "@/lib/errors";
import type { Candidate } from "@/lib/intake/header";
import { loadRows } from "@/lib/intake/load-rows";
import type { Reading } from "@/lib/intake/reading";
import type { LoadedRows } from "@/lib/intake/source";
import { DATE_FORMATS, ISO_DATE } from "@/lib/intake/spellings";
import type { ReadingChoice } from "@/lib/intake/two-readings";
import { MALFORMED } from "@/lib/sql/rows";
import { countQuarantined, draftYaml, type Outline } from "./draft-yaml";
import { inferRules, isRowNumber, type TypedSample } from "./infer-rules";
import { inferMissingWords, inferType } from "./infer-type";
import { findNonDataRows, omitRows } from "./non-data-rows";
import { nearlyHolds, type Sampled, sampleColumns } from "./sample";
import { tryRules } from "./try-rules";
import { findUncertainHeader, type UncertainHeader } from "./uncertain-header";

type Pin = ReadingChoice["pin"];

export interface DraftOptions {
  /** An existing folder that the caller removes. */
  scratch: string;
  /** Taken from the file's name unless given. */
  dataset?: string;
  /** The choices made so far between two readings. */
  pins?: Pin[];
  memoryLimit?: string;
}

export interface Draft {
  dataset: string;
  /** The contract, as YAML. */
  text: string;
  total: number;
  /** The rows of this file that it would quarantine. */
  quarantined: number;
  /** Set if another row may be the header. A `read.header_row` pin settles it. */
  uncertain_header?: UncertainHeader;
}

/** What the file says when it is read as text alone. */
interface Survey {
  samples: TypedSample[];
  read: ReadingRules["read"];
  /** The sampled labels and footers, which `samples` leaves out. */
  nonDataRowCount: number;
  uncertainHeader?: UncertainHeader;
}

interface TextRows {
  loaded: LoadedRows;
  sampled: Sampled[];
  nonDataRowCount: number;
  uncertainHeader?: UncertainHeader;
  read: ReadingRules["read"];
  malformed: number;
}

const ROWS = "file_rows";
const TIMEZONE = "UTC";

/** Drafts a contract from a file. A file with two readings throws, as it does for a check, until `pins` settle them. */
export async function draftContract(file: NamedFile, options: DraftOptions): Promise<Draft> {
  const named = datasetName.safeParse(options.dataset ?? datasetOf(file.name));
  if (!named.success) throw invalid(`That is no name for a dataset. ${named.error.issues[0]?.message}`);
  const limits = { memoryLimit: options.memoryLimit, spillTo: join(options.scratch, "spill") };
  const survey = await withDuckDb((db) => surveyFile(db, file, options), limits);
  return withDuckDb((db) => draftFrom(db, file, survey, { dataset: named.data, scratch: options.scratch }), limits);
}

/** `orders_2026-08-14.csv.gz` is one of the files of `orders`. */
function datasetOf(fileName: string): string {
  const words = fileName.replace(/(\.[a-z]\w{1,6})?(\.gz)?$/i, "").match(/[\p{L}\p{N}]+/gu) ?? [];
  return (
    words
      .filter((word) => !/^[\dT]+$/.test(word))
      .join("_")
      .toLowerCase()
      .slice(0, 60) || "dataset"
  );
}

async function surveyFile(db: DuckDb, file: NamedFile, { scratch, pins = [] }: DraftOptions): Promise<Survey> {
  const under = (top: string): Record<string, Pin["value"]> =>
    Object.fromEntries(pins.filter(({ path }) => path[0] === top).map(({ path, value }) => [path[1], value]));
  const pinned = contractSchema.shape.read.safeParse(under("read"));
  if (!pinned.success) throw invalid(`That is no way to read a file. ${pinned.error.issues[0]?.message}`);
  const formats = new Map(Object.entries(under("columns")));

  const { loaded, sampled, read, nonDataRowCount, uncertainHeader } = await loadAsText(db, file, pinned.data, scratch);
  if (loaded.total === 0) throw invalid(`${file.name} has no rows to draft a contract from.`);
  const stranger = [...formats.keys()].find((name) => !sampled.some((column) => column.name === name));
  if (stranger !== undefined) throw invalid(`${file.name} has no column ${stranger} to give a format.`);

  const missing = inferMissingWords(sampled);
  const samples = sampled.map(({ name, cells }): TypedSample => {
    const column = { name, cells: cells.map((cell) => (missing.includes(cell?.trim() ?? "") ? null : cell)) };
    const typing = inferType(column);
    const format = formats.get(name)?.toString();
    if (format === undefined) return { ...column, ...typing };
    return { ...column, format, type: typing.type === "timestamp" || /%-?[HI]/.test(format) ? "timestamp" : "date" };
  });
  return {
    // A contract cannot have a column of this name.
    samples: samples.filter(({ name }) => name !== "__proto__"),
    read: { ...read, ...(missing.length > 0 && { missing }) },
    nonDataRowCount,
    uncertainHeader,
  };
}

/** Short rows are padded if there are too many of them to be mistakes, not counting labels and footers. */
async function loadAsText(
  db: DuckDb,
  file: NamedFile,
  pinned: ReadingRules["read"],
  scratch: string,
): Promise<TextRows> {
  const load = async (rows: string, read: ReadingRules["read"]): Promise<TextRows> => {
    let uncertainHeader: UncertainHeader | undefined;
    const onHeaderSearch = (records: readonly Candidate[]): void => {
      if (read.header_row === undefined) uncertainHeader = findUncertainHeader(records);
    };
    const loaded = await loadRows(
      db,
      file,
      { columns: [], timezone: TIMEZONE, read },
      { expandsNestedKeys: true, into: rows, scratch, onHeaderSearch },
    );
    const { count } = await db.one(`SELECT count(${MALFORMED}) AS count FROM ${rows}`, z.object({ count: z.number() }));
    const columns = await sampleColumns(db, rows, loaded);
    const nonDataRows = findNonDataRows(columns);
    const sampled = omitRows(columns, nonDataRows);
    return { loaded, sampled, nonDataRowCount: nonDataRows.size, uncertainHeader, read, malformed: count };
  };
  const strict = await load(ROWS, pinned);
  const areStrays = (count: number): boolean => count <= 1 || nearlyHolds(count, strict.loaded.total);
  if (areStrays(strict.malformed)) return strict;
  const padded = await load(`padded_${ROWS}`, { ...pinned, short_rows: "pad" });
  const shortLabelCount = Math.max(0, padded.nonDataRowCount - strict.nonDataRowCount);
  return areStrays(strict.malformed - padded.malformed - shortLabelCount) ? strict : padded;
}

async function draftFrom(
  db: DuckDb,
  file: NamedFile,
  { samples, read, nonDataRowCount, uncertainHeader }: Survey,
  { dataset, scratch }: { dataset: string; scratch: string },
): Promise<Draft> {
  const rules = { columns: samples.map(({ cells: _, ...column }) => column), timezone: TIMEZONE, read };
  const { reading, total } = await loadRows(db, file, rules, { into: ROWS, scratch, allowsAmbiguousCentury: true });
  const isFound = (_: unknown, position: number): boolean => reading.columns[position]?.source === "declared";
  const pinnedFormats = new Map(samples.map(({ name, format }) => [name, format]));
  const columns = reading.columns
    .filter(isFound)
    .map((column) => ({ ...column, format: pinnedFormats.get(column.name) }));
  if (columns.length === 0)
    throw invalid(`${file.name} has no column with a name of its own. Its first row should name each column once.`);
  const tried: Outline = {
    ...rules,
    dataset,
    columns,
    read: { ...read, prefer: inferPreferences(reading, rules) },
    rules: inferRules(samples.filter(isFound)),
  };

  const rowsFailing = await tryRules(db, draftYaml(tried), ROWS, reading);
  // One repeated key fails two rows.
  const borneOut = tried.rules.filter((rule) =>
    nearlyHolds((rowsFailing([rule]) - nonDataRowCount) / (rule.kind === "unique" ? 2 : 1), total),
  );
  const key = samples.find(({ name }) => borneOut.some(({ kind, column }) => kind === "unique" && column === name));
  const outline: Outline = { ...tried, rules: borneOut, keyIsRowNumber: key !== undefined && isRowNumber(key) };
  const leftOut = samples.filter((sample, position) => !isFound(sample, position)).map(({ name }) => name);
  const typed = samples.filter(({ type }) => type !== "string");
  const headerIsData =
    typed.length > 0 && typed.every(({ name }) => inferType({ name: "", cells: [name] }).type !== "string");
  const text = draftYaml(outline, {
    fileName: file.name,
    total,
    rowsFailing,
    leftOut,
    headerIsData,
    uncertainHeaderLine: uncertainHeader?.line,
  });
  return {
    dataset,
    text,
    total,
    quarantined: countQuarantined(outline, rowsFailing),
    uncertain_header: uncertainHeader,
  };
}

/** What `reading` settled that the user did not pin. The header needs no entry: the declared columns locate it. */
function inferPreferences({ settled, columns }: Reading, pinned: ReadingRules): ReadingRules["read"]["prefer"] {
  const formats = columns.flatMap(({ name, format }, index) => {
    const inferred = DATE_FORMATS.find((each) => each === format && each !== ISO_DATE);
    return inferred && !pinned.columns[index]?.format ? [[name, inferred] as const] : [];
  });
  const prefer = {
    delimiter: pinned.read.delimiter ? undefined : settled?.delimiter,
    sheet: settled?.sheet,
    decimal: settled?.decimal,
    formats: formats.length > 0 ? Object.fromEntries(formats) : undefined,
  };
  return Object.values(prefer).some(Boolean) ? prefer : undefined;
}

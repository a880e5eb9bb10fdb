import { tooLarge } from "@/lib/errors";
import { formatCount } from "@/lib/words";

const MB = 2 ** 20;
const GB = 2 ** 30;

export const LIMITS = {
  /** Of a file, and of what a gzipped one unpacks to. */
  fileBytes: 50 * GB,
  columns: 2000,
  /** Of one row, and so of any cell. */
  rowBytes: 16 * MB,
  unzippedWorkbookBytes: 4 * GB,
  /** A workbook's shared texts are held in memory whole. */
  sharedTextBytes: 512 * MB,
  /** Of an .xls file or an unzipped .ods file, which is parsed in memory. */
  inMemoryWorkbookBytes: 64 * MB,
  /** Of a JSON file whose root is an object, which is searched for its rows in memory. */
  jsonDocumentBytes: 256 * MB,
} as const;

const size = (bytes: number): string => (bytes >= GB ? `${bytes / GB} GB` : `${bytes / MB} MB`);

/** `subject` starts the sentence: "orders.csv", "A row of orders.csv". */
export function checkSize(subject: string, bytes: number, limit: Exclude<keyof typeof LIMITS, "columns">): void {
  if (bytes > LIMITS[limit]) throw tooLarge(`${subject} is larger than the limit of ${size(LIMITS[limit])}.`);
}

export function checkColumnCount(fileName: string, columns: number): void {
  if (columns > LIMITS.columns) {
    throw tooLarge(`${fileName} has more columns than the limit of ${formatCount(LIMITS.columns)}.`);
  }
}

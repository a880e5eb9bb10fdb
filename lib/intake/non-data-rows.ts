import { foldedName } from "@/lib/column-names";
import { counted } from "@/lib/words";
import { isBlankText } from "./header";
import { TOTAL_WORDS, TotalDetector } from "./total-rows";

const DESCRIPTIONS = {
  header: "a repeated header",
  dashes: "a line of dashes",
  total: "a total",
  misaligned: "a row below a repeated header whose columns differ from the first header's",
};
type NonDataKind = keyof typeof DESCRIPTIONS;

const isWordByte = (byte: number): boolean =>
  byte > 127 || (byte >= 48 && byte <= 57) || ((byte | 32) >= 97 && (byte | 32) <= 122);

/** A hash of the first word between `start` and `end`, ignoring ASCII case and a byte-order mark. 0 if there is none. */
function hashFirstWord(bytes: Buffer, start: number, end: number): number {
  let index = bytes[start] === 0xef && bytes[start + 1] === 0xbb ? start + 3 : start;
  while (index < end && !isWordByte(bytes[index] ?? 0)) index++;
  let hash = 0;
  for (; index < end && isWordByte(bytes[index] ?? 0); index++)
    hash = (Math.imul(hash, 131) + ((bytes[index] ?? 0) | 32)) & 0x3fffffff;
  return hash;
}

/** Classifies the records below a header, in file order, as data or as a repeated header, dashes or a total. */
export class NonDataFilter {
  private readonly names: string[];
  private readonly nameSet: Set<string>;
  private readonly firstWordHashes = new Set([0]);
  private readonly totals: TotalDetector;
  private readonly counts = new Map<NonDataKind, number>();
  private isMisaligned = false;

  /** `sample` holds the first records. Without `tracksSums`, `rejectRecord` may throw `SumsRequired`. */
  constructor(
    header: readonly string[],
    sample: readonly string[][],
    private readonly missingWords: readonly string[],
    private readonly tracksSums: boolean,
  ) {
    this.names = header.map(foldedName);
    this.nameSet = new Set(this.names.filter(Boolean));
    const dataRows = sample.filter((cells) => !this.isHeader(cells) && !this.isDashes(cells));
    this.totals = new TotalDetector(dataRows, tracksSums);
    for (const word of [...header, ...this.names, ...TOTAL_WORDS]) {
      const capitalized = word.charAt(0).toUpperCase() + word.slice(1);
      for (const variant of [word, word.toUpperCase(), capitalized, word.normalize("NFD")]) {
        const bytes = Buffer.from(variant);
        this.firstWordHashes.add(hashFirstWord(bytes, 0, bytes.length));
      }
    }
  }

  /** False if the record between `start` and `end` need not be split into cells for `rejectRecord`. */
  needsCells(bytes: Buffer, start: number, end: number): boolean {
    return this.tracksSums || this.isMisaligned || this.firstWordHashes.has(hashFirstWord(bytes, start, end));
  }

  /** Returns true, and counts the record, if it must fail `structure`. */
  rejectRecord(cells: readonly string[]): boolean {
    const kind = this.classifyRecord(cells);
    if (kind) this.counts.set(kind, (this.counts.get(kind) ?? 0) + 1);
    return kind !== null;
  }

  listNotices(): string[] {
    return [...this.counts].map(
      ([kind, count]) => `${counted(count, "record")} failed \`structure\` as ${DESCRIPTIONS[kind]}.`,
    );
  }

  private classifyRecord(cells: readonly string[]): NonDataKind | null {
    if (cells.every(isBlankText)) return null;
    if (this.isHeader(cells)) {
      this.isMisaligned = cells
        .map(foldedName)
        .some((name, index) => name !== this.names[index] && this.nameSet.has(name));
      return "header";
    }
    if (this.isDashes(cells)) return "dashes";
    if (this.isMisaligned) return "misaligned";
    return this.totals.detectTotal(cells) ? "total" : null;
  }

  /** Whether `cells` hold all the header's names, or at least three and two thirds of them. */
  private isHeader(cells: readonly string[]): boolean {
    const required = Math.min(this.nameSet.size, Math.max(3, Math.ceil((this.nameSet.size * 2) / 3)));
    const matches = new Set<string>();
    let mismatchCount = 0;
    for (const cell of cells) {
      const name = foldedName(cell);
      if (this.nameSet.has(name)) matches.add(name);
      else if (++mismatchCount > cells.length - required) return false;
    }
    return required > 0 && matches.size >= required && (required > 1 || cells.length === this.names.length);
  }

  private isDashes(cells: readonly string[]): boolean {
    if (!cells.every((cell) => /^[-=_+:\s]*$/.test(cell))) return false;
    const pattern = cells.length > 1 ? /[-=_]{2}/ : /[-=_]{3}/;
    return cells.some((cell) => pattern.test(cell) && !this.missingWords.includes(cell.trim()));
  }
}

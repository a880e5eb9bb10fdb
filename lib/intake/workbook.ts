import { posix } from "node:path";
import { invalid } from "@/lib/errors";
import { checkSize } from "./limits";
import type { WorkbookArchive } from "./workbook-archive";
import { type NumberStyle, numberStyle, unescapeText } from "./workbook-cells";
import { PLAIN_TEXT } from "./workbook-xml";

export interface Sheet {
  name: string;
  part: string;
  hidden: boolean;
}

export interface Workbook {
  archive: WorkbookArchive;
  sheets: Sheet[];
  sharedTexts: string[];
  styles: NumberStyle[];
  from1904: boolean;
  /** `fullCalcOnLoad`: the writer did not compute formulas, and may have stored 0 as their result. */
  needsCalculation: boolean;
}

interface Relationship {
  id: string;
  type: string;
  part: string;
}

const isXmlTrue = (value: string | undefined): boolean => value === "1" || value === "true";

const createNotWorkbookError = (fileName: string): Error =>
  invalid(`${fileName} is a zip archive, but not an .xlsx or .ods workbook. Unpack it, or save it as .xlsx or CSV.`);

export async function readWorkbook(archive: WorkbookArchive): Promise<Workbook> {
  const partOf = (all: Relationship[], type: string): string | undefined =>
    all.find((each) => each.type === type)?.part;
  const main = partOf(await readRelationships(archive, ""), "officeDocument");
  if (!main) throw createNotWorkbookError(archive.fileName);
  if (main.endsWith(".bin")) throw invalid(`${archive.fileName} is a binary .xlsb workbook. Save it as .xlsx or CSV.`);
  const related = await readRelationships(archive, main);
  const sheets: Sheet[] = [];
  let from1904 = false;
  let needsCalculation = false;
  let rootElement: string | undefined;
  await archive.read(main, {
    open(name, attributes) {
      rootElement ??= name;
      if (rootElement !== "workbook") throw createNotWorkbookError(archive.fileName);
      if (name === "calcPr") needsCalculation = isXmlTrue(attributes.fullCalcOnLoad);
      if (name === "workbookPr") from1904 ||= isXmlTrue(attributes.date1904);
      if (name !== "sheet") return;
      const id = Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1];
      const part = related.find((each) => each.id === id && each.type === "worksheet")?.part;
      if (part) sheets.push({ name: attributes.name ?? "", part, hidden: /hidden/i.test(attributes.state ?? "") });
    },
  });
  const [texts, styles] = [partOf(related, "sharedStrings"), partOf(related, "styles")];
  return {
    archive,
    sheets,
    from1904,
    needsCalculation,
    sharedTexts: texts ? await readSharedTexts(archive, texts) : [],
    styles: styles ? await readStyles(archive, styles) : [],
  };
}

async function readRelationships(archive: WorkbookArchive, of: string): Promise<Relationship[]> {
  const folder = posix.dirname(of);
  const part = posix.join(folder, "_rels", `${posix.basename(of)}.rels`);
  const found: Relationship[] = [];
  if (archive.sizeOf(part) === undefined) return found;
  await archive.read(part, {
    open(name, { Id = "", Type = "", Target = "" }) {
      if (name !== "Relationship") return;
      found.push({ id: Id, type: posix.basename(Type), part: posix.resolve("/", folder, Target).slice(1) });
    },
  });
  return found;
}

async function readSharedTexts(archive: WorkbookArchive, part: string): Promise<string[]> {
  const texts: string[] = [];
  const size = archive.sizeOf(part);
  if (size === undefined) return texts;
  checkSize(`The text in ${archive.fileName}`, size, "sharedTextBytes");
  let text = "";
  let inText = false;
  let inPronunciation = false;
  const plain = new RegExp(`\\s*<si>${PLAIN_TEXT}</si>`, "y");
  const take = (xml: string, from: number): number => {
    for (let at = from; ; at = plain.lastIndex) {
      plain.lastIndex = at;
      const found = plain.exec(xml);
      if (!found) return at;
      texts.push(unescapeText(found[1] ?? ""));
    }
  };
  await archive.read(part, {
    shortcut: { element: "si", take },
    open(name) {
      inPronunciation ||= name === "rPh";
      inText = name === "t" && !inPronunciation;
    },
    text(more) {
      if (inText) text += more;
    },
    close(name) {
      inText = false;
      if (name === "rPh") inPronunciation = false;
      if (name !== "si") return;
      texts.push(unescapeText(text));
      text = "";
    },
  });
  return texts;
}

async function readStyles(archive: WorkbookArchive, part: string): Promise<NumberStyle[]> {
  const codes = new Map<string | undefined, string | undefined>();
  const styles: NumberStyle[] = [];
  let inCellStyles = false;
  await archive.read(part, {
    open(name, { numFmtId, formatCode }) {
      inCellStyles ||= name === "cellXfs";
      if (name === "numFmt") codes.set(numFmtId, formatCode);
      if (name === "xf" && inCellStyles) styles.push(numberStyle(Number(numFmtId), codes.get(numFmtId)));
    },
    close(name) {
      if (name === "cellXfs") inCellStyles = false;
    },
  });
  return styles;
}

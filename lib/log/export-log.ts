import { setImmediate } from "node:timers/promises";
import { wouldRunAsFormula } from "@/lib/delivery/export-schema";
import { formatOrigin } from "@/lib/triage/origin-text";
import type { Workspace } from "@/lib/workspace/workspace";
import type { LogFilter, LogLine } from "./log-schema";
import { type Reader, readLog } from "./read-log";

const BATCH = 1000;
const COLUMNS = [
  "seq",
  "id",
  "at",
  "actor",
  "via",
  "action",
  "dataset",
  "runs",
  "rows",
  "version",
  "step",
  "reason",
  "summary",
  "hash",
  "origins",
] as const;

/** Text that a spreadsheet would run as a formula gets an apostrophe before it. */
function csvCell(value: string | number | null): string {
  if (value === null || typeof value === "number") return String(value ?? "");
  return `"${wouldRunAsFormula(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

function formatCsvRecord(line: LogLine): string {
  const cells = {
    ...line,
    runs: line.runs.map(({ run }) => run).join(" "),
    origins: line.origins.map(formatOrigin).join("; ") || null,
  };
  return `${COLUMNS.map((name) => csvCell(cells[name])).join()}\r\n`;
}

const FORMATS = {
  // Without the byte-order mark, Excel misreads every accented name.
  csv: {
    head: `\ufeff${COLUMNS.join()}\r\n`,
    line: formatCsvRecord,
  },
  jsonl: { head: "", line: (line: LogLine): string => `${JSON.stringify(line)}\n` },
};

/** Every matching entry, newest first, a batch at a time. */
export async function* exportLog(
  workspace: Workspace,
  reader: Reader,
  filter: LogFilter,
  format: keyof typeof FORMATS,
): AsyncGenerator<string> {
  const { head, line } = FORMATS[format];
  let lines = readLog(workspace, reader, filter, { limit: BATCH });
  yield head + lines.map(line).join("");
  while (lines.length === BATCH) {
    await setImmediate();
    lines = readLog(workspace, reader, filter, { before: lines.at(-1)?.seq, limit: BATCH });
    yield lines.map(line).join("");
  }
}

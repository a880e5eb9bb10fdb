import { Grid, isBlankRow, textsOf } from "./grid";
import { absentHeader, findHeader, noHeader, redactUnmatchedHeader, searchDepth, settleHeader } from "./header";
import { parseArrayCells } from "./json-records";
import type { Intake, LoadedRows } from "./source";

/** Calls `take` with the text of each element of the array of rows. */
type ReadElements = (take: (json: string) => void) => Promise<void>;

/** Loads an array of arrays. Without `columnNames`, the header is found among the first elements, as in CSV. */
export async function loadArrayRows(
  intake: Intake,
  readElements: ReadElements,
  { columnNames, notices }: { columnNames?: string[]; notices: string[] },
): Promise<LoadedRows> {
  const { name, rules } = intake;
  const grid = new Grid(intake);
  const head: string[] = [];
  let header = columnNames;
  let settlement: ReturnType<typeof settleHeader> = { notices: [], settled: {} };
  const addRow = (json: string, width: number): void => {
    const row = parseArrayCells(json);
    if (row && isBlankRow(row)) return;
    if (row && (row.length === width || (row.length < width && rules.read.short_rows === "pad"))) grid.add(row);
    else grid.addMalformed(json);
  };
  const flushHead = (): string[] => {
    const records = head.map((json, index) => ({ line: index + 1, cells: textsOf(parseArrayCells(json) ?? []) }));
    const found = absentHeader(records, rules) ?? findHeader(records, rules);
    if (!found) throw noHeader(name, rules);
    settlement = settleHeader(found.line, records.indexOf(found), rules);
    for (const json of head.slice(found.line)) addRow(json, found.cells.length);
    return found.cells;
  };
  await readElements((json) => {
    if (header) addRow(json, header.length);
    else if (head.push(json) >= searchDepth(rules)) header = flushHead();
  });
  const redacted = redactUnmatchedHeader(header ?? flushHead(), rules);
  return grid.load(redacted.cells, {
    favoursPoint: true,
    notices: [...notices, ...settlement.notices, ...redacted.notices],
    settled: settlement.settled,
  });
}

import type { Selection } from "@/lib/triage/decision-schema";
import type { Filter } from "@/lib/triage/filter-schema";
import type { Outline, ReviewRow } from "@/lib/triage/review/review-schema";
import { counted } from "@/lib/words";
import { nameOf } from "../rows";

/** The rows that a command acts on. They are fixed when its key is pressed, whatever happens to the list afterwards. */
export interface Target {
  selection: Selection;
  count: number;
  /** Empty for "all matching". */
  rows: ReviewRow[];
  /** "row 9 · ORD-9509", "4,112 rows". */
  name: string;
}

const numbersIn = (run: string, rows: ReviewRow[]): number[] => rows.flatMap((row) => (row.run === run ? row.row : []));

export function namedRows(rows: ReviewRow[], outline: Outline, asOf: number): Target {
  const [first] = rows;
  const runs = [...new Set(rows.map(({ run }) => run))];
  return {
    selection: { runs: runs.map((run) => ({ run, rows: numbersIn(run, rows) })), as_of: asOf },
    count: rows.length,
    rows,
    name:
      first && rows.length === 1
        ? nameOf(
            first,
            outline.key,
            outline.columns.map(({ name }) => name),
          )
        : counted(rows.length, "row"),
  };
}

interface ShownRows {
  count: number;
  checksum: number | null;
  asOf: number;
}

/** The server refuses it unless it finds the very rows that were shown, unchanged since `asOf`. */
export function allMatching(
  filter: Filter,
  { count, checksum, asOf }: ShownRows,
  except: ReviewRow[],
  outline: Outline,
): Target {
  return {
    selection: {
      runs: outline.runs.map(({ run }) => ({ run, except: numbersIn(run, except) })),
      filter,
      expect: count,
      as_of: asOf,
      checksum: checksum ?? undefined,
    },
    count,
    rows: [],
    name: counted(count, "row"),
  };
}

import { textOf } from "@/lib/checks/compile";
import { exportText, fromExportText, isMissing, readText } from "@/lib/intake/cell-sql";
import type { ReadColumn, Reading } from "@/lib/intake/reading";
import { isInFile } from "@/lib/intake/reading";
import type { RunFacts } from "@/lib/run/run";
import { phrase } from "@/lib/sql/phrase";
import { allOf, anyOf, literal, type Sql } from "@/lib/sql/quote";
import { keptTextAt, MALFORMED, valueAt } from "@/lib/sql/rows";
import { listed } from "@/lib/words";
import { settingOf } from "./held-checks";

/** New text for one column, as SQL over a chosen row. */
export interface Proposal {
  column: ReadColumn;
  /** Whether this row's cell is edited. */
  when: Sql;
  text: Sql;
  /** `typed` by a person in either spelling, derived from the `cell`'s text, or `exact`ly as an export spells it. */
  spelling: "typed" | "cell" | "exact";
}

export interface Proposed {
  /** The rows, with any further columns that the proposals read. */
  rows: Sql;
  proposals: Proposal[];
}

export const firstOf = (texts: (Sql | null)[]): Sql =>
  `coalesce(${[...texts.filter(Boolean), "CAST(NULL AS VARCHAR)"].join(", ")})`;

/** The rows, which have their standing, with the proposals laid over them, less those that nothing changes. */
export function editedRows(run: RunFacts, { rows, proposals }: Proposed): Sql {
  const { reading } = run.record;
  const cells = proposals.map((proposal, at) => ({
    ...proposal,
    ...readProposal(reading, proposal, at),
    position: reading.columns.indexOf(proposal.column),
    name: literal(proposal.column.name),
    isSet: `_set${at}`,
    proposed: `_text${at}`,
    typed: `_value${at}`,
    at,
  }));
  const after = ({ column, typed, proposed }: (typeof cells)[number]): Sql =>
    `coalesce(${exportText(column, typed)}, CASE WHEN NOT ${isMissing(reading, proposed)} THEN ${proposed} END)`;
  const laid = cells.flatMap((cell) => [
    `CASE WHEN ${cell.isSet} THEN ${cell.typed} ELSE ${valueAt(cell.position)} END AS ${valueAt(cell.position)}`,
    `CASE WHEN ${cell.isSet} THEN ${after(cell)} ELSE ${keptTextAt(cell.position)} END AS ${keptTextAt(cell.position)}`,
  ]);
  const changes = `list_filter([${cells
    .map(
      (cell) =>
        `CASE WHEN ${cell.isSet} THEN {"column": ${cell.name}, before: ${textOf(settingOf(run), [cell.column.name])}, after: ${after(cell)}} END`,
    )
    .join(", ")}], lambda change: change IS NOT NULL)`;
  const unset = reading.columns.filter((column) => isInFile(column) && !proposals.some((one) => one.column === column));
  const incomplete = literal(
    `The record is malformed, so a fix sets every column${
      unset.length > 0
        ? `. Also set ${listed(
            unset.map(({ name }) => name),
            "and",
            30,
          )}`
        : ""
    }`,
  );
  const objection = firstOf([
    `CASE WHEN ${MALFORMED} IS NOT NULL AND NOT ${allOf([unset.length > 0 && "false", ...cells.map(({ isSet }) => isSet)])} THEN ${incomplete} END`,
    ...cells.map(({ ambiguity }) => ambiguity),
  ]);
  return `SELECT * REPLACE (${laid.join(", ")}, CAST(NULL AS VARCHAR) AS ${MALFORMED},
      map_concat(_edits, map_from_entries(list_transform(changes, lambda change: (change."column", change.after)))) AS _edits)
    FROM (SELECT *, ${changes} AS changes, ${objection} AS objection
      FROM (SELECT *, ${cells.flatMap(({ readings, value, typed }) => [...readings, `${value} AS ${typed}`]).join(", ")}
        FROM (SELECT *, ${cells.map(({ when, text, isSet, proposed }) => `${when} AS ${isSet}, ${text} AS ${proposed}`).join(", ")} FROM ${rows})
        WHERE ${anyOf(cells.map(({ isSet }) => isSet))}))`;
}

interface ReadProposal {
  /** Columns to select first. Reading a cell takes long to plan, so each way of doing it is written once. */
  readings: Sql[];
  value: Sql;
  /** A sentence if the text could be either of two values. */
  ambiguity: Sql | null;
}

/** The typed value of the text that the proposal at `at` makes. */
function readProposal(reading: Reading, { column, spelling }: Proposal, at: number): ReadProposal {
  const [text, exact, asInFile] = [`_text${at}`, `_exact${at}`, `_as_in_file${at}`];
  const readings = [
    `CASE WHEN NOT ${isMissing(reading, text)} THEN ${fromExportText(reading, column, text)} END AS ${exact}`,
  ];
  if (spelling === "exact" || column.type === "string") return { readings, value: exact, ambiguity: null };
  readings.push(`${readText(reading, column, text)} AS ${asInFile}`);
  if (spelling === "cell") {
    // An earlier edit left the cell's text as an export spells it.
    const value = `coalesce(CASE WHEN map_contains(_edits, ${literal(column.name)}) THEN ${exact} END, ${asInFile}, ${exact})`;
    return { readings, value, ambiguity: null };
  }
  const either = phrase`${literal(column.name)}=${text} could be ${exportText(column, asInFile)} or ${exportText(column, exact)} in this file. Write it as the file would, with no thousands mark`;
  return {
    readings,
    value: `coalesce(${asInFile}, ${exact})`,
    ambiguity: `CASE WHEN ${asInFile} <> ${exact} THEN ${either} END`,
  };
}

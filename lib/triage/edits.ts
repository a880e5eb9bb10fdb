import { cellOf } from "@/lib/checks/scope";
import { didYouMean } from "@/lib/contract/did-you-mean";
import { NUMERIC_TYPES } from "@/lib/contract/vocabulary";
import { invalid } from "@/lib/errors";
import { scaleOf } from "@/lib/intake/cell-sql";
import type { ReadColumn, Reading } from "@/lib/intake/reading";
import { isInFile } from "@/lib/intake/reading";
import type { RunFacts } from "@/lib/run/run";
import { allOf, anyOf, literal, type Sql } from "@/lib/sql/quote";
import { CHOSEN } from "./choose";
import type { Edit } from "./decision-schema";
import { settingOf } from "./held-checks";
import type { Bench } from "./projections";
import type { Proposal, Proposed } from "./proposal";
import { inCase, withoutOuterSpaces } from "./rewrites";
import { asProposals, SUGGESTED, suggest } from "./suggestions/suggest";

function columnNamed({ columns }: Reading, name: string): ReadColumn {
  const present = columns.filter(isInFile);
  const column = present.find((one) => one.name === name);
  if (column) return column;
  const names = present.map((one) => one.name);
  throw invalid(`The run has no column "${name}". ${didYouMean(name, names) ?? `It has ${names.join(", ")}.`}`);
}

/** What the edits propose for the chosen rows. Suggestions fill the columns that no other edit names. */
export async function proposalsOf(bench: Bench, edits: Edit[]): Promise<Proposed> {
  const { run } = bench.projection;
  const proposals = edits.flatMap((edit) => (edit.op === "suggestions" ? [] : [proposalOf(run, edit)]));
  const twice = proposals.find(({ column }, at) => proposals.findIndex((other) => other.column === column) !== at);
  if (twice) throw invalid(`${twice.column.name} is edited twice. Give each column one edit.`);

  const { reading } = run.record;
  const positionOf = (name: string): number => reading.columns.indexOf(columnNamed(reading, name));
  const wanted = edits.flatMap((edit) =>
    edit.op === "suggestions"
      ? [
          allOf([
            edit.column !== undefined && `position = ${positionOf(edit.column)}`,
            edit.only && `confidence = ${literal(edit.only)}`,
          ]),
        ]
      : [],
  );
  if (wanted.length === 0) return { rows: CHOSEN, proposals };
  await suggest(bench, CHOSEN);
  const free = proposals.map(({ column }) => `position <> ${positionOf(column.name)}`);
  const suggested = await asProposals(bench, CHOSEN, `(FROM ${SUGGESTED} WHERE ${allOf([anyOf(wanted), ...free])})`);
  return { rows: suggested.rows, proposals: [...proposals, ...suggested.proposals] };
}

function proposalOf(run: RunFacts, edit: Exclude<Edit, { op: "suggestions" }>): Proposal {
  const column = columnNamed(run.record.reading, edit.column);
  const { text, value } = cellOf(settingOf(run), column.name);
  const rewritten = (next: Sql): Proposal => ({
    column,
    when: `coalesce(${next} <> ${text}, false)`,
    text: next,
    spelling: "cell",
  });
  switch (edit.op) {
    case "set":
      return { column, when: "true", text: `CAST(${literal(edit.value)} AS VARCHAR)`, spelling: "typed" };
    case "trim":
      return rewritten(withoutOuterSpaces(text));
    case "case":
      return rewritten(inCase(edit.to, text));
    case "replace":
      return rewritten(`replace(${text}, ${literal(edit.find)}, ${literal(edit.with)})`);
    default:
      return { column, when: `${value} IS NOT NULL`, text: product(column, value, edit.by), spelling: "exact" };
  }
}

/** Exact, so that a product with too many places is refused and never rounded. */
function product(column: ReadColumn, value: Sql, factor: string): Sql {
  if (!NUMERIC_TYPES.includes(column.type))
    throw invalid(`${column.name} is ${column.type}, so it cannot be multiplied.`);
  if (column.type === "number") return `printf('%.15g', ${value} * ${factor})`;
  return `coalesce(CAST(TRY(CAST(${value} AS DECIMAL(38, ${scaleOf(column)})) * ${factor}) AS VARCHAR), 'too large')`;
}

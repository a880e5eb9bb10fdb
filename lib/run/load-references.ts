import { z } from "zod";
import type { Need } from "@/lib/checks/scope";
import { positionOfColumn, sameColumn } from "@/lib/column-names";
import type { Column } from "@/lib/contract/contract";
import { contractError } from "@/lib/contract/mistakes";
import type { PreparedContract } from "@/lib/contract/prepare";
import { noSuchColumn } from "@/lib/contract/resolve-checks";
import type { DuckDb } from "@/lib/engine/duckdb";
import { invalid } from "@/lib/errors";
import { isMissing } from "@/lib/intake/cell-sql";
import { loadRows } from "@/lib/intake/load-rows";
import { isInFile } from "@/lib/intake/reading";
import { unreadableReference } from "@/lib/intake/two-readings";
import { anyOf } from "@/lib/sql/quote";
import { keptTextAt, MALFORMED, valueAt } from "@/lib/sql/rows";
import { counted } from "@/lib/words";

export type ReferenceNeed = Extract<Need, { reference: string }>;

/** One pass over a reference file, which serves every check whose columns agree on their types. */
interface Pass {
  reference: string;
  columns: Column[];
  needs: ReferenceNeed[];
}

function passesFor(needs: ReferenceNeed[]): Pass[] {
  const passes: Pass[] = [];
  for (const need of needs) {
    const clashes = (known: Column): boolean =>
      need.columns.some(
        (wanted) => sameColumn(known, wanted) && (known.type !== wanted.type || known.scale !== wanted.scale),
      );
    const pass = passes.find(({ reference, columns }) => reference === need.reference && !columns.some(clashes)) ?? {
      reference: need.reference,
      columns: [],
      needs: [],
    };
    if (pass.needs.push(need) === 1) passes.push(pass);
    for (const wanted of need.columns)
      if (!pass.columns.some((known) => sameColumn(known, wanted))) pass.columns.push(wanted);
  }
  return passes;
}

/** Makes the relation that each check needs of a reference file. Returns notices. */
export async function loadReferences(
  db: DuckDb,
  prepared: PreparedContract,
  needs: ReferenceNeed[],
  scratch: string,
): Promise<string[]> {
  const notices: string[] = [];
  for (const [at, pass] of passesFor(needs).entries())
    notices.push(...(await loadPass(db, prepared, pass, `reference_file_${at}`, scratch)));
  return notices;
}

async function loadPass(
  db: DuckDb,
  prepared: PreparedContract,
  pass: Pass,
  into: string,
  scratch: string,
): Promise<string[]> {
  const { reference: name, needs } = pass;
  const [declared, stored, path] = [
    prepared.contract.references[name],
    prepared.references[name],
    prepared.referencePaths[name],
  ];
  if (declared?.table && !stored)
    throw invalid(`The reference ${name} is a table, which is read when a table is checked. Check one first.`);
  if (!declared || !stored || !path) throw new Error(`The reference ${name} was not prepared.`);
  // The reference has spellings of its own, not those of the checked file.
  const columns = pass.columns.map(({ name, type, scale, unit, allow_rounding, true_values, false_values }) => ({
    unit,
    allow_rounding,
    name,
    type,
    scale,
    true_values,
    false_values,
    ...declared.columns[name],
  }));
  const rules = { columns, timezone: prepared.contract.timezone, read: declared.read };
  const { reading, total } = await loadRows(db, { path, name: stored.name }, rules, { into, scratch }).catch((error) =>
    Promise.reject(unreadableReference(name, declared.file, error)),
  );

  const headers = reading.columns.filter(({ source }) => source !== "absent").map((column) => column.name);
  const mistakes = needs.flatMap(({ check, columns: wanted }) =>
    reading.columns
      .filter((column) => !isInFile(column) && wanted.some((one) => sameColumn(one, column)))
      .map((column) => {
        const problem =
          column.source === "absent"
            ? noSuchColumn(column.name, headers, `It has ${headers.join(", ")}.`)
            : `More than one header could be ${column.name}.`;
        return { line: check.line ?? 1, column: 1, message: `In the reference ${name} (${stored.name}): ${problem}` };
      }),
  );
  if (mistakes.length > 0) throw contractError("The contract", mistakes);

  const unreadable = columns.map((_, at) => `(${valueAt(at)} IS NULL AND NOT ${isMissing(reading, keptTextAt(at))})`);
  const { unusable, keyed } = await db.one(
    `SELECT count(*) FILTER (${anyOf([`${MALFORMED} IS NOT NULL`, ...unreadable])}) AS unusable, count(${valueAt(0)}) AS keyed FROM ${into}`,
    z.object({ unusable: z.number(), keyed: z.number() }),
  );
  if (total === 0)
    throw invalid(
      `The reference ${name} (${stored.name}) has no rows, so every row would fail against it. Nothing was checked.`,
    );
  if (keyed === 0)
    throw invalid(
      `The reference ${name} (${stored.name}) has no ${columns[0]?.type} in ${columns[0]?.name}. Nothing was checked.`,
    );
  const views = needs.map(({ table, columns: wanted }) => {
    const values = wanted.map((column, at) => `${valueAt(positionOfColumn(columns, column))} AS ${valueAt(at)}`);
    return `CREATE TEMP VIEW ${table} AS SELECT ${values.join(", ")} FROM ${into}`;
  });
  await db.run(views.join(";"));
  return unusable > 0
    ? [
        `The reference ${name} has ${counted(unusable, "row")} with a malformed line or an unreadable value, which cannot be matched.`,
      ]
    : [];
}

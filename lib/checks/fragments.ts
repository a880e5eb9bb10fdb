import type { Check, Column, Contract } from "@/lib/contract/contract";
import { didYouMean } from "@/lib/contract/did-you-mean";
import { joinedBy } from "@/lib/sql/phrase";
import { allOf, type Sql } from "@/lib/sql/quote";
import type { Cell } from "./kind";

/** The characters of a value that a sentence shows. */
export const MOST_SHOWN = 80;

export const valuesOf = (cells: Cell[]): Sql[] => cells.map((cell) => cell.value);
export const allPresent = (values: Sql[]): Sql => allOf(values.map((value) => `${value} IS NOT NULL`));
export const allShown = (cells: Cell[]): Sql =>
  joinedBy(
    ", ",
    cells.map((cell) => cell.shown),
  );

/** `key0, key1`, the names by which a lookup is joined. */
export const keyNames = (keys: readonly unknown[]): Sql[] => keys.map((_, at) => `key${at}`);
export const asKeys = (values: Sql[]): Sql[] => values.map((value, at) => `${value} AS key${at}`);

export function ownColumn(check: Check, contract: Contract): Column {
  const column = contract.columns.find(({ name }) => name === check.column);
  if (!column) throw new Error(`The check ${check.id} has no column.`);
  return column;
}

/** `dim_product.reference_price` as its reference and column. A column's name may hold dots; a reference's cannot. */
export function splitReference(path: string): [reference: string, column: string] {
  const [reference = "", ...rest] = path.split(".");
  return [reference, rest.join(".")];
}

export function referenceMistakes(name: string, contract: Contract): string[] {
  const known = Object.keys(contract.references);
  if (known.includes(name)) return [];
  return [`There is no reference "${name}". ${didYouMean(name, known) ?? "List its file under references."}`];
}

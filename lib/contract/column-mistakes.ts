import { foldedName } from "@/lib/column-names";
import type { Column } from "./contract";
import type { Note } from "./mistakes";
import { type ColumnType, NUMERIC_TYPES, TIME_TYPES } from "./vocabulary";

const ONLY_FOR: [key: keyof Column, types: readonly ColumnType[]][] = [
  ["scale", ["decimal"]],
  ["format", TIME_TYPES],
  ["unit", NUMERIC_TYPES],
  ["allow_rounding", ["number", "date", "timestamp"]],
  ["century_start", TIME_TYPES],
  ["true_values", ["boolean"]],
  ["false_values", ["boolean"]],
];

export function noteColumnMistakes(columns: Column[], note: Note): void {
  if (columns.length === 0) note(["columns"], "columns is empty. Declare at least one.");
  const headers = new Map<string, string>();
  for (const column of columns) {
    const { name, type, true_values, false_values } = column;
    const header = foldedName(name);
    if (header === "" || name.includes("\0")) note(["columns", name], "A column needs a name.");
    if (headers.has(header))
      note(["columns", name], `"${name}" and "${headers.get(header)}" would match the same header. Keep one.`);
    headers.set(header, name);
    for (const [key, types] of ONLY_FOR) {
      if (column[key] !== undefined && !types.includes(type)) {
        note(
          ["columns", name, key],
          `${key} is for a ${types.join(" or ")}, and ${name} is ${type}. Change the type, or remove ${key}.`,
        );
      }
    }
    for (const key of ["true_values", "false_values"] as const) {
      if (column[key]?.some((word) => word.trim() === ""))
        note(["columns", name, key], `An empty cell is always missing, so it cannot be in ${key}. Remove it.`);
    }
    const both = true_values?.find((word) => false_values?.includes(word));
    if (both !== undefined)
      note(["columns", name, "false_values"], `"${both}" is listed as true and as false. Keep one.`);
  }
}

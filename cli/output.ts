import { once } from "node:events";
import Table from "cli-table3";
import { formatCount } from "@/lib/words";
import { printable } from "./printable";
import { endProgress } from "./progress";

export type Cell = string | number | null;

const BORDERS =
  "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid";
const NO_BORDERS = Object.fromEntries(BORDERS.split(" ").map((name) => [name, ""]));

function textOf(cell: Cell, heading: string | undefined): string {
  if (typeof cell !== "number") return printable(cell ?? "");
  // A row's number is there to be copied into --row.
  return heading === "Row" ? String(cell) : formatCount(cell);
}

/** Aligned columns, numbers to the right. */
export function table(head: string[], rows: Cell[][]): string {
  const layout = new Table({
    head,
    chars: { ...NO_BORDERS, middle: "  " },
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
    colAligns: head.map((_, at) => (rows.some((row) => typeof row[at] === "number") ? "right" : "left")),
  });
  for (const row of rows) {
    layout.push(row.map((cell, at) => textOf(cell, head[at])));
  }
  return layout.toString().replace(/ +$/gm, "");
}

export async function write(text: string): Promise<void> {
  endProgress();
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

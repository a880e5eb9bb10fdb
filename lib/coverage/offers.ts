import type { Column, Contract } from "@/lib/contract/contract";
import { type Dimension, NUMERIC_TYPES, TIME_TYPES } from "@/lib/contract/vocabulary";
import { HOUR } from "@/lib/time";
import type { Offer } from "./coverage-schema";

const MOST_GROUPED_BY = 6;

type Rule = [kind: string, argument: string];

/** JSON is YAML, whatever a name holds. */
const quoted = (name: string): string => JSON.stringify(name);
const list = (names: string[]): string => `[${names.map(quoted).join(", ")}]`;

/** A starting point for a person to adjust, or nothing where the dimension has no check for the type. */
const RULES: Record<Dimension, (column: Column, contract: Contract) => Rule | false> = {
  completeness: () => ["required", "true"],
  uniqueness: ({ type }) => type !== "boolean" && ["unique", "true"],
  validity({ type }) {
    if (NUMERIC_TYPES.includes(type)) return ["min", "0"];
    if (TIME_TYPES.includes(type)) return ["max", "now"];
    return type === "string" && ["max_length", "200"];
  },
  consistency({ name }, { key, columns }) {
    const others = columns.slice(0, MOST_GROUPED_BY).flatMap((other) => (other.name === name ? [] : other.name));
    const group = key.length > 0 && !key.includes(name) ? key : others;
    return group.length > 0 && ["same_for", list(group)];
  },
  accuracy: ({ type }) => NUMERIC_TYPES.includes(type) && ["outlier", "6"],
  freshness: ({ type }, { expectedEvery }) =>
    TIME_TYPES.includes(type) && ["fresh_within", `${Math.ceil((expectedEvery ?? 24 * HOUR) / HOUR) + 24}h`],
};

function offerOf(contract: Contract, dimension: Dimension, columns: string[], [kind, argument]: Rule): Offer {
  const column = columns.length === 1 ? (columns[0] ?? null) : null;
  const id = `${columns.join("+")}.${kind}`;
  // The contract may already have this kind here, filed under another dimension.
  const isTaken = contract.checks.some((check) => check.id === id);
  const lines = [
    column !== null && `column: ${quoted(column)}`,
    `${kind}: ${argument}`,
    isTaken && `id: ${quoted(`${id}.${dimension}`)}`,
  ];
  return { kind, column, yaml: lines.filter(Boolean).join("\n") };
}

export function columnOffer(contract: Contract, dimension: Dimension, column: Column): Offer | null {
  const { key } = contract;
  if (dimension === "uniqueness" && key.length > 1 && key.includes(column.name))
    return offerOf(contract, dimension, key, ["unique", list(key)]);
  const rule = RULES[dimension](column, contract);
  return rule ? offerOf(contract, dimension, [column.name], rule) : null;
}

/** The key is what must be there and be unique. Every other dimension is better tried on the rest. */
export function datasetOffer(contract: Contract, dimension: Dimension): Offer | null {
  const keyFirst = dimension === "completeness" || dimension === "uniqueness";
  const rank = ({ name }: Column): number => Number(contract.key.includes(name) !== keyFirst);
  for (const column of contract.columns.toSorted((a, b) => rank(a) - rank(b))) {
    const offer = columnOffer(contract, dimension, column);
    if (offer) return offer;
  }
  return null;
}

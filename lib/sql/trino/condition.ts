import { z } from "zod";
import { positionOfColumn } from "@/lib/column-names";
import { invalid } from "@/lib/errors";
import type { Reading, SpelledColumn } from "@/lib/intake/reading";
import { literal, type Sql } from "../quote";
import { valueAt } from "../rows";
import { contains, matches, readText } from "./cells";

/** What this file reads of a node of DuckDB's syntax tree. */
const nodeSchema = z.looseObject({
  class: z.string(),
  type: z.string(),
  column_names: z.array(z.string()).default([]),
  literal: z.object({ kind: z.string(), text: z.string().default("") }).optional(),
  children: z.array(z.unknown()).default([]),
  case_checks: z.array(z.object({ when_expr: z.unknown(), then_expr: z.unknown() })).default([]),
  function_name: z.string().default(""),
  arguments: z.array(z.object({ expression: z.unknown() })).default([]),
  type_expr: z.object({ type_name: z.string() }).optional(),
});
type Node = z.infer<typeof nodeSchema>;

/** A translated expression, with what is known of its type, and its text if it is a constant string. */
interface Term {
  sql: Sql;
  type?: SpelledColumn["type"];
  text?: string;
}

const COMPARISONS: Record<string, Sql> = {
  COMPARE_EQUAL: "=",
  COMPARE_NOTEQUAL: "<>",
  COMPARE_LESSTHAN: "<",
  COMPARE_LESSTHANOREQUALTO: "<=",
  COMPARE_GREATERTHAN: ">",
  COMPARE_GREATERTHANOREQUALTO: ">=",
  COMPARE_DISTINCT_FROM: "IS DISTINCT FROM",
  COMPARE_NOT_DISTINCT_FROM: "IS NOT DISTINCT FROM",
};
const OPERATORS: Record<string, (terms: Sql[]) => Sql> = {
  CONJUNCTION_AND: (terms) => terms.join(" AND "),
  CONJUNCTION_OR: (terms) => terms.join(" OR "),
  OPERATOR_NOT: ([term]) => `NOT ${term}`,
  OPERATOR_IS_NULL: ([term]) => `${term} IS NULL`,
  OPERATOR_IS_NOT_NULL: ([term]) => `${term} IS NOT NULL`,
  OPERATOR_COALESCE: (terms) => `coalesce(${terms.join(", ")})`,
  COMPARE_IN: ([term, ...list]) => `${term} IN (${list.join(", ")})`,
  COMPARE_NOT_IN: ([term, ...list]) => `${term} NOT IN (${list.join(", ")})`,
};
const INFIX: Record<string, Sql> = { "+": "+", "-": "-", "*": "*", "||": "||", "~~": "LIKE", "!~~": "NOT LIKE" };
/** These have the same name and meaning in both. */
const SHARED = new Set(
  `abs floor ceil ceiling round length lower upper starts_with nullif year quarter month day hour minute
   count min max bool_and bool_or`.split(/\s+/),
);

const unsupported = (what: string): Error => invalid(`${what} is not among the SQL that means the same there`);

/**
 * A contract's condition, which is DuckDB's SQL, in Trino's. Only what is known to give the same result is
 * translated: left as it is, `7 / 2` would be 3 there.
 */
export function trinoCondition(tree: unknown, reading: Reading): Sql {
  const typed = (term: Term, type: Term["type"]): Term =>
    term.text !== undefined && (type === "date" || type === "timestamp")
      ? { sql: moment(type, term.text, reading), type }
      : term;
  /** A string that stands among dates is one. */
  const alike = (nodes: unknown[]): Sql[] => {
    const terms = nodes.map(translate);
    return terms.map((term) => typed(term, terms.find(({ type }) => type)?.type).sql);
  };

  function translate(from: unknown): Term {
    const node = nodeSchema.parse(from);
    const [comparison, operator] = [COMPARISONS[node.type], OPERATORS[node.type]];
    if (comparison) return { sql: `(${alike([node.left, node.right]).join(` ${comparison} `)})` };
    if (operator) return { sql: `(${operator(alike(node.children))})` };
    switch (node.class) {
      case "COLUMN_REF":
        return columnOf(node.column_names.join("."), reading);
      case "CONSTANT":
        return constantOf(node);
      case "BETWEEN": {
        const [term, lower, upper] = alike([node.input, node.lower, node.upper]);
        return { sql: `(${term} BETWEEN ${lower} AND ${upper})` };
      }
      case "CASE": {
        const cases = node.case_checks.map((one) => `WHEN ${alike([one.when_expr])} THEN ${alike([one.then_expr])}`);
        return { sql: `CASE ${cases.join(" ")} ELSE ${alike([node.else_expr])} END` };
      }
      case "CAST": {
        const [term, type] = [translate(node.child), node.type_expr?.type_name.toLowerCase()];
        if (type === "date" && term.text !== undefined) return typed(term, type);
        if (type === "date" && (term.type === "date" || term.type === "timestamp"))
          return { sql: `CAST(${term.sql} AS date)`, type };
        // Not a cast: Trino then refuses anything but a number, or a condition.
        if (type === "double") return { sql: `(${term.sql} * 1e0)` };
        if (type === "boolean") return { sql: `(${term.sql} AND true)` };
        throw unsupported(`a cast to ${type}`);
      }
      case "FUNCTION": {
        const name = node.function_name.toLowerCase();
        if (/^to_\w+s$/.test(name)) throw unsupported("an interval");
        const call = callOf(
          name,
          node.arguments.map(({ expression }) => translate(expression)),
          node.distinct === true,
        );
        return { sql: node.filter ? `(${call} FILTER (WHERE ${alike([node.filter])}))` : `(${call})` };
      }
      default:
        throw unsupported(node.type.toLowerCase().replaceAll("_", " "));
    }
  }
  return translate(tree).sql;
}

function moment(type: "date" | "timestamp", text: string, reading: Reading): Sql {
  if (
    !/^\d{4}-\d\d-\d\d$/.test(text) &&
    !(type === "timestamp" && /^\d{4}-\d\d-\d\d[T ][\d:.]+(Z|[-+][\d:]+)?$/.test(text))
  )
    throw unsupported(`'${text}' as a ${type}`);
  return readText(reading, { name: "", type }, literal(text));
}

function columnOf(name: string, { columns, timezone }: Reading): Term {
  const at = positionOfColumn(columns, { name });
  const type = columns[at]?.type;
  // Trino takes an hour or a day in the value's own zone.
  return { sql: type === "timestamp" ? `at_timezone(${valueAt(at)}, ${literal(timezone)})` : valueAt(at), type };
}

function constantOf({ literal: constant }: Node): Term {
  const { kind = "", text = "" } = constant ?? {};
  if (kind === "STRING") return { sql: literal(text), text };
  if (kind === "NULL_LITERAL") return { sql: "NULL" };
  if (["INTEGER", "NUMERIC", "BOOLEAN"].includes(kind)) return { sql: `(${text})` };
  throw unsupported(`the constant ${text}`);
}

function callOf(name: string, terms: Term[], isDistinct: boolean): Sql {
  const [first = { sql: "" }, second = { sql: "" }] = terms;
  const [a, b] = [first.sql, second.sql];
  const aggregate = (of: Sql): Sql => `${name}(${isDistinct ? "DISTINCT " : ""}${of})`;
  // DuckDB goes on with NaN, which it sorts otherwise. An error brings the row back, for DuckDB to judge.
  const divided = (result: Sql): Sql => `CASE WHEN ${b} = 0 THEN 1 / CAST(${b} AS bigint) ELSE ${result} END`;
  if (name === "-" && terms.length === 1) return `- ${a}`;
  if (name === "-" && first.type === "date" && second.type === "date") return `date_diff('day', ${b}, ${a})`;
  if (INFIX[name] && terms.length === 2) return `${a} ${INFIX[name]} ${b}`;
  if (SHARED.has(name)) return aggregate(terms.map(({ sql }) => sql).join(", "));
  if (name === "/") return divided(`${a} * 1e0 / ${b}`);
  if (name === "%") return divided(`${a} % ${b}`);
  if (name === "count_star") return "count(*)";
  if (name === "avg") return aggregate(`${a} * 1e0`);
  if (name === "sum") return aggregate(first.type === "integer" ? `CAST(${a} AS decimal(38, 0))` : a);
  if (name === "contains") return `strpos(${a}, ${b}) > 0`;
  if (name === "trim" && terms.length === 1) return `regexp_replace(${a}, '\\A\\p{Zs}+|\\p{Zs}+\\z')`;
  if (name === "date_part" && /^(year|quarter|month|day|hour|minute)$/i.test(first.text ?? ""))
    return `${first.text}(${b})`;
  if (terms.length === 2 && second.text !== undefined) {
    if (name === "regexp_matches") return contains(a, second.text);
    if (name === "regexp_full_match") return matches(a, second.text);
  }
  throw unsupported(/\w/.test(name) ? `${name}()` : name);
}

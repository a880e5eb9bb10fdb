import { z } from "zod";
import { positionOfColumn } from "@/lib/column-names";
import type { DuckDb } from "@/lib/engine/duckdb";
import { invalid, messageOf } from "@/lib/errors";
import { sqlType } from "@/lib/intake/cell-sql";
import { ident, literal, literals, type Sql } from "@/lib/sql/quote";
import { refuseUnboundedSizes } from "./condition-sizes";
import type { Column, Condition } from "./contract";
import { didYouMean } from "./did-you-mean";

const SELECT = "SELECT ";

/** Classes of expression in DuckDB's syntax tree. Any other, such as a subquery, could reach outside the row. */
const CLASSES = new Set(
  "BETWEEN CASE CAST COLLATE COLUMN_REF COMPARISON CONJUNCTION CONSTANT FUNCTION LAMBDA OPERATOR TYPE".split(" "),
);
const CLASS_NAMES: Record<string, string> = { SUBQUERY: "a subquery", WINDOW: "a window function", STAR: "a star" };

/** DuckDB lists these as consistent, although they read the clock, the installation or more SQL. */
const INTROSPECTIVE = /^(current_|pg_|duckdb_|json_(de)?serialize_|version$|session_user$|user$)/;

/** The parser takes `current_date` and its like for columns. */
const CLOCK_WORD = /^(current_(date|time)|localtime)/i;

const nodeSchema = z.looseObject({
  class: z.string(),
  query_location: z.number().default(0),
  query_location_length: z.number().default(0),
  column_names: z.array(z.string()).default([]),
  function_name: z.string().optional(),
  schema: z.string().optional(),
  arguments: z.array(z.unknown()).default([]),
});
type Node = z.infer<typeof nodeSchema>;

const parsedSchema = z.object({
  error_message: z.string().optional(),
  statements: z.array(z.object({ node: z.looseObject({ select_list: z.array(z.unknown()).default([]) }) })).default([]),
});

/**
 * Confines a contract's SQL with DuckDB's own parser: one condition, over declared columns, calling only functions
 * whose result depends on nothing else. Throws a sentence if it is anything more.
 */
export async function readCondition(
  db: DuckDb,
  text: string,
  over: "row" | "file",
  columns: Column[],
): Promise<Condition> {
  const nodes = await parseExpression(db, text);
  await refuseImpure(db, nodes, new Set());
  // The parser takes the column in `code.lower()` for a schema, so it would not be found among the references.
  const chained = nodes.find(
    ({ schema }) => schema !== "main" && positionOfColumn(columns, { name: schema ?? "" }) >= 0,
  );
  if (chained) throw invalid(`cannot call a function after a dot. Write ${chained.function_name}(${chained.schema}).`);
  refuseUnboundedSizes(nodes, nodesIn);
  const parameters = new Set(
    nodes
      .filter((node) => node.class === "LAMBDA")
      .flatMap(({ lhs }) => nodesIn(lhs).flatMap((node) => node.column_names)),
  );
  const references = nodes.filter((node) => node.class === "COLUMN_REF" && !parameters.has(node.column_names[0] ?? ""));

  const bytes = Buffer.from(SELECT + text);
  const parts: Condition["parts"] = [];
  let done = SELECT.length;
  for (const node of references.toSorted((a, b) => a.query_location - b.query_location)) {
    const column = columnNamed(node.column_names.join("."), columns);
    // The parser repeats a node where it rewrites the syntax, as in `CASE a WHEN`.
    if (node.query_location < done) continue;
    parts.push(bytes.toString("utf8", done, node.query_location), { column });
    done = node.query_location + node.query_location_length;
  }
  const condition = { text, parts: [...parts, bytes.toString("utf8", done)] };
  await requireBoolean(db, condition, over, columns);
  return condition;
}

async function parse(db: DuckDb, text: string): Promise<z.infer<typeof parsedSchema>> {
  const { tree } = await db.one(
    `SELECT CAST(json_serialize_sql(${literal(SELECT + text)}, skip_null := true, skip_empty := true) AS VARCHAR) AS tree`,
    z.object({ tree: z.string() }),
  );
  return parsedSchema.parse(JSON.parse(tree));
}

export const syntaxTreeOf = async (db: DuckDb, { text }: Condition): Promise<unknown> =>
  (await parse(db, text)).statements[0]?.node.select_list[0];

async function parseExpression(db: DuckDb, text: string): Promise<Node[]> {
  const { error_message, statements } = await parse(db, text);
  if (error_message) throw invalid(`is not one SQL condition: ${firstLine(error_message)}`);
  const [expression] = statements[0]?.node.select_list ?? [];
  const nodes = nodesIn(expression);
  // Whatever else the statement has, such as FROM, keeps the same text from standing in parentheses.
  const isAlone =
    statements.length === 1 &&
    statements[0]?.node.select_list.length === 1 &&
    (await parses(db, `${SELECT}CAST(${text}\n AS BOOLEAN)`));
  if (!isAlone) throw invalid("must be one SQL condition, with nothing after it.");
  const foreign = nodes.find((node) => !CLASSES.has(node.class));
  if (foreign)
    throw invalid(
      `cannot hold ${CLASS_NAMES[foreign.class] ?? "that kind of SQL"}. It sees only this dataset's values.`,
    );
  return nodes;
}

async function parses(db: DuckDb, sql: Sql): Promise<boolean> {
  const { error } = await db.one(
    `SELECT json_serialize_sql(${literal(sql)}) ->> 'error' AS error`,
    z.object({ error: z.string() }),
  );
  return error === "false";
}

function nodesIn(tree: unknown): Node[] {
  if (typeof tree !== "object" || tree === null) return [];
  return [...("class" in tree ? [nodeSchema.parse(tree)] : []), ...Object.values(tree).flatMap(nodesIn)];
}

async function refuseImpure(db: DuckDb, nodes: Node[], seen: Set<string>): Promise<void> {
  const refusal = (name: string): Error =>
    invalid(
      `cannot call ${name}: a verdict must depend on the file alone. To compare with the run's time, use max: now.`,
    );
  // With one argument, age counts from today.
  if (nodes.some((node) => node.function_name === "age" && node.arguments.length < 2)) throw refusal("age");
  const names = [...new Set(nodes.flatMap((node) => node.function_name?.toLowerCase() ?? []))].filter(
    (name) => /\w/.test(name) && !seen.has(name),
  );
  if (names.length === 0) return;
  for (const name of names) seen.add(name);
  const overloads = await db.all(
    `SELECT DISTINCT function_name AS name, coalesce(stability, 'CONSISTENT') AS stability, macro_definition AS macro
     FROM duckdb_functions() WHERE function_name IN (${literals(names)}) AND function_type IN ('scalar', 'aggregate', 'macro')`,
    z.object({ name: z.string(), stability: z.string(), macro: z.string().nullable() }),
  );
  for (const { name, stability, macro } of overloads) {
    if (stability !== "CONSISTENT" || INTROSPECTIVE.test(name)) throw refusal(name);
    if (macro === null) continue;
    const inner = await parseExpression(db, macro).catch(() => Promise.reject(refusal(name)));
    if (inner.some((node) => CLOCK_WORD.test(node.column_names[0] ?? ""))) throw refusal(name);
    await refuseImpure(db, inner, seen).catch(() => Promise.reject(refusal(name)));
  }
}

function columnNamed(name: string, columns: Column[]): string {
  const names = columns.map((column) => column.name);
  const found = names[positionOfColumn(columns, { name })];
  if (found !== undefined) return found;
  const advice = CLOCK_WORD.test(name)
    ? "To compare with the run's time, use max: now."
    : (didYouMean(name, names) ?? "Declare it under columns, or put text in 'single quotes'.");
  throw invalid(`names "${name}", which is not a declared column. ${advice}`);
}

/** Binds the condition without running it. */
async function requireBoolean(
  db: DuckDb,
  { parts }: Condition,
  over: "row" | "file",
  columns: Column[],
): Promise<void> {
  const row = `(SELECT ${columns.map((column) => `CAST(NULL AS ${sqlType(column)}) AS ${ident(column.name)}`).join(", ")})`;
  const sql = `(${parts.map((part) => (typeof part === "string" ? part : ident(part.column))).join("")}\n)`;
  const query =
    over === "row" ? `SELECT TRY(${sql}) FROM ${row} WHERE ${sql} IS NULL` : `SELECT ${sql}, count(*) FROM ${row}`;
  const { column_type } = await db.one(`DESCRIBE ${query}`, z.object({ column_type: z.string() })).catch((error) => {
    const message = firstLine(messageOf(error));
    if (/aggregate/i.test(message) && over === "row")
      throw invalid("sees one row at a time. For a total over the file, use aggregate.");
    if (/GROUP BY/.test(message))
      throw invalid("sees the whole file, so each column must be inside an aggregate such as sum().");
    throw invalid(`cannot be evaluated: ${message}`);
  });
  if (column_type !== "BOOLEAN")
    throw invalid(`must be true or false, and this gives ${column_type}. Compare it with something.`);
}

const firstLine = (message: string): string => (message.split("\n")[0] ?? "").replace(/^\w+( \w+)? Error: /, "");

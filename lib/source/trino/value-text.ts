import { ident, type Sql } from "@/lib/sql/quote";

/** A value of the Trino type `type` as text that loses nothing. An array, a map or a row becomes JSON. */
export function buildValueText(type: string, value: Sql): Sql {
  const clock = (of: Sql): Sql => `rtrim(rtrim(CAST(CAST(${of} AS timestamp(12)) AS varchar), '0'), '.')`;
  if (/^timestamp.* with time zone/.test(type))
    return `replace(${clock(`at_timezone(${value}, 'UTC')`)}, ' ', 'T') || 'Z'`;
  if (type.startsWith("timestamp")) return clock(value);
  // A cast writes 1.5 as 1.5E0.
  if (/^(real|double)/.test(type)) return `CASE WHEN ${value} IS NOT NULL THEN format('%s', ${value}) END`;
  // Its padding is no part of the value, as in Postgres.
  if (type.startsWith("char")) return `rtrim(CAST(${value} AS varchar), ' ')`;
  if (/^(array|map|row|json)/.test(type)) return `json_format(${buildJson(type, value, 0)})`;
  return type === "varbinary" ? `to_hex(${value})` : `CAST(${value} AS varchar)`;
}

/** The scalar types that Trino can cast to JSON within an array, a map or a row, and those of them that can be a map's key. */
const JSON_KEY_TYPE = /^(boolean|tinyint|smallint|integer|bigint|real|double|decimal|varchar)\b/;
const JSON_VALUE_TYPE = /^(json|date|timestamp(\(\d+\))?)$/;

/** `DESCRIBE` does not quote a field's name, so its type is recognised from the end. */
const ROW_FIELD =
  /^(?:(.*?) )??((?:array|map|row)\(.*\)|interval \w+ to \w+|\w+(?:\([\d, ]+\))?(?: with time zone)?)$/s;

/** `depth` keeps the names of nested lambda parameters apart. */
function buildJson(type: string, value: Sql, depth: number): Sql {
  const [, container, inner = ""] = /^(array|map|row)\((.*)\)$/s.exec(type) ?? [];
  if (!container)
    return `CAST(${JSON_KEY_TYPE.test(type) || JSON_VALUE_TYPE.test(type) ? value : buildValueText(type, value)} AS json)`;
  const parameters = splitTypeParameters(inner);
  const [key, item] = [`_key${depth}`, `_item${depth}`];
  if (container === "array")
    return `CAST(transform(${value}, ${item} -> ${buildJson(inner, item, depth + 1)}) AS json)`;
  if (container === "map") {
    const [keyType = "", valueType = ""] = parameters;
    const keyed = JSON_KEY_TYPE.test(keyType)
      ? value
      : `transform_keys(${value}, (${key}, ${item}) -> ${buildValueText(keyType, key)})`;
    return `CAST(transform_values(${keyed}, (${key}, ${item}) -> ${buildJson(valueType, item, depth + 1)}) AS json)`;
  }
  const fields = parameters.map((field, index) => {
    const [, name = "", fieldType = field] = ROW_FIELD.exec(field) ?? [];
    return {
      declaration: name ? `${ident(name)} json` : "json",
      json: buildJson(fieldType, `${value}[${index + 1}]`, depth),
    };
  });
  const row = `CAST(ROW(${fields.map(({ json }) => json).join(", ")}) AS row(${fields.map(({ declaration }) => declaration).join(", ")}))`;
  return `CASE WHEN ${value} IS NOT NULL THEN CAST(${row} AS json) END`;
}

/** Splits at the commas that are outside all brackets. */
function splitTypeParameters(text: string): string[] {
  const parameters = [""];
  let depth = 0;
  for (const character of text) {
    depth += Number(character === "(") - Number(character === ")");
    if (character === "," && depth === 0) parameters.push("");
    else parameters[parameters.length - 1] += character;
  }
  return parameters.map((parameter) => parameter.trim());
}

import { literal, type Sql } from "./quote";

/** A sentence built in SQL: the template's own words are literals, and each `${}` is an expression of text. */
export function phrase(words: TemplateStringsArray, ...expressions: Sql[]): Sql {
  const parts = words.flatMap((word, at) => [word && literal(word), expressions[at]]).filter(Boolean);
  return `concat(${parts.join(", ")})`;
}

export const joinedBy = (separator: string, texts: Sql[]): Sql =>
  texts.length === 1 ? texts.join("") : `concat(${texts.join(`, ${literal(separator)}, `)})`;

/** The start of a long text, with an ellipsis. `measured` may be cheaper, if it is the same wherever either is long. */
export const cutShort = (text: Sql, most: number, measured = text): Sql =>
  `CASE WHEN length(${measured}) > ${most} THEN concat(substr(${measured}, 1, ${most}), '…') ELSE ${text} END`;

export const asText = (value: Sql): Sql => `CAST(${value} AS VARCHAR)`;

/** A double without the `.0` of a whole number. */
export const numberText = (value: Sql): Sql =>
  `CASE WHEN ${value} = floor(${value}) THEN regexp_replace(${asText(value)}, '\\.0$', '') ELSE ${asText(value)} END`;

import { parseDocument, visit } from "yaml";
import { z } from "zod";
import { invalid } from "@/lib/errors";
import { text } from "../quantities";

/** A part of either kind of contract, as YAML gives it. */
export type Written = Record<string, unknown>;

/** The name of the custom property, and of the engine, under which goes what ODCS has no words for. */
export const OWN = "lazaret";

const written = z.record(z.string(), z.unknown());
/** An empty key counts as left out. */
const maybe = <Schema extends z.ZodType>(schema: Schema) => schema.nullish().transform((value) => value ?? undefined);
const list = <Schema extends z.ZodType>(item: Schema) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

const customProperties = list(z.looseObject({ property: text, value: z.unknown() })).transform(
  (all): Written => written.safeParse(all.find(({ property }) => property === OWN)?.value).data ?? {},
);

const qualitySchema = z.looseObject({
  id: maybe(text),
  name: maybe(text),
  description: maybe(text),
  type: maybe(text),
  metric: maybe(text),
  rule: maybe(text),
  arguments: maybe(written),
  query: maybe(text),
  engine: maybe(text),
  unit: maybe(text),
  dimension: maybe(text),
  severity: maybe(text),
  customProperties,
});
export type Quality = z.infer<typeof qualitySchema>;

const ends = z.union([text, z.array(text)]).transform((value) => [value].flat());
const relationshipSchema = z.looseObject({ from: maybe(ends), to: ends });
export type Relationship = z.infer<typeof relationshipSchema>;

const element = {
  id: maybe(text),
  name: text,
  physicalName: maybe(text),
  physicalType: maybe(text),
  description: maybe(text),
  quality: list(qualitySchema),
  relationships: list(relationshipSchema),
  customProperties,
};

const propertySchema = z.looseObject({
  ...element,
  logicalType: maybe(text),
  logicalTypeOptions: maybe(written),
  enum: list(z.looseObject({ value: z.unknown() })),
  required: maybe(z.boolean()),
  unique: maybe(z.boolean()),
  primaryKey: maybe(z.boolean()),
  primaryKeyPosition: maybe(z.number()),
});
export type Property = z.infer<typeof propertySchema>;

const tableSchema = z.looseObject({
  ...element,
  // A measure, such as a sum, is no column of the table.
  properties: list(propertySchema).transform((all) => all.filter(({ semanticType }) => semanticType !== "measure")),
});
export type Table = z.infer<typeof tableSchema>;

const members = list(z.looseObject({ username: maybe(text), role: maybe(text), dateOut: maybe(text) }));

const odcsSchema = z.looseObject({
  name: maybe(text),
  description: maybe(z.union([z.looseObject({ purpose: maybe(text) }), text.transform((purpose) => ({ purpose }))])),
  schema: list(tableSchema),
  team: z.union([
    z.looseObject({ name: maybe(text), members }),
    members.transform((all) => ({ name: undefined, members: all })),
  ]),
  slaProperties: list(z.looseObject({ property: text, value: z.unknown(), unit: maybe(text), element: maybe(text) })),
  customProperties,
});
export type Odcs = z.infer<typeof odcsSchema>;

/** `source` is known to be sound YAML. */
export function readOdcs(source: string, file: string): Odcs {
  const document = parseDocument(source, { merge: true });
  visit(document, {
    // `01067`, `0.50` and a 19-digit bound mean what they say.
    Scalar(_, node) {
      if (typeof node.value === "number" && node.source && String(node.value) !== node.source) node.value = node.source;
    },
  });
  const value = document.toJS({ maxAliasCount: 2000 });
  if (!/^v?3\./.test(String(value.apiVersion ?? "v3.1")))
    throw invalid(`${file} is written in ODCS ${value.apiVersion}, and Lazaret reads ODCS 3.0 to 3.2.`);
  const parsed = odcsSchema.safeParse(value);
  if (parsed.success) return parsed.data;
  const mistakes = parsed.error.issues.slice(0, 10).map(({ path, message }) => `${z.core.toDotPath(path)}: ${message}`);
  throw invalid([`${file} is not a valid ODCS contract.`, ...mistakes].join("\n"));
}

/** A file has the physical name in its header. */
export const columnName = ({ name, physicalName }: Property): string => physicalName ?? name;

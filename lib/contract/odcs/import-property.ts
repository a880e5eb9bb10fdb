import { ident } from "@/lib/sql/quote";
import type { ColumnType } from "../vocabulary";
import { columnName, type Property, type Relationship, type Written } from "./document";
import { type Findings, shown } from "./findings";
import { importQuality } from "./import-quality";
import { JAVA_CENTURY_START, lookUp, OPTION_KINDS, strptimeFormat, TEXT_FORMATS, wholePattern } from "./terms";

export const ELEMENT_KEYS = `id name physicalName physicalType logicalType description businessName
  authoritativeDefinitions tags customProperties quality relationships properties synonyms deprecated`;
const PROPERTY_KEYS = `${ELEMENT_KEYS} items logicalTypeOptions required unique primaryKey primaryKeyPosition partitioned
  partitionKeyPosition classification encryptedName transformSourceObjects transformLogic transformDescription examples
  criticalDataElement enum map semanticType`;

const PHYSICAL_TYPES: [ColumnType, RegExp][] = [
  ["integer", /^((tiny|small|big)?int(eger|\d+)?|long)\b/i],
  ["number", /^(double|float\d*|real|decimal|numeric|number)\b/i],
  ["boolean", /^bool/i],
  ["timestamp", /^(timestamp|datetime)/i],
  ["date", /^date\b/i],
];
const SHARED_TYPES = ["string", "integer", "number", "boolean", "date", "timestamp"];

export function logicalTypeOf({ logicalType, physicalType = "", logicalTypeOptions }: Property): string {
  const physical = PHYSICAL_TYPES.find(([, test]) => test.test(physicalType))?.[0];
  // ODCS 3.0 has no timestamp, and calls one a date.
  const hasTime = physical === "timestamp" || /%-?[HI]/.test(strptimeFormat(String(logicalTypeOptions?.format)) ?? "");
  return logicalType === "date" && hasTime ? "timestamp" : (logicalType ?? physical ?? "string");
}

/** Returns the column's entry without its checks, which go to `findings`. */
export function importProperty(property: Property, findings: Findings): Written {
  const { physicalType = "", logicalTypeOptions = {}, description, customProperties: own } = property;
  const column = columnName(property);
  const logical = logicalTypeOf(property);
  const isShared = SHARED_TYPES.includes(logical);
  const entry: Written = { type: isShared ? logical : "string", ...own, description };
  const add = (origin: string, check: Written, implied = false): void =>
    findings.add({ entry: { column, ...check }, origin: `${column}: ${origin}`, implied });

  if (!isShared) findings.skip(`${column}: logicalType ${logical}`, "Lazaret has no such type, and reads it as text.");
  for (const nested of ["properties", "items", "map"].filter((key) => property[key]))
    findings.skip(`${column}: ${nested} ${shown(property[nested])}`, "Lazaret does not look inside a value.");
  findings.skipUnknown(column, property, PROPERTY_KEYS);

  const [, digits, places = "0"] =
    /^(?:decimal|numeric|number) *\( *(\d+) *(?:, *(\d+) *)?\)/i.exec(physicalType) ?? [];
  if (digits && logical === "number") {
    if (Number(places) <= 18) Object.assign(entry, { type: "decimal", scale: Number(places) });
    else
      findings.skip(
        `${column}: physicalType ${physicalType}`,
        "A decimal has at most 18 places, so it is read as a number.",
      );
  }
  if (digits && Number(digits) < 38 && (logical === "number" || logical === "integer")) {
    const limit = 10n ** BigInt(Math.max(0, Number(digits) - Number(places)));
    add(`physicalType ${physicalType}`, fits(column, "digits", `abs(${ident(column)}) < ${limit}`));
  }
  const [, length] = /^n?(?:var)?char(?:acter)?(?: varying|2)? *\( *(\d+) *\)/i.exec(physicalType) ?? [];
  if (length && logical === "string") add(`physicalType ${physicalType}`, { max_length: Number(length) }, true);

  if (property.required) add("required", { required: true });
  if (property.unique) add("unique", { unique: true });
  const allowed = property.enum.flatMap(({ value }) => (String(value ?? "").trim() === "" ? [] : [value]));
  if (allowed.length > 0) add(`enum ${shown(allowed)}`, { in: allowed });
  for (const [option, value] of Object.entries(logicalTypeOptions)) {
    const origin = `${option} ${shown(value)}`;
    const meaning = isShared
      ? optionMeaning(column, entry, option, value, logicalTypeOptions)
      : `Lazaret has no checks for the type ${logical}.`;
    if (typeof meaning === "string") findings.skip(`${column}: ${origin}`, meaning);
    else if (meaning) add(origin, meaning);
  }
  for (const relationship of property.relationships) importRelationship(relationship, [column], findings);
  for (const quality of property.quality) importQuality(quality, findings, { name: column, type: entry.type });
  return entry;
}

const fits = (column: string, name: string, expression: string): Written => ({
  id: `${column}.${name}`,
  expression,
  dimension: "validity",
});

/** A check; or why there can be none; or null where the column's `entry` already says it. */
function optionMeaning(
  column: string,
  entry: Written,
  option: string,
  value: unknown,
  all: Written,
): Written | string | null {
  const kind = lookUp(OPTION_KINDS, option);
  // ODCS 3.0 made a bound exclusive with a flag beside it.
  if (kind && typeof value === "boolean") return null;
  if (option === "minimum" && all.exclusiveMinimum === true) return { gt: value };
  if (option === "maximum" && all.exclusiveMaximum === true) return { lt: value };
  if (kind) return { [kind]: value };
  const name = ident(column);
  switch (option) {
    case "pattern":
      return { pattern: wholePattern(String(value)) };
    case "format":
      return formatMeaning(column, entry, String(value));
    case "multipleOf": {
      const step = Number(value);
      const isWhole = `abs(${name} / ${step} - round(${name} / ${step})) <= 1e-15 * abs(${name} / ${step})`;
      const expression = entry.type === "number" ? isWhole : `${name} % ${step} = 0`;
      return step > 0 ? fits(column, "multiple_of", expression) : "It is not a positive number.";
    }
    case "defaultTimezone":
      return null;
    case "timezone": {
      const format = strptimeFormat(String(all.format ?? "["));
      return format?.includes("%z") === value
        ? null
        : "Without a format that says so, a time may have an offset or not.";
    }
    default:
      return "Lazaret has no such check.";
  }
}

function formatMeaning(column: string, entry: Written, format: string): Written | string | null {
  if (entry.type === "date" || entry.type === "timestamp") {
    entry.format = strptimeFormat(format);
    if (String(entry.format).includes("%y")) entry.century_start ??= JAVA_CENTURY_START;
    return entry.format ? null : "Lazaret cannot read that format, and settles the spelling from the file.";
  }
  if (entry.type === "string")
    return TEXT_FORMATS.includes(format) ? { looks_like: format } : "Lazaret does not know that form of text.";
  if (format === "i64" || format === "f64") return null;
  if (format === "f32") return fits(column, format, `abs(${ident(column)}) <= 3.4028235e38`);
  const [, sign, bits] = /^([iu])(8|16|32|64|128)$/.exec(format) ?? [];
  if (!bits) return "Lazaret does not know that form of number.";
  if (format === "i128") return "An integer has 64 bits in Lazaret.";
  const least = sign === "u" ? 0n : -(2n ** (BigInt(bits) - 1n));
  const range = Number(bits) >= 64 ? ">= 0" : `BETWEEN ${least} AND ${least + 2n ** BigInt(bits) - 1n}`;
  return fits(column, format, `${ident(column)} ${range}`);
}

/** Only a table that the contract has a reference file for can be looked up. Another document is never followed. */
export function importRelationship({ to }: Relationship, columns: string[], findings: Findings): void {
  const origin = `${columns.join(", ")}: relationship to ${to.join(", ")}`;
  const [name = "", other] = new Set(to.map((end) => end.split(".")[0] ?? ""));
  if (other !== undefined || !findings.references.includes(name) || to.length !== columns.length) {
    findings.skip(origin, "Lazaret has no file of that table. Add it under references, with a references check.");
    return;
  }
  const keys = to.map((end) => end.slice(name.length + 1));
  const entry =
    to.length === 1 ? { column: columns[0], references: to[0] } : { references: { columns, to: name, keys } };
  findings.add({ entry, origin });
}

import { Document, Scalar } from "yaml";
import { KINDS } from "@/lib/checks/registry";
import type { Column } from "../contract";
import { formatDuration } from "../quantities";
import type { ContractVersion } from "../version";
import { NUMERIC_TYPES } from "../vocabulary";
import { readYaml } from "../yaml-source";
import type { Written } from "./document";
import { exportQuality, ownProperties } from "./export-quality";
import { JAVA_CENTURY_START, keyOf, OPTION_KINDS, odcsFormat, odcsPattern, TEXT_FORMATS } from "./terms";
import { unenforcedRules } from "./unenforced";

const SHORTHAND = /^[A-Za-z_]\w*\.[A-Za-z_]\w*$/;
const UNITS: Record<string, string> = { s: "seconds", m: "minutes", h: "hours", d: "days" };

/**
 * The contract in ODCS 3.1. Each rule is said once: in ODCS's own words where it has them, so that other tools read
 * it and a later edit counts, and otherwise under the name `lazaret`.
 */
export function exportOdcs({
  text,
  contract,
  version,
}: Pick<ContractVersion, "text" | "contract" | "version">): string {
  const written = readYaml(text, "contract").value as Written;
  const { dataset, description, owner, expected_every, resolve_within, columns, checks, key, ...own } = written;
  const listed = ((checks ?? []) as Written[]).map((entry, position) => ({ entry, position }));
  const isColumn = (name: unknown): boolean => contract.columns.some((column) => column.name === String(name));
  const qualityOf = (wanted: (column: unknown) => boolean): Written[] =>
    listed
      .filter(
        ({ entry }) =>
          wanted(entry.column) && KINDS.some(({ name }) => entry[name] !== undefined && entry[name] !== false),
      )
      .map(({ entry, position }) =>
        exportQuality(
          entry,
          contract.columns.find(({ name }) => name === String(entry.column)),
          position,
        ),
      );

  // Lazaret's key is a label. It is a primary key only where the checks make it one.
  const holds = (kind: string, on: string[]): boolean =>
    contract.checks.some(
      (check) =>
        check.kind === kind &&
        !check.where &&
        check.onFail !== "warn" &&
        String(check.column ?? check.argument) === String(on),
    );
  const isPrimary = holds("unique", contract.key) && contract.key.every((name) => holds("required", [name]));

  const properties = contract.columns.map((column) => {
    const entry = Object((columns as Written)[column.name]);
    const property = exportColumn(column, entry instanceof String ? {} : entry, contract.timezone);
    const at = isPrimary ? contract.key.indexOf(column.name) : -1;
    const quality = [...property.quality, ...qualityOf((name) => name !== undefined && String(name) === column.name)];
    return { ...property, ...(at >= 0 && { primaryKey: true, primaryKeyPosition: at + 1 }), quality: some(quality) };
  });
  const targets = properties.flatMap(({ relationships = [] }) => relationships.map(({ to }) => to.split(".")));
  const references = [...new Set(targets.map(([name]) => name))].map((name) => ({
    name,
    physicalType: "file",
    properties: [...new Set(targets.filter(([table]) => table === name).map(([, column]) => column))].map((column) => ({
      name: column,
    })),
  }));

  const odcs = {
    apiVersion: "v3.1.0",
    kind: "DataContract",
    id: contract.dataset,
    name: contract.dataset,
    version: `${version}.0.0`,
    status: "active",
    description: contract.description === null ? undefined : { purpose: contract.description },
    team: contract.owner === null ? undefined : { name: contract.owner },
    schema: [
      {
        name: contract.dataset,
        logicalType: "object",
        properties,
        quality: some(qualityOf((name) => name === undefined || !isColumn(name))),
      },
      ...references,
    ],
    slaProperties: some([
      ...serviceLevel("frequency", contract.expectedEvery),
      ...serviceLevel("timeToRepair", contract.resolveWithin),
    ]),
    customProperties: ownProperties({
      ...own,
      key: isPrimary ? undefined : key,
      unenforced: some(unenforcedRules(text)),
    }),
  };
  // Many readers of ODCS follow YAML 1.1, to which a bare NO is false and a bare date is no string.
  return new Document(odcs, { aliasDuplicateObjects: false, compat: "yaml-1.1" }).toString({ lineWidth: 0 });
}

const some = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

function serviceLevel(property: string, milliseconds: number | null): Written[] {
  if (milliseconds === null) return [];
  const duration = formatDuration(milliseconds);
  return [{ property, value: Number.parseFloat(duration), unit: UNITS[duration.slice(-1)] }];
}

type Property = Written & { quality: Written[]; relationships?: { to: string }[] };

function exportColumn(column: Column, entry: Written, timezone: string): Property {
  const { name, type, scale, description, true_values, false_values } = column;
  // ODCS has one format for a column, in which a two-digit year always means 20yy.
  const isPortable =
    !column.fallback_formats && (!column.format?.includes("%y") || column.century_start === JAVA_CENTURY_START);
  const format = column.format !== undefined && isPortable ? odcsFormat(column.format) : undefined;
  const options: Written = {
    format,
    defaultTimezone: type === "timestamp" && timezone !== "UTC" ? timezone : undefined,
  };
  const native: Partial<Property> = {};
  const quality: Written[] = [];
  for (const { name: kind } of KINDS.filter((one) => one.name !== "type")) {
    const argument = entry[kind];
    if (argument === undefined || argument === false) continue;
    const [option, value] = optionOf(column, kind, argument);
    if (option !== undefined && value !== undefined) options[option] = value;
    else if (kind === "required" || kind === "unique") native[kind] = true;
    else if (kind === "references" && SHORTHAND.test(String(argument)))
      native.relationships = [{ to: String(argument) }];
    else quality.push(exportQuality({ [kind]: argument }, column));
  }
  return {
    name,
    description,
    logicalType: type === "decimal" ? "number" : type,
    physicalType: type === "decimal" ? `decimal(38,${scale})` : undefined,
    logicalTypeOptions: Object.values(options).some((value) => value !== undefined) ? options : undefined,
    ...native,
    customProperties: ownProperties({
      format: format === undefined ? entry.format : undefined,
      century_start: format?.includes("yy") && column.format?.includes("%y") ? undefined : column.century_start,
      unit: column.unit,
      allow_rounding: column.allow_rounding,
      true_values,
      false_values,
    }),
    quality,
  };
}

function optionOf({ type }: Column, kind: string, argument: unknown): [option?: string, value?: unknown] {
  if (kind === "pattern") return ["pattern", odcsPattern(String(argument))];
  if (kind === "looks_like") return ["format", TEXT_FORMATS.find((format) => format === argument)];
  const option = keyOf(OPTION_KINDS, kind);
  if (type === "string" || NUMERIC_TYPES.includes(type)) return [option, exactNumber(String(argument))];
  return [option, argument === "now" ? undefined : String(argument)];
}

/** A YAML number that is written just as `text` is, if there is one. */
function exactNumber(text: string): unknown {
  if (/^(0|-?[1-9]\d*)$/.test(text)) return BigInt(text);
  const places = /^-?\d+\.(\d{1,20})$/.exec(text)?.[1]?.length;
  const isExact = places !== undefined && String(Number(text)) === text.replace(/\.?0+$/, "");
  return isExact ? Object.assign(new Scalar(Number(text)), { minFractionDigits: places }) : undefined;
}

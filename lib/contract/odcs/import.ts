import type { DuckDb } from "@/lib/engine/duckdb";
import { invalid } from "@/lib/errors";
import { columnName, type Odcs, OWN, readOdcs, type Table, type Written } from "./document";
import { Findings, shown } from "./findings";
import { ELEMENT_KEYS, importProperty, importRelationship, logicalTypeOf } from "./import-property";
import { columnCalled, importQuality } from "./import-quality";
import { contractText } from "./import-text";
import { lookUp } from "./terms";

const TOP_KEYS = `apiVersion kind id name version status tenant tags domain dataProduct description servers schema support
  price team roles slaDefaultElement slaProperties authoritativeDefinitions customProperties contractCreatedTs
  context`;

/** A bare `m` could be minutes or months. */
const UNITS: [RegExp, string][] = [
  [/^(s|secs?|seconds?)$/i, "s"],
  [/^(mins?|minutes?)$/i, "m"],
  [/^(h|hrs?|hours?)$/i, "h"],
  [/^(d|days?)$/i, "d"],
  [/^(w|weeks?)$/i, "w"],
];

/** Names are read in any case, and each has a short form. */
const SLA_KEYS: Record<string, string> = { frequency: "expected_every", timetorepair: "resolve_within" };
const SHORT_SLAS: Record<string, string> = { fy: "frequency", tr: "timetorepair", ly: "latency", re: "retention" };

const SLA_REASONS: Record<string, string> = {
  latency: "Latency is not the age of the data. For that, add fresh_within.",
  retention: "It speaks of the table. To have Lazaret purge its own copies, add retain.",
};

/** The Lazaret contract for one table of an ODCS contract. What it cannot enforce is in comments at its top. */
export async function importOdcs(db: DuckDb, source: string, file: string, wanted?: string): Promise<string> {
  const odcs = readOdcs(source, file);
  const table = tableOf(odcs, file, wanted);
  const { unenforced, checks, columns: misplaced, ...own } = odcs.customProperties;
  if (checks || misplaced)
    throw invalid(`${file}: Columns and checks belong under schema, not in the custom property ${OWN}.`);
  const findings = new Findings(table, Object.keys(own.references ?? {}), /^v?3\.[2-9]/.test(String(odcs.apiVersion)));
  findings.unenforced.push(...[unenforced ?? []].flat().map(String));
  findings.skipUnknown("The contract", odcs, TOP_KEYS);
  findings.skipUnknown(table.name, table, `${ELEMENT_KEYS} dataGranularityDescription context`);

  const columns = new Map(
    table.properties.map((property) => [columnName(property), importProperty(property, findings)]),
  );
  if (columns.size < table.properties.length)
    throw invalid(`${file} has two properties of ${table.name} with one name.`);
  for (const relationship of table.relationships) {
    const from = (relationship.from ?? []).map((end) => columnCalled(table, end.replace(/^.*[./]/, "")));
    importRelationship(relationship, from, findings);
  }
  for (const quality of table.quality) importQuality(quality, findings);
  for (const other of odcs.schema.filter((one) => one !== table && hasRules(one)))
    findings.skip(
      `The table ${other.name} and all its rules`,
      `A dataset is one table, here ${table.name}. Store it with "contract push --table".`,
    );

  const owner = odcs.team.members.find(({ role, dateOut }) => role?.toLowerCase() === "owner" && !dateOut)?.username;
  const head: Written = {
    dataset: table.name.replace(/[^\p{L}\p{N}_. -]+/gu, "_"),
    description: table.description ?? odcs.description?.purpose,
    owner: owner ?? odcs.team.name,
    ...own,
    key: primaryKey(findings) ?? own.key,
    timezone: timezoneOf(findings, own.timezone),
    ...serviceLevels(odcs, findings),
  };
  return contractText(db, file, head, columns, findings);
}

function tableOf({ schema, name }: Odcs, file: string, wanted?: string): Table {
  const tables = schema.filter(({ properties }) => properties.length > 0);
  if (tables.length === 0)
    throw invalid(
      `${file} has no table with properties under schema, so there are no columns to check a file against.`,
    );
  const named = tables.find((table) => [table.name, table.physicalName].includes(wanted ?? name ?? ""));
  const table = named ?? (wanted === undefined ? tables[0] : undefined);
  if (!table) throw invalid(`${file} has no table "${wanted}". It has ${tables.map((one) => one.name).join(", ")}.`);
  return table;
}

/** An export names each reference as a table of bare properties. */
const hasRules = ({ properties, quality, relationships }: Table): boolean =>
  [quality, relationships].some((rules) => rules.length > 0) ||
  properties.some(
    (one) =>
      one.logicalType ||
      one.physicalType ||
      one.required ||
      one.unique ||
      one.primaryKey ||
      one.quality.length > 0 ||
      one.relationships.length > 0,
  );

function primaryKey(findings: Findings): string | string[] | undefined {
  const parts = findings.table.properties
    .filter(({ primaryKey }) => primaryKey)
    .toSorted((a, b) => (a.primaryKeyPosition ?? 0) - (b.primaryKeyPosition ?? 0));
  const [first, second] = parts.map(columnName);
  if (first === undefined) return undefined;
  const key = parts.map(columnName);
  const add = (entry: Written): void => findings.add({ entry, origin: `${key.join(", ")}: primaryKey`, implied: true });
  for (const part of parts.filter(({ required }) => required !== false))
    add({ column: columnName(part), required: true });
  add(second === undefined ? { column: first, unique: true } : { unique: key });
  return second === undefined ? first : key;
}

/** A dataset has one zone, and ODCS has one for each column. */
function timezoneOf(findings: Findings, kept: unknown): unknown {
  const zones = findings.table.properties
    .filter((property) => logicalTypeOf(property) === "timestamp")
    .map((property) => ({ column: columnName(property), zone: property.logicalTypeOptions?.defaultTimezone }));
  const [agreed, other] = new Set(zones.map(({ zone }) => zone ?? kept ?? "UTC"));
  const chosen = other === undefined ? (agreed ?? kept) : kept;
  const plain = (zone: unknown): unknown => (zone === undefined || zone === "Etc/UTC" ? "UTC" : zone);
  for (const { column, zone } of zones.filter(({ zone }) => zone !== undefined && plain(zone) !== plain(chosen)))
    findings.skip(`${column}: defaultTimezone ${zone}`, `A dataset has one zone, here ${plain(chosen)}.`);
  return chosen === "UTC" ? undefined : chosen;
}

function serviceLevels({ slaProperties, schema }: Odcs, findings: Findings): Written {
  const durations: Written = {};
  for (const { property, value, unit = "", element } of slaProperties) {
    const name = lookUp(SHORT_SLAS, property.toLowerCase()) ?? property.toLowerCase();
    const key = lookUp(SLA_KEYS, name);
    const tables = element?.split(",").map((path) => schema.find((one) => path.trim().startsWith(`${one.name}.`)));
    const isElsewhere = tables?.every((table) => table !== undefined && table !== findings.table);
    const letter = UNITS.find(([test]) => test.test(unit))?.[1];
    if (key && letter && !isElsewhere && Number(value) > 0 && !(key in durations))
      durations[key] = `${Number(value)}${letter}`;
    else {
      const origin = ["SLA:", property, shown(value), unit, element && `of ${element}`].filter(Boolean).join(" ");
      const why = key
        ? "Lazaret takes one, in seconds, minutes, hours, days or weeks."
        : "A file cannot be checked for it.";
      findings.skip(origin, isElsewhere ? "It is about another table." : (lookUp(SLA_REASONS, name) ?? why));
    }
  }
  return durations;
}

import { parse } from "yaml";
import { z } from "zod";
import { KINDS } from "@/lib/checks/registry";
import { ident, literals } from "@/lib/sql/quote";
import { SEVERITIES } from "../vocabulary";
import { columnName, OWN, type Quality, type Table, type Written } from "./document";
import { type Findings, shown } from "./findings";
import { DIMENSION_SYNONYMS, keyOf, lookUp, ODCS_DIMENSIONS, unwrap, wholePattern } from "./terms";
import { buildComparisons, combineTolerances, intersectRowCounts, listThresholds, OPERATORS } from "./thresholds";

const QUALITY_KEYS = `id name description type metric rule arguments validValues query engine implementation unit dimension
  method severity businessImpact schedule scheduler tags customProperties authoritativeDefinitions ${OPERATORS.join(" ")}`;

/** ODCS 3.0's names. */
const OLD_METRICS = { nullCheck: "nullValues", validValues: "invalidValues", duplicateCount: "duplicateValues" };
const SQL_LITERALS = /'[^']*'|"[^"]*"/g;

interface Subject {
  name: string;
  type: unknown;
}

/** Checks, or why there can be none. */
type Meaning = Written[] | string;

export function importQuality(quality: Quality, findings: Findings, subject?: Subject): void {
  const place = subject?.name ?? findings.table.name;
  const origin = `${place}: ${described(quality)}`;
  const { position, ...own } = quality.customProperties;
  findings.skipUnknown(origin, quality, QUALITY_KEYS);
  const isOwn = quality.type === "custom" && quality.engine === OWN;
  const meaning = isOwn ? [ownCheck(quality.implementation)] : meaningOf(quality, findings.table, subject);
  if (typeof meaning === "string") {
    findings.skip(origin, meaning);
    return;
  }
  for (const check of meaning) {
    const entry: Written = { column: subject?.name, ...check, ...own, ...modifiersOf(quality, check, own) };
    if (entry.row_count || Array.isArray(entry.unique)) entry.column = undefined;
    if (entry.on_fail === "warn" && check.block_above !== undefined && !isOwn) {
      entry.block_above = undefined;
      findings.skip(`${origin}, its threshold`, "A warning is given from the first row that fails.");
    }
    // Under the usual id it would take the place of the check that blocks an empty file.
    if (entry.row_count && entry.on_fail === "warn" && position === undefined) entry.id ??= "row_count_warning";
    if (entry.on_fail === "block" && check.block_above !== undefined) entry.on_fail = undefined;
    findings.add({ entry, origin, own: isOwn, position: z.number().safeParse(position).data });
  }
}

function described(quality: Quality): string {
  const { id, name, type = "library", metric, rule, engine, query, implementation, description, unit } = quality;
  const what = [
    id,
    name,
    metric ?? rule ?? `${type} rule`,
    engine && `for ${engine}`,
    query,
    implementation,
    quality.arguments,
  ];
  const threshold = OPERATORS.flatMap((operator) => (operator in quality ? [operator, shown(quality[operator])] : []));
  return [...what, ...threshold, unit, description && `("${description}")`].filter(Boolean).map(shown).join(" ");
}

function ownCheck(implementation: unknown): Written {
  const value = typeof implementation === "string" ? parse(implementation) : implementation;
  return z.record(z.string(), z.unknown()).safeParse(value).data ?? {};
}

/** What the rule says in ODCS's own words wins over what was kept beside it. */
function modifiersOf(
  { id, description, dimension = "", severity = "" }: Quality,
  check: Written,
  own: Written,
): Written {
  const kind = KINDS.find(({ name }) => name in check);
  const ours = lookUp(DIMENSION_SYNONYMS, dimension) ?? keyOf(ODCS_DIMENSIONS, dimension);
  const level = severity.toLowerCase();
  const warns = /^(warn|info)/.test(level);
  const wouldWarn = (check.on_fail ?? own.on_fail ?? kind?.onFail?.[0]) === "warn";
  const stops = kind?.level === "file" ? "block" : "quarantine";
  return Object.fromEntries(
    Object.entries({
      id,
      description,
      dimension: ours === kind?.dimension && !check.dimension ? undefined : ours,
      severity: SEVERITIES.find((one) => one === level),
      on_fail: warns && !wouldWarn ? "warn" : level === "error" && wouldWarn ? stops : undefined,
    }).filter(([, value]) => value !== undefined),
  );
}

function meaningOf(quality: Quality, table: Table, subject?: Subject): Meaning {
  const { type = quality.query === undefined ? "library" : "sql" } = quality;
  if (type === "custom") return "It is written for another tool.";
  if (type === "sql") return queryMeaning(quality, table, subject);
  const named = quality.metric ?? quality.rule;
  if (type !== "library" || named === undefined) return "It is prose, which no program can check.";
  const metric = lookUp(OLD_METRICS, named) ?? named;
  const isBare = OPERATORS.every((operator) => !(operator in quality));
  const thresholds = listThresholds(isBare && metric !== "rowCount" ? { ...quality, mustBe: 0 } : quality);
  if (!thresholds) return "It needs a comparison with a number.";
  if (metric === "rowCount") {
    const range = intersectRowCounts(thresholds);
    if (thresholds.some(({ percent }) => percent)) return "A count of rows cannot be a share.";
    return [
      range ? { row_count: range } : { aggregate: buildComparisons("count(*)", thresholds), dimension: "completeness" },
    ];
  }
  const tolerance = combineTolerances(thresholds);
  if (tolerance === undefined) return "Lazaret can limit how many rows fail, but not demand that some do.";
  const checks = metricMeaning(
    metric,
    { validValues: quality.validValues, ...quality.arguments },
    table,
    subject,
    tolerance !== 0,
  );
  return typeof checks === "string" ? checks : checks.map((check) => tolerating(check, tolerance));
}

const tolerating = (check: Written, tolerance: number | string): Written =>
  tolerance === 0 ? check : { ...check, block_above: tolerance };

const isBlank = (value: unknown): boolean => String(value ?? "").trim() === "";
const listOf = (value: unknown): unknown[] | undefined => (value === undefined ? undefined : [value].flat());

/** A limit on failures is a limit on one check's, so a rule with one must not become two. */
function metricMeaning(
  metric: string,
  given: Written,
  table: Table,
  subject: Subject | undefined,
  asOne: boolean,
): Meaning {
  const takes = {
    nullValues: [],
    missingValues: ["missingValues"],
    invalidValues: ["validValues", "pattern"],
    duplicateValues: ["properties"],
  };
  const known = lookUp<string[]>(takes, metric);
  if (!known) return "Lazaret does not know that metric.";
  const stray = Object.keys(given).find((key) => given[key] !== undefined && !known.includes(key));
  if (stray) return `Lazaret does not know its argument ${stray}.`;
  const properties = listOf(given.properties);
  if (properties) return [{ unique: properties.map((name) => columnCalled(table, String(name))) }];
  if (!subject) return "It names no property.";
  if (metric === "nullValues") return [{ required: true }];
  if (metric === "duplicateValues") return [{ unique: true }];
  if (metric === "missingValues") {
    const values = listOf(given.missingValues) ?? [null];
    const words = values.filter((value) => !isBlank(value)).map(String);
    // In a typed column a word such as N/A fails `type` already.
    const listed = subject.type === "string" ? words : words.filter((word) => /^[-+.]?\d/.test(word));
    const checks = [
      values.some(isBlank) && { required: true },
      listed.length > 0 && { not_in: listed, dimension: "completeness" },
    ];
    const [name, both] = [ident(subject.name), checks.every(Boolean) && asOne];
    if (both)
      return [
        { expression: `${name} IS NOT NULL AND ${name} NOT IN (${literals(listed)})`, dimension: "completeness" },
      ];
    return checks.filter((check) => check !== false);
  }
  const valid = listOf(given.validValues)?.filter((value) => !isBlank(value));
  const checks = [
    valid && { in: valid },
    given.pattern !== undefined && { pattern: wholePattern(String(given.pattern)) },
  ].filter((check) => !!check);
  if (checks.length === 0) return "It has neither validValues nor a pattern.";
  return checks.length > 1 && asOne ? "Lazaret cannot set one threshold over a list and a pattern together." : checks;
}

export function columnCalled({ properties }: Table, name: string): string {
  const found = properties.find((property) => property.name === name) ?? properties.find(({ id }) => id === name);
  return found ? columnName(found) : name;
}

/** The query is never run. One over this table alone becomes a condition, confined like any other of a contract. */
function queryMeaning(quality: Quality, table: Table, subject?: Subject): Meaning {
  const query = (quality.query ?? "")
    .replace(/\$?\{(?:object|table|model)\}[.]/g, "")
    .replace(/(["`]?)\$?\{(?:property|column|field)\}\1/g, () => ident(subject?.name ?? "?"))
    .trim()
    .replace(/;$/, "");
  const names = [table.name, table.physicalName ?? table.name].map((name) => name.replace(/\W/g, "\\$&"));
  const from = `\\sfrom\\s+(?:"?\\$?\\{schema\\}"?[.])?"?(?:\\$?\\{(?:object|table|model)\\}|${names.join("|")})"?`;
  const [, selected, where] = new RegExp(`^select\\s(.+?)${from}(?:\\s+where\\s(.+))?$`, "is").exec(query) ?? [];
  if (selected === undefined) return "Lazaret takes a query of one value from this table alone, with at most a WHERE.";
  const measure = selected.trim().replace(/\s+as\s+\w+$/i, "");
  const filter = where?.trim();
  if (typeof quality.mustBe === "boolean")
    return [{ aggregate: quality.mustBe ? measure : `NOT (${measure})`, where: filter }];
  const thresholds = listThresholds(quality);
  if (!thresholds) return "It needs a comparison with a number.";
  const tolerance = combineTolerances(thresholds);
  const isCount = /^count\(\s*[*1]\s*\)$/i.test(measure);
  const isPercent = thresholds.some(({ percent }) => percent);
  // Under a limit above zero the counted rows may be the good ones, unless Lazaret exported the rule from an expression.
  const countsBadRows = tolerance === 0 || quality.customProperties.position !== undefined;
  if (filter !== undefined && isCount && tolerance !== undefined && countsBadRows)
    return [tolerating({ expression: unwrap(filter, "NOT (", ")", SQL_LITERALS) ?? `NOT (${filter})` }, tolerance)];
  if (filter !== undefined && isCount && isPercent)
    return [
      {
        aggregate: buildComparisons(
          `(100e0 * count(CASE WHEN ${filter} THEN 1 END) / nullif(count(*), 0))`,
          thresholds,
        ),
      },
    ];
  return [{ aggregate: buildComparisons(`(${measure})`, thresholds), where: filter }];
}

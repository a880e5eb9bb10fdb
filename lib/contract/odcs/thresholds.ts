import type { Quality } from "./document";

const SIGNS = {
  mustBe: "=",
  mustNotBe: "<>",
  mustBeGreaterThan: ">",
  mustBeGreaterOrEqualTo: ">=",
  mustBeLessThan: "<",
  mustBeLessOrEqualTo: "<=",
  mustBeBetween: "between",
  mustNotBeBetween: "outside",
} as const;
export const OPERATORS = Object.keys(SIGNS) as (keyof typeof SIGNS)[];

export interface Threshold {
  sign: (typeof SIGNS)[keyof typeof SIGNS];
  value: number;
  /** The other end of a range. ODCS leaves both ends out of it. */
  upper: number;
  percent: boolean;
}

/** One threshold for each operator of the rule. Undefined if it has none, or one that is not a number. */
export function listThresholds(quality: Quality): Threshold[] | undefined {
  const thresholds = OPERATORS.filter((name) => quality[name] !== undefined).map((name) =>
    parseThreshold(quality, name),
  );
  return thresholds.length > 0 && thresholds.every((threshold) => threshold !== undefined) ? thresholds : undefined;
}

function parseThreshold(quality: Quality, operator: (typeof OPERATORS)[number]): Threshold | undefined {
  const ends = [quality[operator]].flat().map((end) => (/^[-+.\d]/.test(String(end)) ? Number(end) : Number.NaN));
  const [value = 0, upper = value] = ends.toSorted((a, b) => a - b);
  const { unit = "rows" } = quality;
  const isSound = ends.length === (operator.endsWith("Between") ? 2 : 1) && ends.every(Number.isFinite);
  return isSound ? { sign: SIGNS[operator], value, upper, percent: /^(percent|%)/i.test(unit) } : undefined;
}

/** How many failures a rule allows, as `block_above` writes it. Undefined if it is not an upper limit on failures. */
function toleranceOf({ sign, value, percent }: Threshold): number | string | undefined {
  if (value === 0 && (sign === "=" || sign === "<=")) return 0;
  if (value <= 0 || (sign !== "<" && sign !== "<=")) return undefined;
  if (!percent) return sign === "<" ? Math.ceil(value) - 1 : Math.floor(value);
  // Shares are compared in millionths of a percent.
  return `${sign === "<" ? (value - 1e-6).toFixed(6) : value}%`;
}

/** The strictest limit on failures among `thresholds`. Undefined if one of them demands failures, or none is a limit. */
export function combineTolerances(thresholds: Threshold[]): number | string | undefined {
  const isAlwaysMet = ({ sign, value }: Threshold): boolean =>
    (sign === ">=" && value <= 0) || (sign === ">" && value < 0);
  const tolerances = thresholds.filter((threshold) => !isAlwaysMet(threshold)).map(toleranceOf);
  if (tolerances.includes(undefined)) return undefined;
  return tolerances.toSorted((a, b) => Number.parseFloat(String(a)) - Number.parseFloat(String(b)))[0];
}

/** The range of row counts that meets all `thresholds`. Undefined if that is not one range. */
export function intersectRowCounts(thresholds: Threshold[]): { min?: number; max?: number } | undefined {
  const ranges = thresholds.map(rowCountOf);
  if (ranges.includes(undefined)) return undefined;
  const minimums = ranges.flatMap((range) => range?.min ?? []);
  const maximums = ranges.flatMap((range) => range?.max ?? []);
  return {
    ...(minimums.length > 0 && { min: Math.max(...minimums) }),
    ...(maximums.length > 0 && { max: Math.min(...maximums) }),
  };
}

export function buildComparisons(measure: string, thresholds: Threshold[]): string {
  const conditions = thresholds.map((threshold) => comparison(measure, threshold));
  return conditions.map((condition) => (conditions.length > 1 ? `(${condition})` : condition)).join(" AND ");
}

function rowCountOf({ sign, value, upper }: Threshold): { min?: number; max?: number } | undefined {
  const above = Math.max(0, Math.floor(value) + 1);
  const ranges = {
    "=": { min: value, max: value },
    ">": { min: above },
    ">=": { min: Math.max(0, Math.ceil(value)) },
    "<": { max: Math.ceil(value) - 1 },
    "<=": { max: Math.floor(value) },
    between: { min: above, max: Math.ceil(upper) - 1 },
    "<>": undefined,
    outside: undefined,
  };
  return ranges[sign];
}

function comparison(measure: string, { sign, value, upper }: Threshold): string {
  if (sign === "between") return `${measure} > ${value} AND ${measure} < ${upper}`;
  if (sign === "outside") return `${measure} <= ${value} OR ${measure} >= ${upper}`;
  return `${measure} ${sign} ${value}`;
}

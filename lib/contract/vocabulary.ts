export const DIMENSIONS = ["completeness", "uniqueness", "validity", "consistency", "accuracy", "freshness"] as const;
export type Dimension = (typeof DIMENSIONS)[number];

/** Worst first. */
export const SEVERITIES = ["critical", "high", "medium", "low"] as const;
export type Severity = (typeof SEVERITIES)[number];

export const COLUMN_TYPES = ["string", "integer", "number", "decimal", "boolean", "date", "timestamp"] as const;
export type ColumnType = (typeof COLUMN_TYPES)[number];

export const ON_FAIL = ["quarantine", "warn", "block"] as const;
export type OnFail = (typeof ON_FAIL)[number];

export const DEFAULT_SEVERITY: Record<Dimension, Severity> = {
  completeness: "high",
  uniqueness: "high",
  validity: "medium",
  consistency: "medium",
  accuracy: "high",
  freshness: "high",
};

export const NUMERIC_TYPES: readonly ColumnType[] = ["integer", "number", "decimal"];
export const TIME_TYPES: readonly ColumnType[] = ["date", "timestamp"];

export const LOAD_MODES = ["append", "upsert", "snapshot"] as const;
export type LoadMode = (typeof LOAD_MODES)[number];

import { z } from "zod";
import { DIMENSIONS, SEVERITIES } from "@/lib/contract/vocabulary";
import { checkResultSchema, countsSchema } from "@/lib/run/report-schema";

export const ALERT_KINDS = [
  "rows_quarantined",
  "warning",
  "run_blocked",
  "file_stale",
  "file_unreadable",
  "file_missing",
  "overdue",
  "resolved",
  "reopened",
] as const;
export type AlertKind = (typeof ALERT_KINDS)[number];

/** As it is stored. No field of it can hold a cell's value. */
export const raisedAlertSchema = z.object({
  id: z.string(),
  kind: z.enum([...ALERT_KINDS, "test"]),
  at: z.iso.datetime(),
  dataset: z.string(),
  run: z.string().nullable(),
  file: z.string().nullable(),
  incident: z.string(),
  thread: z.string().describe("The same for an incident and those that take over from it."),
  severity: z.enum(SEVERITIES),
  summary: z.string(),
  owner: z.string().nullable().describe("Whoever has the incident, else the contract's owner."),
  counts: countsSchema.nullable().describe("The run's rows when the alert was raised."),
  dimensions: z.partialRecord(z.enum(DIMENSIONS), z.int()).describe("Failures that the run found, by dimension."),
  checks: z.array(checkResultSchema.pick({ id: true, dimension: true, severity: true, failed: true })),
});
export type RaisedAlert = z.infer<typeof raisedAlertSchema>;

/** As it is sent. */
export type Alert = RaisedAlert & { links: { runbook: string; review: string | null; report: string | null } };

export const ALERT_TITLES: Record<RaisedAlert["kind"], string> = {
  rows_quarantined: "Rows quarantined",
  warning: "Warning",
  run_blocked: "Run blocked",
  file_stale: "File stale",
  file_unreadable: "File unreadable",
  file_missing: "File missing",
  overdue: "Overdue",
  resolved: "Resolved",
  reopened: "Reopened",
  test: "Test",
};

import { z } from "zod";
import { countedOriginsSchema } from "@/lib/triage/decision-schema";

const moment = z.union([z.iso.date(), z.iso.datetime({ offset: true })], {
  error: "expected a date such as 2026-08-14, or a time with its offset",
});

export const logFilterSchema = z.object({
  actor: z.string().optional(),
  dataset: z.string().optional(),
  run: z.string().optional(),
  action: z.string().optional(),
  step: z.string().optional(),
  from: moment.optional().describe("A day in UTC, or a time. It is included."),
  to: moment.optional().describe("A day in UTC, or a time. It is included."),
});
export type LogFilter = z.infer<typeof logFilterSchema>;

/** A ledger entry as people read it. It holds no cell values and nothing else of the entry's body. */
export const logLineSchema = z.object({
  seq: z.int(),
  id: z.string(),
  at: z.string(),
  actor: z.string(),
  via: z.string(),
  action: z.string(),
  dataset: z.string().nullable(),
  runs: z.array(z.object({ run: z.string(), file: z.string() })),
  rows: z.int().nullable().describe("The rows that it checked, decided or delivered."),
  version: z.int().nullable().describe("The version that a contract entry stored."),
  step: z.string().nullable(),
  reason: z.string().nullable(),
  summary: z.string().nullable().describe("What happened, for an entry that says so itself."),
  origins: countedOriginsSchema,
  hash: z.string(),
});
export type LogLine = z.infer<typeof logLineSchema>;

/** What each filter can be set to. */
export type LogChoices = Record<"actor" | "dataset" | "action" | "step", string[]>;

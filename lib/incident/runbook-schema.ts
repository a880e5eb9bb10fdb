import { z } from "zod";
import { DIMENSIONS, SEVERITIES } from "@/lib/contract/vocabulary";
import { loggedDecisionSchema } from "@/lib/triage/decision-schema";
import { ALERT_KINDS } from "./alerts/alert-schema";
import { CHANNEL_KINDS } from "./alerts/channel-schema";
import { INCIDENT_ACTIONS } from "./incident-schema";

const checkEntrySchema = z.object({
  id: z.string(),
  level: z.enum(["row", "file"]),
  dimension: z.enum(DIMENSIONS),
  severity: z.enum(SEVERITIES),
  rule: z.string(),
  description: z.string().nullable(),
  meaning: z.string(),
  why: z.string(),
  release: z.string(),
  fix: z.string(),
  reject: z.string(),
  guidance: z.string().nullable().describe("The contract's own guidance, in Markdown."),
  owner: z.string().nullable().describe("Whom to ask."),
  step: z.string().nullable().describe("The step that its decisions default to, if the contract names one."),
});
export type CheckEntry = z.infer<typeof checkEntrySchema>;

const eventSchema = z.object({
  type: z.literal("event"),
  id: z.string(),
  action: z.enum(INCIDENT_ACTIONS),
  actor: z.string(),
  at: z.iso.datetime(),
  step: z.string(),
  reason: z.string().nullable(),
  owner: z.string().nullable(),
});

const alertedSchema = z.object({
  type: z.literal("alert"),
  id: z.string(),
  kind: z.enum(ALERT_KINDS),
  at: z.iso.datetime(),
  step: z.string(),
  channels: z.array(z.object({ kind: z.enum(CHANNEL_KINDS), state: z.enum(["waiting", "failing", "sent", "failed"]) })),
});

export const loggedSchema = z.discriminatedUnion("type", [
  loggedDecisionSchema.extend({ type: z.literal("decision"), id: z.string() }),
  eventSchema,
  alertedSchema,
]);
export type Logged = z.infer<typeof loggedSchema>;

export const runbookSchema = z.object({
  dataset: z.string(),
  version: z.int(),
  generated: z.boolean(),
  owner: z.string().nullable(),
  intro: z.string().describe("The Markdown before the first step."),
  steps: z.array(
    z.object({
      name: z.string(),
      markdown: z.string(),
      ticked: z.boolean(),
      log: z.array(loggedSchema).describe("What was logged against it, oldest first."),
    }),
  ),
  entries: z.array(checkEntrySchema),
});
export type Runbook = z.infer<typeof runbookSchema>;
export type RunbookStep = Runbook["steps"][number];

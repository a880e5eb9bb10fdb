import { z } from "zod";
import { actorSchema } from "@/lib/actor";
import { SEVERITIES } from "@/lib/contract/vocabulary";

const INCIDENT_STATUSES = ["open", "acknowledged", "resolved"] as const;
export type IncidentStatus = (typeof INCIDENT_STATUSES)[number];

const INCIDENT_SUBJECTS = ["run", "file_unreadable", "file_missing"] as const;
export type IncidentSubject = (typeof INCIDENT_SUBJECTS)[number];

export const incidentSchema = z.object({
  incident: z.string(),
  dataset: z.string(),
  subject: z.enum(INCIDENT_SUBJECTS),
  run: z.string().nullable(),
  file: z.string().nullable(),
  status: z.enum(INCIDENT_STATUSES),
  severity: z.enum(SEVERITIES),
  summary: z.string().describe("What happened, in a sentence or two."),
  detail: z.string().nullable().describe("Why a file could not be read."),
  owner: z.string().nullable().describe("Who has it now."),
  runbook_version: z.int(),
  opened_at: z.iso.datetime(),
  acknowledged_at: z.iso.datetime().nullable(),
  resolved_at: z.iso.datetime().nullable(),
});
export type Incident = z.infer<typeof incidentSchema>;

/** The actions of an incident's ledger entries. `incident` is its opening. */
export const INCIDENT_ACTIONS = [
  "incident",
  "acknowledge",
  "assign",
  "note",
  "tick",
  "untick",
  "resolve",
  "reopen",
] as const;
export type IncidentAction = (typeof INCIDENT_ACTIONS)[number];

/** The body of each of them. A note's text, and any reason, is the entry's `reason`. */
export const incidentBodySchema = z.looseObject({ incident: z.string(), owner: z.string().nullish() });

const step = z.string().describe("A step of the incident's runbook.");
const words = (missing: string): z.ZodString => z.string({ error: missing }).trim().min(1, missing).max(5000);

export const incidentRequestSchema = z.discriminatedUnion("action", [
  z.strictObject({ action: z.literal("acknowledge") }),
  z.strictObject({ action: z.literal("assign"), owner: actorSchema.shape.name }),
  z.strictObject({ action: z.literal("note"), text: words("A note needs some text."), step: step.optional() }),
  z.strictObject({ action: z.literal("tick"), step }),
  z.strictObject({ action: z.literal("untick"), step }),
  z.strictObject({ action: z.literal("resolve"), reason: words("Say in a few words how it ended.") }),
  z.strictObject({ action: z.literal("reopen"), reason: words("Say why it is not over.") }),
]);
export type IncidentRequest = z.infer<typeof incidentRequestSchema>;

/** An incident with a run lives on that run's Runbook tab. */
export const incidentPath = ({ incident, run }: Pick<Incident, "incident" | "run">): string =>
  run === null ? `/incidents/${incident}` : `/runs/${run}/runbook`;

import { z } from "zod";
import { SEVERITIES } from "@/lib/contract/vocabulary";
import { counted, listed } from "@/lib/words";

export const CHANNEL_KINDS = ["webhook", "slack", "email", "pagerduty"] as const;
export type ChannelKind = (typeof CHANNEL_KINDS)[number];

export const CHANNEL_NAMES: Record<ChannelKind, string> = {
  webhook: "Webhook",
  slack: "Slack",
  email: "E-mail",
  pagerduty: "PagerDuty",
};

export const routingSchema = z.strictObject({
  datasets: z.array(z.string().trim().min(1)).max(1000).default([]).describe("Empty for every dataset."),
  min_severity: z.enum(SEVERITIES).default("low").describe("The mildest alert that it gets."),
});
export type Routing = z.infer<typeof routingSchema>;

const text = z.string().trim().max(2000);

export const newChannelSchema = routingSchema.extend({
  kind: z.enum(CHANNEL_KINDS),
  target: text.describe("A webhook's or Slack's URL, e-mail addresses, or PagerDuty's integration key."),
  name: z.string().trim().max(100).optional().describe("What to call it. Default: its host or recipients."),
  secret: text.optional().describe("webhook: the signing secret. Default: a new one, which is answered once."),
  smtp: text.optional().describe("email: smtp://USER:PASSWORD@HOST:PORT, or smtps://."),
  from: text.optional().describe("email: the sender's address."),
  url: text.optional().describe("pagerduty: the Events API's address, if not the US one."),
});
export type NewChannel = z.input<typeof newChannelSchema>;

export const channelSchema = z.object({
  channel: z.string(),
  kind: z.enum(CHANNEL_KINDS),
  label: z.string(),
  datasets: z.array(z.string()),
  min_severity: z.enum(SEVERITIES),
  waiting: z.int().describe("Alerts that will be tried, or tried again."),
  failed: z.int().describe("Alerts that it refused, or that were tried for three days."),
  error: z.string().nullable().describe("Why an alert last failed to go, while one has not gone."),
  last_sent_at: z.iso.datetime().nullable(),
});
export type Channel = z.infer<typeof channelSchema>;

export const addedChannelSchema = channelSchema.extend({
  secret: z.string().nullable().describe("A new webhook's signing secret. It is never shown again."),
});
export type AddedChannel = z.infer<typeof addedChannelSchema>;

export function routingText({ datasets, min_severity }: Routing): string {
  const grave = { low: "all", critical: "critical", high: "high and critical", medium: "medium and graver" };
  return `${grave[min_severity]} alerts of ${datasets.length > 0 ? listed(datasets) : "every dataset"}`;
}

export function troubleText({ kind, label, waiting, failed, error }: Channel): string {
  const channel = `${CHANNEL_NAMES[kind]} channel ${label}`;
  if (waiting + failed === 0 && error !== null) return `No alert can reach the ${channel}. ${error}`;
  const unsent = `${counted(waiting + failed, "alert has", "alerts have")} not reached the ${channel}`;
  return error === null ? `${unsent} yet.` : `${unsent}. ${error}`;
}

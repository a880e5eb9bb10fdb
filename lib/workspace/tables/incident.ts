import type { Generated } from "kysely";
import type { Severity } from "@/lib/contract/vocabulary";
import type { AlertKind } from "@/lib/incident/alerts/alert-schema";
import type { ChannelKind } from "@/lib/incident/alerts/channel-schema";
import type { IncidentStatus, IncidentSubject } from "@/lib/incident/incident-schema";

export type IncidentTables = {
  /** Derived from the ledger, in the transaction of each entry that changes it. */
  incidents: {
    id: string;
    seq: number;
    /** The first of the incidents that hand over to one another as their runs are replaced. */
    thread: string;
    dataset: string;
    subject: IncidentSubject;
    run: string | null;
    file: string | null;
    runbook_version: number;
    severity: Severity;
    summary: string;
    /** Why a file could not be read. It may quote the file, so it stays out of the ledger and of alerts. */
    detail: string | null;
    status: IncidentStatus;
    owner: string | null;
    /** What `resolve_within` counts from. */
    since: string;
    opened_at: string;
    acknowledged_at: string | null;
    resolved_at: string | null;
    /** Set while its alerts wait for standing rules: when they go even so. */
    announce_by: string | null;
  };
  incident_entries: { incident: string; seq: number };
  alerts: { seq: Generated<number>; id: string; incident: string; thread: string; kind: AlertKind; body: string };
  channels: {
    id: string;
    kind: ChannelKind;
    label: string;
    /** JSON with the channel's secrets. It is read only to send, and a backup has a stand-in for it. */
    target: string;
    /** A JSON list; empty for every dataset. */
    datasets: string;
    min_severity: Severity;
    added_at: string;
    /** The receiver's `Retry-After`. */
    quiet_until: Generated<string>;
    /** Until then one process has the channel to itself. */
    leased_until: Generated<string>;
  };
  outbox: {
    alert: number;
    channel: string;
    state: Generated<"waiting" | "sent" | "failed">;
    attempts: Generated<number>;
    due_at: string;
    tried_at: string | null;
    error: string | null;
    /** Of a mail that some recipients have: the others' addresses, with spaces between. */
    owed: string | null;
  };
};

"use client";

import { useQuery } from "@tanstack/react-query";
import { BellOff } from "lucide-react";
import type { ReactElement } from "react";
import { Callout } from "@/components/ui/callout";
import { Card, Section } from "@/components/ui/section";
import { EmptyState, OutOfDate } from "@/components/ui/states";
import type { Channel } from "@/lib/incident/alerts/channel-schema";
import { listed } from "@/lib/words";
import { AddChannel } from "./add-channel";
import { ChannelLine } from "./channel-line";
import { channelsQuery } from "./use-channel-change";

/** Sending does not move the ledger, so nothing else would tell this page. */
const REFRESH_MILLISECONDS = 5000;

interface AlertsScreenProps {
  channels: Channel[];
  datasets: string[];
  /** What the links in alerts start with. */
  address: string | undefined;
}

export function AlertsScreen({ channels: rendered, datasets, address }: AlertsScreenProps): ReactElement {
  const { data, error } = useQuery({ ...channelsQuery, refetchInterval: REFRESH_MILLISECONDS });
  const channels = data?.items ?? rendered;
  const unheard = datasets.filter(
    (name) => !channels.some((one) => one.datasets.length === 0 || one.datasets.includes(name)),
  );
  return (
    <Section
      title="Channels"
      note="Alerts hold counts and links, never a value from a file."
      actions={<AddChannel datasets={datasets} />}
    >
      <OutOfDate error={error} />
      <Card>
        {channels.length === 0 ? (
          <EmptyState icon={<BellOff />} title="Alerts reach nobody yet">
            Add Slack, e-mail, PagerDuty or a webhook to hear when rows are quarantined, a run is blocked or a file is
            late.
          </EmptyState>
        ) : (
          <ul aria-label="Channels" className="divide-y">
            {channels.map((channel) => (
              <ChannelLine key={channel.channel} channel={channel} datasets={datasets} />
            ))}
          </ul>
        )}
      </Card>
      {channels.length > 0 && unheard.length > 0 && (
        <Callout tone="high">No channel gets the alerts of {listed(unheard)}.</Callout>
      )}
      <p className="wrap-anywhere text-muted text-xs">
        Links in alerts start with <code className="text-ink">{address}</code>. If people reach Lazaret at another
        address, start the server with <code className="text-ink">LAZARET_PUBLIC_URL</code> set to it.
      </p>
    </Section>
  );
}

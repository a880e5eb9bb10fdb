import { Hash, Mail, RotateCw, Send, Siren, SlidersHorizontal, Webhook } from "lucide-react";
import type { ReactElement } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { Confirmed } from "@/components/shell/confirmed";
import { SettingLine } from "@/components/shell/setting-line";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { IconButton } from "@/components/ui/icon-button";
import { Time } from "@/components/ui/time";
import { CHANNEL_NAMES, type Channel, type Routing, routingText } from "@/lib/incident/alerts/channel-schema";
import { counted } from "@/lib/words";
import { RoutingFields, routingIn } from "./routing-fields";
import { useChannelChange } from "./use-channel-change";

const ICONS = { webhook: Webhook, slack: Hash, email: Mail, pagerduty: Siren };

const onError = (error: Error): unknown => toast.error(error.message);

export function ChannelLine({ channel, datasets }: { channel: Channel; datasets: string[] }): ReactElement {
  const { kind, label, waiting, failed, error, last_sent_at } = channel;
  const params = { channel: channel.channel };
  const test = useChannelChange<void, Channel>(() => api("POST /channels/{channel}/test", { params }));
  const retry = useChannelChange<void, Channel>(() => api("POST /channels/{channel}/retry", { params }));
  const remove = useChannelChange<void, Channel>(() => api("DELETE /channels/{channel}", { params }));
  const route = useChannelChange((body: Routing) => api("PUT /channels/{channel}/routing", { params, body }));
  const Icon = ICONS[kind];
  const tested = (): unknown => toast.success(`${CHANNEL_NAMES[kind]} took the test`);
  const retried = (now: Channel): unknown =>
    now.error ? toast.error(now.error) : toast.success("No alert is failing now");
  const sent = last_sent_at ? (
    <>
      last sent <Time at={last_sent_at} />
    </>
  ) : (
    "no alert sent yet"
  );
  const actions = (
    <>
      <Button size="sm" busy={test.isPending} onClick={() => test.mutate(undefined, { onSuccess: tested, onError })}>
        <Send /> Send a test
      </Button>
      <Confirmed
        button={
          <IconButton label="Change what it gets">
            <SlidersHorizontal />
          </IconButton>
        }
        title={`What ${label} gets`}
        action="Save"
        send={(form) => route.mutateAsync(routingIn(form))}
      >
        <RoutingFields datasets={datasets} routing={channel} />
      </Confirmed>
    </>
  );
  return (
    <SettingLine
      label={label}
      icon={<Icon />}
      title={label}
      note={
        <>
          {CHANNEL_NAMES[kind]} · {routingText(channel)} · {sent}
        </>
      }
      actions={actions}
      removal={{
        description: "Its secrets are erased, and alerts that still wait for it are not sent.",
        action: "Remove the channel",
        send: () => remove.mutateAsync(),
      }}
    >
      {error && (
        <Callout
          tone="critical"
          title={
            waiting + failed > 0
              ? `${counted(waiting + failed, "alert has", "alerts have")} not gone`
              : "No alert can reach it"
          }
          action={
            waiting + failed > 0 && (
              <Button
                size="sm"
                busy={retry.isPending}
                onClick={() => retry.mutate(undefined, { onSuccess: retried, onError })}
              >
                <RotateCw /> Try now
              </Button>
            )
          }
        >
          {error} {failed > 0 ? "Lazaret has stopped trying by itself." : waiting > 0 && "Lazaret keeps trying."}
        </Callout>
      )}
    </SettingLine>
  );
}

import { BellOff } from "lucide-react";
import type { ReactElement } from "react";
import { Only } from "@/components/access/caller";
import { links } from "@/components/shell/links";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";

/** For `describeFailingChannels`. It shows nothing while there are none. */
export function AlertTrouble({ messages }: { messages: string[] }): ReactElement | null {
  if (messages.length === 0) return null;
  const action = (
    <Only for="admin" otherwise="Tell an admin.">
      <ButtonLink href={links.settings}>See the channels</ButtonLink>
    </Only>
  );
  return (
    <Callout tone="critical" icon={<BellOff />} title="Alerts are not getting through" action={action}>
      {messages.join("\n")}
    </Callout>
  );
}

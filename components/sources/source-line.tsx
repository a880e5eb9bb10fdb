import { Pencil, Play, Table2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { links } from "@/components/shell/links";
import { SettingLine } from "@/components/shell/setting-line";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { IconButton } from "@/components/ui/icon-button";
import { Link } from "@/components/ui/link";
import { Progress } from "@/components/ui/progress";
import { Time } from "@/components/ui/time";
import type { Source } from "@/lib/source/source-schema";
import { type Choices, intervalText, SourceForm } from "./source-form";
import { useSourceChange } from "./use-source-change";

export function SourceLine({ source, choices }: { source: Source; choices: Choices }): ReactElement {
  const { table, where, connection, dataset, schedule, next_at, job } = source;
  const params = { source: source.source };
  const [isChanging, setChanging] = useState(false);
  const toggle = useSourceChange(() =>
    job ? api("DELETE /sources/{source}/check", { params }) : api("POST /sources/{source}/check", { params }),
  );
  const remove = useSourceChange(() => api("DELETE /sources/{source}", { params }));
  const actions = (
    <>
      <Button
        size="sm"
        busy={toggle.isPending}
        onClick={() => toggle.mutate(undefined, { onError: ({ message }) => toast.error(message) })}
      >
        {!job && <Play />} {job ? "Cancel" : "Check now"}
      </Button>
      <IconButton label="Change" onClick={() => setChanging(true)}>
        <Pencil />
      </IconButton>
      {isChanging && <SourceForm source={source} choices={choices} onClose={() => setChanging(false)} />}
    </>
  );
  return (
    <SettingLine
      label={table}
      icon={<Table2 />}
      title={
        <>
          {table} {where && <code className="font-normal text-muted text-xs">where {where}</code>}
        </>
      }
      note={
        <>
          From {connection} into {dataset} · {intervalText(schedule?.minutes)}
          {next_at && (
            <>
              , next <Time at={next_at} />
            </>
          )}
        </>
      }
      actions={actions}
      removal={{
        description: "It is no longer checked. Its runs and decisions stay.",
        action: "Remove the source",
        send: () => remove.mutateAsync(),
      }}
    >
      <Outcome source={source} />
    </SettingLine>
  );
}

function Outcome({ source: { job, last } }: { source: Source }): ReactElement | null {
  if (job) {
    return (
      <div className="flex flex-col gap-1.5">
        <p className="text-muted text-xs">{job.text}</p>
        <Progress label="Progress of this step" share={job.share} />
      </div>
    );
  }
  if (!last) return null;
  if (!last.run) {
    return (
      <Callout tone="critical" title="The last check made no run">
        <p className="wrap-anywhere whitespace-pre-line">{last.text}</p>
        <Time at={last.at} className="text-muted text-xs" />
      </Callout>
    );
  }
  return (
    <p className="text-muted text-xs">
      Checked <Time at={last.at} />:{" "}
      <Link className="link" href={links.report(last.run)}>
        {last.text}
      </Link>
    </p>
  );
}

import { CircleAlert, Clock } from "lucide-react";
import type { ReactElement } from "react";
import { Only } from "@/components/access/caller";
import { links } from "@/components/shell/links";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import type { Rule, RuleUse } from "@/lib/triage/rules/rule-schema";
import { counted } from "@/lib/words";
import { RevokeRule } from "./revoke-rule";

const SOON = 7 * 86_400_000;

export function RuleItem({ rule }: { rule: Rule }): ReactElement {
  const { summary, author, at, reason, uses, rows, refusals, latest, status } = rule;
  return (
    <li className="flex flex-col gap-2.5 px-4 py-3.5">
      <div className="flex flex-wrap items-start gap-x-4 gap-y-2">
        <div className="wrap-anywhere min-w-0 flex-1 basis-72">
          <h3 className="font-medium">{summary}</h3>
          <p className="mt-0.5 text-muted text-xs">
            “{reason}” · {author}, <Time at={at} /> · <span className="whitespace-nowrap font-mono">{rule.rule}</span>
          </p>
        </div>
        <div className="flex items-center gap-3 text-muted text-xs">
          <Standing rule={rule} />
          {status === "active" && (
            <Only for="reviewer">
              <RevokeRule rule={rule.rule} summary={summary} />
            </Only>
          )}
        </div>
      </div>
      <div className="flex flex-col gap-1.5 text-xs">
        <p className="text-faint tabular-nums">
          {uses > 0 ? `Decided ${counted(rows, "row")} in ${counted(uses, "run")}` : "It has decided no rows"}
          {refusals > 0 && `, and was refused in ${counted(refusals, "run")}`}.
        </p>
        {latest.length > 0 && (
          <ul
            aria-label="Latest uses"
            className="grid grid-cols-[minmax(0,auto)_auto_minmax(max-content,1fr)] gap-x-4 gap-y-1.5 border-l pl-3"
          >
            {latest.map((use) => (
              <Use key={use.run} use={use} />
            ))}
          </ul>
        )}
      </div>
    </li>
  );
}

function Standing({ rule: { status, expires, revoked } }: { rule: Rule }): ReactElement {
  if (revoked) {
    return (
      <span className="wrap-anywhere">
        Revoked by {revoked.actor} <Time at={revoked.at} />: “{revoked.reason}”
      </span>
    );
  }
  if (status === "erased") return <span>Ended when its run was purged</span>;
  const when = (
    <span>
      {status === "expired" ? "Expired" : "Expires"} <Time at={expires} />
    </span>
  );
  if (status === "expired" || Date.parse(expires) - Date.now() > SOON) return when;
  return (
    <Badge tone="open">
      <Clock /> {when}
    </Badge>
  );
}

function Use({ use: { run, file, at, entry, count, refusal } }: { use: RuleUse }): ReactElement {
  return (
    <li className="wrap-anywhere col-span-full grid grid-cols-subgrid items-baseline justify-items-start gap-y-0.5">
      <Link href={links.report(run)} className="link">
        {file}
      </Link>
      <Time at={at} className="whitespace-nowrap text-faint" />
      {refusal === null ? (
        <Link href={links.review(run, { state: "all", entry: entry ?? undefined })} className="link tabular-nums">
          {counted(count, "row")}
        </Link>
      ) : (
        <span className="col-span-full text-critical">
          <CircleAlert className="mr-1 inline align-text-bottom" />
          Refused. {refusal}
        </span>
      )}
    </li>
  );
}
